// Each part goes into the store as it ends, which is what lets a stopped bake resume.
#include "pipeline/work/tracing.h"

#include <map>

#include "baker/baker.h"
#include "baker/cpu/parallel.h"
#include "pipeline/work/dealing.h"
#include "scenes/input/errors.h"

namespace probekiln {
namespace {

constexpr int face_texels_at_once = 512 * 512;

[[noreturn]] void fail_for_kept(const std::string& name) {
  fail(R"(--only cannot keep "{}", since its work is not in the cache; leave out --only)", name);
}

// That of the last bake, if only the light has changed since.
std::optional<GridLayout> earlier_layout(const GridRecipe& grid, const Recipe* previous, const Store& store) {
  const GridRecipe* old = previous ? find_named(previous->grids, grid.spec.name) : nullptr;
  if (!old) return {};
  Reasons reasons = differences(*old, grid);
  for (const Reason reason : {Reason::lamps, Reason::sky, Reason::settings}) reasons.erase(reason);
  return reasons.empty() ? store.find_as<GridLayout>(old->layout_key()) : std::nullopt;
}

// Those of other shards are left empty.
std::vector<GridLayout> lay_out(const Recipe& recipe, const Recipe* previous, Shard shard, LazyLevel& level,
                                Store& store, Steps& steps) {
  std::vector<GridLayout> layouts(recipe.grids.size());
  std::vector<std::size_t> missing;
  for (std::size_t i = shard.index; i < layouts.size(); i += shard.count) {
    const GridRecipe& grid = recipe.grids[i];
    auto found = (grid.is_kept ? Store(store.folder()).find_as<GridLayout>(grid.layout_key())
                               : store.find_as<GridLayout>(grid.layout_key()));
    if (!found && grid.is_kept) fail_for_kept(grid.spec.name);
    if (found) {
      layouts[i] = std::move(*found);
    } else {
      missing.push_back(i);
    }
  }
  if (missing.empty()) return layouts;
  steps.start("visibility");
  const TracedScene& traced = level.traced();
  std::vector<const Reach*> reaches;
  reaches.reserve(missing.size());
  for (const std::size_t i : missing)
    reaches.push_back(&level.reach_for(recipe.grids[i].spec, steps.progress()));
  parallel_each(missing.size(), [&](std::size_t i) {
    const GridRecipe& grid = recipe.grids[missing[i]];
    layouts[missing[i]] = lay_out_grid(traced, traced_part(grid.spec), *reaches[i], steps.progress(),
                                       earlier_layout(grid, previous, store));
    store.put(grid.layout_key(), archive::save(layouts[missing[i]]));
  });
  return layouts;
}

std::unique_ptr<Baker> open_baker(const LightSource& source, LazyLevel& level, Store& store, Steps& steps) {
  steps.start("preparing");
  if (const std::optional<Bytes> solved = store.find(source.key()))
    return std::make_unique<Baker>(level.traced(), source.settings, source.group, *solved);
  auto baker = std::make_unique<Baker>(level.traced(), source.settings, source.group, steps.progress());
  store.put(source.key(), baker->solved_light());
  return baker;
}

// The blocks of the grids that other shards lay out, which may not have ended.
void add_others_blocks(const Recipe& recipe, std::span<GridLayout> layouts, LazyLevel& level,
                       const Store& store, Steps& steps) {
  for (std::size_t i = 0; i < layouts.size(); ++i) {
    const GridRecipe& grid = recipe.grids[i];
    if (!layouts[i].sites.empty()) continue;
    auto found = Store(store.folder()).find_as<GridLayout>(grid.layout_key());
    const Progress progress = steps.progress().part(0);

    layouts[i] = found ? std::move(*found)
                       : lay_out_blocks(level.traced(), traced_part(grid.spec),
                                        level.reach_for(grid.spec, progress), progress);
  }
}

std::vector<std::size_t> parts_left(std::span<const WorkPart> parts, const LightSource& source,
                                    const Store& store) {
  std::vector<std::size_t> left;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const WorkPart& part = parts[i];
    if (part.kind != WorkPart::sky && !part.is_kept && part.source->key() == source.key() &&
        !store.find(part.key))
      left.push_back(i);
  }
  return left;
}

double estimate_cost(const Baker& baker, const WorkPart& part, const Recipe& recipe,
                     std::span<const GridLayout> layouts, const Progress& progress) {
  if (part.kind == WorkPart::block)
    return baker.block_cost(traced_part(recipe.grids[part.owner].spec), layouts[part.owner], part.index,
                            progress);
  if (part.kind == WorkPart::cube)
    return baker.reflection_cost(traced_part(recipe.reflections[part.owner].spec), progress);
  return baker.surface_part_cost(recipe.lightmaps.surfaces[part.owner].spec, part.index);
}

// The parts that have one light.
struct Batch {
  const LightSource* source = nullptr;
  std::vector<WorkPart> blocks, cubes, surfaces;
};

void trace_batch(const Batch& batch, const Recipe& recipe, std::span<const GridLayout> layouts,
                 LazyLevel& level, Store& store, Steps& steps) {
  const std::unique_ptr<Baker> baker = open_baker(*batch.source, level, store, steps);
  baker->add_changes(batch.source->masked, steps.progress());
  const auto size_of = [&](const WorkPart& part) {
    return static_cast<double>(layouts[part.owner].blocks[part.index].size());
  };
  double total = 0;
  for (const WorkPart& part : batch.blocks) total += size_of(part);
  if (!batch.blocks.empty()) steps.start("grids");
  parallel_each(batch.blocks.size(), [&](std::size_t i) {
    const WorkPart& part = batch.blocks[i];
    store.put(part.key,
              archive::save(baker->bake_block(traced_part(recipe.grids[part.owner].spec), layouts[part.owner],
                                              part.index, steps.progress().part(size_of(part) / total))));
  });
  if (!batch.cubes.empty()) steps.start("reflections");
  const Progress each = steps.progress().part(1 / static_cast<double>(batch.cubes.size()));
  // Large cubes have work enough for every thread, and each takes much memory.
  for (std::size_t first = 0, end = 0; first < batch.cubes.size(); first = end) {
    const auto spec_of = [&](std::size_t i) {
      return traced_part(recipe.reflections[batch.cubes[i].owner].spec);
    };
    for (int texels = 0; end < batch.cubes.size() && texels < face_texels_at_once; ++end)
      texels += spec_of(end).cube.resolution * spec_of(end).cube.resolution;
    parallel_each(end - first, [&](std::size_t i) {
      store.put(batch.cubes[first + i].key,
                archive::save(baker->bake_reflection_states(spec_of(first + i), each)));
    });
  }
  if (batch.surfaces.empty()) return;
  steps.start("lightmaps");
  const LightmapRecipe& maps = recipe.lightmaps;
  const auto unwraps = store.find_as<std::vector<Unwrap>>(maps.unwraps);
  if (!unwraps) fail("{}: finished work was removed from this folder; bake again", to_utf8(store.folder()));
  const Unwrap own_uvs;
  const Progress each_surface = steps.progress().part(1 / static_cast<double>(batch.surfaces.size()));
  parallel_each(batch.surfaces.size(), [&](std::size_t i) {
    const WorkPart& part = batch.surfaces[i];
    const auto& [label, spec, place, vertices] = maps.surfaces[part.owner];
    const SurfaceJob job{spec, place.unwrap == SurfacePlace::own_uvs ? own_uvs : (*unwraps)[place.unwrap],
                         maps.audience};
    store.put(part.key, archive::save(baker->bake_surface_part(job, part.index, each_surface)));
  });
}

}  // namespace

void prepare_work(const Recipe& recipe, const Recipe* previous, Shard shard, LazyLevel& level, Store& store,
                  Steps& steps, JobReport& report) {
  std::vector<GridLayout> layouts = lay_out(recipe, previous, shard, level, store, steps);
  std::vector<const LightSource*> sources;
  if (!recipe.grids.empty()) {
    for (const LightSource& layer : recipe.grids[0].layers) sources.push_back(&layer);
  }
  const auto add_source = [&sources](const LightSource& source) {
    if (std::ranges::none_of(sources, [&](const LightSource* known) { return known->key() == source.key(); }))
      sources.push_back(&source);
  };
  if (!recipe.reflections.empty()) std::ranges::for_each(recipe.reflections[0].layers, add_source);
  if (!recipe.lightmaps.surfaces.empty()) std::ranges::for_each(recipe.lightmaps.layers, add_source);
  // The dealing goes on from where the layouts left it.
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if ((recipe.grids.size() + i) % shard.count != shard.index) continue;
    ++report.parts;
    std::unique_ptr<Baker> baker;
    if (!store.find(sources[i]->key())) {
      baker = open_baker(*sources[i], level, store, steps);
      ++report.traced_parts;
    }
    add_others_blocks(recipe, layouts, level, store, steps);
    const std::vector<WorkPart> parts = list_parts(recipe, layouts);
    store.find_or_make(key_of_costs(parts, *sources[i]), [&] {
      const std::vector<std::size_t> left = parts_left(parts, *sources[i], store);
      if (!baker && !left.empty()) baker = open_baker(*sources[i], level, store, steps);
      std::vector<double> costs(parts.size());
      parallel_each(left.size(), [&](std::size_t k) {
        costs[left[k]] = estimate_cost(*baker, parts[left[k]], recipe, layouts, steps.progress().part(0));
      });
      return costs;
    });
  }
}

void trace_work(const Recipe& recipe, const Recipe* previous, Shard shard, LazyLevel& level, Store& store,
                Steps& steps, JobReport& report) {
  const std::vector<GridLayout> layouts = lay_out(recipe, previous, {}, level, store, steps);
  const std::vector<WorkPart> parts = list_parts(recipe, layouts);
  const std::vector<std::uint32_t> dealt = deal_parts(parts, shard.count, store);
  const Store earlier(store.folder());
  std::map<Key, Batch> batches;
  bool needs_sky = false;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (dealt[i] != shard.index) continue;
    const WorkPart& part = parts[i];
    ++report.parts;
    if ((part.is_kept ? earlier : store).find(part.key)) continue;
    if (part.is_kept) fail_for_kept(part.name);
    ++report.traced_parts;
    needs_sky |= part.kind == WorkPart::sky;
    if (part.kind == WorkPart::sky) continue;
    Batch& batch = batches[part.source->key()];
    batch.source = part.source;
    (part.kind == WorkPart::cube    ? batch.cubes
     : part.kind == WorkPart::block ? batch.blocks
                                    : batch.surfaces)
        .push_back(part);
  }
  for (const auto& [key, batch] : batches) trace_batch(batch, recipe, layouts, level, store, steps);
  if (!needs_sky) return;
  steps.start("sky");
  store.put(recipe.sky.key(),
            archive::save(CubeStates{bake_sky(level.scene.sky, recipe.sky.spec.cube, steps.progress())}));
}

}  // namespace probekiln
