// A first look at a level: where light can get to, and how much room there is.
#pragma once

#include "baker/cache/patch_map.h"

namespace probekiln {

struct SurveyPoint {
  Arrival arrival;
  float reach;  // How far it can see. Infinite in the open.
  float area;   // The surface that it stands for.
};

// Points on the sides of surfaces that light can reach, which leaves out the insides of walls. They are
// denser where the level has more triangles.
std::vector<SurveyPoint> survey(const Stage& stage, std::uint64_t key);

struct SurveyPlace {
  Hit hit;
  float area = 0;
  Sampler sampler;
};

// The same, at places of the caller's choice.
std::vector<SurveyPoint> survey(const Stage& stage, std::span<const SurveyPlace> places, std::uint64_t key);

}  // namespace probekiln
