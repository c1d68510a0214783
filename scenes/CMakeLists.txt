add_library(probekiln_scene_model INTERFACE)
target_include_directories(probekiln_scene_model INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(probekiln_scene_model INTERFACE glm::glm)
target_compile_features(probekiln_scene_model INTERFACE cxx_std_20)

add_library(probekiln_input STATIC
  input/files.cpp input/find_file.cpp input/json_text.cpp input/spelling.cpp input/unicode.cpp)
target_link_libraries(probekiln_input PUBLIC probekiln_scene_model fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE ICU::uc ICU::data)

add_library(probekiln_scenes STATIC
  edits/apply_edits.cpp edits/blender_units.cpp edits/context.cpp edits/doors.cpp edits/glob.cpp edits/light_edits.cpp
  edits/material_edits.cpp edits/moving_nodes.cpp edits/node_poses.cpp edits/node_rules.cpp edits/sky_sun.cpp
  gltf/accessor.cpp gltf/animations.cpp gltf/compression.cpp gltf/document.cpp gltf/extensions.cpp gltf/hierarchy.cpp
  gltf/load.cpp gltf/materials.cpp gltf/primitive.cpp gltf/source.cpp gltf/textures.cpp gltf/validate.cpp
  gltf/container.cpp gltf/members.cpp gltf/uri.cpp
  light/daylight.cpp light/ies.cpp light/panoramas.cpp
  images/basis/etc1s.cpp images/basis/huffman.cpp images/basis/ktx2_file.cpp images/basis/uastc.cpp
  images/decode.cpp images/exr_sky.cpp images/image_plugin.cpp images/jpeg_file.cpp images/png_file.cpp
  images/primaries.cpp images/rgbe_sky.cpp)
# Debian's Draco exports its own copy of tinygltf, whose structs differ. The loader takes the first that it
# finds, so tinygltf must come before Draco in every program.
target_link_libraries(probekiln_scenes
  PUBLIC probekiln_input
  PRIVATE TinyGLTF::TinyGLTF PkgConfig::WebP PkgConfig::Zstd draco::draco meshoptimizer::meshoptimizer
          JPEG::JPEG OpenEXR::OpenEXR PNG::PNG TBB::tbb ${CMAKE_DL_LIBS})

# images/image_plugin.h says why this is apart.
add_library(probekiln_images MODULE images/plugin.cpp)
target_link_libraries(probekiln_images PRIVATE probekiln_scene_model PkgConfig::OpenImageIO PkgConfig::Avif)
set_target_properties(probekiln_images PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} INSTALL_RPATH_USE_LINK_PATH ON)
add_dependencies(probekiln_scenes probekiln_images)
target_compile_definitions(probekiln_scenes PRIVATE PROBEKILN_IMAGE_PLUGIN="$<TARGET_FILE_NAME:probekiln_images>")
