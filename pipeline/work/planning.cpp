// Completes the placement, and gives each result its light.
#include "pipeline/work/planning.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "baker/placement/automatic_reflections.h"
#include "baker/shadowmask/channels.h"
#include "pipeline/automatic_placement.h"
#include "pipeline/work/plan_lightmaps.h"
#include "pipeline/work/scene_keys.h"
#include "scenes/input/errors.h"
#include "scenes/input/json_text.h"

namespace probekiln {
namespace {

class Placer {
 public:
  Placer(LazyLevel& level, const Key& content, Store& store, Recipe& recipe)
      : level_(level), content_(content), store_(store), recipe_(recipe) {}

  // choose(level) is called only if the answer for these values is not in the store.
  template <typename Choose, typename... Values>
  auto ask(const char* kind, Choose choose, const Values&... values) {
    const Key key = recipe_.placements.emplace_back(key_of(kind, content_, values...));
    return store_.find_or_make(key, [&] { return choose(level_); });
  }

 private:
  LazyLevel& level_;
  Key content_;
  Store& store_;
  Recipe& recipe_;
};

void warn_of_buried(const Plan& plan, Placer placer, Warnings& warnings) {
  if (!plan.reflections.empty()) {
    const auto find_buried = [&](LazyLevel& level) {
      std::vector<std::string> names;
      for (const ReflectionSpec& probe : plan.reflections) {
        if (is_buried(level.traced(), probe)) names.push_back(probe.name);
      }
      return names;
    };
    for (const std::string& name : placer.ask("buried", find_buried, plan.reflections)) {
      warnings.push_back(
          {"buried-probe",
           fmt::format(R"(reflection probe "{}" is inside a solid or on a surface; move it into the open)",
                       name)});
    }
  }
}

Plan complete_plan(const BakeConfig& config, Plan plan, Placer placer, const Progress& progress) {
  if (config.grids.automatic) {
    const auto choose = [&](LazyLevel& level) {
      return choose_grids(config, level.traced().with(doors_gone), level.reach(progress), plan, progress);
    };
    std::ranges::copy(placer.ask("grids", choose, plan.grids, plan.reach, config.budget.probes),
                      std::back_inserter(plan.grids));
  }
  if (config.reflections.automatic) {
    const auto choose = [&](LazyLevel& level) {
      return choose_reflections(config, level.traced().with(doors_gone), level.reach(progress), plan,
                                progress);
    };
    std::ranges::copy(placer.ask("reflections", choose, plan.reflections, plan.reach,
                                 config.budget.reflections, config.cube),
                      std::back_inserter(plan.reflections));
  }
  return plan;
}

// Lists the lamps that are left to the game, and returns those that get a channel of the shadowmask.
std::vector<MaskedLamp> plan_live_lamps(const Scene& scene, Placer placer, Recipe& recipe,
                                        Warnings& warnings) {
  std::vector<MaskedLamp> masked;
  if (std::ranges::any_of(scene.lights, wants_shadowmask))
    masked = placer.ask(
        "channels", [](LazyLevel& level) { return choose_mask_channels(level.traced()); }, scene.lights);
  std::vector<std::string> left_out;
  for (std::uint32_t i = 0; i < scene.lights.size(); ++i) {
    const Light& light = scene.lights[i];
    if (light.mode != LightMode::indirect) continue;
    const auto mask = std::ranges::find(masked, i, &MaskedLamp::light);
    recipe.live_lamps.push_back({light, mask == masked.end() ? std::nullopt : std::optional(*mask)});
    if (mask == masked.end() && wants_shadowmask(light)) left_out.push_back(describe(light.name));
  }
  if (!left_out.empty()) {
    const std::size_t count = left_out.size();
    left_out.resize(std::min<std::size_t>(count, 8));
    warnings.push_back(
        {"shadowmask-full",
         fmt::format(
             R"(where more than four lamps reach, the weakest have no shadowmask; give them a "range". It lacks {}: {})",
             count, fmt::join(left_out, ", "))});
  }
  recipe.level.masked_lamps = masked.size();
  return masked;
}

// What is kept numbers the doors and the channels as its own bake did.
Key key_of_changes(const Recipe& recipe) {
  Hasher hasher;
  hasher.add(recipe.doors);
  for (const LiveLamp& lamp : recipe.live_lamps) {
    if (lamp.mask) hasher.add(lamp.light.name, lamp.mask->channel);
  }
  return hasher.key();
}

template <typename Entry>
void keep_others(const std::vector<std::string>& names, const std::vector<Entry>& previous,
                 std::vector<Entry>& entries, std::vector<std::string>& left_out) {
  const auto is_named = [&](const Entry& entry) { return std::ranges::count(names, entry.spec.name) > 0; };
  const auto keep = [](Entry entry) {
    entry.is_kept = true;
    return entry;
  };
  std::vector<Entry> result;
  for (const Entry& entry : entries) {
    const Entry* old = find_named(previous, entry.spec.name);
    if (is_named(entry) || old) result.push_back(is_named(entry) ? entry : keep(*old));
    if (!is_named(entry) && !old) left_out.push_back(entry.spec.name);
  }
  for (const Entry& old : previous) {
    if (!find_named(entries, old.spec.name)) result.push_back(keep(old));
  }
  entries = std::move(result);
}

std::vector<std::optional<std::string>> groups_of(const GridRecipe& grid) {
  std::vector<std::optional<std::string>> groups;
  groups.reserve(grid.layers.size());
  for (const LightSource& layer : grid.layers) groups.push_back(layer.group);
  return groups;
}

}  // namespace

void plan_recipe(const BakeConfig& config, const Plan& own, LazyLevel& level, const Scene* original,
                 Store& store, const Progress& progress, Recipe& recipe, Warnings& warnings) {
  const Scene& scene = level.scene;
  const Key surfaces = key_of_surfaces(scene);
  const auto source_of = [&](const std::optional<std::string>& group) {
    return LightSource{instruction_set_in_use(),     surfaces,     key_of_lamps(scene, group),
                       key_of_sky(scene.sky, group), config.trace, group};
  };
  const LightSource whole = source_of({});
  std::vector<LightSource> layers;
  if (!has_light_groups(scene)) layers.push_back(whole);
  for (const std::string& group : recipe.level.groups) layers.push_back(source_of(group));

  const Key content = key_of("level", whole.instruction_set, whole.surfaces, whole.lamps, whole.sky);
  warn_of_buried(own, {level, content, store, recipe}, warnings);
  const std::vector<MaskedLamp> masked =
      plan_live_lamps(scene, {level, content, store, recipe}, recipe, warnings);
  if (!masked.empty() && (!config.lightmaps || config.lightmaps->has_irradiance)) {
    layers[0].masked = masked;
    layers[0].lamps = key_of("masked", layers[0].lamps, whole.lamps);
  }
  std::optional<LazyLevel> shared;
  Placer placer = original ? Placer(shared.emplace(*original, own.reach),
                                    key_of("level", whole.instruction_set, key_of_surfaces(*original),
                                           key_of_lamps(*original, {}), key_of_sky(original->sky, {})),
                                    store, recipe)
                           : Placer(level, content, store, recipe);
  const Plan plan = complete_plan(config, own, placer, progress);
  if (plan.grids.size() + plan.reflections.size() > own.grids.size() + own.reflections.size()) {
    const auto measure = [&](LazyLevel& lazy) { return lazy.reach(progress).found_player_height(); };
    recipe.level.player_height = placer.ask("player", measure, own.reach);
  }
  for (const GridSpec& grid : plan.grids) {
    recipe.grids.push_back({grid, layers,
                            grid.keep == Keep::reachable ? key_of("reach", content, own.reach)
                                                         : key_of("player", content, own.reach.player_height),
                            recipe.grids.size() < own.grids.size()});
  }
  for (const ReflectionSpec& probe : plan.reflections) recipe.reflections.push_back({probe, layers});
  recipe.sky = {{.name = "sky", .cube = config.cube},
                {{.instruction_set = whole.instruction_set, .sky = whole.sky}}};
  if (config.lightmaps) {
    plan_lightmaps(*config.lightmaps, level, whole, store, progress, recipe, warnings);
    recipe.lightmaps.layers =
        config.lightmaps->has_irradiance ? layers : std::vector{recipe.lightmaps.source};
  }
  recipe.sky_group = scene.sky.group;
  recipe.doors = scene.doors;
  recipe.settings = config.trace;
  recipe.formats = config.formats;
  recipe.has_lamps =
      std::ranges::any_of(scene.lights, [](const Light& light) { return light.mode != LightMode::off; });
}

void keep_all_but(const std::vector<std::string>& names, const Recipe* previous, Recipe& recipe,
                  Warnings& warnings) {
  std::vector<std::string> known = {"sky"}, left_out;
  for (const GridRecipe& grid : recipe.grids) known.push_back(grid.spec.name);
  for (const CubeRecipe& probe : recipe.reflections) known.push_back(probe.spec.name);
  if (!recipe.lightmaps.surfaces.empty()) known.emplace_back("lightmaps");
  for (const std::string& name : names) {
    if (std::ranges::count(known, name) == 0)
      fail("--only {}: there is no such grid or probe; there are {}", name, fmt::join(known, ", "));
  }
  const Recipe nothing;
  keep_others(names, (previous ? *previous : nothing).grids, recipe.grids, left_out);
  keep_others(names, (previous ? *previous : nothing).reflections, recipe.reflections, left_out);
  if (std::ranges::count(names, "lightmaps") == 0) {
    const LightmapRecipe& old = (previous ? *previous : nothing).lightmaps;
    if (old.surfaces.empty() && !recipe.lightmaps.surfaces.empty()) left_out.emplace_back("lightmaps");
    recipe.lightmaps = old;
    recipe.lightmaps.is_kept = true;
  }
  if (previous && std::ranges::count(names, "sky") == 0) {
    recipe.sky = previous->sky;
    recipe.sky.is_kept = true;
    recipe.sky_group = previous->sky_group;
  }
  for (const GridRecipe& grid : recipe.grids) {
    if (groups_of(grid) != groups_of(recipe.grids[0]))
      fail("the light groups have changed, so every grid must be baked again; leave out --only");
  }
  if (previous && key_of_changes(*previous) != key_of_changes(recipe))
    fail("the doors or the shadowmask's lamps have changed, so all must be baked again; leave out --only");
  if (!left_out.empty())
    warnings.push_back(
        {"left-out", fmt::format("--only leaves out what was never baked: {}", fmt::join(left_out, ", "))});
  recipe.request = {};
}

}  // namespace probekiln
