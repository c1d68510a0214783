// How a GPU maps directions to cube texels, and how roughness maps to levels.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

namespace probekiln::cube {

constexpr int face_count = 6;  // +X -X +Y -Y +Z -Z
constexpr int max_levels = 13;
constexpr int max_resolution = 1 << (max_levels - 1);

enum class Flip : std::uint32_t { none, x, z };
enum class Curve : std::uint32_t { quadratic, linear };
constexpr std::array<const char*, 3> flip_names = {"none", "x", "z"};
constexpr std::array<const char*, 2> curve_names = {"quadratic", "linear"};

// On a face, u runs from -1 at the left to 1 at the right and v from -1 at the top to 1 at the bottom.
struct FacePoint {
  int face;
  float u, v;
};

// Not of unit length.
constexpr std::array<float, 3> direction_of(FacePoint p) {
  switch (p.face) {
    case 0: return {1, -p.v, -p.u};
    case 1: return {-1, -p.v, p.u};
    case 2: return {p.u, 1, p.v};
    case 3: return {p.u, -1, -p.v};
    case 4: return {p.u, -p.v, 1};
    default: return {-p.u, -p.v, -1};
  }
}

// The direction must be finite and not zero.
inline FacePoint face_point_of(float x, float y, float z) {
  const float ax = std::abs(x), ay = std::abs(y), az = std::abs(z);
  if (ax >= ay && ax >= az) return x > 0 ? FacePoint{0, -z / ax, -y / ax} : FacePoint{1, z / ax, -y / ax};
  if (ay >= az) return y > 0 ? FacePoint{2, x / ay, z / ay} : FacePoint{3, x / ay, -z / ay};
  return z > 0 ? FacePoint{4, x / az, -y / az} : FacePoint{5, -x / az, -y / az};
}

// The u or v of a place along a row or column, measured in texels from the face's edge.
constexpr float face_coordinate(float texels, int size) {
  return texels * 2 / static_cast<float>(size) - 1;
}

// Through the centre of the texel at an index. Not of unit length.
constexpr std::array<float, 3> direction_of_texel(int index, int size) {
  const auto along = [size](int i) { return face_coordinate(static_cast<float>(i % size) + 0.5F, size); };
  return direction_of({index / size / size, along(index), along(index / size)});
}

constexpr std::size_t texel_index(int face, int column, int row, int size) {
  return (static_cast<std::size_t>(face) * size + row) * size + column;
}

inline std::size_t texel_index(FacePoint p, int size) {
  const auto cell = [size](float t) {
    return std::clamp(static_cast<int>((t + 1) * 0.5F * static_cast<float>(size)), 0, size - 1);
  };
  return texel_index(p.face, cell(p.u), cell(p.v), size);
}

// Calls visit(texel index, weight) for the four texels around a point. One that lies off the face is taken
// from the neighbouring face, so the result is seamless.
template <typename Visit>
void bilinear_texels(FacePoint p, int size, Visit visit) {
  const float x = (p.u + 1) * 0.5F * static_cast<float>(size) - 0.5F;
  const float y = (p.v + 1) * 0.5F * static_cast<float>(size) - 0.5F;
  const float left = std::floor(x), top = std::floor(y);
  for (int corner = 0; corner < 4; ++corner) {
    const int right = corner & 1, down = corner >> 1;
    const int column = static_cast<int>(left) + right, row = static_cast<int>(top) + down;
    const float weight = (right ? x - left : 1 - (x - left)) * (down ? y - top : 1 - (y - top));
    if (column >= 0 && column < size && row >= 0 && row < size) {
      visit(texel_index(p.face, column, row, size), weight);
    } else {
      const auto d = direction_of({p.face, face_coordinate(static_cast<float>(column) + 0.5F, size),
                                   face_coordinate(static_cast<float>(row) + 0.5F, size)});
      visit(texel_index(face_point_of(d[0], d[1], d[2]), size), weight);
    }
  }
}

inline float roughness_of_level(int level, int level_count, Curve curve) {
  if (level_count < 2) return 0;
  const float t = static_cast<float>(level) / static_cast<float>(level_count - 1);
  return curve == Curve::linear ? t : 1 - std::sqrt(1 - t);
}

constexpr float level_of_roughness(float roughness, int level_count, Curve curve) {
  return static_cast<float>(level_count - 1) * roughness * (curve == Curve::linear ? 1 : 2 - roughness);
}

}  // namespace probekiln::cube
