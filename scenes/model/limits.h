// The largest input that probekiln takes. docs/levels.md lists these for users.
#pragma once

#include <cstdint>

namespace probekiln::limits {

constexpr std::uint64_t file_bytes = 4ULL << 30;
constexpr std::uint64_t json_bytes = 1ULL << 30;
constexpr std::uint64_t bake_file_bytes = 16ULL << 20;
constexpr std::size_t json_depth = 100;
constexpr std::uint64_t stored_triangles = 100'000'000;  // Each mesh counted once.
constexpr std::uint64_t instances = 5'000'000;
constexpr std::uint64_t emissive_triangles = 20'000'000;  // Each instance counted.
constexpr int texture_side = 16384;
constexpr std::uint64_t texture_texels = 4ULL << 30;  // All textures together.
constexpr std::uint64_t sky_texels = 32768ULL * 16384;
constexpr double coordinate = 1e9;
constexpr double light = 1e15;                     // Radiance, intensity or irradiance.
constexpr std::uint64_t grid_probes = 16'000'000;  // All grids together.
constexpr std::size_t named_entries = 4096;        // Grids, and likewise reflection probes.
constexpr std::size_t layers = 30;
constexpr std::size_t light_groups = 16;
constexpr std::size_t doors = 256;
constexpr std::uint64_t lightmap_texels = 64'000'000;  // And lit vertices, all together.
constexpr int resolution = 2048;
constexpr std::uint64_t cube_texels = 500'000'000;  // The sharp levels of all cubes together.

}  // namespace probekiln::limits
