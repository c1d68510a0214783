// The parts that a grid is baked in. Each can be kept, or made on another machine.
#pragma once

#include <algorithm>

#include "baker/model/probe_light.h"
#include "baker/model/results.h"

namespace probekiln {

struct ProbeSite {
  glm::ivec3 cell;
  glm::vec3 position;  // In the tracer's space.
  bool is_buried = false, is_moved = false;
  bool is_in_hut = false;  // From outside, its place could pass for a solid.

  // A buried probe in a hut is black. It takes no rays, and keeps the daylight out.
  [[nodiscard]] bool is_filled() const { return is_buried && !is_in_hut; }

  bool operator==(const ProbeSite&) const = default;
};

// A fraction of one probe's light that goes to a buried one.
struct Fill {
  std::uint32_t probe, source;
  float weight;
};

// What follows from the level's surfaces alone.
struct GridLayout {
  std::vector<ProbeSite> sites;  // In the order of their cells.
  std::uint32_t buried = 0;      // Cells that were left out count too.
  std::vector<VisibilityWords> visibility_words;
  std::vector<Fill> fills;  // A probe is filled before it is a source.

  // For each site, the open neighbours that it sees. The one a step (x, y, z) away has bit x + 3y + 9z + 13.
  std::vector<std::uint32_t> links;

  // The open probes, rising, in boxes that each meet the target on their own.
  std::vector<std::vector<std::uint32_t>> blocks;

  std::vector<Overhang> overhangs = std::vector<Overhang>(6);
  std::vector<Doorway> doorways;
};

// One probe, held against the unbiased tracer. The values are relative, and all but the shift are squared.
struct Comparison {
  std::uint32_t index = 0;  // In its block.
  std::uint32_t padding = 0;
  double difference = 0, noise = 0;
  double shift = 0;  // How much brighter the tracer found it.
  double bias = 0;   // What a second look showed beyond doubt.
};

// A probe that is too dark to be held to the target error.
struct DimNote {
  std::uint32_t index;  // In its block.
  float noise;          // The root of its variance.
};

// A place that the grid lights, on a surface or in the air.
struct SeenPoint {
  glm::vec3 cells{0};  // Where it is looked up.
  glm::vec3 normal{0};
  glm::vec3 irradiance{0};  // Without the sun's.
  float trust = 0;          // In that, from 0 to 1.
  glm::vec3 sunlight{0};    // The fraction that gets here.
  bool is_for_sun = false;  // Only its layer has it.
  bool is_known = false;    // Its irradiance was found, however little that is trusted.

  [[nodiscard]] bool is_in_air() const { return normal == glm::vec3(0); }
};

// What opening a door adds to the light of a block's probes and points.
struct BlockChange {
  struct Probe {
    std::uint32_t site;
    ProbeLight light;
  };
  struct Point {
    std::uint32_t index;
    glm::vec3 irradiance;
  };

  std::uint32_t door = 0;
  std::vector<Probe> probes;
  std::vector<Point> points;
};

// Places whose `sunlight` is that of one channel of the shadowmask, or of the main sun, with one door open.
struct ShadowPoints {
  static constexpr std::uint32_t of_sun = changes::mask_channels;

  std::uint32_t door = no_door, channel = 0;
  std::vector<SeenPoint> points;
  std::vector<std::uint32_t> changed;  // By the door.
};

// One list for each door and channel.
struct ShadowPointLists {
  std::vector<ShadowPoints> lists;

  void add(const ShadowPoints& more) {
    auto own = std::ranges::find_if(lists, [&](const ShadowPoints& list) {
      return list.door == more.door && list.channel == more.channel;
    });
    if (own == lists.end()) own = lists.insert(own, {more.door, more.channel});
    for (const std::uint32_t point : more.changed)
      own->changed.push_back(static_cast<std::uint32_t>(own->points.size()) + point);
    own->points.insert(own->points.end(), more.points.begin(), more.points.end());
  }
};

// As it is traced. A grid that is to be fitted has points, and has its sun apart from its probes.
struct BlockLight {
  std::vector<ProbeLight> probes;
  std::vector<Accuracy> accuracies;
  std::vector<Comparison> comparisons;
  std::vector<DimNote> dim;
  std::vector<SeenPoint> points;
  std::optional<Sun> sun;
  std::vector<BlockChange> changes;
  std::vector<ShadowPoints> shadows;
};

struct LayerLight {
  std::optional<std::string> group;  // None for all the light of a level that has no groups.
  std::vector<BlockLight> blocks;
};

}  // namespace probekiln
