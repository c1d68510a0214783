// Rounds occluders to their stored words.
#include "baker/grid/visibility/occluder.h"

#include "baker/grid/sites/lattice.h"

namespace probekiln {
namespace {

std::uint32_t field(float value, int first, int count) {
  const auto most = static_cast<float>((1 << (count - 1)) - 1);
  const auto rounded = static_cast<std::uint32_t>(std::lround(std::clamp(value, -most, most)));
  return (rounded & ((1U << count) - 1)) << first;
}

VisibilityWords encode(const Occluder& occluder) {
  const Outline& outline = occluder.outline;
  const glm::vec3 normal = occluder.face.normal * visibility::normal_unit;
  const auto ramp = static_cast<std::uint32_t>(std::min(occluder.ramp * visibility::ramp_unit, 255.0F));
  VisibilityWords words = {
      field(normal.x, 0, 12) | field(normal.y, 12, 12) | ramp << 24,
      field(normal.z, 0, 12) | field(occluder.face.distance * visibility::distance_unit, 12, 14) |
          static_cast<std::uint32_t>(occluder.words() - 2) << 26 | (outline.is_hole ? 1U << 29 : 0) |
          static_cast<std::uint32_t>(occluder.pull_backs) << 30};
  for (const Plane& edge : std::span(outline.edges).first(outline.count)) {
    const glm::vec3 along = edge.normal * visibility::edge_normal_unit;
    words.push_back(field(along.x, 0, 8) | field(along.y, 8, 8) | field(along.z, 16, 8) |
                    field(edge.distance * visibility::edge_distance_unit, 24, 8));
  }
  std::sort(words.begin() + 2, words.end());
  if (occluder.folds > 0) words.push_back(field((1 - occluder.folds) * visibility::fold_unit, 24, 8));
  return words;
}

bool has_folds(const VisibilityWords& words) {
  for (std::size_t next = 1; next < words.size();) {
    const std::uint32_t edges = visibility::edge_count(words[next + 1]);
    next += 2 + edges;
    if (edges > 0 && visibility::folds_of(words[next - 1]) > 0) return true;
  }
  return false;
}

}  // namespace

// Sorted, so that probes which see alike have the same words, and the file stores them once.
VisibilityWords encode_occluder_set(std::span<const Occluder> occluders) {
  std::vector<VisibilityWords> parts;
  for (const Occluder& occluder : occluders) parts.push_back(encode(occluder));
  std::ranges::sort(parts);
  VisibilityWords words = {static_cast<std::uint32_t>(occluders.size())};
  for (const VisibilityWords& part : parts) words.insert(words.end(), part.begin(), part.end());
  return words;
}

bool is_full(const VisibilityWords& words) {
  visibility::Cursor cursor(words.data());
  int count = 0;
  for (std::uint32_t head = visibility::has_next; head & visibility::has_next; ++count) {
    head = cursor.next();
    for (std::uint32_t i = 0; i < (head & visibility::count_bits); ++i) visibility::passes(cursor, {});
  }
  return count == visibility::most_sets;
}

void mark_clear_cells(VisibilityWords& words) {
  const std::uint32_t head = words[0];
  if (head == 0 || head != (head & visibility::count_bits) || has_folds(words)) return;
  for (int corner = 0; corner < 8; ++corner) {
    bool is_clear = true;
    for (int point = 0; point < 8; ++point) {
      const glm::vec3 at(corner_step(point) - corner_step(corner));
      // A pull-back may go any way. Those along the eight diagonals enclose them all.
      for (int way = 0; way < 8 && is_clear; ++way) {
        const glm::vec3 bias = (glm::vec3(corner_step(way)) * 2.0F - 1.0F) * visibility::normal_bias;
        visibility::Cursor cursor(&words[1]);
        for (std::uint32_t i = 0; i < head; ++i)
          is_clear &= visibility::passes(cursor, lookup(at, bias)) == 1;
      }
    }
    words[0] |= is_clear ? 256U << corner : 0;
  }
}

}  // namespace probekiln
