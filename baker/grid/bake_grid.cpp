// Places the probes and finds what they see, once. Then it traces each light group, derings, and fills the
// buried.
#include "baker/grid/bake_grid.h"

#include "baker/grid/dering.h"
#include "baker/grid/fill_buried.h"
#include "baker/grid/trace_grid.h"
#include "baker/solve/level_light.h"
#include "baker/visibility/bake_sights.h"
#include "baker/work/parallel.h"

namespace probekiln {
namespace {

struct GridWork {
  ProbeSites placed;
  BakedGrid grid;

  GridWork(const Stage& stage, const GridSpec& spec, const TraceSettings& settings, const Progress& progress)
      : placed(place_sites(stage, spec, progress)),
        grid{.spec = spec,
             .probes = std::vector<RadianceSh>(placed.sites.size()),
             .sights = bake_sights(stage, placed, progress),
             .buried = placed.buried,
             .storage_error = settings.target_error / 3} {
    for (const ProbeSite& site : placed.sites) {
      grid.cells.push_back(spec.number(site.cell));
      grid.valid.push_back(site.is_buried ? 0 : 1);
      grid.moved += site.is_moved ? 1 : 0;
    }
  }

  // Any mix of groups is as good as the worst of them, so that is the error that is reported.
  void add(GridLight light, const std::optional<std::string>& group) {
    for (std::size_t i = 0; i < grid.probes.size(); ++i) grid.probes[i].add(light.probes[i], 1);
    if (light.accuracy.error >= grid.accuracy.error) {
      grid.accuracy.error = light.accuracy.error;
      grid.check = light.check;
    }
    grid.accuracy.worst = std::max(grid.accuracy.worst, light.accuracy.worst);
    grid.accuracy.capped += light.accuracy.capped;
    grid.accuracy.paths += light.accuracy.paths;
    grid.misses_target |= light.misses_target;
    if (group) grid.layers.push_back({*group, std::move(light.probes)});
  }

  // Layers are blurred as their sum is, so that they still add up to it.
  void finish(const Stage& stage) {
    parallel_each(grid.spec.dering ? grid.probes.size() : 0, [&](std::size_t i) {
      const float keep = least_blur(grid.probes[i]);
      grid.probes[i] = blurred(grid.probes[i], keep);
      for (GridLayer& layer : grid.layers) layer.probes[i] = blurred(layer.probes[i], keep);
    });
    fill_buried(stage, placed, grid.probes);
    for (GridLayer& layer : grid.layers) fill_buried(stage, placed, layer.probes);
  }
};

using Works = std::vector<std::unique_ptr<GridWork>>;

void trace_all(const Stage& stage, const LightCache* level, const std::optional<std::string>& group,
               const Works& works, const TraceSettings& settings, const Progress& progress) {
  double total = 0;
  for (const auto& work : works) total += static_cast<double>(work->placed.sites.size());
  const PathTracer tracer(stage, level ? probe_shortcuts(*level, settings) : Shortcuts{});
  parallel_each(works.size(), [&](std::size_t i) {
    const ProbeSites& placed = works[i]->placed;
    works[i]->add(
        trace_grid(tracer, placed, settings, progress.part(static_cast<double>(placed.sites.size()) / total)),
        group);
  });
}

}  // namespace

bool has_light_groups(const Scene& scene) {
  const std::set<std::string> groups = light_groups(scene);
  return groups.size() > groups.count(default_group);
}

std::vector<BakedGrid> bake_grids(const Stage& stage, const LightCache* level,
                                  std::span<const GridSpec> specs, const TraceSettings& settings,
                                  const Progress& progress) {
  if (specs.empty()) return {};
  Works works(specs.size());
  parallel_each(specs.size(), [&](std::size_t i) {
    works[i] = std::make_unique<GridWork>(stage, specs[i], settings, progress);
  });

  if (has_light_groups(stage.geometry.scene())) {
    const std::set<std::string> groups = light_groups(stage.geometry.scene());
    const Progress each = progress.part(1 / static_cast<double>(groups.size()));
    for (const std::string& group : groups) {
      const Stage lit(stage, group);
      std::optional<LightCache> own;
      if (settings.method == Method::fast) own.emplace(solve_level(lit, settings, each.part(0.3)));
      trace_all(lit, own ? &*own : nullptr, group, works, settings, each.part(own ? 0.7 : 1));
    }
  } else {
    trace_all(stage, level, {}, works, settings, progress);
  }

  std::vector<BakedGrid> grids(specs.size());
  parallel_each(specs.size(), [&](std::size_t i) {
    works[i]->finish(stage);
    grids[i] = std::move(works[i]->grid);
  });
  return grids;
}

}  // namespace probekiln
