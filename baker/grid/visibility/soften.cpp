// Each occluder in turn, given all the others.
#include "baker/grid/visibility/fit_occluders.h"

#include "baker/grid/visibility/sight_lines.h"

namespace probekiln {
namespace {

constexpr struct {
  // In cells: the shadow this far behind a plane shows as an edge, unless a surface is as near to the plane.
  float edge_depth = 0.05F;
  // For its area, in the units of a sample's weight.
  float cost_of_edge = 3;
  // A plane that this many of the probe's lines end on is a wall. Its shadow stays sharp: rays find too few
  // of the points in its corners to tell what a longer ramp would let through.
  int wall_lines = 6;
  // A plane is tried for open air at this many spots a side, over a square this many cells wide.
  int side_spots = 8;
  float square_width = 2.5F;
} softening;

class Softening {
 public:
  Softening(const ProbeView& view, std::span<const Occluder> all, const Occluder& occluder)
      : all_(all), occluder_(occluder) {
    find_edges(view);
    if (edges_.empty()) return;
    for (ProbeView::Sample sample : view.samples()) {
      if (occluder.depth(sample.point, sample.bias_for(occluder)) <= 0) continue;
      const float passed = others_pass(sample);
      sample.shade(passed);
      if (passed > 0) behind_.push_back(sample);
    }
  }

  [[nodiscard]] float best_ramp() const {
    float best = occluder_.ramp, least = cost_with(best);
    for (const float ramp : {0.1F, 0.17F, 0.3F, 0.55F, 0.99F}) {
      const float cost = ramp > best ? cost_with(ramp) : least;
      if (cost >= least) continue;
      least = cost;
      best = ramp;
    }
    return best;
  }

 private:
  [[nodiscard]] float others_pass(const ProbeView::Sample& sample) const {
    float passed = 1;
    for (const Occluder& other : all_)
      passed *= &other == &occluder_ ? 1 : 1 - other.shadow(sample.point, sample.bias_for(other));
    return passed;
  }

  void find_edges(const ProbeView& view) {
    constexpr float step = softening.square_width / softening.side_spots;
    const Frame frame(occluder_.face.normal);
    const glm::vec3 across = occluder_.face.normal * std::max(softening.edge_depth, occluder_.folds);
    SightLines lines(view.scene());
    std::vector<std::pair<glm::vec3, float>> spots;
    for (int i = 0; i < softening.side_spots * softening.side_spots; ++i) {
      const glm::vec2 at =
          (glm::vec2(glm::ivec2(i % softening.side_spots, i / softening.side_spots)) + 0.5F) * step -
          softening.square_width / 2;
      const glm::vec3 point = frame.to_world({at, occluder_.face.distance});
      if (tent(point) == 0 || occluder_.shadow(point + across) < 0.2F) continue;
      const float passed = others_pass({point + across});
      if (!(passed > 0.02F)) continue;
      lines.ask(view.in_tracer(point - across), view.in_tracer(point + across));
      spots.emplace_back(point + across, step * step * std::sqrt(tent(point) * passed));
    }
    for (std::size_t i = 0; i < spots.size(); ++i) {
      if (lines.is_clear(i)) edges_.push_back(spots[i]);
    }
  }

  [[nodiscard]] float cost_with(float ramp) const {
    Occluder softer = occluder_;
    softer.ramp = ramp;
    float cost = 0;
    for (const ProbeView::Sample& sample : behind_)
      cost -= sample.gain(softer.shadow(sample.point, sample.bias_for(softer)));
    for (const auto& [point, area] : edges_)
      cost += softening.cost_of_edge * area * square(softer.shadow(point));
    return cost;
  }

  std::span<const Occluder> all_;
  const Occluder& occluder_;
  std::vector<std::pair<glm::vec3, float>> edges_;
  std::vector<ProbeView::Sample> behind_;
};

}  // namespace

void soften(const ProbeView& view, std::vector<Occluder>& occluders) {
  for (Occluder& occluder : occluders) {
    const auto is_on_it = [&](const ProbeView::Line& line) { return view.ends_on(line, occluder.face); };
    if (std::ranges::count_if(view.lines(), is_on_it) < softening.wall_lines)
      occluder.ramp = Softening(view, occluders, occluder).best_ramp();
  }
}

}  // namespace probekiln
