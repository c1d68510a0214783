// Any bytes, as a level, are refused with a message or give a sound Scene.
#include "scenes/gltf/load.h"
#include "scenes/input/errors.h"
#include "tests/fuzz/libfuzzer.h"
#include "tests/fuzz/verdict.h"
#include "tests/scenes/promises.h"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace probekiln;
  GltfOptions options;
  // Strict loading would stop at the first damaged image, and the stand-ins would go untried.
  options.allow_missing_textures = true;
  // With limits this low, a run that is slow or takes much memory has found a way around one.
  options.limits = {.stored_triangles = 20'000,
                    .instances = 2'000,
                    .emissive_triangles = 50'000,
                    .texture_texels = 1 << 20};
  // A mutated URI could name any file on the machine.
  options.read_linked_file = [](const std::filesystem::path& path) {
    if (path.extension() != ".bin") fail("cannot be read");
    return Bytes(4096);
  };
  test::judge([&](Warnings& warnings) {
    return test::broken_promise(parse_gltf({data, data + size}, "levels", options, warnings));
  });
  return 0;
}
