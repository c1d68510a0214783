// Highway compiles this file once for each instruction set, and picks the best at run time.
#include "baker/cache/patch_keys.h"

#include "baker/cache/direction_bins.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "baker/cache/patch_keys.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace probekiln::HWY_NAMESPACE {

HWY_FLATTEN void key_lanes(const VectorPacket<3>& HWY_RESTRICT directions, KeyPacket& HWY_RESTRICT keys) {
  for (int i = 0; i < packet_size; ++i) {
    const float dx = -directions.rows[0][i], dy = -directions.rows[1][i], dz = -directions.rows[2][i];
    float x = keys.normals.rows[0][i], y = keys.normals.rows[1][i], z = keys.normals.rows[2][i];
    const float scale =
        std::copysign(1 / std::sqrt(x * x + y * y + z * z + 1e-37F), x * dx + y * dy + z * dz);
    keys.normals.rows[0][i] = x *= scale;
    keys.normals.rows[1][i] = y *= scale;
    keys.normals.rows[2][i] = z *= scale;
    const float inverse = keys.inverse_sides[i];
    const PatchKey key(cell_along(keys.positions.rows[0][i], inverse),
                       cell_along(keys.positions.rows[1][i], inverse),
                       cell_along(keys.positions.rows[2][i], inverse), keys.steps[i],
                       facing_along(x) + 3 * facing_along(y) + 9 * facing_along(z));
    keys.hashes[i] = key.hash;
    keys.checks[i] = key.check;

    // As quarter_of() and bins::of(), with selections for indices.
    const bool faces_x = std::abs(x) > facing_sine, faces_y = std::abs(y) > facing_sine;
    const auto pick = [&](float for_x, float for_y, float for_z) {
      return faces_x ? for_y : faces_y ? for_z : for_x;
    };
    const float px = keys.positions.rows[0][i], py = keys.positions.rows[1][i],
                pz = keys.positions.rows[2][i];
    keys.quarters[i] = half_along(pick(px, py, pz), inverse) + 2 * half_along(pick(py, pz, px), inverse);
    const float cosine = x * dx + y * dy + z * dz;
    keys.bins[i] = bins::at(pick(dx - x * cosine, dy - y * cosine, dz - z * cosine),
                            pick(z * dy - y * dz, x * dz - z * dx, y * dx - x * dy), cosine);
  }
}

}  // namespace probekiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace probekiln {

HWY_EXPORT(key_lanes);

void find_keys(const VectorPacket<3>& directions, KeyPacket& keys) {
  HWY_DYNAMIC_DISPATCH(key_lanes)(directions, keys);
}

}  // namespace probekiln
#endif
