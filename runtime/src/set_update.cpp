// One frame: lights, then slots, then the GPU's data.
#include "handles.h"
#include "mixed_cube.h"

namespace probekiln::runtime {
namespace {

constexpr float right_angle = 1.57079633F;

// A probe out of view counts this much, so that it is ready when the camera turns.
constexpr float unseen_share = 0.05F;

// About the share of the view that a volume covers, taken as a sphere and the view as a cone. Nothing says
// what hides what, so of two that cover alike the nearer counts for more, and one around the eye for most.
PK_NOT_INLINE PK_COLD float importance_of(const pk_volume& volume, const pk_view& frame) {
  const pk_vec3 offset = volume.center - frame.eye;
  const auto local = components(to_local(volume.rotation, offset)), half = components(volume.half_size);
  pk_vec3 beyond{std::max(std::abs(local[0]) - half[0], 0.0F), std::max(std::abs(local[1]) - half[1], 0.0F),
                 std::max(std::abs(local[2]) - half[2], 0.0F)};
  const bool is_sphere = volume.shape == PK_SHAPE_SPHERE;
  const float gap = is_sphere ? std::max(length(offset) - half[0], 0.0F) : length(beyond);
  const float radius = length(reach_of(volume)) / 1.5F + 1e-20F;

  const float width = std::atan2(radius, gap), view = frame.field_of_view > 0
                                                          ? std::min(frame.field_of_view / 2, 2 * right_angle)
                                                          : right_angle / 2;
  float in_view = 1;
  if (length(frame.forward) > 0) {
    const float aside = std::acos(clamp_number(dot(unit_or_up(frame.forward), unit_or_up(offset)), -1, 1));
    in_view = clamp_number((view + width - aside) / (2 * std::min(view, width)), 0, 1);
  }
  const float size = std::min(width / view, 1.0F), nearness = radius / (radius + 2 * gap);
  const float around = nearness * nearness * nearness * nearness;
  return size * size * (in_view + unseen_share) * nearness + 2 * around * around;
}

}  // namespace
}  // namespace probekiln::runtime

using namespace probekiln::runtime;

PK_COLD pk_result pk_set_update(pk_set* set, const pk_frame* frame) {
  if (!set || !frame || !is_sized(frame)) return PK_ERROR_ARGUMENT;
  const pk_frame now = take_in(frame);
  if (now.other_view_count > 0 && !now.other_views) return PK_ERROR_ARGUMENT;
  if (!set->ranked_grids.index(set->allocator) || !set->ranked_probes.index(set->allocator) ||
      !prepare_lights(*set) || !prepare_mixes(*set) || !lay_out_rows(*set))
    return PK_ERROR_MEMORY;
  relight(*set);

  // Two bakes that crossfade share the slots evenly until one is nearly gone.
  set->claims.clear();
  for (const Influence& probe : set->ranked_probes.all()) {
    float importance = importance_of(probe.volume, {now.eye, now.forward, now.field_of_view});
    for (std::size_t i = 0; i < now.other_view_count; ++i)
      importance = std::max(importance, importance_of(probe.volume, now.other_views[i]));
    set->claims.add({set->probes[probe.index].id, importance * std::sqrt(probe.weight)});
  }
  pk_slots_update(&set->slots, set->claims.begin(), set->claims.size(), now.seconds);
  mix_slots(*set, now.seconds);
  write_gpu_head(*set);
  return PK_OK;
}

pk_slot pk_set_get_slot(const pk_set* set, uint32_t slot) {
  return set && slot < set->contents.size() ? set->contents[slot].slot : pk_slot{};
}
