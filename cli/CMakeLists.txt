add_executable(probekiln bake.cpp console.cpp init.cpp inspect.cpp jobs.cpp main.cpp prefilter.cpp preview.cpp query.cpp)
target_link_libraries(probekiln PRIVATE probekiln_pipeline probekiln::runtime CLI11::CLI11)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS PROBEKILN_VERSION="${PROJECT_VERSION}")
