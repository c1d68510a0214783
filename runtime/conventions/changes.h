// How the files of doors and of the shadowmask store what they add to a bake. docs/files.md specifies them.
#pragma once

#include <array>
#include <cstdint>

namespace probekiln::changes {

constexpr std::uint32_t no_door = 0xffffffff, no_primitive = 0xffffffff;
constexpr std::uint32_t mask_channels = 4;

enum class Of : std::uint32_t { light, shadowmask, sun };
enum class In : std::uint32_t { grid, surface };

// What a table of changes applies to. Grids count from the bake's own on through each door's doorway.
struct Target {
  In in;
  Of of;
  std::uint32_t index;  // Of the grid, the page or the surface.
  std::uint32_t primitive;
};

// Its keys follow, rising, and then a value for each. In a file, the tables of grids come first.
struct TableHead {
  Target target;
  std::uint32_t layer;  // The number of the light group.
  float scale;
  std::uint32_t count;
};

// Signed SH9, in the order of record::Light::at(), over 32767 and times the scale.
struct ProbeLight {
  float scale;
  std::array<std::int16_t, 28> values;  // The last is padding.
};

// To add to the four bytes of a probe's sun, or of its shadowmask.
using ProbeShare = std::array<std::int16_t, 4>;

// A square of a page, or as many vertices in a row. A texel of the shadowmask is four signed bytes.
constexpr std::uint32_t tile_side = 16, tile_texels = tile_side * tile_side;
constexpr float full_mask = 127;

// A texel of light is three signed numbers of 9 bits, times 2 to the power of its top 5 bits.
constexpr int light_bits = 9;

constexpr std::uint32_t value_bytes(const Target& target) {
  return target.in == In::surface ? 4 * tile_texels
         : target.of == Of::light ? sizeof(ProbeLight)
                                  : sizeof(ProbeShare);
}

}  // namespace probekiln::changes
