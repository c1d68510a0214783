// A bake opened through the runtime library.
#pragma once

#include <probekiln.h>

#include <array>

#include "formats/files/json_output.h"
#include "scenes/input/errors.h"
#include "scenes/input/files.h"

namespace probekiln {

inline pk::Bake load_bake(const std::filesystem::path& folder) {
  const std::string name = to_utf8(folder);
  std::array<char, 256> failed_file{};
  pk_load_desc desc{.struct_size = sizeof desc, .folder = name.c_str()};
  desc.failed_file = failed_file.data();
  desc.failed_file_capacity = failed_file.size();
  pk::Bake bake;
  if (const pk_result result = pk::load(desc, bake); result != PK_OK) {
    fail("{}: {}", to_utf8(folder / path_from_utf8(failed_file.data())), pk_result_text(result));
  }
  return bake;
}

inline pk_probe_info probe_info(const pk::Bake& bake, std::uint32_t probe) {
  pk_probe_info info{.struct_size = sizeof info};
  pk_bake_probe_info(bake.get(), probe, &info);
  return info;
}

inline pk_grid_info grid_info(const pk_grid* grid) {
  pk_grid_info info{.struct_size = sizeof info};
  pk_grid_get_info(grid, &info);
  return info;
}

inline pk_surface_info surface_info(const pk::Bake& bake, std::uint32_t surface) {
  pk_surface_info info{.struct_size = sizeof info};
  pk_bake_surface_info(bake.get(), surface, &info);
  return info;
}

// All zero for a null cube.
inline pk_cube_info cube_info(const pk_cube* cube) {
  pk_cube_info info{.struct_size = sizeof info};
  pk_cube_get_info(cube, &info);
  return info;
}

inline glm::vec3 to_glm(pk_vec3 v) {
  return {v.x, v.y, v.z};
}
inline glm::vec3 to_glm(pk_rgb c) {
  return {c.r, c.g, c.b};
}
inline pk_vec3 to_pk(glm::vec3 v) {
  return {v.x, v.y, v.z};
}

inline Volume to_volume(const pk_volume& v) {
  Volume volume{
      {to_glm(v.center), to_glm(v.half_size), {v.rotation.w, v.rotation.x, v.rotation.y, v.rotation.z}},
      v.shape == PK_SHAPE_SPHERE,
      {},
      v.priority};
  std::copy_n(v.margin, volume.margin.size(), volume.margin.begin());
  return volume;
}

inline GridSpec grid_spec(const pk::Bake& bake, std::uint32_t index) {
  const pk_grid_info info = grid_info(pk_bake_grid(bake.get(), index));
  const Volume volume = to_volume(info.volume);
  return {pk_bake_grid_name(bake.get(), index),
          to_glm(info.origin),
          to_glm(info.spacing),
          {info.counts[0], info.counts[1], info.counts[2]},
          volume.box.rotation,
          volume.margin,
          volume.priority};
}

inline RadianceSh to_sh(const pk_sh9& light) {
  RadianceSh result;
  for (int i = 0; i < sh::count; ++i) result.coefficients[i] = to_glm(light.coefficients[i]);
  return result;
}

// The index of a reflection probe, or PK_SKY for "sky".
inline std::optional<std::uint32_t> find_probe(const pk::Bake& bake, const std::string& name) {
  for (std::uint32_t i = 0; i < pk_bake_probe_count(bake.get()); ++i) {
    if (probe_info(bake, i).name == name) return i;
  }
  return name == "sky" ? std::optional(PK_SKY) : std::nullopt;
}

inline OutputJson json_of(pk_rgb c) {
  return {c.r, c.g, c.b};
}

}  // namespace probekiln
