// Light that is baked onto a level's own surfaces: into lightmaps, or onto vertices.
#pragma once

#include <array>
#include <cstdint>
#include <glm/glm.hpp>
#include <glm/gtc/type_precision.hpp>
#include <string>
#include <vector>

#include "runtime/conventions/changes.h"
#include "runtime/conventions/file_layout.h"

namespace probekiln {

// One primitive with lightmap UVs of our own. It has the same triangles in the same order, and a vertex for
// each chart that one of its own is in.
struct UnwrappedMesh {
  std::uint32_t primitive = 0;
  std::vector<std::uint32_t> sources;  // For each vertex, the one in the file that it is a copy of.
  std::vector<glm::vec2> uvs;          // From 0 to 1.
  std::vector<glm::uvec3> triangles;
};

// The primitives of a node, which share one UV layout.
using Unwrap = std::vector<UnwrappedMesh>;

// Where a player's eyes can be, in the tracer's space. There are none in a level with no floor.
struct Audience {
  float height = 0;
  std::vector<glm::vec3> eyes;
};

// One copy of one node, as the files name it.
struct SurfaceLabel {
  std::string name;
  std::uint32_t node = 0, copy = 0, uv_set = 0;
  bool use_probes = false;

  [[nodiscard]] bool is_of(const SurfaceLabel& other) const {
    return node == other.node && copy == other.copy;
  }
};

struct SurfacePlace {
  static constexpr std::uint32_t own_uvs = 0xffffffff;

  std::uint32_t page = layout::no_page;
  glm::ivec2 corner{0};
  std::uint32_t unwrap = own_uvs;
};

struct SurfaceSpec {
  static constexpr int tile_side = 64, part_vertices = 4096;

  std::vector<std::uint32_t> instances;  // Its primitives.
  glm::ivec2 size{0};                    // Of its rectangle of texels. Zero to light its vertices.
  glm::vec2 scale{1}, offset{0};         // From a UV to texels in that.
  std::uint32_t vertex_count = 0;
  bool has_irradiance = true;
  float occlusion_distance = 0;  // Zero for no occlusion.
  float texel_width = 0;         // Vertices that are closer share their light. Zero if none do.
  float effort = 64;             // A factor on the cap on samples, which a level of few texels can afford.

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

// A mean that samples have found.
struct SampledLight {
  glm::vec3 irradiance{0};
  glm::vec3 slope{0};  // How its brightness changes as the normal tips.
  float variance = 0;  // Of its brightness, from its own samples.
  float noise = 0;     // The standard deviation that is usual around it, relative to all the light.
};

// Or a vertex.
struct SurfaceTexel {
  // A buried one is under a wall. One in a gutter is read only by the smaller mipmap.
  enum class State : std::uint8_t { gutter, buried, lit };
  // What is between it and the next: a crease or the end of its chart, nothing, or a wall.
  enum class Link : std::uint8_t { apart, joined, walled };

  SampledLight direct, bounce;
  float occlusion = 1, occlusion_variance = 0;  // It is 1 in the open.
  float openness = 1, openness_variance = 0;    // Likewise, within a few texels. It guides the filter.
  std::uint32_t chart = 0;
  glm::u16vec2 place{0};  // In its rectangle.
  State state = State::gutter;
  std::array<Link, 2> links{};  // Along each axis.
  bool is_seen = false, is_capped = false;
};

// A piece of a chart's outline, up to a texel long, with no wall on it. The surface is to its left.
struct ChartEdge {
  std::array<glm::vec3, 2> ends;    // In the tracer's space.
  std::array<glm::vec2, 2> places;  // In texels.
  glm::vec3 normal;
  float texel_width;
};

struct NoisyChange {
  glm::vec3 irradiance{0};
  float variance = 0, noise = 0;  // As in SampledLight.
};

struct TexelChange {
  std::uint32_t texel = 0;
  NoisyChange direct, bounce;
  bool is_in_doorway = false;  // The wall beside it is the shut leaf, and goes when that opens.
};

struct TexelShadow {
  std::uint32_t texel, channel;
  float fraction;  // Of the lamp, that is seen.
};

// What opening a door adds to some texels. With no door, it is the shadowmask itself.
struct PartChange {
  std::uint32_t door = changes::no_door;
  std::vector<TexelChange> light;
  std::vector<TexelShadow> shadows;
};

// A tile of texels or a run of vertices, as traced.
struct SurfacePart {
  std::vector<SurfaceTexel> texels;
  std::vector<ChartEdge> edges;
  std::vector<glm::uvec2> neighbours;  // Vertices that are joined.
  std::vector<glm::uvec3>
      vertex_slots;  // A primitive, a vertex's number in that, and the texel that lights it.
  std::uint64_t paths = 0;
  std::vector<PartChange> changes;  // A door may have several.
};

// A node whose primitives are lit in both ways has two, of which the lightmap is the first.
struct BakedSurface {
  SurfaceLabel label;
  SurfaceSpec spec;
  SurfacePlace place;
  std::vector<std::vector<glm::vec4>> vertices;  // For each primitive.
  bool is_black = false, is_seen = false;
};

// In rows from the top.
struct PageImage {
  int side = 0;
  std::vector<glm::vec4> texels;  // Irradiance and occlusion.
  std::vector<glm::vec3>
      slopes;  // Relative. The irradiance for a normal is 1 + slope . normal times as much.
};

struct SurfaceLight {
  std::vector<BakedSurface> surfaces;
  std::vector<PageImage> pages;
};

}  // namespace probekiln
