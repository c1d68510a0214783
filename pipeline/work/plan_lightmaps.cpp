// Defaults come from the whole level and not from the chosen nodes, so choosing one more changes no other's.
#include "pipeline/work/plan_lightmaps.h"

#include <fmt/format.h>

#include <map>

#include "baker/cpu/parallel.h"
#include "baker/lightmap/arrange.h"
#include "baker/lightmap/audience.h"
#include "baker/lightmap/fit_uvs.h"
#include "pipeline/work/scene_keys.h"
#include "scenes/edits/glob.h"
#include "scenes/input/errors.h"
#include "scenes/model/bounds.h"

namespace probekiln {

PROBEKILN_FIELDS(SurfaceWish, instances, wants_map, density)
PROBEKILN_FIELDS(AtlasRules, page_size, unwraps, maps_clutter, is_one_page, fills_page)
PROBEKILN_FIELDS(ArrangedSurface, wish, spec, place, problem)
PROBEKILN_FIELDS(Arrangement, surfaces, unwraps, side, page_count, density)

namespace {

constexpr double default_texels = 250'000, default_distance_share = 0.1;
// With fewer texels than this, each may take more samples, up to the second number of times as many.
constexpr double ample_texels = 1 << 20, most_effort = 64;

struct Choice {
  SurfaceLighting lighting = SurfaceLighting::none;
  float density = 0;
  bool use_probes = false, is_matched = false;
};

std::vector<Choice> follow_lightmap_rules(const LightmapSettings& settings, const Scene& scene,
                                          float density) {
  std::vector<Choice> choices(scene.nodes.size(), {.density = density});
  for (std::size_t r = 0; r < settings.rules.size(); ++r) {
    const LightmapRule& rule = settings.rules[r];
    std::vector<bool> matched;
    for (const Node& node : scene.nodes) {
      Choice& choice = choices[matched.size()];
      matched.push_back(!node.is_context &&
                        ((node.parent >= 0 && matched[node.parent]) || matches_glob(rule.match, node.name)));
      if (!matched.back()) continue;
      choice = {rule.lighting.value_or(choice.is_matched ? choice.lighting : SurfaceLighting::lightmap),
                rule.density.value_or(choice.density), rule.use_probes.value_or(choice.use_probes), true};
    }
    if (rule.match != "*" && std::find(matched.begin(), matched.end(), true) == matched.end())
      fail("lightmaps.nodes[{}]: no node's name matches \"{}\"; {}", r, rule.match,
           advise_on_pattern(rule.match, names_of(scene.nodes)));
  }
  return choices;
}

void warn_of_uvs(UvProblem problem, const std::vector<SurfaceLabel>& nodes, const std::vector<int>& uv_sets,
                 Warnings& warnings) {
  const std::string list = list_nodes(nodes);
  switch (problem) {
    case UvProblem::none: break;
    case UvProblem::missing:
      return warnings.push_back(
          {"lightmap-uvs-missing",
           fmt::format(
               "lightmap UVs in TEXCOORD_{} that are missing or collapsed, so lit at the vertices: {}",
               fmt::join(uv_sets, " or "), list)});
    case UvProblem::overlapping:
      return warnings.push_back(
          {"lightmap-uvs-overlap", "lightmap UVs that overlap, so lit at the vertices: " + list});
    case UvProblem::tight:
      return warnings.push_back(
          {"lightmap-uvs-tight",
           "light bleeds between charts; unwrap with wider margins, or raise the density: " + list});
    case UvProblem::clamped:
      return warnings.push_back(
          {"lightmap-clamped",
           R"(too large for a page, so below the density; raise "page_size", or split: )" + list});
  }
}

// Each copy of each chosen node, in the order of the file.
std::vector<SurfaceWish> list_wishes(const Scene& scene, const std::vector<Choice>& choices) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, SurfaceWish> found;
  for (std::uint32_t i = 0; i < scene.instances.size(); ++i) {
    const Instance& instance = scene.instances[i];
    if (instance.node < 0 || choices[instance.node].lighting == SurfaceLighting::none) continue;
    SurfaceWish& wish = found[{scene.nodes[instance.node].file_index, instance.copy}];
    wish.instances.push_back(i);
    wish.wants_map = choices[instance.node].lighting == SurfaceLighting::lightmap;
    wish.density = choices[instance.node].density;
  }
  std::vector<SurfaceWish> wishes;
  wishes.reserve(found.size());
  for (auto& entry : found) wishes.push_back(std::move(entry.second));
  return wishes;
}

AtlasRules rules_of(const LightmapSettings& settings) {
  const bool unwraps = settings.unwrap.value_or(false);
  return {settings.size ? *settings.size / 16 * 16 : settings.page_size, unwraps, settings.is_all_in_maps,
          settings.size || (unwraps && settings.density == 0), settings.size.has_value()};
}

struct LevelSize {
  std::vector<double> areas;  // Of each instance.
  double area = 0;
  WorldBounds bounds;
};

LevelSize measure_level(const Scene& scene) {
  LevelSize size{std::vector<double>(scene.instances.size())};
  parallel_each(size.areas.size(),
                [&](std::size_t i) { size.areas[i] = surface_area(scene, scene.instances[i]); });
  const std::vector<WorldBounds> boxes = instance_bounds(scene);
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    if (scene.nodes[scene.instances[i].node].is_context) continue;
    size.area += size.areas[i];
    size.bounds.add(boxes[i]);
  }
  return size;
}

void check_size(double texels) {
  if (texels <= limits::lightmap_texels) return;
  fail(
      "lightmaps: they need about {:.0f} million texels, and the limit is {}; lower the density, or choose "
      "fewer nodes",
      texels / 1e6, limits::lightmap_texels / 1'000'000);
}

}  // namespace

void plan_lightmaps(const LightmapSettings& settings, LazyLevel& level, const LightSource& whole,
                    Store& store, const Progress& progress, Recipe& recipe, Warnings& warnings) {
  const Scene& scene = level.scene;
  const LevelSize size = measure_level(scene);
  const AtlasRules rules = rules_of(settings);
  const double usual_texels = settings.size ? std::pow(*settings.size, 2) : default_texels;
  const float density = settings.density > 0 || rules.unwraps
                            ? settings.density
                            : static_cast<float>(std::clamp(std::sqrt(usual_texels / size.area),
                                                            least_density, greatest_density));
  const std::vector<Choice> choices = follow_lightmap_rules(settings, scene, density);
  const std::vector<SurfaceWish> wishes = list_wishes(scene, choices);
  double texels = 0;
  for (const SurfaceWish& wish : wishes) {
    double own = 0;
    for (const std::uint32_t instance : wish.instances)
      own += size.areas[instance] * wish.density * wish.density;
    if (wish.wants_map && !rules.is_one_page) texels += std::min(own, std::pow(rules.page_size, 2));
  }
  check_size(texels);

  LightmapRecipe& maps = recipe.lightmaps = {{}, whole};
  if (settings.has_irradiance) {
    const Key key =
        key_of("audience", whole.instruction_set, whole.surfaces, whole.lamps, whole.sky, level.hints);
    maps.audience = store.find_or_make(recipe.placements.emplace_back(key),
                                       [&] { return gather_audience(level.reach(progress)); });
  } else {
    maps.source.settings.method = Method::reference;  // So no bounce light is solved.
  }
  std::vector<Key> mesh_keys(scene.meshes.size());
  parallel_each(mesh_keys.size(), [&](std::size_t i) { mesh_keys[i] = key_of_vertices(scene.meshes[i]); });
  const Key question = recipe.placements.emplace_back(
      key_of("atlas", whole.surfaces, mesh_keys, maps.audience, wishes, rules));
  const Arrangement arrangement = store.find_or_make(
      question, [&] { return arrange_surfaces(level.traced(), maps.audience, wishes, rules, progress); });
  maps.page_side = arrangement.side;
  maps.page_count = arrangement.page_count;
  maps.unwraps = key_of("unwraps", arrangement.unwraps);
  store.find_or_make(maps.unwraps, [&] { return arrangement.unwraps; });
  std::vector<Key> unwrap_keys;
  unwrap_keys.reserve(arrangement.unwraps.size());
  for (const Unwrap& unwrap : arrangement.unwraps) unwrap_keys.push_back(key_of("", unwrap));

  float distance = settings.occlusion_distance.value_or(0);
  if (settings.occlusion_distance == 0)
    distance = static_cast<float>(default_distance_share * glm::length(size.bounds.size()));
  const double level_texels =
      rules.is_one_page ? std::pow(arrangement.side, 2) : size.area * density * density;
  const double effort =
      std::exp2(std::floor(std::log2(std::clamp(ample_texels / (level_texels + 1), 1.0, most_effort))));
  const Key audience = key_of("", maps.audience);
  std::map<UvProblem, std::vector<SurfaceLabel>> problems;
  texels = 0;
  for (const auto& [wish, spec, place, problem] : arrangement.surfaces) {
    const Instance& first = scene.instances[spec.instances[0]];
    const Node& node = scene.nodes[first.node];
    SurfaceRecipe& surface = maps.surfaces.emplace_back(SurfaceRecipe{
        {node.name, node.file_index, first.copy, scene.meshes[first.mesh].lightmap_uv_set,
         choices[first.node].use_probes || (node.leaf >= 0 && !settings.is_all_in_maps)},
        spec,
        place,
        place.unwrap == SurfacePlace::own_uvs ? audience : key_of("", audience, unwrap_keys[place.unwrap])});
    for (const std::uint32_t instance : spec.instances)
      surface.vertices = key_of("", surface.vertices, mesh_keys[scene.instances[instance].mesh]);
    surface.spec.has_irradiance = settings.has_irradiance;
    surface.spec.occlusion_distance = distance;
    surface.spec.effort = static_cast<float>(effort);
    texels += spec.is_mapped() ? 0 : spec.vertex_count;
    problems[problem].push_back(surface.label);
  }
  check_size(texels + std::pow(arrangement.side, 2) * arrangement.page_count);
  for (const auto& [problem, nodes] : problems) warn_of_uvs(problem, nodes, settings.uv_sets(), warnings);
}

std::string list_nodes(std::span<const SurfaceLabel> labels) {
  constexpr std::size_t most_named = 8;
  std::set<std::uint32_t> nodes;
  std::vector<std::string> names;
  for (const SurfaceLabel& label : labels) {
    if (nodes.insert(label.node).second && names.size() < most_named)
      names.push_back(label.name.empty() ? fmt::format("node {}", label.node) : '"' + label.name + '"');
  }
  const std::size_t more = nodes.size() - names.size();
  return fmt::format("{}{}", fmt::join(names, ", "), more > 0 ? fmt::format(" and {} more", more) : "");
}

}  // namespace probekiln
