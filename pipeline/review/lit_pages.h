// The pictures that a lit glTF has in place of the bake's pages, which are of a wider range than any PNG.
#pragma once

#include "pipeline/lit_scene.h"
#include "pipeline/loaded_bake.h"

namespace probekiln {

struct LitPages {
  std::vector<Bytes> pngs;            // In sRGB.
  std::vector<Bytes> radiance_files;  // Linear. Empty for a page that 8 bits can hold.
  std::vector<float> intensities;     // For each instance: the irradiance of white.
};

// Irradiance, with each instance's brightest texel as white.
LitPages draw_irradiance(const pk::Bake& bake, const Scene& scene, std::span<const OwnLight> lights);

// The lit surfaces as they look, at one exposure and with bright ones rolled off. Textures get more texels
// than the light had.
LitPages draw_looks(const pk::Bake& bake, const Scene& scene, std::span<const OwnLight> lights);

}  // namespace probekiln
