# A game's project. It takes an installed probekiln, or only the runtime from a git repository if one is given.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES C CXX)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(probekiln GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(probekiln)
else()
  find_package(probekiln 0.1 REQUIRED)
endif()

add_executable(game game.c)
target_link_libraries(game PRIVATE probekiln::runtime)
probekiln_bake(light INPUT ${LEVEL} FLAGS --error 0.1 --resolution 8)
add_dependencies(game light)

if(NOT EXISTS ${PROBEKILN_SHADER_DIR}/probekiln.glsl)
  message(FATAL_ERROR "The shaders are missing")
endif()
