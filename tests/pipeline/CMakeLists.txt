probekiln_add_tests(pipeline SOURCES output_folder_test.cpp placement_test.cpp
  LIBRARIES probekiln_pipeline probekiln::runtime)
