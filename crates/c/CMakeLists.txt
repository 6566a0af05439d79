# Builds the recorder with Cargo. It gives the targets whyslow::static and whyslow::shared, either through
# add_subdirectory() or, once installed, through find_package(whyslow).
cmake_minimum_required(VERSION 3.16)

file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/../../Cargo.toml" version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version}")
project(whyslow VERSION ${version} LANGUAGES C)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
include(cmake/whyslow-targets.cmake)

find_program(WHYSLOW_CARGO cargo HINTS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin")
if(NOT WHYSLOW_CARGO)
  message(FATAL_ERROR "Building whyslow needs Rust: put cargo on the PATH, or set WHYSLOW_CARGO.")
endif()
set(WHYSLOW_CARGO_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where Cargo builds")
set(WHYSLOW_RUST_TARGET "" CACHE STRING "Rust's name for the target, if that is not this machine")
if(WHYSLOW_RUST_TARGET)
  set(cross --target "${WHYSLOW_RUST_TARGET}")
else()
  set(cross "")
endif()

get_filename_component(built "${WHYSLOW_CARGO_DIR}/${WHYSLOW_RUST_TARGET}/release" ABSOLUTE)
whyslow_add_targets("${built}" "${built}" "${PROJECT_SOURCE_DIR}/include" GLOBAL)
get_target_property(archives whyslow::static IMPORTED_LOCATION)
get_target_property(shared whyslow::shared IMPORTED_LOCATION)
get_target_property(import_library whyslow::shared IMPORTED_IMPLIB)
if(import_library)
  list(APPEND archives "${import_library}")
endif()

# It runs every time, since Cargo knows best what is out of date. Every configuration gets optimised code.
add_custom_target(
  whyslow_cargo ALL
  COMMAND "${WHYSLOW_CARGO}" build --release --locked --package whyslow-c --target-dir "${WHYSLOW_CARGO_DIR}" ${cross}
  BYPRODUCTS ${archives} "${shared}"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  USES_TERMINAL VERBATIM)
add_dependencies(whyslow::static whyslow_cargo)
add_dependencies(whyslow::shared whyslow_cargo)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/whyslow")
configure_package_config_file(
  cmake/whyslow-config.cmake.in whyslow-config.cmake
  INSTALL_DESTINATION "${package_dir}"
  PATH_VARS CMAKE_INSTALL_BINDIR CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file(whyslow-config-version.cmake COMPATIBILITY AnyNewerVersion)

file(RELATIVE_PATH pkgconfig_to_include "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
get_target_property(system_libraries whyslow::static INTERFACE_LINK_LIBRARIES)
list(JOIN system_libraries " -l" system_libraries)
configure_file(cmake/whyslow.pc.in whyslow.pc @ONLY)

install(FILES include/whyslow.h include/whyslow.hpp TYPE INCLUDE)
install(FILES ${archives} TYPE LIB)
if(WIN32)
  install(PROGRAMS "${shared}" TYPE BIN)
else()
  install(PROGRAMS "${shared}" TYPE LIB)
endif()
install(FILES cmake/whyslow-targets.cmake "${PROJECT_BINARY_DIR}/whyslow-config.cmake"
              "${PROJECT_BINARY_DIR}/whyslow-config-version.cmake" DESTINATION "${package_dir}")
install(FILES "${PROJECT_BINARY_DIR}/whyslow.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
