// What to bake, and how well.
#pragma once

#include <array>
#include <cstdint>
#include <glm/gtc/quaternion.hpp>
#include <optional>
#include <string>
#include <vector>

#include "runtime/conventions/cube_layout.h"

namespace probekiln {

enum class Method {
  fast,       // Paths end in bounce light that was solved once for the whole level.
  reference,  // Unbiased path tracing.
};

struct TraceSettings {
  Method method = Method::fast;
  float target_error = 0.02F;
  std::uint32_t seed = 0;

  [[nodiscard]] float target_texel_noise() const { return 1.5F * target_error; }
};

struct Box {
  glm::dvec3 center{0};
  glm::dvec3 half_size{0};
  glm::dquat rotation{1, 0, 0, 0};
};

// Where a grid or a reflection probe applies.
struct Volume {
  Box box;
  bool is_sphere = false;          // Then the box is the cube around the sphere.
  std::array<double, 6> margin{};  // -X +X -Y +Y -Z +Z
  int priority = 0;
};

struct GridSpec {
  std::string name;
  glm::dvec3 origin{0}, spacing{1};
  glm::ivec3 counts{1};
  glm::dquat rotation{1, 0, 0, 0};
  std::optional<std::array<double, 6>> margin;  // One cell unless given.
  int priority = 0;
  bool relocate = true, dering = true;
  bool keeps_every_cell = true;  // False if the user gave only a space to fill, and relies on no lattice.

  [[nodiscard]] std::size_t probe_count() const {
    return static_cast<std::size_t>(counts.x) * counts.y * counts.z;
  }

  [[nodiscard]] glm::dvec3 position(std::size_t probe) const {
    const std::size_t row = probe / counts.x;
    return origin +
           rotation * (spacing * glm::dvec3(glm::u64vec3(probe % counts.x, row % counts.y, row / counts.y)));
  }

  [[nodiscard]] Volume volume() const {
    const glm::dvec3 half = spacing * glm::dvec3(counts - 1) / 2.0;
    const std::array<double, 6> cell = {spacing.x, spacing.x, spacing.y, spacing.y, spacing.z, spacing.z};
    return {{origin + rotation * half, half, rotation}, false, margin.value_or(cell), priority};
  }
};

struct CubeSettings {
  int resolution = 128;
  int smallest_level = 8;
  cube::Curve curve = cube::Curve::quadratic;
  cube::Flip flip = cube::Flip::none;  // Applied when the cube is stored. Cubes in memory are never flipped.
};

struct ReflectionSpec {
  std::string name;
  glm::dvec3 position{0};
  Volume volume;
  std::optional<Box> projection;  // None for no box projection.
  CubeSettings cube;
  std::vector<std::string> hidden_layers;  // The cube does not show these, though they still shade the rest.
  std::optional<std::vector<std::string>> shown_layers;  // If given, every other layer is hidden too.
};

}  // namespace probekiln
