probekiln_add_tests(formats SOURCES bake_file_test.cpp packing_test.cpp rounding_test.cpp scene_edits_test.cpp
  LIBRARIES probekiln_formats)
