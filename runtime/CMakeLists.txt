# The runtime needs nothing outside this folder, so a game can copy it or add it with add_subdirectory.
cmake_minimum_required(VERSION 3.21)
project(probekiln_runtime LANGUAGES CXX)

add_library(probekiln_runtime
  src/bake.cpp src/bake_load.cpp src/cube.cpp src/cube_file.cpp src/folder.cpp src/grid.cpp
  src/grid_sample.cpp src/sections.cpp src/source.cpp src/volume.cpp)
add_library(probekiln::runtime ALIAS probekiln_runtime)
target_include_directories(probekiln_runtime PUBLIC include)
set_target_properties(probekiln_runtime PROPERTIES
  CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
target_compile_options(probekiln_runtime PRIVATE
  "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-fno-exceptions;-fno-rtti>")
