# The runtime needs nothing outside this folder, so a game can copy it or add it with add_subdirectory.
cmake_minimum_required(VERSION 3.21)
project(probekiln_runtime LANGUAGES CXX)

add_library(probekiln_runtime
  src/ambient_cubes.cpp src/bake.cpp src/bake_load.cpp src/brdf.cpp src/cube.cpp src/cube_file.cpp src/folder.cpp src/grid.cpp
  src/gpu_grid.cpp src/grid_sample.cpp src/harmonics.cpp src/memory.cpp src/mixed_cube.cpp src/ranking.cpp src/sections.cpp src/set_bakes.cpp src/set_gpu.cpp
  src/set_lights.cpp src/set_probes.cpp src/set_sample.cpp src/set_update.cpp src/shadowing.cpp src/corner_weights.cpp
  src/change_file.cpp src/change_tables.cpp src/set_surfaces.cpp
  src/sight.cpp src/slots.cpp src/source.cpp src/sun.cpp src/surfaces.cpp src/volume.cpp)
add_library(probekiln::runtime ALIAS probekiln_runtime)
target_include_directories(probekiln_runtime PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
set(PROBEKILN_SHADER_DIR ${CMAKE_CURRENT_SOURCE_DIR}/shaders CACHE INTERNAL "The folder to include shaders from")
set_target_properties(probekiln_runtime PROPERTIES
  CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON
  EXPORT_NAME runtime WINDOWS_EXPORT_ALL_SYMBOLS ON)
target_compile_options(probekiln_runtime PRIVATE
  "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-fno-exceptions;-fno-rtti>")

# The same code as one file, for a game that has its own build system.
file(GLOB_RECURSE joined_from CONFIGURE_DEPENDS src/* conventions/*)
add_custom_command(OUTPUT joined/probekiln.cpp joined/probekiln.h
  COMMAND ${CMAKE_COMMAND} -D OUTPUT=${CMAKE_CURRENT_BINARY_DIR}/joined -P ${CMAKE_CURRENT_SOURCE_DIR}/join.cmake
  DEPENDS join.cmake include/probekiln.h ${joined_from} VERBATIM)
add_custom_target(probekiln_joined ALL DEPENDS joined/probekiln.cpp)
add_dependencies(probekiln_runtime probekiln_joined)  # So that whatever builds the tool can be installed.
