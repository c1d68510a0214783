// Probes on both sides of a sheet come to the same answer, so their shadows still meet.
#include "baker/grid/visibility/fit_occluders.h"

namespace probekiln {
namespace {

constexpr struct {
  // In cells. No probe stands as near as `skin` to a surface, unless it may not move.
  float skin = 0.05F;
  float on_the_sheet = ProbeView::flat, near_the_sheet = 0.6F;
  int looks = 6;
} thickening;

// What meets the sheet from outside, such as the ground, would get the indoor light along the crease.
// `side` is 1 behind the face, and -1 in front of it.
bool is_bare(const ProbeView& view, const Plane& face, float side) {
  const auto is_within = [&](glm::vec3 point, float low, float high) {
    const float depth = side * face.depth(point);
    return depth > low && depth < high;
  };
  return std::ranges::none_of(
             view.crossings(),
             [&](glm::vec3 point) {
               return is_within(point, thickening.on_the_sheet, thickening.near_the_sheet);
             },
             &ProbeView::Crossing::point) &&
         std::ranges::none_of(view.errors(), [&](const FitError& error) {
           return is_within(error.point, 0, thickening.skin);
         });
}

bool is_outdoors(const ProbeView& view, glm::vec3 point, glm::vec3 away) {
  const Frame frame(away);
  int open = 0;
  for (int i = 0; i < thickening.looks; ++i) {
    const glm::vec3 direction =
        frame.to_world({on_circle((static_cast<float>(i) + 0.25F) / thickening.looks), 1});
    open += view.reaches_sky(point + away * (thickening.skin / 2), direction) ? 1 : 0;
  }
  return 2 * open >= thickening.looks;
}

}  // namespace

void thicken_outer_skin(const ProbeView& view, std::vector<Occluder>& occluders) {
  for (Occluder& occluder : occluders) {
    Plane& face = occluder.face;
    const auto spot = std::ranges::find_if(view.crossings(), [&](const ProbeView::Crossing& crossing) {
      return std::abs(face.depth(crossing.point)) < thickening.on_the_sheet;
    });
    if (occluder.ramp > 0 || occluder.folds > 0 || spot == view.crossings().end()) continue;
    const bool is_outside = is_outdoors(view, spot->point, -face.normal);
    if (is_outside == is_outdoors(view, spot->point, face.normal)) continue;
    const float side = is_outside ? -1 : 1;
    if (!is_bare(view, face, side)) continue;
    face.distance += side * thickening.skin;
    // The outer face must still be looked up outside.
    occluder.pull_backs = std::min(occluder.pull_backs, 1);
  }
}

}  // namespace probekiln
