// Least squares in the logarithm of the irradiance (after Kavan et al., "Least Squares Vertex Baking", 2011).
// Each probe answers for the exact irradiance of 50 normals at its own place, and for the surfaces that it
// helps to light. It is solved by block Gauss-Seidel, and reweighted for each sweep.
//
// Weights follow the brightness alone. So the three channels go through one linear map, which shifts no hue.
#include "baker/grid/fit/fit_light.h"

#include "baker/cpu/parallel.h"
#include "baker/math/dering.h"
#include "baker/math/warps.h"

namespace probekiln {
namespace {

constexpr struct {
  int sweeps = 4;
  // Against a probe's 50 normals, which weigh 1 together: its mean, and a point, which has the cache's noise.
  // An open surface has about a dozen points in a cell.
  float mean_weight = 1, point_weight = 0.04F;
  // Past these, an error counts by its size rather than its square. Most such are of detail that the grid
  // cannot hold.
  double normal_error = 0.03, point_error = 0.12;
  double darkest = 0.02;     // Of a probe's mean. Darker normals weigh little more.
  double most_weight = 1e4;  // Of a dark point, to a far brighter probe that leaks a little light to it.
} light_fitting;

// The irradiance that each coefficient gives one normal.
using Lobe = std::array<float, sh::count>;

Lobe lobe_toward(glm::vec3 normal) {
  Lobe lobe = sh::basis(normal.x, normal.y, normal.z);
  for (int i = 0; i < sh::count; ++i) lobe[i] *= sh::cosine_lobe[i];
  return lobe;
}

glm::vec3 evaluate(const RadianceSh& light, const Lobe& lobe) {
  glm::vec3 sum(0);
  for (int i = 0; i < sh::count; ++i) sum += light.coefficients[i] * lobe[i];
  return sum;
}

// With this weight, a squared difference pulls about as the difference of logarithms would, under a
// pseudo-Huber loss.
double logarithmic_weight(double fitted, double truth, double knee) {
  fitted = std::max(fitted, truth / 8);
  const double between = std::sqrt(fitted * truth), error = (fitted - truth) / (between * knee);
  return 1 / (fitted * between * std::sqrt(1 + error * error));
}

// The normal equations of one probe.
class NormalEquations {
 public:
  void add(const Lobe& lobe, glm::vec3 wanted, float weight) {
    for (int i = 0; i < sh::count; ++i) {
      for (int j = 0; j < sh::count; ++j) matrix_[i][j] += weight * lobe[i] * lobe[j];
      right_.coefficients[i] += wanted * (weight * lobe[i]);
    }
  }

  // By Cholesky's factors, with their diagonal inverted.
  [[nodiscard]] RadianceSh solve() {
    auto& x = right_.coefficients;
    for (int i = 0; i < sh::count; ++i) {
      for (int j = 0; j <= i; ++j) {
        double rest = matrix_[i][j];
        for (int k = 0; k < j; ++k) rest -= double{matrix_[i][k]} * matrix_[j][k];
        matrix_[i][j] = static_cast<float>(j < i ? rest * matrix_[j][j]
                                                 : 1 / std::sqrt(std::max(rest, 1e-5 * matrix_[i][i])));
        x[i] = j < i ? x[i] - x[j] * matrix_[i][j] : x[i] * matrix_[i][i];
      }
    }
    for (int i = sh::count - 1; i >= 0; --i) {
      x[i] *= matrix_[i][i];
      for (int k = 0; k < i; ++k) x[k] -= x[i] * matrix_[i][k];
    }
    return right_;
  }

 private:
  std::array<Lobe, sh::count> matrix_{};
  RadianceSh right_;
};

class LightFit {
 public:
  LightFit(std::span<const ProbeLight* const> traced, std::span<const SeenPoint> points, const Blends& blends)
      : traced_(traced), points_(points), blends_(blends), probes_(traced.size()), rows_(points.size()) {
    for (std::size_t i = 0; i < traced.size(); ++i) {
      if (traced[i]) probes_[i] = traced[i]->sh;
    }
    parallel_each(points.size(), [&](std::size_t i) {
      const SeenPoint& point = points[i];
      if (point.is_for_sun || !(point.trust > 0 && mean_component(point.irradiance) > 0)) return;
      Row& row = rows_[i].emplace(Row{lobe_toward(point.normal)});
      for (const auto& [probe, weight] : blends.of_point(i))
        row.fitted += evaluate(probes_[probe], row.lobe) * weight;
    });
  }

  std::vector<RadianceSh> solve() {
    for (int sweep = 0; sweep < light_fitting.sweeps; ++sweep)
      blends_.sweep([this](std::uint32_t probe) { relax(probe); });
    return std::move(probes_);
  }

 private:
  struct Row {
    Lobe lobe;
    glm::vec3 fitted{0};
  };

  // `unit` is the square of its mean irradiance.
  void add_own_normals(std::uint32_t probe, double unit, NormalEquations& equations) const {
    static const auto lobes = [] {
      std::array<std::array<Lobe, 2>, check_axis_count> all{};
      for (std::size_t k = 0; k < check_axis_count; ++k)
        all[k] = {lobe_toward(check_axes[k].direction), lobe_toward(-check_axes[k].direction)};
      return all;
    }();
    const ProbeLight& light = *traced_[probe];
    const double floor = light_fitting.darkest * std::sqrt(unit);
    for (std::size_t k = 0; k < check_axis_count; ++k) {
      const glm::vec3 both(light.both_sides[0][k], light.both_sides[1][k], light.both_sides[2][k]);
      const glm::vec3 difference = evaluate(light.sh, lobes[k][0]) - evaluate(light.sh, lobes[k][1]);
      for (int side = 0; side < 2; ++side) {
        const glm::vec3 truth = glm::max((side == 0 ? both + difference : both - difference) / 2.0F, 0.0F);
        const double weight =
            logarithmic_weight(mean_component(evaluate(probes_[probe], lobes[k][side])) + floor,
                               mean_component(truth) + floor, light_fitting.normal_error);
        equations.add(lobes[k][side], truth, static_cast<float>(check_axes[k].fraction * unit * weight));
      }
    }
  }

  // Solves for one probe with the others held, within what is nowhere negative.
  void relax(std::uint32_t probe) {
    const Lobe even{lobe_toward({0, 0, 1})[0]};
    const glm::vec3 mean = evaluate(traced_[probe]->sh, even);
    if (!(mean_component(mean) > 0)) return;
    const double unit = std::pow(mean_component(mean), 2);
    NormalEquations equations;
    equations.add(even, mean, light_fitting.mean_weight);
    add_own_normals(probe, unit, equations);
    for (const auto& [index, share] : blends_.of_probe(probe)) {
      std::optional<Row>& row = rows_[index];
      if (!row) continue;
      const SeenPoint& point = points_[index];
      const double weight = light_fitting.point_weight * point.trust *
                            logarithmic_weight(mean_component(row->fitted), mean_component(point.irradiance),
                                               light_fitting.point_error);
      row->fitted -= evaluate(probes_[probe], row->lobe) * share;
      if (share > 1e-6F)
        equations.add(row->lobe, (point.irradiance - row->fitted) / share,
                      static_cast<float>(std::min(weight * unit * share * share, light_fitting.most_weight)));
    }
    probes_[probe] = equations.solve();
    probes_[probe].coefficients[0] = glm::max(probes_[probe].coefficients[0], 0.0F);
    probes_[probe] = dering(probes_[probe]);
    for (const auto& [index, share] : blends_.of_probe(probe)) {
      if (std::optional<Row>& row = rows_[index]) row->fitted += evaluate(probes_[probe], row->lobe) * share;
    }
  }

  std::span<const ProbeLight* const> traced_;
  std::span<const SeenPoint> points_;
  const Blends& blends_;
  std::vector<RadianceSh> probes_;
  std::vector<std::optional<Row>> rows_;
};

}  // namespace

std::vector<RadianceSh> fit_light(std::span<const ProbeLight* const> traced,
                                  std::span<const SeenPoint> points, const Blends& blends) {
  return LightFit(traced, points, blends).solve();
}

}  // namespace probekiln
