// Reads textures and the material at a point of a triangle.
#pragma once

#include "baker/scene/materials/mipmaps.h"

namespace probekiln {

// Filters after decoding, as a GPU does. Alpha is always linear.
glm::vec4 sample_texture(const Image& image, const Texture& texture, glm::vec2 uv, Encoding encoding);

// The part of a triangle that a point stands for.
struct Footprint {
  const Mipmaps* mipmaps = nullptr;  // None for the point alone.
  float area = 0;                    // In the space of the weights, where the triangle's is a half.
};

// A point on one triangle of a mesh, from which its material can be read.
class MeshPoint {
 public:
  // `weights` are those of the triangle's second and third corners.
  MeshPoint(const Scene& scene, const Mesh& mesh, std::uint32_t triangle, glm::vec2 weights,
            Footprint footprint = {})
      : scene_(scene),
        mesh_(mesh),
        corners_(mesh.triangles[triangle]),
        weights_(weights),
        footprint_(footprint) {}

  [[nodiscard]] const Mesh& mesh() const { return mesh_; }
  [[nodiscard]] const Material& material() const { return scene_.materials[mesh_.material]; }
  [[nodiscard]] glm::uvec3 corners() const { return corners_; }

  template <typename Vector>
  [[nodiscard]] Vector interpolate(const std::vector<Vector>& values) const {
    const Vector& first = values[corners_.x];
    return first + (values[corners_.y] - first) * weights_.x + (values[corners_.z] - first) * weights_.y;
  }

  // Null if the mesh lacks the texture's UV set.
  [[nodiscard]] const std::vector<glm::vec2>* uvs(const Texture& texture) const {
    const bool present = texture.uv_set < std::ssize(mesh_.uv_sets) && !mesh_.uv_sets[texture.uv_set].empty();
    return present ? &mesh_.uv_sets[texture.uv_set] : nullptr;
  }

  // All ones where there is no texture.
  [[nodiscard]] glm::vec4 sample(const Texture& texture, Encoding encoding = Encoding::linear) const {
    if (!texture) return glm::vec4(1);
    return sample_texture(footprint_.mipmaps ? mip_level(texture, encoding) : scene_.images[texture.image],
                          texture, uv(texture), encoding);
  }

  [[nodiscard]] glm::vec4 base_color() const {
    const glm::vec4 color = material().base_color * sample(material().base_color_texture, Encoding::srgb);
    return mesh_.colors.empty() ? color : color * interpolate(mesh_.colors);
  }

  // The fraction of the surface that is there at all, from its alpha mode.
  [[nodiscard]] float coverage() const;

  // The radiance that leaves the front, and the back of a double-sided material.
  [[nodiscard]] glm::vec3 emission() const;

 private:
  [[nodiscard]] glm::vec2 uv(const Texture& texture) const {
    const std::vector<glm::vec2>* set = uvs(texture);
    return texture.uv_transform * glm::vec3(set ? interpolate(*set) : glm::vec2(0), 1);
  }

  [[nodiscard]] const Image& mip_level(const Texture& texture, Encoding encoding) const;

  const Scene& scene_;
  const Mesh& mesh_;
  glm::uvec3 corners_;
  glm::vec2 weights_;
  Footprint footprint_;
};

}  // namespace probekiln
