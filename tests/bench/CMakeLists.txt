foreach(program ray_rate sight_quality)
  add_executable(${program} ${program}.cpp)
  target_link_libraries(${program} PRIVATE probekiln_pipeline probekiln_baker probekiln_formats probekiln_scenes)
endforeach()
