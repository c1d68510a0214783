cmake_minimum_required(VERSION 3.21)
project(probekiln VERSION 0.1.0 LANGUAGES C CXX DESCRIPTION "An offline light baker for glTF levels")

option(PROBEKILN_TESTS "Build the tests and benchmarks" ON)
option(PROBEKILN_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
set(PROBEKILN_SANITIZERS "" CACHE STRING "A value for -fsanitize, such as address,undefined")

include(cmake/compiler.cmake)
include(cmake/dependencies.cmake)

add_subdirectory(runtime)
add_subdirectory(scenes)
add_subdirectory(baker)
add_subdirectory(formats)
add_subdirectory(pipeline)
add_subdirectory(cli)
add_subdirectory(samples)

if(PROBEKILN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
