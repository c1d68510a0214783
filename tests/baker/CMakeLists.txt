probekiln_add_tests(baker
  SOURCES cache_test.cpp dark_side_test.cpp groups_test.cpp lamps_test.cpp layers_test.cpp placement_test.cpp
          pooling_test.cpp prefilter_test.cpp sampling_test.cpp shading_test.cpp surface_test.cpp transport_test.cpp
          view_test.cpp
  LIBRARIES probekiln_baker TBB::tbb)
