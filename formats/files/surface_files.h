// The files of lightmaps and lit vertices.
#pragma once

#include "baker/model/results.h"
#include "formats/bake_file/bake_config.h"
#include "formats/files/stored_cube.h"
#include "scenes/input/files.h"

namespace probekiln {

constexpr const char* surfaces_name = "surfaces.bin";

// The KTX2 file, which the runtime needs; then those of the slopes, the EXR and the occlusion's PNG, if there
// are such.
std::vector<std::string> page_file_names(std::uint32_t page, const SurfaceSpec& any,
                                         const std::set<CubeFormat>& formats);

// Of a light group, by its number: its surfaces, and then its pages.
std::vector<std::string> group_file_names(std::size_t group, std::size_t page_count);

// Two levels of one face. The first has the occlusion as alpha.
// Its scale leaves room for `added` more than its brightest texel.
StoredCube store_page(const PageImage& page, float added = 0);
StoredCube store_slopes(const PageImage& page);
Bytes encode_occlusion_png(const HalfImage& page);

// From a UV to its page, as scale and then offset.
glm::vec4 page_transform(const Lighting& lighting, const BakedSurface& surface);

// Calls visit(first, last) for each copy of each node, with its one or two surfaces.
template <typename Visit>
void each_lit_node(const std::vector<BakedSurface>& surfaces, Visit visit) {
  for (std::size_t i = 0; i < surfaces.size(); ++i) {
    const BakedSurface& first = surfaces[i];
    if (i + 1 < surfaces.size() && surfaces[i + 1].label.is_of(first.label)) ++i;
    visit(first, surfaces[i]);
  }
}

// A light group's file has its own vertex light, and no unwraps.
Bytes encode_surfaces(const Lighting& lighting, const SurfaceLight* group = nullptr);

}  // namespace probekiln
