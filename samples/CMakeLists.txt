add_executable(print_light print_light/print_light.c)
target_link_libraries(print_light PRIVATE probekiln::runtime)

if(PROBEKILN_VIEWER)
  add_subdirectory(viewer)
endif()
