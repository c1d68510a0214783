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

inline OutputJson json_of(pk_rgb c) {
  return {c.r, c.g, c.b};
}

}  // namespace probekiln
