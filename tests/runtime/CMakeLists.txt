probekiln_add_tests(runtime SOURCES lighting_test.cpp loading_test.cpp sight_test.cpp
  LIBRARIES probekiln::runtime probekiln_formats)
target_compile_definitions(runtime_tests PRIVATE PROBEKILN_FROZEN="${PROJECT_SOURCE_DIR}/tests/frozen")
