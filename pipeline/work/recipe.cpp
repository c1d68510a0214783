// Keys, and what sets two of them apart.
#include "pipeline/work/recipe.h"

namespace probekiln {
namespace {

template <typename T>
void note_change(const T& before, const T& now, Reason reason, Reasons& reasons) {
  if (key_of("", before) != key_of("", now)) reasons.insert(reason);
}

void note_changes(const LightSource& before, const LightSource& now, Reasons& reasons) {
  note_change(before.instruction_set, now.instruction_set, Reason::program, reasons);
  note_change(before.surfaces, now.surfaces, Reason::surfaces, reasons);
  note_change(before.lamps, now.lamps, Reason::lamps, reasons);
  note_change(before.sky, now.sky, Reason::sky, reasons);
  note_change(before.settings, now.settings, Reason::settings, reasons);
}

void note_changes(const std::vector<LightSource>& before, const std::vector<LightSource>& now,
                  Reasons& reasons) {
  for (const LightSource& layer : now) {
    const auto old = std::ranges::find(before, layer.group, &LightSource::group);
    if (old == before.end()) {
      reasons.insert(Reason::groups);
    } else {
      note_changes(*old, layer, reasons);
    }
  }
}

}  // namespace

GridSpec traced_part(GridSpec spec) {
  spec.name.clear();
  spec.margin.reset();
  spec.priority = spec.is_backstop() ? -1 : 0;

  return spec;
}

ReflectionSpec traced_part(ReflectionSpec spec) {
  spec.name.clear();
  spec.volume = {};
  spec.projection.reset();
  spec.cube.flip = {};
  spec.cube.texels = {};
  return spec;
}

Key LightSource::key() const {
  return key_of("light", *this);
}

Key GridRecipe::layout_key() const {
  return key_of("layout", level, traced_part(spec));
}

Key GridRecipe::block_key(std::size_t layer, const Key& sites, std::size_t block) const {
  return key_of("block", layers[layer], traced_part(spec), sites, std::uint64_t{block});
}

Key key_of_sites(const GridLayout& layout) {
  return key_of("sites", layout.sites);
}

Key LightmapRecipe::part_key(const LightSource& layer, std::size_t surface, std::size_t part) const {
  return key_of("surface", layer, surfaces[surface].spec, surfaces[surface].vertices, std::uint64_t{part});
}

Key CubeRecipe::key(std::size_t layer) const {
  return key_of("cube", layers[layer], traced_part(spec));
}

Key Recipe::key() const {
  Recipe plain = *this;
  for (GridRecipe& grid : plain.grids) grid.is_kept = false;
  for (CubeRecipe& probe : plain.reflections) probe.is_kept = false;
  plain.sky.is_kept = plain.lightmaps.is_kept = false;
  return key_of("recipe", settings, formats, plain.grids, plain.reflections, plain.sky, plain.lightmaps,
                sky_group, live_lamps, doors);
}

Reasons differences(const GridRecipe& before, const GridRecipe& now) {
  Reasons reasons;
  note_change(traced_part(before.spec), traced_part(now.spec), Reason::placement, reasons);
  note_changes(before.layers, now.layers, reasons);
  return reasons;
}

Reasons differences(const LightmapRecipe& before, const LightmapRecipe& now) {
  if (before.surfaces.empty()) return {Reason::added};
  Reasons reasons;
  note_changes(before.source, now.source, reasons);
  if (before.layers.size() != now.layers.size()) reasons.insert(Reason::groups);
  std::set<Key> known;
  for (const SurfaceRecipe& surface : before.surfaces)
    known.insert(key_of("", surface.spec, surface.vertices));
  for (const SurfaceRecipe& surface : now.surfaces) {
    if (reasons.empty() && !known.contains(key_of("", surface.spec, surface.vertices)))
      return {Reason::placement};
  }
  return reasons;
}

Reasons differences(const CubeRecipe& before, const CubeRecipe& now) {
  Reasons reasons;
  note_change(traced_part(before.spec), traced_part(now.spec), Reason::placement, reasons);
  note_changes(before.layers, now.layers, reasons);
  return reasons;
}

}  // namespace probekiln
