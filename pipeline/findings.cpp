// Warnings about the error reached, buried grids and missing light.
#include "pipeline/findings.h"

#include <fmt/format.h>

#include "pipeline/work/plan_lightmaps.h"
#include "scenes/input/errors.h"

namespace probekiln {
namespace {

void warn_if_capped(const std::string& what, const char* units, const Accuracy& accuracy,
                    Warnings& warnings) {
  if (accuracy.capped == 0) return;
  warnings.push_back(
      {"sample-cap",
       fmt::format("{}: {} {} reached the cap on samples short of the target; the worst error is {:.1f}%",
                   what, accuracy.capped, units, 100 * accuracy.worst)});
}

bool is_black(const RadianceSh& light) {
  return light.coefficients[0] == glm::vec3(0);
}

void review_grid(const BakedGrid& grid, bool is_own, float target, Warnings& warnings) {
  const std::string what = fmt::format("grid \"{}\"", grid.spec.name);
  if (grid.misses_target) {
    const std::string group =
        grid.worst_group ? fmt::format(R"( in the light group "{}")", *grid.worst_group) : "";
    warnings.push_back(
        {"missed-target",
         fmt::format(
             "{}: the error{} is {:.1f}%, over the target of {:g}%, and is largest at ({:.4g}, {:.4g}, "
             "{:.4g}); {}",
             what, group, 100 * grid.accuracy.error, 100 * target, grid.worst_place.x, grid.worst_place.y,
             grid.worst_place.z,
             grid.check.bias > target
                 ? "the reference tracer finds other light there, so bake with --reference if it matters"
                 : "bake with a lower --error if it matters")});
  }
  warn_if_capped(what, "probes", grid.accuracy, warnings);
  if (is_own && grid.probes.empty())
    warnings.push_back({"empty-grid", fmt::format(R"({} has no cell that "keep": "{}" would keep)", what,
                                                  keep_names[static_cast<std::size_t>(grid.spec.keep)])});
  if (is_own && 2 * std::size_t{grid.buried} > grid.spec.cell_count()) {
    warnings.push_back(
        {"buried-grid", fmt::format("{}: {} of its {} cells are in solids or under the ground; move "
                                    "it, or make it smaller",
                                    what, grid.buried, grid.spec.cell_count())});
  }
}

bool is_lit_by_a_door(const Lighting& lighting, std::size_t probe) {
  return std::ranges::any_of(lighting.doors, [probe](const BakedDoor& door) {
    return std::ranges::count(door.cubes, probe, &OpenedCube::probe) > 0;
  });
}

// A level with no light at all has its own warning. One that is unwrapped whole has many nodes that are shut
// in others.
void review_surfaces(const Lighting& lighting, Warnings& warnings) {
  const std::vector<BakedSurface>& surfaces = lighting.surfaces;
  std::vector<SurfaceLabel> dark;
  for (const BakedSurface& surface : surfaces) {
    if (surface.is_black && (surface.is_seen || lighting.unwraps.empty())) dark.push_back(surface.label);
  }
  if (dark.empty() || (dark.size() == surfaces.size() && surfaces[0].spec.has_irradiance)) return;
  warnings.push_back({"lightmap-dark", "black all over; if they can be seen, their faces may point inward: " +
                                           list_nodes(dark)});
}

}  // namespace

void review_lighting(const Lighting& lighting, const Recipe& recipe, const Accuracy& surfaces,
                     Warnings& warnings) {
  warn_if_capped("lightmaps", "texels", surfaces, warnings);
  review_surfaces(lighting, warnings);
  bool has_probes = !lighting.reflections.empty(), has_light = false;
  for (std::size_t i = 0; i < lighting.grids.size(); ++i) {
    const BakedGrid& grid = lighting.grids[i];
    review_grid(grid, recipe.grids[i].is_own, lighting.settings.target_error, warnings);
    has_probes |= grid.probes.size() > grid.buried;
    has_light |= !std::ranges::all_of(grid.probes, is_black) ||
                 std::ranges::count(grid.changes, changes::Of::light, &GridChange::of) > 0;
  }
  for (const BakedCube& cube : lighting.reflections) has_light |= !is_black(cube.sh);
  // Probes may be black under a lamp, since they leave its direct light to the game.
  if (has_probes && !has_light && !recipe.has_lamps) {
    warnings.push_back({"no-light",
                        "no light reaches any probe; if they are in the open, add a lamp or a glowing "
                        "material, or let in the sky"});
  }
  for (const BakedCube& cube : lighting.reflections) {
    const std::string what = fmt::format("reflection probe \"{}\"", cube.spec.name);
    warn_if_capped(what, "texels", cube.accuracy, warnings);
    if (const float target = lighting.settings.target_texel_noise();
        cube.accuracy.capped == 0 && cube.accuracy.error > tolerated_miss * target) {
      warnings.push_back(
          {"missed-target",
           fmt::format(
               "{}: the noise is {:.1f}%, over the target of {:.3g}%; bake with a lower --error if it shows",
               what, 100 * cube.accuracy.error, 100 * target)});
    }
    if (has_light && is_black(cube.sh) && !is_lit_by_a_door(lighting, &cube - lighting.reflections.data()))
      warnings.push_back(
          {"dark-probe", what + " sees no light; its room has no lamp, and no opening to one"});
  }
}

void enforce_strictness(const JobRequest& request, const Warnings& warnings) {
  std::set<std::string> codes;
  for (const Warning& warning : warnings) {
    if (request.strict && !request.allowed_warnings.contains(warning.code)) codes.insert(warning.code);
  }
  if (codes.empty()) return;
  fail("{}: --strict, and there are warnings: {}; mend them, or accept them with --allow CODE",
       to_utf8(request.input.empty() ? request.output : request.input), fmt::join(codes, ", "));
}

}  // namespace probekiln
