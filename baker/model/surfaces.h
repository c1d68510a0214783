// Light that is baked onto a level's own surfaces: into lightmaps, or onto vertices.
#pragma once

#include <array>
#include <cstdint>
#include <glm/glm.hpp>
#include <string>
#include <vector>

namespace probekiln {

// One copy of one node, as the files name it.
struct SurfaceLabel {
  std::string name;
  std::uint32_t node = 0, copy = 0, uv_set = 0;
  bool use_probes = false;
};

struct SurfaceSpec {
  static constexpr int tile_side = 64, part_vertices = 4096;

  std::vector<std::uint32_t> instances;  // Its primitives, which share one UV layout.
  glm::ivec2 size{0};                    // Of its rectangle of texels. Zero to light its vertices.
  glm::vec2 scale{1}, offset{0};         // From a UV to texels in that.
  std::uint32_t vertex_count = 0;
  bool has_irradiance = true;
  float occlusion_distance = 0;  // Zero for no occlusion.

  bool operator==(const SurfaceSpec&) const = default;

  [[nodiscard]] bool is_mapped() const { return size.x > 0; }
  [[nodiscard]] glm::ivec2 tiles() const { return (size + tile_side - 1) / tile_side; }
  [[nodiscard]] std::size_t part_count() const {
    return is_mapped() ? tiles().x * tiles().y : (vertex_count + part_vertices - 1) / part_vertices;
  }

  // Of a part's tile.
  [[nodiscard]] glm::ivec2 corner(std::size_t part) const {
    return glm::ivec2(part % tiles().x, part / tiles().x) * tile_side;
  }
  [[nodiscard]] glm::ivec2 extent(std::size_t part) const { return glm::min(size - corner(part), tile_side); }
};

enum class UvProblem {
  none,
  missing,
  overlapping,
  tight,    // Charts share texels at any sensible size.
  clamped,  // It would not fit a page at the density.
};

struct UvFit {
  UvProblem problem = UvProblem::none;
  glm::ivec2 size{0};  // Zero if the UVs cannot be used.
  glm::vec2 scale{1}, offset{0};
};

// Or a vertex.
struct SurfaceTexel {
  enum class State : std::uint8_t { empty, buried, lit };

  glm::vec4 value{0};  // Irradiance, and occlusion, which is 1 in the open.
  float variance = 0;  // Of the mean of the irradiance's channels, or else of the occlusion.
  std::uint32_t chart = 0;
  State state = State::empty;
  std::array<bool, 2> is_joined{};  // To the next texel along each axis, with no wall or crease between.
};

// An edge of a smooth surface that is in two places of the rectangle, in texels.
struct Seam {
  std::array<glm::vec2, 2> one, other;
};

// A tile of texels or a run of vertices, as traced. Only the first part has the three lists after `texels`.
struct SurfacePart {
  std::vector<SurfaceTexel> texels;
  std::vector<Seam> seams;
  std::vector<glm::uvec2> vertex_slots;  // Each vertex's primitive, and its number in that.
  std::vector<std::uint32_t> primitive_sizes;
  std::uint64_t paths = 0, capped = 0;
};

struct BakedSurface {
  SurfaceLabel label;
  SurfaceSpec spec;
  std::vector<glm::vec4> texels;                 // In rows from the top.
  std::vector<std::vector<glm::vec4>> vertices;  // For each primitive.
};

struct PageImage {
  int side = 0;
  std::vector<glm::vec4> texels;
};

}  // namespace probekiln
