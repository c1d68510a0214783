// Weighted least squares. Plain SH9 is the fit in which every normal weighs 1. With r its error and w the
// dark side's further weight, the best change d minimises
//   the integral of d^2  +  the integral of w (d - r)^2,
// since r is orthogonal to every d. Only the second needs the check normals.
#include "baker/grid/refit.h"

#include <functional>

namespace probekiln {
namespace {

// What must be added to plain SH9 to give the true irradiance. It is the same at both ends of an axis.
AtNormals ringing(const ProbeLight& light, int channel) {
  AtNormals values = irradiance_at_normals(light.sh, channel);
  for (std::size_t k = 0; k < check_axis_count; ++k)
    values[2 * k] = values[2 * k + 1] =
        (light.both_sides[channel][k] - values[2 * k] - values[2 * k + 1]) / 2;
  return values;
}

DarkSide dark_side(const ProbeLight& light, int channel) {
  AtNormals truth = irradiance_at_normals(light.sh, channel);
  std::ranges::transform(truth, ringing(light, channel), truth.begin(), std::plus());
  return {truth, mean_irradiance(light.sh, channel)};
}

// The d that minimises its cost less twice its product with `pull`.
Shape cheapest_change(const DarkSide& side, Shape pull) {
  for (int i = shape_count - 1; i > 0; --i) {
    for (int j = 0; j < i; ++j) pull[j] -= side.cost[i][j] * pull[i];
  }
  Shape change{};
  for (int i = 0; i < shape_count; ++i) change[i] = pull[i] / side.cost[i][i] + side.making_up_for(change, i);
  return change;
}

}  // namespace

Refit::Refit(const ProbeLight& whole)
    : channels_{dark_side(whole, 0), dark_side(whole, 1), dark_side(whole, 2)} {}

RadianceSh Refit::of(const ProbeLight& part) const {
  RadianceSh fitted = part.sh;
  for (int c = 0; c < 3; ++c) {
    const DarkSide& side = channels_[c];
    if (!side.exists) continue;
    const AtNormals error = ringing(part, c);
    Shape pull{};
    for (std::size_t n = 0; n < check_normal_count; ++n) {
      for (int i = 0; i < shape_count; ++i) pull[i] += side.weights[n] * error[n] * shapes_at_normals[n][i];
    }
    const Shape change = cheapest_change(side, pull);
    for (int i = 0; i < shape_count; ++i)
      fitted.coefficients[i + 1][c] += static_cast<float>(change[i] / sh::cosine_lobe[i + 1]);
  }
  return fitted;
}

}  // namespace probekiln
