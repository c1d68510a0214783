# Read by CTest once it has listed the tests.
if(scenes_tests_TESTS)
  set_tests_properties(${scenes_tests_TESTS} PROPERTIES SKIP_REGULAR_EXPRESSION "skipped: there is no corpus"
    FAIL_REGULAR_EXPRESSION "libpng (error|warning)")
endif()
