// Sorts a file's extensions into those honoured, those with no bearing on light, and the rest.
#include "scenes/gltf/extensions.h"

#include <nlohmann/json.hpp>
#include <set>

#include "scenes/input/errors.h"

namespace probekiln::gltf {
namespace {

bool needs_no_word(const std::string& extension) {
  static const std::set<std::string> honoured = {
      "EXT_mesh_gpu_instancing",
      "EXT_meshopt_compression",
      "EXT_texture_avif",
      "EXT_texture_webp",
      "KHR_draco_mesh_compression",
      "KHR_lights_punctual",
      "KHR_materials_clearcoat",
      "KHR_materials_emissive_strength",
      "KHR_materials_ior",
      "KHR_materials_pbrSpecularGlossiness",
      "KHR_materials_specular",
      "KHR_materials_transmission",
      "KHR_materials_unlit",
      "KHR_mesh_quantization",
      "KHR_meshopt_compression",
      "KHR_node_visibility",
      "KHR_texture_basisu",
      "KHR_texture_transform",
      "MSFT_lod",
      "MSFT_texture_dds",
  };
  // Physics, sound, behaviour and metadata. Each stands for every name that starts with it.
  static constexpr std::array no_bearing = {"AGI_",
                                            "CESIUM_primitive_outline",
                                            "EXT_feature_metadata",
                                            "EXT_instance_features",
                                            "EXT_mesh_features",
                                            "EXT_mesh_manifold",
                                            "EXT_mesh_primitive_edge_visibility",
                                            "EXT_structural_metadata",
                                            "FB_geometry_metadata",
                                            "GODOT_single_root",
                                            "KHR_animation_pointer",
                                            "KHR_audio",
                                            "KHR_collision_shapes",
                                            "KHR_implicit_shapes",
                                            "KHR_interactivity",
                                            "KHR_materials_variants",
                                            "KHR_node_hoverability",
                                            "KHR_node_selectability",
                                            "KHR_physics_",
                                            "KHR_rigid_bodies",
                                            "KHR_xmp",
                                            "MPEG_audio_",
                                            "MSFT_audio_emitter",
                                            "MSFT_collision_primitives",
                                            "MSFT_physics",
                                            "MSFT_rigid_bodies",
                                            "OMI_audio_",
                                            "OMI_collider",
                                            "OMI_link",
                                            "OMI_personality",
                                            "OMI_physics_",
                                            "OMI_seat",
                                            "OMI_spawn_point",
                                            "OMI_vehicle_"};
  return honoured.contains(extension) ||
         std::ranges::any_of(no_bearing, [&](const char* start) { return extension.starts_with(start); });
}

// Honouring these would only tint or reshape a highlight, so a file that requires one can still be baked.
bool is_material_detail(const std::string& extension) {
  static const std::set<std::string> details = {"KHR_materials_anisotropy", "KHR_materials_dispersion",
                                                "KHR_materials_iridescence", "KHR_materials_sheen",
                                                "KHR_materials_volume"};
  return details.contains(extension);
}

}  // namespace

void check_extensions(const Json& root, Warnings& warnings) {
  auto used = root.value("extensionsUsed", std::set<std::string>());
  for (const std::string& extension : root.value("extensionsRequired", std::set<std::string>())) {
    if (!needs_no_word(extension) && !is_material_detail(extension)) {
      fail("it requires the extension {}, which probekiln does not support; export without it",
           describe(extension));
    }
    used.insert(extension);
  }
  for (const std::string& extension : used) {
    if (needs_no_word(extension)) continue;
    warnings.push_back(
        {"ignored-extension", fmt::format("the extension {} is ignored, so the light may differ "
                                          "from a renderer that honours it",
                                          describe(extension))});
  }
}

}  // namespace probekiln::gltf
