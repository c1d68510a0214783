// A scene's instances, placed in the tracer's space.
#pragma once

#include <array>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x3.hpp>
#include <span>

#include "baker/scene/geometry/ray.h"
#include "baker/scene/materials/textures.h"
#include "scenes/model/bounds.h"

namespace probekiln {

// One instance of a mesh. Most have their own copy of the positions, already placed, which traces fastest.
// The rest share their mesh's positions and are transformed on the fly.
struct Part {
  const Mesh* mesh = nullptr;
  const Material* material = nullptr;
  std::vector<glm::vec3> placed_positions;  // With one spare at the end. Empty if shared.
  glm::mat4x3 transform{1};
  glm::mat3 normal_transform{1};
  float facing = 1;    // -1 where the transform mirrors.
  float rounding = 0;  // What transforming on the fly adds to a point's error.
  std::uint32_t mask = mask::solid;
  bool is_plain = true;    // It neither glows nor lets light through.
  int leaf = -1;           // Index into Scene::leaves, if it is a door's.
  bool is_opened = false;  // It is that leaf's second copy, in its open pose.

  [[nodiscard]] bool is_shared() const { return placed_positions.empty(); }

  [[nodiscard]] std::array<glm::vec3, 3> corners(std::uint32_t triangle) const {
    const glm::uvec3 index = mesh->triangles[triangle];
    const auto corner = [this](std::uint32_t i) {
      return is_shared() ? transform * glm::vec4(mesh->positions[i], 1) : placed_positions[i];
    };
    return {corner(index.x), corner(index.y), corner(index.z)};
  }

  [[nodiscard]] float area(std::uint32_t triangle) const {
    const auto [a, b, c] = corners(triangle);
    return glm::length(glm::cross(b - a, c - a)) / 2;
  }
};

// Where a ray met a surface.
struct SurfacePoint {
  glm::vec3 position;
  glm::vec3 normal;  // Of the flat triangle, on the side that the ray came from.
  float clearance;   // How far a ray must start from the surface to be sure of missing it.
  bool is_front;

  // Where rays start: toward the viewer's side, and toward the other.
  [[nodiscard]] glm::vec3 above() const { return position + normal * clearance; }
  [[nodiscard]] glm::vec3 below() const { return position - normal * clearance; }

  [[nodiscard]] SurfacePoint other_side() const { return {position, -normal, clearance, !is_front}; }
};

struct SurfaceHit {
  Hit hit;
  SurfacePoint surface;
};

class Geometry {
 public:
  // The scene must outlive this. Meshes are shared only once copies would pass `copied_triangle_budget`.
  explicit Geometry(const Scene& scene, std::uint64_t copied_triangle_budget = 2'000'000);

  [[nodiscard]] const Scene& scene() const { return scene_; }
  // One for each instance, and then the doors' open copies.
  [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }
  [[nodiscard]] std::span<const Part> shut_parts() const { return {parts_.data(), scene_.instances.size()}; }
  [[nodiscard]] const Mipmaps& mipmaps() const { return mipmaps_; }
  [[nodiscard]] const Bounds& bounds() const { return bounds_; }
  [[nodiscard]] glm::vec3 from_world(glm::dvec3 point) const { return point - origin_; }
  [[nodiscard]] glm::dvec3 to_world(glm::dvec3 point) const { return point + origin_; }

  // `direction` is that of the ray.
  [[nodiscard]] SurfacePoint surface_point(const Hit& hit, glm::vec3 direction) const;

  [[nodiscard]] SurfacePoint front_at(const Hit& hit) const {
    const SurfacePoint surface = surface_point(hit, {0, 1, 0});
    return surface.is_front ? surface : surface.other_side();
  }

  [[nodiscard]] MeshPoint mesh_point(const Hit& hit) const {
    return {scene_, *parts_[hit.part].mesh, hit.triangle, hit.weights};
  }

  // One whose textures are averaged over a square that is `width` across, or over its triangle if less.
  [[nodiscard]] MeshPoint mesh_point(const Hit& hit, float width) const;

  // About how many radians the vertex normals turn in a unit of length.
  [[nodiscard]] float curvature(const Hit& hit) const;

  // With vertex normals and the normal map. It is on the ray's side, and faces the ray.
  [[nodiscard]] glm::vec3 shading_normal(const Hit& hit, const SurfacePoint& surface,
                                         glm::vec3 direction) const;

  // Shading reads these in turn, and each is seldom in the processor's cache.
  void prefetch_triangle(const Hit& hit) const;
  void prefetch_corners(const Hit& hit) const;

 private:
  const Scene& scene_;
  glm::dvec3 origin_{0};
  Bounds bounds_;
  std::vector<Part> parts_;
  Mipmaps mipmaps_{scene_};
};

}  // namespace probekiln
