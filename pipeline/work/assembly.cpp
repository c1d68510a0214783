// Reads the store.
#include "pipeline/work/assembly.h"

#include "baker/cpu/parallel.h"
#include "baker/grid/bake_grid.h"
#include "baker/lightmap/bake_surface.h"
#include "formats/files/bake_files.h"
#include "formats/files/surface_files.h"
#include "runtime/conventions/file_layout.h"
#include "scenes/input/errors.h"
#include "scenes/input/find_file.h"

namespace probekiln {
namespace {

bool is_finished(const CubeRecipe& cube, const Store& store) {
  return store.find(cube.key()).has_value();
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
      if (!store.find(maps.part_key(s, part))) return false;
    }
  }
  return true;
}

// The one of its name, or else one that has only been renamed.
template <typename Entry>
const Entry* find_earlier(const std::vector<Entry>& entries, const Entry& entry) {
  if (const Entry* named = find_named(entries, entry.spec.name)) return named;
  const auto same =
      std::ranges::find_if(entries, [&](const Entry& old) { return changes(old, entry).empty(); });
  return same == entries.end() ? nullptr : &*same;
}

Atlas atlas_of(const LightmapRecipe& maps) {
  std::vector<glm::ivec2> sizes;
  sizes.reserve(maps.surfaces.size());
  for (const SurfaceRecipe& surface : maps.surfaces) sizes.push_back(surface.spec.size);
  return pack_atlas(sizes, maps.page_size);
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

  BakedCube cube(const CubeRecipe& recipe) {
    used_.insert(recipe.source.key());
    auto baked = take<BakedCube>(recipe.key());
    baked.spec = recipe.spec;
    return baked;
  }

  // Returns their accuracy.
  Accuracy add_surfaces(const LightmapRecipe& maps, std::vector<BakedSurface>& surfaces) {
    used_.insert(maps.source.key());
    Accuracy whole;
    double squares = 0, lit = 0;
    for (std::size_t s = 0; s < maps.surfaces.size(); ++s) {
      std::vector<SurfacePart> parts(maps.surfaces[s].spec.part_count());
      for (std::size_t part = 0; part < parts.size(); ++part)
        parts[part] = take<SurfacePart>(maps.part_key(s, part));
      FinishedSurface finished = finish_surface(maps.surfaces[s].spec, parts, maps.source.settings);
      surfaces.emplace_back(std::move(finished.surface)).label = maps.surfaces[s].label;
      squares += std::pow(finished.accuracy.error, 2) * static_cast<double>(finished.lit);
      lit += static_cast<double>(finished.lit);
      whole.paths += finished.accuracy.paths;
      whole.capped += finished.accuracy.capped;
      whole.worst = std::max(whole.worst, finished.accuracy.error);
    }
    whole.error = static_cast<float>(std::sqrt(squares / std::max(lit, 1.0)));
    return whole;
  }

 private:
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
  for (std::uint32_t page = 0, count = atlas_of(recipe.lightmaps).page_count; page < count; ++page) {
    for (const std::string& name : page_file_names(page, recipe.lightmaps.surfaces[0].spec, recipe.formats)) {
      if (std::ranges::count(names, name, ascii_lower) > 0)
        fail("{} is a lightmap's file; give the probe of that name another", name);
      names.push_back(name);
    }
  }
  if (!recipe.lightmaps.surfaces.empty()) names.emplace_back(surfaces_name);
  names.emplace_back(manifest_name);
  return names;
}

void describe_recipe(const Recipe& recipe, const Recipe* previous, Reason fresh, const Store& store,
                     bool is_forced, JobReport& report) {
  const auto reasons_for = [&](const auto& entry, const auto* old) -> Reasons {
    if (entry.is_kept) return {};
    if (!old) return {previous ? Reason::added : fresh};
    if (Reasons reasons = changes(*old, entry); !reasons.empty()) return reasons;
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
    const Atlas atlas = atlas_of(maps);
    const auto mapped = static_cast<std::size_t>(std::ranges::count_if(
        maps.surfaces, [](const SurfaceRecipe& surface) { return surface.spec.is_mapped(); }));
    report.lightmaps = {mapped,
                        maps.surfaces.size() - mapped,
                        atlas.page_count,
                        mapped > 0 ? atlas.side : 0,
                        {},
                        reasons_for(maps, previous ? &previous->lightmaps : nullptr)};
  }
  report.sky_reasons = reasons_for(recipe.sky, previous ? &previous->sky : nullptr);
  report.sky_resolution = recipe.sky.spec.cube.resolution;
  report.settings = recipe.settings;
  report.instruction_set = recipe.sky.source.instruction_set;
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
                    .sky = reader.cube(recipe.sky),
                    .sky_group = recipe.sky_group,
                    .live_lamps = recipe.live_lamps};
  for (std::size_t i = 0; i < recipe.grids.size(); ++i) {
    const BakedGrid& grid = lighting.grids.emplace_back(reader.grid(recipe.grids[i]));
    const auto filled = static_cast<std::size_t>(std::ranges::count(grid.valid, 0));
    report.grids[i] = {grid.spec, grid.accuracy,           grid.check,     grid.probes.size(), grid.moved,
                       filled,    report.grids[i].reasons, grid.seen_error};
  }
  for (std::size_t i = 0; i < recipe.reflections.size(); ++i)
    report.reflections[i].accuracy =
        lighting.reflections.emplace_back(reader.cube(recipe.reflections[i])).accuracy;
  report.lightmaps.accuracy = reader.add_surfaces(recipe.lightmaps, lighting.surfaces);
  lighting.page_size = recipe.lightmaps.page_size;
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
