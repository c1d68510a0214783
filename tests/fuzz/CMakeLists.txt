# With PROBEKILN_FUZZ each program is a fuzzer. Without it, each replays its kept inputs as a test.
add_library(probekiln_fuzz_support OBJECT json_mutator.cpp verdict.cpp)
target_link_libraries(probekiln_fuzz_support PUBLIC probekiln_input)
if(PROBEKILN_FUZZ)
  target_link_options(probekiln_fuzz_support INTERFACE -fsanitize=fuzzer)
else()
  target_sources(probekiln_fuzz_support PRIVATE replay.cpp)
endif()

function(probekiln_add_fuzzer name library)
  add_executable(fuzz_${name} fuzz_${name}.cpp ${ARGN})
  target_link_libraries(fuzz_${name} PRIVATE probekiln_fuzz_support ${library})
  if(NOT PROBEKILN_FUZZ)
    add_test(NAME "fuzz:${name}" COMMAND fuzz_${name} ${CMAKE_CURRENT_SOURCE_DIR}/inputs/${name})
  endif()
endfunction()

probekiln_add_fuzzer(gltf probekiln_scenes ../scenes/promises.cpp)
probekiln_add_fuzzer(bake_file probekiln_formats)

# The runtime reads no JSON, so it keeps libFuzzer's own mutator. Its seeds are the frozen bake.
add_executable(fuzz_runtime fuzz_runtime.cpp)
target_link_libraries(fuzz_runtime PRIVATE probekiln::runtime probekiln_formats)
if(PROBEKILN_FUZZ)
  target_link_options(fuzz_runtime PRIVATE -fsanitize=fuzzer)
else()
  target_sources(fuzz_runtime PRIVATE replay.cpp)
  add_test(NAME "fuzz:runtime" COMMAND fuzz_runtime ${PROJECT_SOURCE_DIR}/tests/frozen/v1)
endif()
