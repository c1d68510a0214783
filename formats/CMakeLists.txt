add_library(probekiln_formats STATIC
  bake_file/bake_file.cpp bake_file/field.cpp bake_file/names.cpp bake_file/placements.cpp
  bake_file/light_entries.cpp bake_file/lightmap_entries.cpp bake_file/scene_edits.cpp bake_file/starter_file.cpp
  bake_file/variants.cpp
  markers/door_properties.cpp markers/lamp_properties.cpp markers/marker_box.cpp markers/markers.cpp markers/properties.cpp
  files/bake_files.cpp files/exr.cpp files/grid_file.cpp files/ktx.cpp files/manifest.cpp
  files/png.cpp files/stored_cube.cpp files/writer.cpp files/surface_files.cpp
  files/bc6h.cpp files/change_files.cpp files/careful_rounding.cpp files/contents.cpp files/packed_image.cpp
  exports/engines.cpp exports/gltf_editor.cpp exports/gltf_occlusion.cpp exports/radiance_file.cpp exports/volumes.cpp
  report/html.cpp report/page.cpp report/pictures.cpp)
target_link_libraries(probekiln_formats
  PUBLIC probekiln_baker_model probekiln_input
  PRIVATE OpenEXR::OpenEXR PkgConfig::xxHash PNG::PNG)
