// What to bake, and how well.
#pragma once

#include <array>
#include <cstdint>
#include <glm/gtc/quaternion.hpp>
#include <optional>
#include <string>
#include <vector>

#include "runtime/conventions/cube_layout.h"
#include "runtime/conventions/texel_formats.h"

namespace probekiln {

enum class Method {
  fast,       // Paths end in bounce light that was solved once for the whole level.
  reference,  // Unbiased path tracing.
};

// The baseline is SSE2 on x86, and all that there is on other processors.
enum class InstructionSet { baseline, sse4, avx2, avx512 };
constexpr std::array<const char*, 4> instruction_set_names = {"baseline", "sse4", "avx2", "avx512"};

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

  [[nodiscard]] glm::dvec3 to_local(glm::dvec3 point) const {
    return glm::conjugate(rotation) * (point - center);
  }
  [[nodiscard]] bool holds(glm::dvec3 point) const {
    return glm::all(glm::lessThanEqual(glm::abs(to_local(point)), half_size));
  }
};

// Where a grid or a reflection probe applies.
struct Volume {
  Box box;
  bool is_sphere = false;          // Then the box is the cube around the sphere.
  std::array<double, 6> margin{};  // -X +X -Y +Y -Z +Z
  int priority = 0;
};

// Which cells of a grid have probes.
enum class Keep {
  all,
  open,       // Not those deep in a solid.
  detail,     // Of those, only the ones near a wall or under a roof.
  reachable,  // Those in the air around where a player can stand.
};
constexpr std::array<const char*, 4> keep_names = {"all", "open", "detail", "reachable"};

struct GridSpec {
  std::string name;
  glm::dvec3 origin{0}, spacing{1};
  glm::ivec3 counts{1};
  glm::dquat rotation{1, 0, 0, 0};
  std::optional<std::array<double, 6>> margin;  // One cell unless given.
  int priority = 0;
  bool relocate = true, dering = true;
  Keep keep = Keep::all;
  std::optional<double> largest_space;  // With Keep::reachable, larger spaces and the open air are left out.

  // It is seen only where finer grids end, so having few probes earns each of them no more work.
  [[nodiscard]] bool is_backstop() const { return keep == Keep::reachable && priority < 0; }

  [[nodiscard]] std::size_t cell_count() const {
    return static_cast<std::size_t>(counts.x) * counts.y * counts.z;
  }

  // Cells are numbered with i running fastest.
  [[nodiscard]] glm::ivec3 cell(std::size_t number) const {
    return {number % counts.x, number / counts.x % counts.y, number / counts.x / counts.y};
  }
  [[nodiscard]] std::uint32_t number(glm::ivec3 cell) const {
    return cell.x + counts.x * (cell.y + counts.y * cell.z);
  }
  [[nodiscard]] bool has(glm::ivec3 cell) const {
    return glm::all(glm::lessThan(glm::uvec3(cell), glm::uvec3(counts)));
  }

  [[nodiscard]] glm::dvec3 position(glm::dvec3 cell) const { return origin + rotation * (spacing * cell); }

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
  texels::Format texels = texels::Format::rgba16f;  // Likewise.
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

// What an artist says of where a player can be.
struct ReachHints {
  std::optional<double> player_height;
  std::vector<glm::dvec3> starts;
  std::vector<Box> included, excluded;
};

// The most that automatic placement may add.
struct PlacementBudget {
  std::uint32_t probes = 16384, reflections = 16;
};

}  // namespace probekiln
