// Cuts a grid into blocks, and joins their light.
#include "baker/grid/bake_grid.h"

#include "baker/cpu/parallel.h"
#include "baker/grid/check_grid.h"
#include "baker/grid/doorways.h"
#include "baker/grid/filter_dim.h"
#include "baker/grid/fit/fit_light.h"
#include "baker/grid/fit/fit_sun.h"
#include "baker/grid/fit/seen_error.h"
#include "baker/grid/fit_changes.h"
#include "baker/grid/sites/links.h"
#include "baker/grid/sites/overhang.h"
#include "baker/grid/visibility/bake_visibility.h"

namespace probekiln {
namespace {

constexpr std::size_t block_capacity = 768;

void split_into_blocks(std::span<std::uint32_t> probes, GridLayout& layout) {
  if (probes.size() <= block_capacity) {
    if (!probes.empty()) layout.blocks.emplace_back(probes.begin(), probes.end());
    return;
  }
  Bounds box;
  for (const std::uint32_t probe : probes) box.add(layout.sites[probe].cell);
  const int axis = major_axis(box.size());
  const auto rest = std::stable_partition(probes.begin(), probes.end(), [&](std::uint32_t probe) {
    return static_cast<float>(layout.sites[probe].cell[axis]) < box.center()[axis];
  });
  split_into_blocks({probes.begin(), rest}, layout);
  split_into_blocks({rest, probes.end()}, layout);
}

GridLayout blocks_of(const ProbeSites& placed) {
  GridLayout layout{placed.sites, placed.buried};
  std::vector<std::uint32_t> open;
  for (std::uint32_t i = 0; i < layout.sites.size(); ++i) {
    if (!layout.sites[i].is_buried) open.push_back(i);
  }
  split_into_blocks(open, layout);
  return layout;
}

glm::ivec3 worst_cell(const GridLayout& layout, const LayerLight& layer) {
  std::pair<double, std::uint32_t> worst(-1, 0);
  for (std::size_t block = 0; block < layer.blocks.size(); ++block) {
    const std::vector<std::uint32_t>& probes = layout.blocks[block];
    for (std::size_t i = 0; i < probes.size(); ++i)
      worst = std::max(worst, {square(layer.blocks[block].accuracies[i].error), probes[i]});
    for (const Comparison& comparison : layer.blocks[block].comparisons)
      worst = std::max(worst, {comparison.bias, probes[comparison.index]});
  }
  return worst.first < 0 ? glm::ivec3(0) : layout.sites[worst.second].cell;
}

// Any mix of groups is as good as the worst of them, so that is the error that is reported.
void note_accuracy(const GridLayout& layout, const LayerLight& layer, const TraceSettings& settings,
                   BakedGrid& grid) {
  std::vector<Accuracy> accuracies;
  std::vector<Comparison> comparisons;
  for (const BlockLight& block : layer.blocks) {
    accuracies.insert(accuracies.end(), block.accuracies.begin(), block.accuracies.end());
    comparisons.insert(comparisons.end(), block.comparisons.begin(), block.comparisons.end());
  }

  const Accuracy noise = combine(accuracies);
  const GridCheck check = weigh_comparisons(comparisons, accuracies.size());
  const float error = std::hypot(noise.error, check.bias);
  if (error >= grid.accuracy.error) {
    grid.accuracy.error = error;
    grid.check = check;
    grid.worst_group = layer.group;
    grid.worst_place = grid.spec.position(worst_cell(layout, layer));
  }
  grid.accuracy.worst = std::max(grid.accuracy.worst, noise.worst);
  grid.accuracy.capped += noise.capped;
  grid.accuracy.paths += noise.paths;
  // The noise of a few probes is itself so noisy that it must be far over.
  const bool is_sure = accuracies.size() >= 32 || noise.error > 2 * settings.target_error;
  const float surely = is_sure ? error : std::hypot(std::min(noise.error, settings.target_error), check.bias);
  grid.misses_target |= settings.method == Method::fast && surely > tolerated_miss * settings.target_error;
}

std::vector<const ProbeLight*> by_site(const GridLayout& layout, const LayerLight& layer) {
  std::vector<const ProbeLight*> traced(layout.sites.size());
  for (std::size_t block = 0; block < layout.blocks.size(); ++block) {
    for (std::size_t i = 0; i < layout.blocks[block].size(); ++i)
      traced[layout.blocks[block][i]] = &layer.blocks[block].probes[i];
  }
  return traced;
}

std::vector<RadianceSh> plain_layer(const GridLayout& layout, const LayerLight& layer, std::uint32_t number,
                                    BakedGrid& grid) {
  const std::vector<const ProbeLight*> traced = by_site(layout, layer);
  std::vector<RadianceSh> probes;
  probes.reserve(traced.size());
  for (const ProbeLight* light : traced) probes.push_back(light ? light->sh : RadianceSh());
  fit_light_changes(layout, layer, number, {traced, probes}, grid);
  return probes;
}

// Each layer is fitted alone, so any mix of them is right.
std::vector<RadianceSh> fitted_layer(const GridLayout& layout, const LayerLight& layer, std::uint32_t number,
                                     BakedGrid& grid, std::vector<SeenPoint>& checks) {
  const FitPoints fit = hold_back_checks(layer, checks);
  const Blends blends(grid.spec, layout, fit.points);
  if (const std::optional<Sun> sun = layer.blocks.empty() ? std::nullopt : layer.blocks[0].sun)
    grid.sun = {*sun, layer.group.value_or(default_group),
                fit_sun(layout.sites.size(), &*sun, fit.points, blends)};
  const std::vector<const ProbeLight*> traced = by_site(layout, layer);
  std::vector<RadianceSh> probes = fit_light(traced, fit.points, blends);
  fit_light_changes(layout, layer, number, {traced, probes, &fit, &blends}, grid);
  return probes;
}

void fill_buried(const GridLayout& layout, BakedGrid& grid) {
  for (std::size_t i = 0; grid.sun && i < layout.sites.size(); ++i) {
    if (layout.sites[i].is_buried) grid.sun->shares[i].tint = glm::vec3(0);
  }
  for (const auto& [probe, source, weight] : layout.fills) {
    grid.probes[probe].add(grid.probes[source], weight);
    for (GridLayer& layer : grid.layers) layer.probes[probe].add(layer.probes[source], weight);
    if (!grid.sun) continue;
    std::vector<SunShare>& shares = grid.sun->shares;
    shares[probe].tint += shares[source].tint * weight;
    shares[probe].exposure += std::clamp(shares[source].exposure, 0.0F, 1.0F) * weight;
  }
}

}  // namespace

GridLayout lay_out_grid(const TracedScene& scene, const GridSpec& spec, const Reach& reach,
                        const Progress& progress, std::optional<GridLayout> earlier) {
  const ProbeSites placed = place_sites(scene, spec, reach, progress);
  if (earlier && earlier->sites == placed.sites && earlier->buried == placed.buried)
    return std::move(*earlier);
  GridLayout layout = blocks_of(placed);
  layout.links = link_neighbours(scene, placed);
  layout.visibility_words = bake_visibility(scene, placed, layout.links, progress);
  layout.fills = plan_fills(scene, placed);
  layout.overhangs = find_overhangs(scene, placed);
  layout.doorways = lay_out_doorways(scene, placed, progress);
  return layout;
}

GridLayout lay_out_blocks(const TracedScene& scene, const GridSpec& spec, const Reach& reach,
                          const Progress& progress) {
  return blocks_of(place_sites(scene, spec, reach, progress));
}

BakedGrid finish_grid(const GridSpec& spec, GridLayout layout, std::span<LayerLight> layers,
                      const TraceSettings& settings) {
  BakedGrid grid{.spec = spec,
                 .probes = std::vector<RadianceSh>(layout.sites.size()),
                 .buried = layout.buried,
                 .storage_error = settings.target_error / 3,
                 .overhangs = layout.overhangs,
                 .doorways = std::move(layout.doorways)};
  for (const ProbeSite& site : layout.sites) {
    grid.cells.push_back(spec.number(site.cell));
    grid.valid.push_back(site.is_buried ? 0 : site.is_moved ? 2 : 1);
    grid.moved += site.is_moved ? 1 : 0;
  }
  std::vector<SeenPoint> checks;
  for (LayerLight& layer : layers) {
    note_accuracy(layout, layer, settings, grid);
    if (spec.dering) filter_dim_probes(spec, layout, settings.target_error, layer);
    const auto number = static_cast<std::uint32_t>(&layer - layers.data());
    std::vector<RadianceSh> probes = spec.dering ? fitted_layer(layout, layer, number, grid, checks)
                                                 : plain_layer(layout, layer, number, grid);
    fit_shadow_changes(layout, layer, grid);
    for (std::size_t i = 0; i < probes.size(); ++i) grid.probes[i].add(probes[i], 1);
    if (layer.group) grid.layers.push_back({*layer.group, std::move(probes)});
  }
  grid.seen_error = measure_seen_error(grid, layout, checks);
  fill_buried(layout, grid);
  grid.visibility_words = std::move(layout.visibility_words);
  return grid;
}

}  // namespace probekiln
