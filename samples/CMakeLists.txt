add_executable(print_light print_light/print_light.c)
target_link_libraries(print_light PRIVATE probekiln::runtime)
add_executable(light_frames print_light/light_frames.c)
target_link_libraries(light_frames PRIVATE probekiln::runtime)

if(PROBEKILN_VIEWER)
  add_subdirectory(viewer)
endif()
