// Rounds occluders to their stored words.
#include "baker/visibility/occluder.h"

namespace probekiln {
namespace {

std::uint32_t field(float value, int first, int count) {
  const auto most = static_cast<float>((1 << (count - 1)) - 1);
  const auto rounded = static_cast<std::uint32_t>(std::lround(std::clamp(value, -most, most)));
  return (rounded & ((1U << count) - 1)) << first;
}

Sights encode(const Occluder& occluder) {
  const Outline& outline = occluder.outline;
  const glm::vec3 normal = occluder.face.normal * sight::normal_unit;
  const auto ramp = static_cast<std::uint32_t>(std::min(occluder.ramp * sight::ramp_unit, 255.0F));
  Sights words = {field(normal.x, 0, 12) | field(normal.y, 12, 12) | ramp << 24,
                  field(normal.z, 0, 12) | field(occluder.face.distance * sight::distance_unit, 12, 14) |
                      static_cast<std::uint32_t>(outline.count) << 26 | (outline.is_hole ? 1U << 29 : 0)};
  for (const Plane& edge : std::span(outline.edges).first(outline.count)) {
    const glm::vec3 along = edge.normal * sight::edge_normal_unit;
    words.push_back(field(along.x, 0, 8) | field(along.y, 8, 8) | field(along.z, 16, 8) |
                    field(edge.distance * sight::edge_distance_unit, 24, 8));
  }
  std::sort(words.begin() + 2, words.end());
  return words;
}

}  // namespace

// Sorted, so that probes which see alike have the same words, and the file stores them once.
Sights encode_sight(std::span<const Occluder> occluders) {
  std::vector<Sights> parts;
  for (const Occluder& occluder : occluders) parts.push_back(encode(occluder));
  std::ranges::sort(parts);
  Sights words = {static_cast<std::uint32_t>(occluders.size())};
  for (const Sights& part : parts) words.insert(words.end(), part.begin(), part.end());
  return words;
}

bool is_full(const Sights& words) {
  sight::Cursor cursor(words.data());
  int count = 0;
  for (std::uint32_t head = sight::has_next; head & sight::has_next; ++count) {
    head = cursor.next();
    for (std::uint32_t i = 0; i < (head & sight::count_bits); ++i) sight::passes(cursor, 0, 0, 0);
  }
  return count == sight::most_sights;
}

void mark_clear_cells(Sights& words) {
  const std::uint32_t head = words[0];
  for (int corner = 0; head != 0 && head == (head & sight::count_bits) && corner < 8; ++corner) {
    bool is_clear = true;
    for (int point = 0; point < 8; ++point) {
      const glm::vec3 at((point & 1) - (corner & 1), (point >> 1 & 1) - (corner >> 1 & 1),
                         (point >> 2) - (corner >> 2));
      sight::Cursor cursor(&words[1]);
      for (std::uint32_t i = 0; i < head; ++i) is_clear &= sight::passes(cursor, at.x, at.y, at.z) == 1;
    }
    words[0] |= is_clear ? 256U << corner : 0;
  }
}

}  // namespace probekiln
