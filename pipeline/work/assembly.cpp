// Reads the store.
#include "pipeline/work/assembly.h"

#include "baker/cpu/parallel.h"
#include "baker/grid/bake_grid.h"
#include "baker/grid/doorways.h"
#include "baker/grid/sites/overhang.h"
#include "baker/lightmap/bake_surface.h"
#include "formats/files/bake_files.h"
#include "formats/files/change_files.h"
#include "formats/files/surface_files.h"
#include "runtime/conventions/file_layout.h"
#include "scenes/input/errors.h"
#include "scenes/input/find_file.h"

namespace probekiln {
namespace {

bool is_finished(const CubeRecipe& cube, const Store& store) {
  for (std::size_t layer = 0; layer < cube.layers.size(); ++layer) {
    if (!store.find(cube.key(layer))) return false;
  }
  return true;
}

bool is_finished(const GridRecipe& grid, const Store& store) {
  const auto layout = store.find_as<GridLayout>(grid.layout_key());
  if (!layout) return false;
  const Key sites = key_of_sites(*layout);
  for (std::size_t layer = 0; layer < grid.layers.size(); ++layer) {
    for (std::size_t block = 0; block < layout->blocks.size(); ++block) {
      if (!store.find(grid.block_key(layer, sites, block))) return false;
    }
  }
  return true;
}

bool is_finished(const LightmapRecipe& maps, const Store& store) {
  for (std::size_t s = 0; s < maps.surfaces.size(); ++s) {
    for (std::size_t part = 0; part < maps.surfaces[s].spec.part_count(); ++part) {
      if (!std::ranges::all_of(maps.layers, [&](const LightSource& layer) {
            return store.find(maps.part_key(layer, s, part)).has_value();
          }))
        return false;
    }
  }
  return true;
}

// The one of its name, or else one that has only been renamed.
template <typename Entry>
const Entry* find_earlier(const std::vector<Entry>& entries, const Entry& entry) {
  if (const Entry* named = find_named(entries, entry.spec.name)) return named;
  const auto same =
      std::ranges::find_if(entries, [&](const Entry& old) { return differences(old, entry).empty(); });
  return same == entries.end() ? nullptr : &*same;
}

// Groups' errors are independent, and each counts by its share of the light.
void add_light(const BakedCube& part, BakedCube& sum) {
  const float before = mean_component(sum.sh.coefficients[0]), more = mean_component(part.sh.coefficients[0]),
              share = more > 0 ? more / (before + more) : 0;
  const auto joined = [share](float a, float b) { return std::hypot(a * (1 - share), b * share); };
  sum.accuracy = {joined(sum.accuracy.error, part.accuracy.error),
                  joined(sum.accuracy.worst, part.accuracy.worst), sum.accuracy.capped + part.accuracy.capped,
                  sum.accuracy.paths + part.accuracy.paths};
  sum.sh.add(part.sh, 1);
  sum.deringed_sh.add(part.deringed_sh, 1);
  for (std::size_t level = 0; level < sum.levels.size(); ++level) {
    std::vector<glm::vec3>& texels = sum.levels[level].texels;
    std::ranges::transform(texels, part.levels[level].texels, texels.begin(), std::plus());
  }
}

class Reader {
 public:
  Reader(const Store& store, std::set<Key>& used) : store_(store), used_(used) {}

  BakedGrid grid(const GridRecipe& recipe) {
    auto layout = take<GridLayout>(recipe.layout_key());
    const Key sites = key_of_sites(layout);
    std::vector<LayerLight> layers;
    for (const LightSource& source : recipe.layers) {
      used_.insert(source.key());
      layers.push_back({source.group});
      for (std::size_t block = 0; block < layout.blocks.size(); ++block)
        layers.back().blocks.push_back(take<BlockLight>(recipe.block_key(layers.size() - 1, sites, block)));
    }
    return finish_grid(recipe.spec, std::move(layout), layers, recipe.layers[0].settings);
  }

  CubeStates cube(const CubeRecipe& recipe, std::size_t layer = 0) {
    used_.insert(recipe.layers[layer].key());
    auto baked = take<CubeStates>(recipe.key(layer));
    baked.shut.spec = recipe.spec;
    for (auto& opened : baked.opened) opened.second.spec = recipe.spec;
    return baked;
  }

  void add_reflection(const CubeRecipe& recipe, Lighting& lighting) {
    BakedCube& sum = lighting.reflections.emplace_back();
    for (std::size_t layer = 0; layer < recipe.layers.size(); ++layer) {
      auto [part, opened] = cube(recipe, layer);
      for (auto& [door, image] : opened)
        lighting.doors[door].cubes.push_back({static_cast<std::uint32_t>(lighting.reflections.size() - 1),
                                              static_cast<std::uint32_t>(layer), std::move(image)});
      if (layer == 0) sum = part;
      if (layer > 0) add_light(part, sum);
      if (const std::optional<std::string>& group = recipe.layers[layer].group)
        lighting.reflection_parts.push_back({lighting.reflections.size() - 1, *group, part});
    }
  }

  // Returns their accuracy: that of the worst light group.
  Accuracy add_surfaces(const LightmapRecipe& maps, Lighting& lighting) {
    if (maps.surfaces.empty()) return {};
    Accuracy whole;
    SurfaceLight sum;
    for (const LightSource& layer : maps.layers) {
      FinishedSurfaces finished = surfaces(maps, layer);
      const auto [error, worst, capped, paths] = finished.accuracy;
      whole = {std::max(whole.error, error), std::max(whole.worst, worst), whole.capped + capped,
               whole.paths + paths};
      for (SurfaceChange& change : finished.changes)
        lighting.surface_changes.emplace_back(std::move(change)).layer =
            static_cast<std::uint32_t>(&layer - maps.layers.data());
      if (layer.group)
        lighting.surface_groups.emplace_back(*layer.group, static_cast<const SurfaceLight&>(finished));
      if (sum.surfaces.empty()) {
        sum = {std::move(finished.surfaces), std::move(finished.pages)};
      } else {
        add_light(finished, sum);
      }
    }
    lighting.surfaces = std::move(sum.surfaces);
    lighting.pages = std::move(sum.pages);
    lighting.unwraps = take<std::vector<Unwrap>>(maps.unwraps);
    return whole;
  }

 private:
  FinishedSurfaces surfaces(const LightmapRecipe& maps, const LightSource& layer) {
    used_.insert(layer.key());
    std::vector<TracedSurface> traced;
    traced.reserve(maps.surfaces.size());
    for (std::size_t s = 0; s < maps.surfaces.size(); ++s) {
      const auto& [label, spec, place, vertices] = maps.surfaces[s];
      traced.push_back({{label, spec, place}});
      for (std::size_t part = 0; part < spec.part_count(); ++part)
        traced.back().parts.push_back(take<SurfacePart>(maps.part_key(layer, s, part)));
    }
    return finish_surfaces(std::move(traced), maps.page_side, layer.settings);
  }

  template <typename T>
  T take(const Key& key) {
    std::optional<T> found = store_.find_as<T>(key);
    if (!found) fail("{}: finished work was removed from this folder; bake again", to_utf8(store_.folder()));
    used_.insert(key);
    return std::move(*found);
  }

  const Store& store_;
  std::set<Key>& used_;
};

}  // namespace

std::vector<std::string> file_names(const Recipe& recipe) {
  std::vector<std::string> names;
  names.reserve(recipe.grids.size());
  for (const GridRecipe& grid : recipe.grids) names.push_back(grid_file_name(grid.spec.name));
  for (const CubeRecipe& probe : recipe.reflections)
    std::ranges::copy(cube_file_names(probe.spec.name, recipe.formats), std::back_inserter(names));
  std::ranges::copy(cube_file_names("sky", recipe.formats), std::back_inserter(names));
  const LightmapRecipe& maps = recipe.lightmaps;
  std::vector<std::string> of_maps;
  for (std::uint32_t page = 0; page < maps.page_count; ++page)
    std::ranges::copy(page_file_names(page, maps.surfaces[0].spec, recipe.formats),
                      std::back_inserter(of_maps));
  if (!maps.surfaces.empty()) of_maps.emplace_back(surfaces_name);
  for (std::size_t i = 0; !maps.surfaces.empty() && i < maps.layers.size() && maps.layers[i].group; ++i)
    std::ranges::copy(group_file_names(i, maps.page_count), std::back_inserter(of_maps));
  const auto add = [&names](const std::string& name, const char* owner) {
    if (std::ranges::count(names, ascii_lower(name), ascii_lower) > 0)
      fail("{} is {} file; give the probe of that name another", name, owner);
    if (!name.empty()) names.push_back(name);
  };
  for (const CubeRecipe& probe : recipe.reflections) {
    for (std::size_t i = 0; i < probe.layers.size() && probe.layers[i].group; ++i)
      add(cube_part_file_name(probe.spec.name, i, recipe.formats), "a light group's");
  }
  for (const std::string& name : of_maps) add(name, "a lightmap's");
  for (std::uint32_t door = 0; door < recipe.doors.size(); ++door) names.push_back(door_file_name(door));
  if (has_shadowmask(recipe.live_lamps)) names.emplace_back(shadowmask_name);
  names.emplace_back(manifest_name);
  return names;
}

void describe_recipe(const Recipe& recipe, const Recipe* previous, Reason fresh, const Store& store,
                     bool is_forced, JobReport& report) {
  const auto reasons_for = [&](const auto& entry, const auto* old) -> Reasons {
    if (entry.is_kept) return {};
    if (!old) return {previous ? Reason::added : fresh};
    if (Reasons reasons = differences(*old, entry); !reasons.empty()) return reasons;
    if (is_forced) return {Reason::forced};
    return is_finished(entry, store) ? Reasons() : Reasons{Reason::cache};
  };
  for (const GridRecipe& grid : recipe.grids) {
    report.grids.push_back(
        {.spec = grid.spec,
         .reasons = reasons_for(grid, previous ? find_earlier(previous->grids, grid) : nullptr)});
  }
  for (const CubeRecipe& probe : recipe.reflections) {
    report.reflections.push_back(
        {.spec = probe.spec,
         .reasons = reasons_for(probe, previous ? find_earlier(previous->reflections, probe) : nullptr)});
  }
  if (const LightmapRecipe& maps = recipe.lightmaps; !maps.surfaces.empty()) {
    LightmapReport& own =
        report.lightmaps = {.pages = maps.page_count,
                            .page_size = maps.page_side,
                            .reasons = reasons_for(maps, previous ? &previous->lightmaps : nullptr)};
    for (const SurfaceRecipe& surface : maps.surfaces) {
      ++(surface.spec.is_mapped() ? own.mapped : own.by_vertices);
      own.unwrapped += surface.place.unwrap == SurfacePlace::own_uvs ? 0 : 1;
    }
  }
  report.sky_reasons = reasons_for(recipe.sky, previous ? &previous->sky : nullptr);
  report.sky_resolution = recipe.sky.spec.cube.resolution;
  report.settings = recipe.settings;
  report.instruction_set = recipe.sky.layers[0].instruction_set;
  report.level = recipe.level;
  list_inputs(recipe, report);
}

void list_inputs(const Recipe& recipe, JobReport& report) {
  report.inputs = report.missing_inputs = report.searched_folders = {};
  for (const InputFile& input : recipe.inputs) {
    std::filesystem::path written = path_from_utf8(input.path), found = find_file_quietly(written);
    (input.content ? report.inputs : report.missing_inputs).push_back(to_utf8(found));
    for (; found != written && found.has_relative_path();
         found = found.parent_path(), written = written.parent_path())
      report.searched_folders.push_back(to_utf8(found.parent_path()));
  }
}

Lighting assemble(const Recipe& recipe, const Store& store, JobReport& report, std::set<Key>& used) {
  used.insert(recipe.placements.begin(), recipe.placements.end());
  Reader reader(store, used);
  Lighting lighting{.settings = recipe.settings,
                    .sky = reader.cube(recipe.sky).shut,
                    .sky_group = recipe.sky_group,
                    .live_lamps = recipe.live_lamps};
  for (std::size_t i = 0; i < recipe.grids.size(); ++i) {
    const BakedGrid& grid = lighting.grids.emplace_back(reader.grid(recipe.grids[i]));
    const auto filled = static_cast<std::size_t>(std::ranges::count(grid.valid, 0));
    report.grids[i] = {grid.spec, grid.accuracy,           grid.check,     grid.probes.size(), grid.moved,
                       filled,    report.grids[i].reasons, grid.seen_error};
  }
  yield_to_other_grids(lighting.grids);
  for (std::uint32_t door = 0; door < recipe.doors.size(); ++door)
    lighting.doors.push_back({recipe.doors[door], cut_doorway(lighting.grids, door)});
  for (std::size_t i = 0; i < recipe.reflections.size(); ++i) {
    reader.add_reflection(recipe.reflections[i], lighting);
    report.reflections[i].accuracy = lighting.reflections[i].accuracy;
  }
  report.lightmaps.accuracy = reader.add_surfaces(recipe.lightmaps, lighting);
  lighting.surface_noise = report.lightmaps.accuracy.error;
  return lighting;
}

Bytes write_bake(const Lighting& lighting, const std::set<CubeFormat>& formats, OutputFolder& output,
                 const Progress& progress, JobReport& report) {
  const auto count = [&report](std::string_view name, ByteSpan bytes, bool is_written) {
    report.files.emplace_back(name);
    report.bytes += bytes.size();
    if (is_written) report.written.emplace_back(name);
  };
  StorageFacts facts;
  Bytes index = encode_bake(
      lighting, formats, parallel_each,
      [&](const std::string& name, ByteSpan bytes) {
        progress.check();
        count(name, bytes, output.stage(name, bytes));
      },
      &facts);
  report.texels = lighting.sky.spec.cube.texels;
  for (const auto& [name, error] : facts.texel_errors)
    report.texel_error = std::max(report.texel_error, error);
  count(layout::index_name, index, output.commit(index));
  return index;
}

}  // namespace probekiln
