// The manifest holds nothing that differs between two runs of the same bake.
#include "formats/files/manifest.h"

#include "formats/files/change_files.h"
#include "formats/files/json_output.h"
#include "formats/files/surface_files.h"
#include "runtime/conventions/file_layout.h"

namespace probekiln {
namespace {

OutputJson conventions() {
  return {
      {"world", "right-handed, +Y up, linear Rec. 709"},
      {"units", "a uniform radiance of 1 gives an irradiance of pi"},
      {"sh", "orthonormal radiance coefficients: 1, y, z, x, xy, yz, 3zz-1, xz, xx-yy"},
      {"grid", "probe (i, j, k) is at origin + rotation * (spacing * (i, j, k)); i runs fastest"},
      {"cube",
       "faces +X -X +Y -Y +Z -Z; stored texels times scale are radiance; GGX alpha is roughness squared"},
      {"panorama", "latitude-longitude; +Y at the top, +X in the middle, +Z at three quarters of the width"}};
}

OutputJson describe_grid(const BakedGrid& grid) {
  const GridSpec& spec = grid.spec;
  OutputJson groups = OutputJson::array();
  for (const GridLayer& layer : grid.layers) groups.push_back(layer.group);
  return {{"name", spec.name},
          {"file", grid_file_name(spec.name)},
          {"origin", json_of(glm::vec3(spec.origin))},
          {"spacing", json_of(glm::vec3(spec.spacing))},
          {"counts", {spec.counts.x, spec.counts.y, spec.counts.z}},
          {"probes", grid.probes.size()},
          {"groups", groups},
          {"rotation", json_of(glm::quat(spec.rotation))},
          {"box", json_of(grid.volume().box)},
          {"margin", grid.volume().margin},
          {"priority", spec.priority},
          {"error", grid.accuracy.error},
          {"worst_error", grid.accuracy.worst},
          {"seen_error", json_of(grid.seen_error)},
          {"sun", grid.sun ? OutputJson{{"direction", json_of(-grid.sun->light.toward)},
                                        {"irradiance", json_of(grid.sun->light.irradiance)},
                                        {"group", grid.sun->group}}
                           : OutputJson()}};
}

OutputJson describe_cube(const BakedCube& cube, const std::set<CubeFormat>& formats,
                         const StorageFacts& facts) {
  const CubeSettings& settings = cube.spec.cube;
  std::vector<float> roughness(cube.levels.size());
  for (int k = 0; k < std::ssize(roughness); ++k) {
    roughness[k] = cube::roughness_of_level(k, static_cast<int>(roughness.size()), settings.curve);
  }
  return {{"name", cube.spec.name},
          {"files", cube_file_names(cube.spec.name, formats)},
          {"resolution", settings.resolution},
          {"roughness", roughness},
          {"curve", cube::curve_names[static_cast<int>(settings.curve)]},
          {"flip", cube::flip_names[static_cast<int>(settings.flip)]},
          {"texels", texels::format_names[static_cast<int>(settings.texels)]},
          {"texel_error", facts.texel_errors.at(cube.spec.name)},
          {"scale", std::ldexp(1.0F, choose_scale_log2(cube))},
          {"sh", json_of(cube.sh)}};
}

OutputJson describe_reflection(const BakedCube& cube, const std::set<CubeFormat>& formats,
                               const StorageFacts& facts) {
  const ReflectionSpec& spec = cube.spec;
  OutputJson entry = {{"name", spec.name}, {"position", json_of(glm::vec3(spec.position))}};
  entry.update(json_of(spec.volume));
  entry["box_projection"] = spec.projection.has_value();
  if (spec.projection) entry["projection_box"] = json_of(*spec.projection);
  entry.update(describe_cube(cube, formats, facts));
  entry["noise"] = cube.accuracy.error;
  return entry;
}

OutputJson describe_lightmaps(const Lighting& lighting, const std::set<CubeFormat>& formats,
                              const StorageFacts& facts) {
  if (lighting.surfaces.empty()) return {};
  const SurfaceSpec& any = lighting.surfaces[0].spec;
  OutputJson pages = OutputJson::array(), nodes;
  for (std::uint32_t page = 0; page < lighting.pages.size(); ++page)
    pages.push_back({{"files", page_file_names(page, any, formats)},
                     {"size", lighting.pages[page].side},
                     {"scale", facts.page_scales[page]}});
  each_lit_node(lighting.surfaces, [&](const BakedSurface& first, const BakedSurface&) {
    const auto& [label, spec, place, vertices, is_black, is_seen] = first;
    nodes.push_back({{"name", label.name},
                     {"node", label.node},
                     {"copy", label.copy},
                     {"lighting", spec.is_mapped() ? "lightmap" : "vertices"},
                     {"use_probes", label.use_probes}});
    if (!spec.is_mapped()) return;
    const glm::vec4 transform = page_transform(lighting, first);
    const bool is_unwrapped = place.unwrap != SurfacePlace::own_uvs;
    nodes.back().update({{"page", place.page},
                         {"unwrapped", is_unwrapped},
                         {"uv_set", is_unwrapped ? OutputJson() : OutputJson(label.uv_set)},
                         {"scale", {transform.x, transform.y}},
                         {"offset", {transform.z, transform.w}},
                         {"rectangle", {place.corner.x, place.corner.y, spec.size.x, spec.size.y}}});
  });
  OutputJson groups = OutputJson::array();
  for (const auto& [name, light] : lighting.surface_groups)
    groups.push_back({{"name", name}, {"files", group_file_names(groups.size(), light.pages.size())}});
  return {{"irradiance", any.has_irradiance},
          {"occlusion", any.occlusion_distance},
          {"noise", lighting.surface_noise},
          {"file", surfaces_name},
          {"pages", pages},
          {"groups", groups},
          {"nodes", nodes}};
}

// With the keys of a bake file's lights.
OutputJson describe_lamp(const LiveLamp& live) {
  const auto& [lamp, mask] = live;
  return {{"name", lamp.name},
          {"type", light_type_names[static_cast<int>(lamp.type)]},
          {"group", lamp.group},
          {"color", json_of(lamp.color)},
          {"intensity", lamp.intensity},
          {"position", json_of(glm::vec3(lamp.position))},
          {"direction", json_of(lamp.rotation * glm::vec3(0, 0, -1))},
          {"range", lamp.range},
          {"inner_angle", glm::degrees(lamp.inner_angle)},
          {"outer_angle", glm::degrees(lamp.outer_angle)},
          {"shadows", lamp.casts_shadows},
          {"shadowmask", mask ? OutputJson{{"channel", mask->channel},
                                           {"min", json_of(glm::vec3(mask->low))},
                                           {"max", json_of(glm::vec3(mask->high))},
                                           {"file", shadowmask_name}}
                              : OutputJson()}};
}

}  // namespace

std::string encode_manifest(const Lighting& lighting, const std::set<CubeFormat>& formats,
                            const StorageFacts& facts) {
  OutputJson grids = OutputJson::array(), reflections = OutputJson::array();
  for (const BakedGrid& grid : lighting.grids) grids.push_back(describe_grid(grid));
  for (const BakedCube& cube : lighting.reflections)
    reflections.push_back(describe_reflection(cube, formats, facts));
  OutputJson lamps = OutputJson::array();
  for (const LiveLamp& lamp : lighting.live_lamps) lamps.push_back(describe_lamp(lamp));
  OutputJson doors = OutputJson::array();
  for (std::uint32_t i = 0; i < lighting.doors.size(); ++i) {
    const Door& door = lighting.doors[i].door;
    doors.push_back({{"name", door.name}, {"node", door.node}, {"file", door_file_name(i)}});
  }
  return to_text({{"version", layout::format_version},
                  {"conventions", conventions()},
                  {"method", lighting.settings.method == Method::reference ? "reference" : "fast"},
                  {"seed", lighting.settings.seed},
                  {"target_error", lighting.settings.target_error},
                  {"grids", grids},
                  {"reflections", reflections},
                  {"lamps", lamps},
                  {"doors", doors},
                  {"lightmaps", describe_lightmaps(lighting, formats, facts)},
                  {"sky", describe_cube(lighting.sky, formats, facts)}},
                 2);
}

std::set<std::string> files_in_manifest(ByteSpan manifest) {
  const OutputJson json = OutputJson::parse(manifest.begin(), manifest.end(), nullptr, false);
  if (!json.contains("conventions") || !json.contains("reflections")) return {};
  std::set<std::string> names = strings_under_keys(json, {"file", "files"});
  names.emplace(manifest_name);
  return names;
}

}  // namespace probekiln
