// Highway compiles this file once for each instruction set, and picks the best at run time.
#include "baker/grid/projection.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "baker/grid/projection.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace probekiln::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Most noise is at edges, where one lattice beats two of half its size. The first eight points differ from
// the last eight only in detail nearly as fine as the whole misses, so their difference measures its noise,
// or a little more.
HWY_FLATTEN void aim_lanes(std::uint64_t bits, glm::vec2 corner, glm::vec2 size,
                           VectorPacket<2>& HWY_RESTRICT places, VectorPacket<3>& HWY_RESTRICT directions) {
  static constexpr Packet<std::uint32_t> steps = {0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15};
  const auto shift_x = static_cast<std::uint32_t>(bits), shift_y = static_cast<std::uint32_t>(bits >> 32);
  for (int i = 0; i < packet_size; ++i) {
    const auto unit = [](std::uint32_t at) {
      return static_cast<float>(static_cast<int>(at >> 8)) * 0x1p-24F;
    };
    const float u = corner.x + unit(shift_x + (steps[i] << 28)) * size.x,
                v = corner.y + unit(shift_y + (7 * steps[i] << 28)) * size.y;
    const glm::vec3 direction = sample_sphere({u, v});
    places.rows[0][i] = u;
    places.rows[1][i] = v;
    directions.rows[0][i] = direction.x;
    directions.rows[1][i] = direction.y;
    directions.rows[2][i] = direction.z;
  }
}

void project_axes(const VectorPacket<3>& directions, const Packet<Twinned>& amounts, float weight,
                  Projection& sums) {
  alignas(64) static constexpr auto axes = [] {
    std::array<std::array<float, 32>, 3> rows{};
    for (std::size_t k = 0; k < check_axis_count; ++k) {
      rows[0][k] = check_axes[k].direction.x;
      rows[1][k] = check_axes[k].direction.y;
      rows[2][k] = check_axes[k].direction.z;
    }
    return rows;
  }();
  const hn::CappedTag<float, 16> lanes;
  for (std::size_t first = 0; first < check_axis_count; first += hn::Lanes(lanes)) {
    const auto x = hn::Load(lanes, &axes[0][first]), y = hn::Load(lanes, &axes[1][first]),
               z = hn::Load(lanes, &axes[2][first]);
    auto red = hn::Zero(lanes), green = red, blue = red;
    for (int i = 0; i < packet_size; ++i) {
      const auto cosine = hn::Abs(hn::MulAdd(x, hn::Set(lanes, directions.rows[0][i]),
                                             hn::MulAdd(y, hn::Set(lanes, directions.rows[1][i]),
                                                        hn::Mul(z, hn::Set(lanes, directions.rows[2][i])))));
      red = hn::MulAdd(cosine, hn::Set(lanes, amounts[i].r), red);
      green = hn::MulAdd(cosine, hn::Set(lanes, amounts[i].g), green);
      blue = hn::MulAdd(cosine, hn::Set(lanes, amounts[i].b), blue);
    }
    const auto scale = hn::Set(lanes, weight);
    float *reds = &sums.both_sides[0][first], *greens = &sums.both_sides[1][first],
          *blues = &sums.both_sides[2][first];
    hn::Store(hn::MulAdd(red, scale, hn::Load(lanes, reds)), lanes, reds);
    hn::Store(hn::MulAdd(green, scale, hn::Load(lanes, greens)), lanes, greens);
    hn::Store(hn::MulAdd(blue, scale, hn::Load(lanes, blues)), lanes, blues);
  }
}

HWY_FLATTEN double project_lanes(const VectorPacket<3>& directions, const Packet<Twinned>& amounts,
                                 float weight, Projection& sums) {
  project_axes(directions, amounts, weight, sums);
  std::array<Packet<float>, sh::count> bases;
  for (int i = 0; i < packet_size; ++i) {
    const auto basis = sh::basis(directions.rows[0][i], directions.rows[1][i], directions.rows[2][i]);
    for (int k = 0; k < sh::count; ++k) bases[k][i] = basis[k];
  }
  const hn::CappedTag<float, 4> lanes;
  alignas(64) std::array<std::array<float, 4>, sh::count> wholes, differences;
  for (int k = 0; k < sh::count; ++k) {
    for (std::size_t c = 0; c < 4; c += hn::Lanes(lanes)) {
      auto first = hn::Zero(lanes), second = first;
      for (std::uint32_t i = 0; i < half_packet; ++i) {
        first = hn::MulAdd(hn::LoadU(lanes, &amounts[i].r + c), hn::Set(lanes, bases[k][i]), first);
        second = hn::MulAdd(hn::LoadU(lanes, &amounts[half_packet + i].r + c),
                            hn::Set(lanes, bases[k][half_packet + i]), second);
      }
      hn::Store(hn::Mul(hn::Add(first, second), hn::Set(lanes, weight)), lanes, &wholes[k][c]);
      hn::Store(hn::Mul(hn::Sub(first, second), hn::Set(lanes, weight * sh::cosine_lobe[k])), lanes,
                &differences[k][c]);
    }
  }
  std::array<double, 4> squares{};
  for (int k = 0; k < sh::count; ++k) {
    for (int c = 0; c < 4; ++c) {
      sums.sh[k][c] += wholes[k][c];
      squares[c] += double{differences[k][c]} * differences[k][c];
    }
  }
  return squares[0] + squares[1] + squares[2];
}

}  // namespace probekiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace probekiln {

HWY_EXPORT(aim_lanes);
HWY_EXPORT(project_lanes);

void aim_packet(std::uint64_t bits, glm::vec2 corner, glm::vec2 size, VectorPacket<2>& places,
                VectorPacket<3>& directions) {
  HWY_DYNAMIC_DISPATCH(aim_lanes)(bits, corner, size, places, directions);
}

double project_packet(const VectorPacket<3>& directions, const Packet<Twinned>& amounts, float weight,
                      Projection& sums) {
  return HWY_DYNAMIC_DISPATCH(project_lanes)(directions, amounts, weight, sums);
}

ProbeLight Projection::light() const {
  ProbeLight light;
  for (int k = 0; k < sh::count; ++k) light.sh.coefficients[k] = {sh[k][0], sh[k][1], sh[k][2]};
  for (int c = 0; c < 3; ++c)
    std::copy_n(both_sides[c].begin(), check_axis_count, light.both_sides[c].begin());
  return light;
}

}  // namespace probekiln
#endif
