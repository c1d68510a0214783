// A probe's exposure is clamped only after it is interpolated, so it can pass 0 and 1, and put the edge of a
// shadow anywhere in a cell, as a distance field does (Green, "Improved Alpha-Tested Magnification for Vector
// Textures and Special Effects", 2007). It is fitted by coordinate descent on a Huber hinge loss.
#include "baker/grid/fit/fit_sun.h"

#include "baker/cpu/parallel.h"
#include "baker/math/warps.h"

namespace probekiln {
namespace {

constexpr struct {
  int sweeps = 24;
  // The air's light is not known, and is taken to be this many times less than the sun's.
  float air_weight = 0.1F, air_ratio = 4;
  float most_dark_weight = 8;  // Sun where there is none shows more than the reverse, as the shade is darker.
  float knee =
      0.25F;  // An error counts by its size past this, so that the shadow of a thin pole makes no blotch.
  float prior_weight = 0.005F;
  // A probe that has only sun or only shade around it starts this far past 1 or 0. None goes further than the
  // range.
  float margin = 0.5F, range = 1.5F;
  float longest_step = 0.5F;
} sun_fitting;

class SunFit {
 public:
  SunFit(std::size_t probes, const Sun* sun, std::span<const SeenPoint> points, const Blends& blends)
      : points_(points), blends_(blends), shares_(probes), priors_(probes), rows_(points.size()) {
    parallel_each(points.size(), [&](std::size_t i) {
      const SeenPoint& point = points[i];
      const bool is_lit = point.sunlight != glm::vec3(0);
      const float shade = mean_component(point.irradiance),
                  direct = sun ? mean_component(sun->irradiance) *
                                     std::max(glm::dot(point.normal, sun->toward), 0.0F)
                               : 1;
      const float ratio = point.is_in_air() || !(shade > 0) ? sun_fitting.air_ratio : direct / shade;
      const float loss = ratio / (1 + ratio);
      rows_[i] = {(point.is_in_air() ? sun_fitting.air_weight
                   : direct > 0      ? 1
                                     : 0) *
                      square(loss) * (is_lit ? 1 : std::min(1 + ratio, sun_fitting.most_dark_weight)),
                  is_lit};
    });
  }

  std::vector<SunShare> solve() {
    blends_.sweep([this](std::uint32_t probe) { start(probe); });
    parallel_each(rows_.size(), [this](std::size_t i) {
      for (const auto& [probe, weight] : blends_.of_point(i))
        rows_[i].fitted += shares_[probe].exposure * weight;
    });
    std::vector<std::uint8_t> is_at_an_edge(shares_.size());
    blends_.sweep([&](std::uint32_t probe) {
      is_at_an_edge[probe] =
          std::ranges::any_of(blends_.of_probe(probe),
                              [&](const Blends::Term& term) {
                                return rows_[term.index].weight > 0 &&
                                       rows_[term.index].margin() < sun_fitting.margin - 0.01F;
                              })
              ? 1
              : 0;
    });
    for (int sweep = 0; sweep < sun_fitting.sweeps; ++sweep) {
      blends_.sweep([&](std::uint32_t probe) {
        if (is_at_an_edge[probe] != 0) relax(probe);
      });
    }
    return std::move(shares_);
  }

 private:
  struct Row {
    float weight = 0;
    bool is_lit = false;
    float fitted = 0;

    [[nodiscard]] float margin() const { return is_lit ? fitted - 1 : -fitted; }
    [[nodiscard]] float error() const {
      return std::clamp(-margin(), 0.0F, sun_fitting.knee) * (is_lit ? -1.0F : 1.0F);
    }
  };

  // The tint is of the sunlight that does get through, so a probe in the shade has its neighbours'.
  void start(std::uint32_t probe) {
    glm::vec3 passed(0);
    float lit = 0, all = 0;
    for (const auto& [point, share] : blends_.of_probe(probe)) {
      const float weight = points_[point].is_in_air() ? share : share * std::min(rows_[point].weight, 1.0F);
      passed += points_[point].sunlight * weight;
      lit += rows_[point].is_lit ? weight : 0;
      all += weight;
    }
    shares_[probe] = {lit > 0 ? passed / lit : glm::vec3(1),
                      all > 0 ? glm::mix(-sun_fitting.margin, 1 + sun_fitting.margin, lit / all) : 0};
    priors_[probe] = shares_[probe].exposure;
  }

  void relax(std::uint32_t probe) {
    float& exposure = shares_[probe].exposure;
    float slope = sun_fitting.prior_weight * (exposure - priors_[probe]),
          curvature = sun_fitting.prior_weight;
    for (const auto& [point, share] : blends_.of_probe(probe)) {
      const Row& row = rows_[point];
      slope += row.weight * share * row.error();
      // A point that is nearly wrong would be after a long step.

      curvature += row.margin() < share * sun_fitting.longest_step / 4 ? row.weight * share * share : 0;
    }
    const float step = std::clamp(exposure - std::clamp(slope / curvature, -sun_fitting.longest_step,
                                                        sun_fitting.longest_step),
                                  -sun_fitting.range, 1 + sun_fitting.range) -
                       exposure;
    exposure += step;
    for (const auto& [point, share] : blends_.of_probe(probe)) rows_[point].fitted += step * share;
  }

  std::span<const SeenPoint> points_;
  const Blends& blends_;
  std::vector<SunShare> shares_;
  std::vector<float> priors_;
  std::vector<Row> rows_;
};

}  // namespace

std::vector<SunShare> fit_sun(std::size_t probes, const Sun* sun, std::span<const SeenPoint> points,
                              const Blends& blends) {
  return SunFit(probes, sun, points, blends).solve();
}

}  // namespace probekiln
