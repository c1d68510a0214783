add_library(probekiln_pipeline STATIC
  automatic_placement.cpp findings.cpp job.cpp level.cpp os.cpp output_folder.cpp placement.cpp preview.cpp
  steps.cpp)
target_link_libraries(probekiln_pipeline
  PUBLIC probekiln_formats
  PRIVATE probekiln_baker probekiln_scenes probekiln::runtime TBB::tbb)
