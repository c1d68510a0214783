// The files of lightmaps and lit vertices.
#pragma once

#include "baker/model/results.h"
#include "formats/bake_file/bake_config.h"
#include "formats/files/atlas.h"
#include "formats/files/stored_cube.h"
#include "scenes/input/files.h"

namespace probekiln {

constexpr const char* surfaces_name = "surfaces.bin";

// The KTX2 file, which the runtime needs; then the EXR file and the occlusion's PNG file, if there are such.
std::vector<std::string> page_file_names(std::uint32_t page, const SurfaceSpec& any,
                                         const std::set<CubeFormat>& formats);

Atlas pack_surfaces(const Lighting& lighting);

// One level of one face, with the occlusion as alpha.
StoredCube store_page(const Lighting& lighting, const Atlas& atlas, std::uint32_t page);
Bytes encode_occlusion_png(const HalfImage& page);

// From a UV to its page, as scale and then offset.
glm::vec4 page_transform(const SurfaceSpec& spec, const Atlas& atlas, std::size_t surface);

Bytes encode_surfaces(const Lighting& lighting, const Atlas& atlas);

}  // namespace probekiln
