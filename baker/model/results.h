// Baked lighting in memory.
#pragma once

#include <vector>

#include "baker/model/changes.h"
#include "baker/model/settings.h"
#include "baker/model/sh9.h"
#include "baker/model/surfaces.h"
#include "scenes/model/door.h"
#include "scenes/model/light.h"

namespace probekiln {

// Errors are relative, and estimated from the samples themselves.
struct Accuracy {
  float error = 0;           // RMS over a grid's probes or a cube's texels.
  float worst = 0;           // A grid's worst probe, or a cube's worst tile of texels.
  std::uint64_t capped = 0;  // Probes or texels that ran out of samples short of their target.
  std::uint64_t paths = 0;
};

// An estimate of error is itself a little off, so a target counts as missed only by this many times.
constexpr float tolerated_miss = 1.25F;

// Of parts that count equally.
inline Accuracy combine(const std::vector<Accuracy>& parts) {
  Accuracy whole;
  double squares = 0;
  for (const Accuracy& part : parts) {
    squares += static_cast<double>(part.error) * part.error / static_cast<double>(parts.size());
    whole.worst = std::max(whole.worst, part.worst);
    whole.capped += part.capped;
    whole.paths += part.paths;
  }
  whole.error = static_cast<float>(std::sqrt(squares));
  return whole;
}

// What holding some probes against the unbiased tracer showed of the error that noise does not explain.
struct GridCheck {
  std::uint32_t probes = 0;  // None for the reference method, or in a black grid.
  float bias = 0;            // Relative, RMS. Only what chance does not explain.
};

// What one probe sees, in the words of runtime/conventions/visibility.h.
using VisibilityWords = std::vector<std::uint32_t>;

// One light group's part of a grid's light.
struct GridLayer {
  std::string group;
  std::vector<RadianceSh> probes;
};

// A light so far off and so small that nine coefficients cannot hold it.
struct Sun {
  glm::vec3 toward{0, 1, 0}, irradiance{0};
};

// What a probe shows of the sun. Both are interpolated, and the exposure is then clamped from 0 to 1.
struct SunShare {
  glm::vec3 tint{1};  // Of what the sun shines through.
  float exposure = 0;
};

struct GridSun {
  Sun light;
  std::string group;
  std::vector<SunShare> shares;
};

// How far what the runtime gives on surfaces is from their light, relative to it.
struct SeenError {
  std::uint32_t points = 0;  // That were measured.
  float median = 0, upper_quartile = 0;
};

// How far one side of a grid's volume reaches past its outermost probes, to a wall.
struct Overhang {
  float cells = 0;
  bool is_closed = false;  // Then it needs no margin.
  bool is_far = false;     // Then any other grid that is there serves better.
};

// The part of a grid around a door, and what its probes see with that door open.
struct Doorway {
  std::uint32_t door = 0;
  glm::ivec3 low{0}, counts{0};
  std::vector<std::uint32_t> probes;  // Rising.
  std::vector<VisibilityWords> visibility_words;
};

struct BakedGrid {
  GridSpec spec;
  std::vector<std::uint32_t> cells;  // The numbers of those that have probes, rising. The rest follow this.
  std::vector<RadianceSh> probes;
  std::vector<std::uint8_t> valid;  // 0 if filled in, 1 if traced in its place, and 2 if moved.
  std::vector<VisibilityWords> visibility_words;
  std::vector<GridLayer> layers;        // None unless the level has light groups. They sum to `probes`.
  std::uint32_t moved = 0, buried = 0;  // Buried cells count whether or not they have probes.
  float storage_error = 0;              // What storing the probes may add.
  Accuracy accuracy;                    // Its error takes in the check's bias.
  GridCheck check;
  bool misses_target = false;
  std::optional<std::string> worst_group;  // The one whose error is reported, if the level has groups.
  glm::dvec3 worst_place{0};               // Of its probe that is furthest off.
  std::optional<GridSun> sun;              // It is in neither `probes` nor `layers`.
  SeenError seen_error;
  std::vector<Overhang> overhangs = std::vector<Overhang>(6);  // In the order of margins.
  std::vector<Doorway> doorways;
  std::vector<GridChange> changes;

  [[nodiscard]] Volume volume() const {
    Volume grown = spec.volume();
    for (int side = 0; side < 6; ++side) {
      glm::dvec3 half(0);
      half[side / 2] = overhangs[side].cells * spec.spacing[side / 2] / 2;
      grown.box.half_size += half;
      grown.box.center += spec.rotation * (side % 2 ? half : -half);
      if (overhangs[side].is_closed && !spec.margin) grown.margin[side] /= 16;
    }
    return grown;
  }
};

// Radiance on six faces, in the order of cube::texel_index.
struct CubeImage {
  int size = 0;
  std::vector<glm::vec3> texels;

  CubeImage() = default;
  explicit CubeImage(int side)
      : size(side), texels(cube::texel_index(cube::face_count, 0, 0, side), glm::vec3(0)) {}
};

struct BakedCube {
  ReflectionSpec spec;            // The sky has only a name and cube settings.
  std::vector<CubeImage> levels;  // From sharp to rough.
  RadianceSh sh, deringed_sh;
  Accuracy accuracy;
  std::optional<Sun> sun;  // Of a sky. `deringed_sh` has it as sh::blurred_beam.
};

// One light group's part of a reflection probe.
struct CubePart {
  std::size_t probe;
  std::string group;
  BakedCube cube;
};

// A reflection probe in one light: with the doors shut, and with each open that shows in it.
struct CubeStates {
  BakedCube shut;
  std::vector<std::pair<std::uint32_t, BakedCube>> opened;
};

struct OpenedCube {
  std::uint32_t probe, layer;
  BakedCube cube;
};

// Its other changes are with what they change.
struct BakedDoor {
  Door door;
  std::optional<BakedGrid> doorway;
  std::vector<OpenedCube> cubes;
};

// One whose direct light is left to the game.
struct LiveLamp {
  Light light;
  std::optional<MaskedLamp> mask;
};

struct Lighting {
  TraceSettings settings;
  std::vector<BakedGrid> grids;
  std::vector<BakedCube> reflections;
  BakedCube sky;
  std::string sky_group = default_group;
  std::vector<LiveLamp> live_lamps;
  std::vector<BakedSurface> surfaces;
  std::vector<PageImage> pages;
  std::vector<Unwrap> unwraps;
  std::vector<std::pair<std::string, SurfaceLight>> surface_groups;  // Whose sum those are.
  float surface_noise = 0;
  std::vector<CubePart> reflection_parts;  // In the order of the probes, whose light they sum to.
  std::vector<BakedDoor> doors;
  std::vector<SurfaceChange> surface_changes;
};

}  // namespace probekiln
