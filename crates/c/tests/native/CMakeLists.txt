cmake_minimum_required(VERSION 3.16)
project(tests LANGUAGES C CXX)

find_package(Threads REQUIRED)
find_package(whyslow REQUIRED)

set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
# Otherwise the headers would count as the system's, and their warnings be hidden.
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)

foreach(source every_call.c every_call.cpp misuse.c objects.cpp threads.cpp)
  string(REPLACE "." "_" name ${source})
  add_library(${name} OBJECT ${source})
  target_compile_definitions(${name} PRIVATE PACKAGE_VERSION="${whyslow_VERSION}")
  target_link_libraries(${name} PRIVATE whyslow::static)
  foreach(linkage static shared)
    add_executable(${name}_${linkage} $<TARGET_OBJECTS:${name}>)
    target_link_libraries(${name}_${linkage} PRIVATE whyslow::${linkage} Threads::Threads)
  endforeach()
endforeach()
set_target_properties(every_call_cpp PROPERTIES CXX_STANDARD 11)
