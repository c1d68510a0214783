// Volumes of influence: their weights, how they share a point, and box projection.
#pragma once

#include "reader.h"
#include "vectors.h"

namespace probekiln::runtime {

pk_volume read_volume(Reader& reader);

// 1 inside the shape, falling smoothly to 0 at its margin.
float volume_weight(const pk_volume& volume, pk_vec3 position);

// From `capture` to where a ray leaves the box. `direction` is of unit length.
pk_vec3 project_onto_box(const pk_volume& box, pk_vec3 capture, pk_vec3 position, pk_vec3 direction);

// A grid or a reflection probe, as blending sees it.
struct Influence {
  pk_volume volume;
  pk_vec3 anchor;  // Nearness is measured from here.
  std::uint32_t index;
};

void sort_by_rank(Array<Influence>& influences);

// Positive, and largest at the anchor.
double nearness(const Influence& influence, pk_vec3 position);

// Calls visit(index, weight) for each influence that has weight, and returns the weight left for the sky.
template <typename Visit>
float blend(const Array<Influence>& ranked, pk_vec3 position, Visit visit) {
  float left = 1;
  for (const Influence* first = ranked.begin(); first != ranked.end() && left > 0;) {
    const Influence* last = first;
    float coverage = 0;
    double claims = 0;
    for (; last != ranked.end() && last->volume.priority == first->volume.priority; ++last) {
      const float weight = volume_weight(last->volume, position);
      coverage += weight;
      if (weight > 0) claims += weight * nearness(*last, position);
    }
    const float share = left * std::min(coverage, 1.0F);
    for (; first != last; ++first) {
      const float weight = share > 0 ? volume_weight(first->volume, position) : 0;
      if (weight > 0)
        visit(first->index, share * static_cast<float>(weight * nearness(*first, position) / claims));
    }
    left -= share;
  }
  return left;
}

}  // namespace probekiln::runtime
