// Least squares in the logarithm of the irradiance (after Kavan et al., "Least Squares Vertex Baking", 2011).
// Each probe answers for the exact irradiance of 50 normals at its own place, and for the surfaces that it
// helps to light. It is solved by block Gauss-Seidel, and reweighted for each sweep.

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
  float normal_error = 0.03F, point_error = 0.12F;
  float darkest =
      0.02F;  // Of the brightness of a probe or a point. Darker normals and channels weigh little more.
  float most_weight = 1e4F;  // Of a dark point, to a far brighter probe that leaks a little light to it.
} light_fitting;

using sh::Lobe;

Lobe lobe_toward(glm::vec3 normal) {
  return sh::lobe(normal.x, normal.y, normal.z);
}

glm::vec3 evaluate(const RadianceSh& light, const Lobe& lobe) {
  glm::vec3 sum(0);
  for (int i = 0; i < sh::count; ++i) sum += light.coefficients[i] * lobe[i];
  return sum;
}

// With this weight, a squared difference pulls about as the difference of logarithms would, under a
// pseudo-Huber loss.
glm::vec3 logarithmic_weight(glm::vec3 fitted, glm::vec3 truth, float floor, float knee) {
  truth += floor;
  fitted = glm::max(fitted + floor, truth / 8.0F);
  const glm::vec3 error = (fitted - truth) / knee;
  return 1.0F / (fitted * glm::sqrt(fitted * truth + error * error));
}

// The normal equations of one probe, for each channel.
class NormalEquations {
 public:
  void add(const Lobe& lobe, glm::vec3 wanted, glm::vec3 weight) {
    for (int i = 0; i < sh::count; ++i) {
      const glm::vec4 row(weight * lobe[i], 0);
      for (int j = 0; j <= i; ++j) matrix_[i][j] += row * lobe[j];
      right_.coefficients[i] += wanted * glm::vec3(row);
    }
  }

  // By Cholesky's factors, with their diagonal inverted.
  [[nodiscard]] RadianceSh solve() {
    auto& x = right_.coefficients;
    std::array<std::array<glm::vec3, sh::count>, sh::count> factor{};
    for (int i = 0; i < sh::count; ++i) {
      for (int j = 0; j <= i; ++j) {
        glm::vec3 rest = matrix_[i][j];
        for (int k = 0; k < j; ++k) rest -= factor[i][k] * factor[j][k];
        factor[i][j] =
            j < i ? rest * factor[j][j] : 1.0F / glm::sqrt(glm::max(rest, 1e-5F * glm::vec3(matrix_[i][i])));
        x[i] = j < i ? x[i] - x[j] * factor[i][j] : x[i] * factor[i][i];
      }
    }
    for (int i = sh::count - 1; i >= 0; --i) {
      x[i] *= factor[i][i];
      for (int k = 0; k < i; ++k) x[k] -= x[i] * factor[i][k];
    }
    return right_;
  }

 private:
  std::array<std::array<glm::vec4, sh::count>, sh::count> matrix_{};  // Its lower half.
  RadianceSh right_;
};

class LightFit {
 public:
  LightFit(std::span<const ProbeLight* const> traced, std::span<const SeenPoint> points, const Blends& blends,
           std::span<const RadianceSh> held)
      : traced_(traced), points_(points), blends_(blends), probes_(traced.size()), rows_(points.size()) {
    for (std::size_t i = 0; i < traced.size(); ++i) {
      probes_[i] = traced[i] ? traced[i]->sh : held.empty() ? RadianceSh() : held[i];
    }
    parallel_each(points.size(), [&](std::size_t i) {
      const SeenPoint& point = points[i];
      if (point.is_for_sun || !(point.trust > 0 && mean_component(point.irradiance) > 1e-30F)) return;
      if (std::ranges::none_of(blends.of_point(i),
                               [&](const Blends::Term& term) { return traced[term.index]; }))
        return;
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

  // `unit` is its mean brightness.
  void add_own_normals(std::uint32_t probe, float unit, NormalEquations& equations) const {
    static const auto lobes = [] {
      std::array<std::array<Lobe, 2>, check_axis_count> all{};
      for (std::size_t k = 0; k < check_axis_count; ++k)
        all[k] = {lobe_toward(check_axes[k].direction), lobe_toward(-check_axes[k].direction)};
      return all;
    }();
    const ProbeLight& light = *traced_[probe];

    for (std::size_t k = 0; k < check_axis_count; ++k) {
      const glm::vec3 both(light.both_sides[0][k], light.both_sides[1][k], light.both_sides[2][k]);
      const glm::vec3 difference = evaluate(light.sh, lobes[k][0]) - evaluate(light.sh, lobes[k][1]);
      for (int side = 0; side < 2; ++side) {
        const glm::vec3 truth = glm::max((side == 0 ? both + difference : both - difference) / 2.0F, 0.0F);
        const glm::vec3 weight =
            logarithmic_weight(evaluate(probes_[probe], lobes[k][side]) / unit, truth / unit,
                               light_fitting.darkest, light_fitting.normal_error);
        equations.add(lobes[k][side], truth, check_axes[k].fraction * weight);
      }
    }
  }

  // Solves for one probe with the others held, within what is nowhere negative.
  void relax(std::uint32_t probe) {
    if (!traced_[probe]) return;
    const Lobe even{lobe_toward({0, 0, 1})[0]};
    const glm::vec3 mean = evaluate(traced_[probe]->sh, even);
    const float unit = mean_component(mean);
    if (!(unit > 1e-30F)) return;
    NormalEquations equations;
    equations.add(
        even, mean,
        light_fitting.mean_weight * logarithmic_weight(mean / unit, mean / unit, light_fitting.darkest, 1));
    add_own_normals(probe, unit, equations);
    for (const auto& [index, share] : blends_.of_probe(probe)) {
      std::optional<Row>& row = rows_[index];
      if (!row) continue;
      const SeenPoint& point = points_[index];
      const float there = mean_component(point.irradiance);
      const glm::vec3 weight =
          light_fitting.point_weight * point.trust *
          std::min(square(share * unit / there), light_fitting.most_weight) *
          logarithmic_weight(glm::min(row->fitted / there, 1e6F), point.irradiance / there,
                             light_fitting.darkest, light_fitting.point_error);
      row->fitted -= evaluate(probes_[probe], row->lobe) * share;
      if (share > 1e-6F) equations.add(row->lobe, (point.irradiance - row->fitted) / share, weight);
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
                                  std::span<const SeenPoint> points, const Blends& blends,
                                  std::span<const RadianceSh> held) {
  return LightFit(traced, points, blends, held).solve();
}

}  // namespace probekiln
