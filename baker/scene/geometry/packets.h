// Rays and hits sixteen at a time, with a row for each component, so that loops over them vectorise.
#pragma once

#include <array>

#include "baker/scene/geometry/ray.h"

namespace probekiln {

constexpr int packet_size = 16;
constexpr std::uint32_t half_packet = packet_size / 2;

template <typename T>
using Packet = std::array<T, packet_size>;

template <int Components>
struct alignas(64) VectorPacket {
  std::array<Packet<float>, Components> rows;

  [[nodiscard]] glm::vec<Components, float> operator[](std::size_t lane) const {
    glm::vec<Components, float> vector;
    for (int k = 0; k < Components; ++k) vector[k] = rows[k][lane];
    return vector;
  }
  void set(std::size_t lane, glm::vec<Components, float> vector) {
    for (int k = 0; k < Components; ++k) rows[k][lane] = vector[k];
  }
  void fill(glm::vec<Components, float> vector) {
    for (int k = 0; k < Components; ++k) rows[k].fill(vector[k]);
  }
};

struct RayPacket {
  VectorPacket<3> origins, directions;
};

struct HitPacket {
  VectorPacket<3> normals;
  VectorPacket<2> weights;
  Packet<float> distances;
  Packet<std::uint32_t> parts, triangles;

  [[nodiscard]] Hit operator[](std::size_t lane) const {
    if (parts[lane] == Hit::nothing) return {};
    return {parts[lane], triangles[lane], weights[lane], distances[lane], normals[lane]};
  }
  void set(std::size_t lane, const Hit& hit) {
    normals.set(lane, hit.normal);
    weights.set(lane, hit.weights);
    distances[lane] = hit.distance;
    parts[lane] = hit.part;
    triangles[lane] = hit.triangle;
  }
};

}  // namespace probekiln
