// Where a surface's light is, in its bake.
#pragma once

#include "bake.h"

namespace probekiln::runtime {

// The texels that bilinear filtering reads at a lightmap UV. Their weights take in the slope for a normal,
// and are 0 for a surface that has no page.
struct PageSample {
  struct Tap {
    std::uint32_t x, y;
    float weight;
  };

  PageSample(const pk_bake* bake, std::uint32_t surface, float u, float v, pk_vec3 normal);

  std::uint32_t page = PK_NO_PAGE;
  std::array<Tap, 4> taps{};
};

// As pk_bake_vertex_light.
const float* vertex_light(const Surfaces* surfaces, std::uint32_t surface, std::uint32_t primitive,
                          std::size_t* count);

}  // namespace probekiln::runtime
