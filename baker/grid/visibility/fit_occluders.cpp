// Greedy. Each round tries the planes that hide most of what still leaks, whole and with outlines, and takes
// the one whose gain is greatest after its harm and its size.
#include "baker/grid/visibility/fit_occluders.h"

#include <numeric>

#include "baker/grid/visibility/outlines.h"

namespace probekiln {
namespace {

constexpr struct {
  std::size_t planes_a_round = 4, fewest_facets = 3;
  // In the units of a sample's weight, where a whole wall half a cell away is worth about 1.5.
  float cost_of_word = 0.015F, worth_of_pull_back = 0.002F;
  // A shadow that is over half within this many cells of an opening shows as a step, at this cost by area.
  float step_depth = 0.1F, cost_of_step = 3;
  float longest_ramp = 0.5F;
  // An outline through sampled spots cuts a wall's corners. It is also tried this many cells larger.
  float spare_edge = 0.1F;
  // In cells: how far from its plane a rough surface may stray.
  float rough = 0.06F;
} fitting;

// Samples behind a plane, side by side, so that loops over them vectorise.
class SamplesBehind {
 public:
  void clear() { count_ = 0; }

  void add(const ProbeView::Sample& sample, float depth) {
    const std::size_t lane = count_ % packet_size, index = count_++ / packet_size;
    if (index == packets_.size()) packets_.emplace_back();
    Samples& samples = packets_[index];
    if (lane == 0) {
      samples.depths.fill(1);
      samples.hidden = samples.seen = {};
    }
    samples.points.set(lane, sample.point);
    samples.depths[lane] = depth;
    samples.hidden[lane] = sample.hidden;
    samples.seen[lane] = sample.seen;
  }

  // Of an occluder in that plane.
  [[nodiscard]] float gain(const Occluder& occluder) const {
    const float sign = occluder.outline.is_hole ? -1 : 1, ramp = occluder.ramp;
    Packet<float> gains{};
    for (const auto& [points, depths, hidden, seen] :
         std::span(packets_).first((count_ + packet_size - 1) / packet_size)) {
      Packet<float> outside;
      outside.fill(occluder.outline.count > 0 ? -infinity : 0);
      for (const Plane edge : std::span(occluder.outline.edges).first(occluder.outline.count)) {
        for (int i = 0; i < packet_size; ++i) {
          const float depth = edge.normal.x * points.rows[0][i] + edge.normal.y * points.rows[1][i] +
                              edge.normal.z * points.rows[2][i] - edge.distance;
          outside[i] = depth > outside[i] ? depth : outside[i];
        }
      }
      for (int i = 0; i < packet_size; ++i)
        gains[i] += ProbeView::Sample::gain(hidden[i], seen[i],
                                            visibility::shadow(depths[i], ramp, sign * outside[i]));
    }
    return std::accumulate(gains.begin(), gains.end(), 0.0F);
  }

 private:
  struct Samples {
    VectorPacket<3> points{};
    Packet<float> depths, hidden, seen;
  };

  std::vector<Samples> packets_;
  std::size_t count_ = 0;
};

class Fitting {
 public:
  explicit Fitting(const ProbeView& view) : view_(view), samples_(view.samples()) {}

  // False when no occluder is worth adding.
  bool add_one(std::vector<Occluder>& occluders) {
    best_gain_ = 0;
    leaks_.assign(view_.lines().size(), 0);
    float leak = 0;
    for (const ProbeView::Sample& sample : samples_) {
      leaks_[sample.line] += sample.hidden;
      leak += sample.hidden;
    }
    if (leak < 2 * fitting.cost_of_word) return false;

    const std::vector<Group> groups = group_lines();
    // Facets would each hide a little of such a sheet, and cut into the folds on the probe's own side.
    if (groups.size() >= fitting.fewest_facets) {
      if (const auto sheet = folded_sheet(view_, rough_plane(view_, leaks_, *groups[0].line)))
        try_plane(*sheet, sheet->folds, occluders);
    }
    const std::size_t planes = best_gain_ > 0 ? 0 : std::min(groups.size(), fitting.planes_a_round);
    for (std::size_t i = 0; i < planes && best_gain_ < groups[i].leak; ++i) {
      const ProbeView::Line& line = *groups[i].line;
      try_plane({line.face}, ProbeView::flat, occluders);
      if (i == 0 && groups[i].leak < leak / 4)
        try_plane({rough_plane(view_, leaks_, line)}, fitting.rough, occluders);
    }
    if (best_gain_ == 0) return false;

    if (best_.folds == 0 && view_.is_wall(best_.face)) choose_pull_backs(best_);
    occluders.push_back(best_);
    for (ProbeView::Sample& sample : samples_)
      sample.shade(1 - best_.shadow(sample.point, sample.bias_for(best_)));
    std::erase_if(samples_, [](const ProbeView::Sample& s) { return s.hidden == 0 && s.seen == 0; });
    return true;
  }

 private:
  struct Group {
    const ProbeView::Line* line;
    float leak;
  };

  // Lines that hit one plane, with the plane that leaks most first.
  [[nodiscard]] std::vector<Group> group_lines() const {
    std::vector<Group> groups;
    for (std::size_t i = 0; i < leaks_.size(); ++i) {
      if (leaks_[i] == 0) continue;
      const ProbeView::Line& line = view_.lines()[i];
      const auto same = std::ranges::find_if(
          groups, [&](const Group& group) { return view_.ends_on(line, group.line->face); });
      if (same == groups.end()) {
        groups.push_back({&line, leaks_[i]});
      } else {
        same->leak += leaks_[i];
      }
    }
    std::ranges::stable_sort(groups, std::greater(), &Group::leak);
    return groups;
  }

  // As many as leave the surfaces that are there as well off. Panels set into the wall need the bias.
  void choose_pull_backs(Occluder& occluder) const {
    std::array<float, visibility::most_pull_backs + 1> gains{};
    for (const ProbeView::Sample& sample : samples_) {
      // The back of a solid's face is never looked up.
      const float depth = occluder.face.depth(sample.point - sample.bias);
      if (std::abs(depth) > visibility::normal_bias + occluder.ramp ||
          (sample.hidden > 0 && depth < occluder.ramp - ProbeView::flat))
        continue;
      for (int count = 0; count <= visibility::most_pull_backs; ++count) {
        occluder.pull_backs = count;
        gains[count] += sample.gain(occluder.shadow(sample.point, sample.bias));
      }
    }
    occluder.pull_backs = visibility::most_pull_backs;
    while (gains[occluder.pull_backs] < gains[0] - fitting.worth_of_pull_back) --occluder.pull_backs;
  }

  // A shadow may fade in over the depth of the solid, which keeps doorways and the sides of columns smooth.
  [[nodiscard]] float ramp_behind(const Plane& face, float tolerance) const {
    std::vector<float> depths;
    for (const ProbeView::Line& line : view_.lines()) {
      const float depth = std::isfinite(line.hit) ? face.depth(view_.hit_point(line)) : infinity;
      if (std::abs(depth) < tolerance && glm::dot(line.face.normal, face.normal) > 0.7F)
        depths.push_back(depth + line.thickness);
    }
    if (depths.empty()) return 0;
    const auto thin = depths.begin() + std::ssize(depths) / 10;
    std::nth_element(depths.begin(), thin, depths.end());
    return std::clamp(0.97F * *thin, 0.0F, fitting.longest_ramp);
  }

  void try_plane(Occluder whole, float tolerance, const std::vector<Occluder>& earlier) {
    const Plane& face = whole.face;
    if (!(face.depth(view_.eye()) < 0)) return;
    behind_.clear();
    float most_gain = -2 * fitting.cost_of_word;
    for (const ProbeView::Sample& sample : samples_) {
      const float depth = whole.depth(sample.point, sample.bias);
      if (depth <= 0) continue;
      behind_.add(sample, depth);
      most_gain += sample.hidden;
    }
    if (most_gain <= best_gain_) return;

    const PlaneSurvey survey(view_, face, tolerance);
    steps_.clear();
    for (PlaneSurvey::Spot spot : survey.openings()) {
      spot.point += face.normal * fitting.step_depth;
      for (const Occluder& occluder : earlier) spot.weight *= 1 - occluder.shadow(spot.point);
      steps_.push_back(spot);
    }
    whole.ramp = whole.folds > 0 ? 0 : ramp_behind(face, tolerance);
    try_occluder(whole);
    if (steps_.empty()) return;
    for (const bool is_hole : {false, true}) {
      Occluder cut = whole;
      cut.outline = survey.outline(is_hole, visibility::most_edges + 2 - whole.words());
      if (cut.outline.count == 0) continue;
      try_occluder(cut);
      for (Plane& edge : cut.outline.edges)
        edge.distance += is_hole ? -fitting.spare_edge : fitting.spare_edge;
      try_occluder(cut);
    }
  }

  void try_occluder(const Occluder& occluder) {
    float gain = behind_.gain(occluder) - fitting.cost_of_word * static_cast<float>(occluder.words());
    if (gain <= best_gain_) return;
    for (const PlaneSurvey::Spot& spot : steps_)
      gain -=
          fitting.cost_of_step * spot.weight * square(std::max(2 * occluder.shadow(spot.point) - 1, 0.0F));
    if (gain <= best_gain_) return;
    best_gain_ = gain;
    best_ = occluder;
  }

  const ProbeView& view_;
  std::vector<ProbeView::Sample> samples_;
  SamplesBehind behind_;
  std::vector<PlaneSurvey::Spot> steps_;
  std::vector<float> leaks_;  // For each line.
  Occluder best_{};
  float best_gain_ = 0;
};

}  // namespace

std::vector<Occluder> fit_occluders(const ProbeView& view) {
  std::vector<Occluder> occluders;
  Fitting fitting(view);
  while (std::ssize(occluders) < visibility::most_occluders && fitting.add_one(occluders)) {
  }
  return occluders;
}

}  // namespace probekiln
