// A level over a limit is refused before its data is read, and one at the limit loads.
#include <doctest/doctest.h>

#include "scenes/images/decode.h"
#include "tests/scenes/test_level.h"

namespace probekiln::test {
namespace {

// `copies` instances of a glowing mesh. Its data is zeros, which take no room in the file.
Level glowing(std::uint64_t copies, std::uint64_t triangles) {
  Level level;
  level.json["accessors"] = {{{"componentType", 5126}, {"type", "VEC3"}, {"count", 3 * triangles}},
                             {{"componentType", 5126}, {"type", "VEC3"}, {"count", copies}}};
  level.set("/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION", "1");
  return level.set("@/material", "0").set("/materials/0/emissiveFactor", "[1, 0, 0]");
}

TEST_CASE("counts over a limit are refused before any buffer or image is read") {
  const auto check = [](Level level, const char* words) {
    level.set("/accessors/0/bufferView", "0").set("/buffers/0/uri", R"("absent.bin")");
    level.set("/materials/0/emissiveTexture/index", "0").set("/textures/0/source", "0");
    check_refused([&] { level.set("/images/0/uri", R"("absent.png")").load(); }, words);
  };
  check(glowing(1, 100'000'001), "its meshes have 100000001 triangles, and the limit is 100000000");
  check(glowing(5'000'001, 1), "it has over 5000000 mesh instances");
  check(glowing(20'001, 1000), "it has 20001000 emissive triangles, counting each instance");
}

TEST_CASE("a level at every limit loads, and only surfaces that light others count as emissive") {
  GltfOptions options{.limits = {.stored_triangles = 3, .instances = 4, .emissive_triangles = 12}};
  CHECK(triangle_count(glowing(4, 3).load(options)) == 12);
  options.limits.emissive_triangles = 11;
  check_refused([&] { glowing(4, 3).load(options); }, "12 emissive triangles");
  CHECK_NOTHROW(glowing(4, 3).set("/materials/0/emissiveFactor", "[0, 0, 0]").load(options));
  CHECK_NOTHROW(glowing(4, 3).set("/materials/0/extensions/KHR_materials_unlit", "{}").load(options));
}

TEST_CASE("the texels of all textures are counted together") {
  Level level;
  level.add_bytes(png_row(1, Bytes(5)));
  level.set("@/material", "0").set("/images", R"([{"bufferView": 1}, {"bufferView": 1}])");
  level.set("/textures", R"([{"source": 0}, {"source": 1}])");
  level.set("/materials/0",
            R"({"normalTexture": {"index": 0}, "pbrMetallicRoughness": {"baseColorTexture": {"index": 1}}})");
  CHECK(level.load({.limits = {.texture_texels = 10}}).images.size() == 2);
  check_refused([&] { level.load({.limits = {.texture_texels = 9}}); }, "over 9 texels in all");
}

TEST_CASE("a file over a limit is refused by its size or its header") {
  Scratch scratch;
  Warnings warnings;
  const auto level = scratch.write("level.gltf", as_bytes("{"));
  std::filesystem::resize_file(level, limits::json_bytes + 1);  // Sparse, on most file systems.
  check_refused([&] { load_gltf(level, {}, warnings); }, "its JSON is over the limit of 1024 MiB");
  check_refused([&] { read_file(level, limits::json_bytes); }, "is 1025 MiB, and the limit is 1024 MiB");

  const auto sky =
      scratch.write("sky.hdr", as_bytes("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 20000 +X 32767\n"));
  check_refused([&] { load_sky({.image = sky}, warnings); }, "it is 32767 x 20000 texels, and the limit is");
}

TEST_CASE("an instance's transform must fit single precision, even if its mesh is flat that way") {
  Level level;
  level.add_view<float>({1, 1, 1e30F});
  level.set("/accessors/1", R"({"bufferView": 1, "componentType": 5126, "count": 1, "type": "VEC3"})");
  level.set("/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/SCALE", "1");
  check_refused([&] { level.set("/nodes/0/scale", "[1, 1, 1e30]").load(); }, "overflows");
}

}  // namespace
}  // namespace probekiln::test
