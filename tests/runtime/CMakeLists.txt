probekiln_add_tests(runtime SOURCES lighting_test.cpp live_light_test.cpp loading_test.cpp set_test.cpp visibility_test.cpp
          slots_test.cpp doors_test.cpp
  LIBRARIES probekiln::runtime probekiln_formats)
target_compile_definitions(runtime_tests PRIVATE PROBEKILN_FROZEN="${PROJECT_SOURCE_DIR}/tests/frozen")

add_test(NAME "runtime:the joined source builds alone for every target"
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/portable ${PROJECT_BINARY_DIR}/runtime/joined)
