// Reads glTF materials and lights.
#pragma once

#include "scenes/gltf/document.h"
#include "scenes/model/scene.h"

namespace probekiln::gltf {

// Stands in Texture::image for a texture that has no image in a format we read.
constexpr int unreadable_image = INT32_MAX;

// Each Texture::image is an index into the file's images. Index -1 gives glTF's default material.
Material read_material(const Document& document, int index, bool with_occlusion, Warnings& warnings);

Light read_light(const Document& document, int index, const glm::dmat4& transform);

}  // namespace probekiln::gltf
