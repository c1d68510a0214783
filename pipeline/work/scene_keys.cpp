// Walks a scene.
#include "pipeline/work/scene_keys.h"

#include "pipeline/work/fields.h"

namespace probekiln {

PROBEKILN_FIELDS(Image, width, height, texels)
PROBEKILN_FIELDS(Panorama, width, height, texels)
PROBEKILN_FIELDS(Profile, photometry, vertical, horizontal, shares, peak)
PROBEKILN_FIELDS(Texture, image, uv_set, wrap_u, wrap_v, nearest, uv_transform)
PROBEKILN_FIELDS(Material, name, base_color, metallic, roughness, emission, normal_scale, ior, specular,
                 specular_color, transmission, clearcoat, clearcoat_roughness, alpha_mode, alpha_cutoff,
                 double_sided, group, unlit, specular_glossiness, is_stand_in, base_color_texture,
                 metallic_roughness_texture, emission_texture, normal_texture, specular_texture,
                 specular_color_texture, transmission_texture, clearcoat_texture, clearcoat_roughness_texture,
                 occlusion_texture, occlusion_strength)

Key key_of_surfaces(const Scene& scene) {
  const auto& [images, materials, meshes, nodes, instances, lights, layers, sky, profiles, bounce, doors,
               leaves] = scene;
  Hasher hasher;
  hasher.add(images, layers, meshes.size(), materials.size());
  for (const auto& [positions, normals, tangents, colors, uv_sets, triangles, material, lightmap_uvs,
                    lightmap_uv_set, primitive, file_vertices] : meshes)
    hasher.add(positions, normals, tangents, colors, uv_sets, triangles, material);
  for (Material material : materials) {
    material.name.clear();
    hasher.add(material);
  }
  for (const auto& [mesh, node, transform, casts_shadows, layer, copy] : instances)
    hasher.add(mesh, node >= 0 && nodes[node].is_context, transform, casts_shadows, layer,
               node >= 0 ? nodes[node].leaf : -1);
  for (const auto& [door, hinge, axis, shift, angle] : leaves) hasher.add(door, hinge, axis, shift, angle);
  return hasher.key();
}

Key key_of_vertices(const Mesh& mesh) {
  return key_of("vertices", mesh.lightmap_uvs, mesh.primitive, mesh.file_vertices);
}

Key key_of_lamps(const Scene& scene, const std::optional<std::string>& group) {
  Hasher hasher;
  hasher.add(scene.bounce);
  for (Light light : scene.lights) {
    if (light.mode == LightMode::off || (group && light.group != *group)) continue;
    light.name = light.group = "";
    light.node = -1;
    if (light.profile >= 0) hasher.add(scene.profiles[std::exchange(light.profile, 0)]);
    hasher.add(light);
  }
  return hasher.key();
}

Key key_of_sky(const Sky& sky, const std::optional<std::string>& group) {
  const auto& [radiance, rotation, own_group] = sky;
  return group && own_group != *group ? Key{} : key_of("sky", radiance, rotation);
}

}  // namespace probekiln
