// Lighting from a loaded bake, and access to its parts.
#include "bake.h"

#include "handles.h"
#include "sun.h"

namespace probekiln::runtime {
namespace {

const Probe* find_probe(const pk_bake* bake, std::uint32_t index) {
  if (!bake) return nullptr;
  if (index == PK_SKY) return &bake->sky;
  return index < bake->probes.size() ? &bake->probes[index] : nullptr;
}

// A sky with no cube still has its SH, which is right for the roughest surfaces.
pk_rgb sky_radiance(const Probe& sky, pk_vec3 direction, float roughness) {
  if (sky.info.cube) return pk_cube_radiance(sky.info.cube, direction, roughness);
  pk_rgb radiance{};
  add_weighted(radiance, pk_sh9_irradiance(&sky.info.sh, direction), 0.31830989F);
  return radiance;
}

pk_sh9 blended_sh9(const pk_bake& bake, pk_vec3 position, pk_vec3 normal) {
  ShFloats floats{};
  const float left =
      blend_any_grids(bake.ranked_grids, position, floats, [&](uint32_t grid, ShFloats& value) {
        pk_sh9 light;
        const float coverage = sample_sh9(bake.grids[grid].grid, position, normal, light);
        value = same_bits<ShFloats>(light);
        return coverage;
      });
  auto sum = same_bits<pk_sh9>(floats);
  if (left > 0) add_weighted(sum, bake.sky.info.sh, left);
  return sum;
}

pk_rgb blended_irradiance(const pk_bake* bake, const pk_vec3& position, const pk_vec3& side,
                          const pk_vec3& unit) {
  if (!bake) return {};
  std::array<float, 3> floats{};
  const float left =
      blend_grids(bake->ranked_grids, position, floats, [&](uint32_t grid, std::array<float, 3>& value) {
        return sample_irradiance(bake->grids[grid].grid, position, side, unit, value);
      });
  pk_rgb sum{floats[0], floats[1], floats[2]};
  if (left > 0) add_weighted(sum, sky_irradiance(bake->sky.info.sh, bake->sky_sun, unit), left);
  return at_least_zero(sum);
}

// Every grid of a bake has the same layers.
const pk_grid* first_grid(const pk_bake* bake) {
  return pk_bake_grid(bake, 0);
}

}  // namespace
}  // namespace probekiln::runtime

using namespace probekiln::runtime;

pk_sh9 pk_bake_sh9(const pk_bake* bake, pk_vec3 position) {
  return bake ? blended_sh9(*bake, position, {}) : pk_sh9{};
}

pk_sh9 pk_bake_surface_sh9(const pk_bake* bake, pk_vec3 position, pk_vec3 normal) {
  return bake ? blended_sh9(*bake, position, unit_or_up(normal)) : pk_sh9{};
}

pk_rgb pk_bake_irradiance(const pk_bake* bake, pk_vec3 position, pk_vec3 normal) {
  const pk_vec3 unit = unit_or_up(normal);
  return blended_irradiance(bake, position, unit, unit);
}

PK_NOT_INLINE pk_rgb pk_bake_shaded_irradiance(const pk_bake* bake, pk_vec3 position, pk_vec3 face_normal,
                                               pk_vec3 normal) {
  return blended_irradiance(bake, position, unit_or_zero(face_normal), unit_or_up(normal));
}

void pk_bake_irradiances(const pk_bake* bake, const pk_point* points, size_t count, pk_rgb* light) {
  for (size_t i = 0; points && light && i < count; ++i)
    light[i] = pk_bake_shaded_irradiance(bake, points[i].position, points[i].face_normal, points[i].normal);
}

pk_rgb pk_bake_radiance(const pk_bake* bake, pk_vec3 position, pk_vec3 direction, float roughness) {
  pk_rgb sum{};
  if (!bake) return sum;
  const float sky = blend(bake->ranked_probes, position, [&](uint32_t probe, float weight) {
    const pk_vec3 projected = pk_bake_project(bake, probe, position, direction);
    add_weighted(sum, pk_cube_radiance(&bake->probes[probe].cube, projected, roughness), weight);
  });
  if (sky > 0) add_weighted(sum, sky_radiance(bake->sky, direction, roughness), sky);
  return sum;
}

PK_COLD size_t pk_bake_probe_weights(const pk_bake* bake, pk_vec3 position, pk_probe_weight* weights,
                                     size_t capacity) {
  if (!bake) return 0;
  size_t count = 0;
  const auto add = [&](uint32_t probe, float weight) {
    if (weights && count < capacity) weights[count] = {probe, weight};
    ++count;
  };
  const float sky = blend(bake->ranked_probes, position, add);
  if (sky > 0) add(PK_SKY, sky);
  return count;
}

pk_vec3 pk_bake_project(const pk_bake* bake, uint32_t probe, pk_vec3 position, pk_vec3 direction) {
  const Probe* found = find_probe(bake, probe);
  const pk_vec3 unit = unit_or_up(direction);
  if (!found || !found->info.box_projection) return unit;
  return project_onto_box(found->info.projection_box, found->info.position, position, unit).direction;
}

uint32_t pk_bake_probe_count(const pk_bake* bake) {
  return bake ? static_cast<uint32_t>(bake->probes.size()) : 0;
}

PK_COLD pk_result pk_bake_probe_info(const pk_bake* bake, uint32_t probe, pk_probe_info* info) {
  const Probe* found = find_probe(bake, probe);
  return found ? hand_out(found->info, info) : PK_ERROR_ARGUMENT;
}

uint32_t pk_bake_grid_count(const pk_bake* bake) {
  return bake ? static_cast<uint32_t>(bake->grids.size()) : 0;
}

const pk_grid* pk_bake_grid(const pk_bake* bake, uint32_t grid) {
  return grid < pk_bake_grid_count(bake) ? &bake->grids[grid].grid : nullptr;
}

PK_COLD const char* pk_bake_grid_name(const pk_bake* bake, uint32_t grid) {
  return grid < pk_bake_grid_count(bake) ? bake->grids[grid].name : nullptr;
}

PK_COLD uint32_t pk_bake_group_count(const pk_bake* bake) {
  uint32_t count = 0;
  while (pk_bake_group_name(bake, count)) ++count;
  return count;
}

PK_COLD const char* pk_bake_group_name(const pk_bake* bake, uint32_t group) {
  if (const pk_grid* grid = first_grid(bake))
    return group < grid->layer_count ? grid->layers[group].group : nullptr;
  if (!bake) return nullptr;
  if (group < bake->surface_groups.size()) return bake->surface_groups[group].name;
  return bake->probes.size() > 0 && group < bake->probes[0].part_count ? bake->probes[0].parts[group].group
                                                                       : nullptr;
}
