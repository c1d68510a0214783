// The light that changes slowly across what a cube sees: every bounce, soft shadows, and gloss that is no
// mirror.
#pragma once

#include "baker/cube/denoise.h"
#include "baker/cube/sight.h"
#include "baker/cube/texels.h"
#include "baker/model/progress.h"

namespace probekiln {

class SoftLight {
 public:
  // `size` is the cube's, and `target` the relative noise to aim at, RMS over its texels.
  SoftLight(const PathTracer& tracer, const PathVertex& eye, int size, NoiseTarget target, std::uint64_t key,
            const Progress& progress);

  // What it adds to a texel by way of one surface. `at` runs from 0 to 1 across the face.
  [[nodiscard]] Twinned radiance(int face, glm::vec2 at, const Sighting& seen) const;

  [[nodiscard]] std::uint64_t paths() const { return paths_; }

  struct Incident {
    SlopedLight diffuse;
    Twinned gloss;
    bool has_diffuse, has_gloss;
  };

 private:
  std::vector<CubeTier> tiers_;
  std::vector<std::vector<Incident>> incident_;  // For each cluster of each tier but the first.
  std::uint64_t paths_ = 0;
};

}  // namespace probekiln
