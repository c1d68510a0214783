// Takes a baked grid through the files to the runtime.
#pragma once

#include <probekiln.h>

#include <map>

#include "baker/cpu/parallel.h"
#include "formats/files/bake_files.h"
#include "tests/baker/levels.h"

namespace probekiln::test {

inline pk::Bake load_grid(const Scene& scene, const BakedGrid& grid) {
  pk::Bake bake;
  std::map<std::string, Bytes> files;
  const auto keep = [&](const std::string& name, ByteSpan bytes) {
    files[name] = {bytes.begin(), bytes.end()};
  };
  files["probes.index"] = encode_bake({.grids = {grid}, .sky = bake_sky(scene.sky, {8})}, {CubeFormat::ktx2},
                                      parallel_each, keep);
  std::vector<pk_memory_file> list;
  list.reserve(files.size());
  for (const auto& [name, bytes] : files) list.push_back({name.c_str(), bytes.data(), bytes.size()});
  REQUIRE(pk::load({.struct_size = sizeof(pk_load_desc), .files = list.data(), .file_count = list.size()},
                   bake) == PK_OK);
  return bake;
}

}  // namespace probekiln::test
