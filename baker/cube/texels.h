// The directions and solid angles of cube texels.
#pragma once

#include <algorithm>
#include <glm/geometric.hpp>
#include <numeric>
#include <vector>

#include "baker/model/results.h"

namespace probekiln {

// `at` is measured in texels from the face's top left corner.
inline glm::vec3 cube_direction(int face, glm::vec2 at, int size) {
  const auto d =
      cube::direction_of({face, cube::face_coordinate(at.x, size), cube::face_coordinate(at.y, size)});
  return glm::normalize(glm::vec3(d[0], d[1], d[2]));
}

inline glm::vec3 texel_direction(std::size_t texel, int size) {
  const std::size_t row = texel / size;
  return cube_direction(static_cast<int>(row / size),
                        glm::vec2(glm::u64vec2(texel % size, row % size)) + 0.5F, size);
}

inline std::size_t texel_toward(glm::vec3 direction, int size) {
  return cube::texel_index(cube::face_point_of(direction.x, direction.y, direction.z), size);
}

class SolidAngles {
 public:
  explicit SolidAngles(int size) {
    // The solid angle of the rectangle from a face's centre to (u, v) is atan(u v / sqrt(1 + u u + v v)).
    std::vector<double> above(size + 1), below(size + 1);
    for (int row = 0; row <= size; ++row, above.swap(below)) {
      for (int column = 0; column <= size; ++column) {
        const double u = 2.0 * column / size - 1, v = 2.0 * row / size - 1;
        below[column] = std::atan(u * v / std::sqrt(1 + u * u + v * v));
        if (row == 0 || column == 0) continue;
        face_.push_back(
            static_cast<float>(below[column] - below[column - 1] - above[column] + above[column - 1]));
      }
    }
  }

  // Sizes are powers of two.
  float operator[](std::size_t texel) const { return face_[texel & (face_.size() - 1)]; }

 private:
  std::vector<float> face_;
};

// A texel's noise is relative to its brightness plus this: a hundredth of the mean, leaving out lamps and
// suns, which could outweigh all the rest. A cube that is darker than `least_mean` is judged as if it were
// that bright.
inline float noise_floor(std::vector<float> levels, float least_mean = 0) {
  const auto kept = levels.end() - std::ssize(levels) / 100;
  std::ranges::nth_element(levels, kept);
  const auto mean = static_cast<float>(std::accumulate(levels.begin(), kept, 0.0) /
                                       static_cast<double>(kept - levels.begin()));
  return 0.01F * mean + std::max(least_mean - mean, 0.0F);
}

// How noisy a cube, or a part of its light, may be.
struct NoiseTarget {
  float fraction;
  float least_mean;  // As noise_floor takes it.
};

// A cube's sharp level. It may also know where in each texel the light is centred, which keeps a sun that
// is smaller than a texel in its place when it is filtered.
struct SharpCube {
  CubeImage image;
  std::vector<glm::vec3> centroids;  // Empty for the texels' centres. Otherwise of any length, zero included.
};

// A square of texels that is worked on together.
struct Tile {
  static constexpr int full_side = 8;
  int face, left, top, side, size;

  static std::size_t count(int size) {
    const std::size_t across = std::max(size / full_side, 1);
    return cube::face_count * across * across;
  }

  Tile(std::size_t index, int cube_size) : side(std::min(full_side, cube_size)), size(cube_size) {
    const std::size_t across = size / side;
    face = static_cast<int>(index / (across * across));
    left = static_cast<int>(index % across) * side;
    top = static_cast<int>(index / across % across) * side;
  }

  [[nodiscard]] int texel_count() const { return side * side; }
  [[nodiscard]] std::size_t texel(int i) const {
    return cube::texel_index(face, left + i % side, top + i / side, size);
  }

  // `within` runs from 0 to 1 across texel i.
  [[nodiscard]] glm::vec3 direction(int i, glm::vec2 within = glm::vec2(0.5F)) const {
    return cube_direction(face, glm::vec2(glm::ivec2(left + i % side, top + i / side)) + within, size);
  }
};

}  // namespace probekiln
