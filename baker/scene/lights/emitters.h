// Emissive triangles as a source of light.
#pragma once

#include "baker/scene/lights/glow_map.h"
#include "baker/scene/lights/light_tree.h"

namespace probekiln {

// Unlit materials with no bright spots, and the parts of a texture that seem black, are left to scattered
// rays. Their density is zero, so those rays count them in full.
class Emitters {
 public:
  explicit Emitters(const Geometry& geometry, const GroupFilter& groups = {});

  [[nodiscard]] bool empty() const { return tree_.empty(); }
  [[nodiscard]] LightSample sample(const Receiver& receiver, float choice, glm::vec2 u) const;

  // The density with which sample() would have found the point that a ray from the receiver hit.
  [[nodiscard]] float density(const Receiver& receiver, const Hit& hit, const SurfacePoint& surface) const;

 private:
  struct Triangle {
    std::uint32_t part, triangle;
    float area;
    std::uint32_t first_piece;
    GlowMap map;
  };
  struct Piece : GlowPiece {
    std::uint32_t triangle;  // Into triangles_.
  };

  void add_triangle(Hit at, GlowMap map, std::span<const GlowPiece> pieces, std::vector<LightBounds>& bounds);

  const Geometry& geometry_;
  std::vector<Piece> pieces_;
  std::vector<Triangle> triangles_;         // Sorted by part, then by triangle.
  std::vector<std::uint32_t> part_starts_;  // Into triangles_, with one more at the end.
  LightTree tree_;
};

}  // namespace probekiln
