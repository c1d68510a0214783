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
      "KHR_node_visibility",
      "KHR_texture_basisu",  // Each texture with no fallback gets its own warning.
      "KHR_texture_transform",
  };
  static const std::set<std::string> no_bearing = {
      "EXT_instance_features",  "EXT_mesh_features", "EXT_structural_metadata", "KHR_animation_pointer",
      "KHR_audio_emitter",      "KHR_interactivity", "KHR_materials_variants",  "KHR_node_hoverability",
      "KHR_node_selectability", "KHR_xmp",           "KHR_xmp_json_ld",         "MSFT_lod",
      "OMI_physics_body",       "OMI_physics_shape",
  };
  return honoured.contains(extension) || no_bearing.contains(extension);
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
