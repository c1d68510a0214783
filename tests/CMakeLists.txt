# One program for each folder of the product, so that each links only what it tests.
find_package(doctest CONFIG REQUIRED)
find_package(rapidcheck CONFIG REQUIRED)
include(${doctest_DIR}/doctest.cmake)

add_library(probekiln_test_main STATIC support/main.cpp)
target_include_directories(probekiln_test_main PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(probekiln_test_main PUBLIC doctest::doctest rapidcheck)
probekiln_optimise_lightly(probekiln_test_main)
# Faster asserts compile in a fraction of the time.
target_compile_definitions(probekiln_test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)

# probekiln_add_tests(NAME SOURCES file... LIBRARIES target...)
function(probekiln_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name}_tests ${arg_SOURCES})
  target_link_libraries(${name}_tests PRIVATE probekiln_test_main ${arg_LIBRARIES})
  probekiln_optimise_lightly(${name}_tests)
  # The seed makes RapidCheck try the same cases on every run.
  doctest_discover_tests(${name}_tests TEST_PREFIX "${name}:" PROPERTIES ENVIRONMENT RC_PARAMS=seed=1)
endfunction()

add_subdirectory(baker)
add_subdirectory(scenes)
add_subdirectory(formats)
add_subdirectory(runtime)
add_subdirectory(shaders)
add_subdirectory(pipeline)
add_subdirectory(cli)
add_subdirectory(fuzz)
add_subdirectory(bench)

# web/build makes this into WebAssembly. Here it meets the same warnings and checks as the rest.
add_library(web_bindings OBJECT ../web/native/bindings.cpp)
target_link_libraries(web_bindings PRIVATE probekiln::runtime)
