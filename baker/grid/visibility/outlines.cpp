// Sorts spots on the plane by what a ray to each finds, and fences one kind off from the other.
#include "baker/grid/visibility/outlines.h"

#include "baker/grid/visibility/sight_lines.h"

namespace probekiln {
namespace {

constexpr struct {
  int bisections = 4;
  // The probe's own rays cover a plane evenly only if it is at least this many cells away.
  float far_enough = 0.5F;
  int spots_a_side = 7;
  // In cells. A wall is taken to be this much larger than found, which outlasts rounding.
  float overlap = 0.015F;
  // The fraction of a wall that its outline may leave out.
  float most_cut = 0.03F;
  // An edge must fence off this weight.
  float least_outline_weight = 0.004F;
} outlining;

}  // namespace

PlaneSurvey::PlaneSurvey(const ProbeView& view, const Plane& face, float tolerance)
    : view_(view),
      face_(face),
      tolerance_(tolerance),
      frame_(face.normal, std::abs(face.normal.y) > 0.8F ? 0 : 1) {
  const float gap = -face.depth(view.eye());
  constexpr float solid_angle = 4 * pi / ProbeView::even_lines;
  for (const ProbeView::Line& line : view.lines()) {
    const float cosine = glm::dot(line.direction, face.normal);
    if (!(gap < cosine * line.length)) continue;
    const glm::vec3 point = view.eye() + line.direction * (gap / cosine);
    const float depth = line.hit * cosine - gap,
                area = solid_angle * square(gap / cosine) / std::max(cosine, 0.3F);
    // Lines to leaks crowd together, so they tell where wall is, but not how much is open.
    if (depth > tolerance && &line - view.lines().data() >= ProbeView::even_lines) continue;
    if (depth > tolerance && gap + tolerance > cosine * line.length && !is_open(point)) continue;
    (depth > tolerance    ? open_
     : depth < -tolerance ? screened_
                          : wall_)
        .push_back({point, area * std::sqrt(tent(point))});
  }
  if (gap >= outlining.far_enough) return;
  constexpr float step = 2.0F / outlining.spots_a_side;
  std::vector<glm::vec3> points;
  SightLines through(view.scene()), up_to(view.scene());
  for (int i = 0; i < outlining.spots_a_side * outlining.spots_a_side; ++i) {
    const glm::vec2 at =
        (glm::vec2(glm::ivec2(i % outlining.spots_a_side, i / outlining.spots_a_side)) + 0.5F) * step - 1.0F;
    const glm::vec3 point = frame_.to_world({at, face.distance});
    if (tent(point) == 0) continue;
    points.push_back(point);
    through.ask(view.in_tracer(view.eye()), view.in_tracer(point + face.normal * tolerance));
  }
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (!through.is_clear(i))
      up_to.ask(view.in_tracer(view.eye()),
                view.in_tracer(points[i] - face.normal * std::min(tolerance, gap / 2)));
  }
  for (std::size_t i = 0, closed = 0; i < points.size(); ++i) {
    (through.is_clear(i)        ? open_
     : up_to.is_clear(closed++) ? wall_
                                : screened_)
        .push_back({points[i], step * step * std::sqrt(tent(points[i]))});
  }
}

bool PlaneSurvey::is_open(glm::vec3 point) const {
  return view_.sees(point + face_.normal * tolerance_);
}

Outline PlaneSurvey::outline(bool is_hole, int most_edges) const {
  const std::vector<Spot>& inner = is_hole ? open_ : wall_;
  std::vector<Spot> outer = is_hole ? wall_ : open_;
  if (is_hole) outer.insert(outer.end(), screened_.begin(), screened_.end());
  Outline result;
  if (inner.empty()) return result;

  // Each candidate touches the inner spots at its support. They are side by side, so that loops vectorise.
  static const VectorPacket<2> compass = [] {
    VectorPacket<2> all;
    for (int i = 0; i < packet_size; ++i) all.set(i, on_circle(static_cast<float>(i) / packet_size));
    return all;
  }();
  const auto along = [](glm::vec2 at, int i) {
    return at.x * compass.rows[0][i] + at.y * compass.rows[1][i];
  };
  const auto in_plane = [this](const Spot& spot) { return glm::vec2(frame_.to_local(spot.point)); };
  Packet<float> distances;
  distances.fill(-infinity);
  for (const Spot& spot : inner) {
    const glm::vec2 at = in_plane(spot);
    for (int i = 0; i < packet_size; ++i) distances[i] = std::max(along(at, i) + 1e-3F, distances[i]);
  }
  while (result.count < most_edges && !outer.empty()) {
    Packet<float> weights{};
    for (const Spot& spot : outer) {
      const glm::vec2 at = in_plane(spot);
      const float weight = spot.weight;
      for (int i = 0; i < packet_size; ++i) weights[i] += along(at, i) > distances[i] ? weight : 0;
    }
    int best = -1;
    float most = outlining.least_outline_weight;
    for (int i = 0; i < packet_size; ++i) {
      const float weight = weights[i] * (i % 4 == 0 ? 1.15F : 1);  // Most edges are level or upright.
      if (weight <= most) continue;
      most = weight;
      best = i;
    }
    if (best < 0) break;
    Plane edge{frame_.to_world({compass[best], 0}), distances[best]};
    const glm::vec3 support =
        std::ranges::max(inner, {}, [&](const Spot& spot) { return edge.depth(spot.point); }).point;
    float inside = 0, outside = infinity;
    for (const Spot& spot : outer) {
      if (const float depth = edge.depth(spot.point); depth > 0) outside = std::min(outside, depth);
    }
    std::erase_if(outer, [&](const Spot& spot) { return edge.depth(spot.point) > 0; });
    for (int i = 0; i < outlining.bisections && outside - inside > outlining.overlap; ++i) {
      const float middle = (inside + outside) / 2;
      (is_open(support + edge.normal * middle) == is_hole ? inside : outside) = middle;
    }
    edge.distance += is_hole ? inside - outlining.overlap : outside + outlining.overlap;
    result.edges[result.count++] = edge;
  }
  result.is_hole = is_hole && result.count > 0;

  // Openings on two sides of a wall make no convex hole.
  float whole = 0, cut = 0;
  for (const Spot& spot : wall_) {
    whole += spot.weight;
    cut += result.opening(spot.point) > 0 ? spot.weight : 0;
  }
  return cut > outlining.most_cut * whole ? Outline() : result;
}

}  // namespace probekiln
