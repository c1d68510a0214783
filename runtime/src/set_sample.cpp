// Light from a set, on the CPU. shaders/probekiln.glsl does the same on a GPU.
#include "handles.h"
#include "set.h"
#include "sun.h"

namespace probekiln::runtime {
namespace {

// Cubes and grids are compared as if this share of their mean light came from every side. Without it, the
// ratio of two dark sides would be noise.
constexpr float even_share = 0.1F;

// Irradiance varies about this much between places that see the same things, while a mirror's image does not.
constexpr float sharp_allowance = 2.5F;

PK_NOT_INLINE pk_sh9 tinted_sh(const SetProbe& probe) {
  pk_sh9 sh = probe.sh;
  for (pk_rgb& coefficient : sh.coefficients) coefficient = tinted(coefficient, probe.tint);
  return sh;
}

// Calls visit(sky, its weight).
template <typename Visit>
void each_sky(const pk_set& set, float weight, Visit visit) {
  for (const SkyShare& sky : set.skies) {
    if (sky.probe && weight * sky.share > 0) visit(*sky.probe, weight * sky.share);
  }
}

pk_sh9 blended_sh9(const pk_set& set, pk_vec3 position, pk_vec3 normal) {
  ShFloats floats{};
  const float left =
      blend_any_grids(set.ranked_grids, position, floats, [&](std::uint32_t grid, ShFloats& value) {
        pk_sh9 light;
        const float coverage = sample_sh9(set.grids[grid].view, position, normal, light);
        value = same_bits<ShFloats>(set.grids[grid].turn.apply(light));
        return coverage;
      });
  auto sum = same_bits<pk_sh9>(floats);
  each_sky(set, left, [&](const SetProbe& sky, float weight) { add_weighted(sum, tinted_sh(sky), weight); });
  return sum;
}

pk_rgb blended_irradiance(const pk_set* set, const pk_vec3& position, const pk_vec3& side,
                          const pk_vec3& unit) {
  if (!set) return {};
  std::array<float, 3> floats{};
  const float left =
      blend_grids(set->ranked_grids, position, floats, [&](uint32_t i, std::array<float, 3>& value) {
        const SetGrid& grid = set->grids[i];
        return sample_irradiance(grid.view, position, side, to_local(grid.axes, unit), value);
      });
  pk_rgb sum{floats[0], floats[1], floats[2]};
  each_sky(*set, left, [&](const SetProbe& sky, float weight) {
    add_weighted(sum, tinted(sky_irradiance(sky.sh, sky.sun, unit), sky.tint), weight);
  });
  return at_least_zero(sum);
}

PK_NOT_INLINE pk_rgb probe_radiance(const pk_set& set, const SetProbe& probe, pk_vec3 direction,
                                    float roughness) {
  pk_rgb radiance{};
  if (!probe.cube) {
    add_weighted(radiance, tinted(pk_sh9_irradiance(&probe.sh, direction), probe.tint), 0.31830989F);
    return radiance;
  }
  direction = to_local(probe.cube_axes, direction);
  if (!probe.is_mixed) return tinted(pk_cube_radiance(probe.cube, direction, roughness), probe.tint);
  for (const CubeTerms::Term& term : CubeTerms(set, probe))
    add_weighted(radiance, tinted(pk_cube_radiance(term.cube, direction, roughness), term.weight), 1);
  return at_least_zero(radiance);
}

PK_NOT_INLINE float brightness(const pk_sh9& light, pk_vec3 direction) {
  const Lobe lobe = lobe_toward(direction);
  const pk_rgb toward = evaluate(light, lobe), mean = light.coefficients[0];
  return std::max(toward.r + toward.g + toward.b, 0.0F) + even_share * lobe[0] * (mean.r + mean.g + mean.b);
}

// The grids' brightness toward a reflection, and the share of the point that has no grid. Where none reaches,
// nothing is known of what is in the way.
struct Surroundings {
  float brightness = 0, unknown = 1;
};

PK_NOT_INLINE pk_rgb blended_radiance(const pk_set& set, pk_vec3 position, pk_vec3 direction, float roughness,
                                      Surroundings here) {
  const float smoothness = clamp_number(1 - 2 * roughness, 0, 1), sharpness = smoothness * smoothness;
  pk_rgb sum{};
  const auto add = [&](const SetProbe& probe, float weight) {
    const Projection seen = (probe.desc.flags & PK_PROBE_BOX_PROJECTION) && !probe.is_sky()
                                ? project_onto_box(probe.projection_box, probe.position, position, direction)
                                : Projection{direction};
    const float there = here.unknown < 1 && probe.has_sh() ? brightness(tinted_sh(probe), seen.direction) : 0;
    const float allowed = here.brightness * (1 + sharpness * (sharp_allowance * seen.shrinking - 1));
    if (there > allowed) weight *= std::min(here.unknown + allowed / there, 1.0F);
    add_weighted(sum, probe_radiance(set, probe, seen.direction, roughness), weight);
  };
  each_sky(
      set,
      blend(set.ranked_probes, position, [&](std::uint32_t i, float weight) { add(set.probes[i], weight); }),
      add);
  return sum;
}

// Lagarde and de Rousiers, "Moving Frostbite to Physically Based Rendering" (2014).
float specular_occlusion(float cosine, float ambient, float roughness) {
  const float power = std::exp2(-16 * roughness * roughness - 1);
  return clamp_number(std::pow(std::max(cosine + ambient, 1e-6F), power) - 1 + ambient, 0, 1);
}

}  // namespace
}  // namespace probekiln::runtime

using namespace probekiln::runtime;

pk_sh9 pk_set_sh9(const pk_set* set, pk_vec3 position) {
  return set ? blended_sh9(*set, position, {}) : pk_sh9{};
}

pk_sh9 pk_set_surface_sh9(const pk_set* set, pk_vec3 position, pk_vec3 normal) {
  return set ? blended_sh9(*set, position, unit_or_up(normal)) : pk_sh9{};
}

pk_rgb pk_set_irradiance(const pk_set* set, pk_vec3 position, pk_vec3 normal) {
  const pk_vec3 unit = unit_or_up(normal);
  return blended_irradiance(set, position, unit, unit);
}

PK_NOT_INLINE pk_rgb pk_set_shaded_irradiance(const pk_set* set, pk_vec3 position, pk_vec3 face_normal,
                                              pk_vec3 normal) {
  return blended_irradiance(set, position, unit_or_zero(face_normal), unit_or_up(normal));
}

void pk_set_irradiances(const pk_set* set, const pk_point* points, size_t count, pk_rgb* light) {
  for (size_t i = 0; points && light && i < count; ++i)
    light[i] = pk_set_shaded_irradiance(set, points[i].position, points[i].face_normal, points[i].normal);
}

pk_rgb pk_set_radiance(const pk_set* set, pk_vec3 position, pk_vec3 direction, float roughness) {
  if (!set) return {};
  return blended_radiance(*set, position, unit_or_up(direction), roughness, {});
}

pk_rgb pk_set_reflection(const pk_set* set, pk_vec3 position, pk_vec3 normal, pk_vec3 to_viewer,
                         float roughness, float ambient_occlusion) {
  if (!set) return {};
  const pk_vec3 unit = unit_or_up(normal), view = unit_or_up(to_viewer);
  const pk_vec3 direction = unit_or_up(unit * (2 * dot(unit, view)) - view);
  ShFloats here{};
  const float unknown = blend_any_grids(set->ranked_grids, position, here, [&](uint32_t i, ShFloats& value) {
    pk_sh9 light;
    const float coverage = sample_sh9(set->grids[i].view, position, unit, light);
    value[0] = brightness(light, to_local(set->grids[i].axes, direction));
    return coverage;
  });
  const float open = specular_occlusion(clamp_number(dot(unit, view), 0, 1),
                                        clamp_number(ambient_occlusion, 0, 1), clamp_number(roughness, 0, 1));
  return tinted(blended_radiance(*set, position, direction, roughness, {here[0], unknown}),
                {open, open, open});
}

pk_shadowmask pk_set_shadowmask(const pk_set* set, pk_vec3 position, pk_vec3 face_normal) {
  ShFloats sum{};
  const pk_vec3 side = unit_or_zero(face_normal);
  const float left =
      !set ? 1 : blend_any_grids(set->ranked_grids, position, sum, [&](uint32_t i, ShFloats& value) {
        return sample_shadowmask(set->grids[i].view, position, side, value.data());
      });
  return {{sum[0] + left, sum[1] + left, sum[2] + left, sum[3] + left}};
}

PK_COLD size_t pk_set_probe_weights(const pk_set* set, pk_vec3 position, pk_probe_weight* weights,
                                    size_t capacity) {
  if (!set) return 0;
  size_t count = 0;
  const auto add = [&](uint32_t probe, float weight) {
    if (weights && count < capacity) weights[count] = {probe, weight};
    ++count;
  };
  const float sky =
      blend(set->ranked_probes, position, [&](uint32_t i, float weight) { add(set->probes[i].id, weight); });
  if (sky > 0) add(PK_SKY, sky);
  return count;
}

pk_result pk_set_object_light(const pk_set* set, pk_vec3 position, pk_object_light* light) {
  if (!set) return PK_ERROR_ARGUMENT;
  std::array<pk_probe_weight, 3> best{{{PK_SKY, 0}, {PK_SKY, 0}, {PK_SKY, 0}}};
  const auto add = [&best](pk_probe_weight next) {
    for (pk_probe_weight& place : best) {
      if (next.weight > place.weight) std::swap(next, place);
    }
  };
  add({PK_SKY, blend(set->ranked_probes, position, [&](uint32_t i, float weight) {
         add({set->probes[i].id, weight});
       })});
  // Less the third's weight, the second's is 0 when the two change places.
  const float first = best[0].weight - best[2].weight, second = best[1].weight - best[2].weight;
  const float share = first > 0 ? second / (first + second) : 0;
  return hand_out<pk_object_light>(
      {0, blended_sh9(*set, position, {}), {{best[0].probe, 1 - share}, {best[1].probe, share}}}, light);
}
