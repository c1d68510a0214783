// Decodes the images that a scene's materials use.
#pragma once

#include "scenes/gltf/document.h"
#include "scenes/model/scene.h"

namespace probekiln::gltf {

// On entry each Texture::image is as read_material left it; on return it indexes scene.images.
void load_textures(Document& document, const GltfOptions& options, Scene& scene, Warnings& warnings);

}  // namespace probekiln::gltf
