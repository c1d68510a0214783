// Reads the store.
#include "pipeline/work/assembly.h"

#include "baker/grid/bake_grid.h"
#include "formats/files/bake_files.h"
#include "formats/files/writer.h"
#include "scenes/input/errors.h"

namespace probekiln {
namespace {

bool is_finished(const CubeRecipe& cube, const Store& store) {
  return store.find(cube.key()).has_value();
}

bool is_finished(const GridRecipe& grid, const Store& store) {
  const auto layout = store.find_as<GridLayout>(grid.layout_key());
  for (std::size_t layer = 0; layout && layer < grid.layers.size(); ++layer) {
    for (std::size_t block = 0; block < layout->blocks.size(); ++block) {
      if (!store.find(grid.block_key(layer, block))) return false;
    }
  }
  return layout.has_value();
}

class Reader {
 public:
  Reader(const Store& store, std::set<Key>& used) : store_(store), used_(used) {}

  BakedGrid grid(const GridRecipe& recipe) {
    auto layout = take<GridLayout>(recipe.layout_key());
    std::vector<LayerLight> layers;
    for (const LightSource& source : recipe.layers) {
      used_.insert(source.key());
      layers.push_back({source.group});
      for (std::size_t block = 0; block < layout.blocks.size(); ++block)
        layers.back().blocks.push_back(take<BlockLight>(recipe.block_key(layers.size() - 1, block)));
    }
    return finish_grid(recipe.spec, std::move(layout), layers, recipe.layers[0].settings);
  }

  BakedCube cube(const CubeRecipe& recipe) {
    used_.insert(recipe.source.key());
    auto baked = take<BakedCube>(recipe.key());
    baked.spec = recipe.spec;
    return baked;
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
  for (const GridRecipe& grid : recipe.grids) names.push_back(grid_file_name(grid.spec.name));
  for (const CubeRecipe& probe : recipe.reflections)
    std::ranges::copy(cube_file_names(probe.spec.name, recipe.formats), std::back_inserter(names));
  std::ranges::copy(cube_file_names("sky", recipe.formats), std::back_inserter(names));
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
         .reasons = reasons_for(grid, previous ? find_named(previous->grids, grid.spec.name) : nullptr)});
  }
  for (const CubeRecipe& probe : recipe.reflections) {
    report.reflections.push_back(
        {.spec = probe.spec,
         .reasons =
             reasons_for(probe, previous ? find_named(previous->reflections, probe.spec.name) : nullptr)});
  }
  report.sky_reasons = reasons_for(recipe.sky, previous ? &previous->sky : nullptr);
  report.sky_resolution = recipe.sky.spec.cube.resolution;
  report.settings = recipe.settings;
  report.instruction_set = recipe.sky.source.instruction_set;
  report.level = recipe.level;
  for (const InputFile& input : recipe.inputs) {
    if (input.content) report.inputs.push_back(input.path);
  }
}

Lighting assemble(const Recipe& recipe, const Store& store, JobReport& report, std::set<Key>& used) {
  used.insert(recipe.placements.begin(), recipe.placements.end());
  Reader reader(store, used);
  Lighting lighting{
      .settings = recipe.settings, .sky = reader.cube(recipe.sky), .sky_group = recipe.sky_group};
  for (std::size_t i = 0; i < recipe.grids.size(); ++i) {
    const BakedGrid& grid = lighting.grids.emplace_back(reader.grid(recipe.grids[i]));
    const auto filled = static_cast<std::size_t>(std::ranges::count(grid.valid, 0));
    report.grids[i] = {grid.spec, grid.accuracy,          grid.check, grid.probes.size(), grid.moved,
                       filled,    report.grids[i].reasons};
  }
  for (std::size_t i = 0; i < recipe.reflections.size(); ++i)
    report.reflections[i].accuracy =
        lighting.reflections.emplace_back(reader.cube(recipe.reflections[i])).accuracy;
  return lighting;
}

std::uint64_t write_bake(const Lighting& lighting, const std::set<CubeFormat>& formats, OutputFolder& output,
                         const Progress& progress, JobReport& report) {
  const auto count = [&report](std::string_view name, ByteSpan bytes, bool is_written) {
    report.files.emplace_back(name);
    report.bytes += bytes.size();
    if (is_written) report.written.emplace_back(name);
  };
  const Bytes index = encode_bake(lighting, formats, [&](const std::string& name, ByteSpan bytes) {
    progress.check();
    count(name, bytes, output.stage(name, bytes));
  });
  count(layout::index_name, index, output.commit(index));
  return checksum(index);
}

}  // namespace probekiln
