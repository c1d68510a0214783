// A first look at a level: where light can get to, and how much room there is.
#pragma once

#include "baker/scene/traced_scene.h"

namespace probekiln {

struct SurveyPoint {
  SurfaceHit surface_hit;
  float reach;  // How far it can see. Infinite in the open.
  float area;   // The surface that it stands for.
};

// Points on the sides of surfaces that light can reach, which leaves out the insides of walls. They are
// denser where the level has more triangles.
std::vector<SurveyPoint> survey(const TracedScene& scene, std::uint64_t key);

// More points, which stand for no area: in view of those given, and on triangles however small.
std::vector<SurveyPoint> survey_further(const TracedScene& scene, std::span<const SurveyPoint> around,
                                        std::uint64_t key);

// Likewise, in view of each door. The room behind one may have no other light.
std::vector<SurveyPoint> survey_by_doors(const TracedScene& scene, std::uint64_t key);

// Whether the point is between two faces that run on far to its sides, such as a crate's base and the ground.
bool is_in_gap(const TracedScene& scene, const SurveyPoint& point);

struct SurveyPlace {
  Hit hit;
  float area = 0;
  Sampler sampler;
};

// The same, at places of the caller's choice.
std::vector<SurveyPoint> survey(const TracedScene& scene, std::span<const SurveyPlace> places,
                                std::uint64_t key);

}  // namespace probekiln
