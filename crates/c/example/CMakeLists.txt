cmake_minimum_required(VERSION 3.16)
project(simulator LANGUAGES CXX)

find_package(whyslow 0.1 REQUIRED)

foreach(linkage static shared)
  add_executable(simulator_${linkage} simulator.cpp)
  target_compile_features(simulator_${linkage} PRIVATE cxx_std_17)
  target_link_libraries(simulator_${linkage} PRIVATE whyslow::${linkage})
endforeach()
