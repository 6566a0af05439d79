cmake_minimum_required(VERSION 3.16)
project(spans LANGUAGES CXX)

add_subdirectory(.. whyslow)

foreach(linkage static shared)
  add_executable(spans_${linkage} spans.cpp)
  target_link_libraries(spans_${linkage} PRIVATE whyslow::${linkage})
endforeach()
