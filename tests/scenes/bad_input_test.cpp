// A faulty glTF file gives one message that names the fault, and no file gives an unsound Scene.
#include <doctest/doctest.h>

#include "scenes/input/errors.h"
#include "tests/scenes/test_level.h"

namespace probekiln::test {
namespace {

// Has most of the kinds of thing that the loader reads.
Level busy_level() {
  Level level;
  level.add_view<std::uint16_t>({0, 1, 2});
  level.add_bytes(png_row(3, {1, 2, 3}));
  level.json.merge_patch(Json::parse(R"({"scene": 0,
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
      {"bufferView": 1, "componentType": 5123, "count": 3, "type": "SCALAR"},
      {"componentType": 5126, "count": 3, "type": "VEC2", "sparse": {"count": 2, "values": {"bufferView": 0},
       "indices": {"bufferView": 1, "componentType": 5123}}},
      {"bufferView": 0, "componentType": 5121, "count": 3, "type": "VEC4", "normalized": true},
      {"componentType": 5121, "count": 3, "type": "VEC4"}],
    "meshes": [{"name": "wall", "weights": [1], "primitives": [{"indices": 1, "material": 0, "mode": 4,
      "attributes": {"POSITION": 0, "NORMAL": 0, "TEXCOORD_0": 2, "COLOR_0": 3, "JOINTS_0": 4, "WEIGHTS_0": 3},
      "targets": [{"POSITION": 0}]}]}],
    "nodes": [{"children": [1, 2], "scale": [1, 2, 3], "extensions": {"KHR_lights_punctual": {"light": 0}}},
      {"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}},
      {"mesh": 0, "skin": 0, "rotation": [0, 1, 0, 0]}],
    "skins": [{"joints": [0]}],
    "materials": [{"emissiveFactor": [9, 1, 1], "emissiveTexture": {"index": 0, "texCoord": 0},
      "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 2}}}],
    "textures": [{"source": 0, "sampler": 0}], "samplers": [{"wrapS": 33071}], "images": [{"bufferView": 2}],
    "extensions": {"KHR_lights_punctual": {"lights": [{"type": "spot", "spot": {"outerConeAngle": 1}}]}}})"));
  return level;
}

// Empty if the file is refused with an InputError, or gives a sound Scene.
std::string fault_in_loading(const Bytes& file) {
  try {
    Warnings warnings;
    return broken_promise(parse_gltf(file, "no-such-folder", {}, warnings));
  } catch (const InputError&) {
    return "";
  } catch (const std::exception& error) {
    return error.what();
  }
}

void list_pointers(const Json& value, const std::string& pointer, std::vector<std::string>& pointers) {
  if (!value.is_structured()) return;
  for (const auto& item : value.items()) {
    pointers.push_back(pointer + "/" + item.key());
    list_pointers(item.value(), pointer + "/" + item.key(), pointers);
  }
}

TEST_CASE("a file that is missing, cut short or not glTF is named") {
  Level level;
  Scratch scratch;
  const auto check_path = [&](const std::filesystem::path& path, const char* words) {
    check_refused([&] { load_gltf(path, {}, level.warnings); }, words);
  };
  const auto check = [&](std::string_view file, const char* words) {
    check_path(scratch.write("level.glb", as_bytes(file)), words);
  };
  check_path(scratch.path("level.glb"), "level.glb: cannot be read");
  check("", "level.glb: the file is empty");
  check(as_text(level.glb()).substr(0, 100), "level.glb: the file is truncated: it has 100 of its");
  check(level.gltf("a.bin").substr(0, 100), "truncated");
  check(level.gltf("a.bin"), "a.bin: cannot be read");
  scratch.write("a.bin", Bytes(20));
  check(level.gltf("a.bin"), R"("a.bin" is truncated: it has 20 of its 36 bytes)");
  check(level.json.dump(), R"(buffers[0]: it has no "uri")");
  check(level.gltf("data:application/octet-stream;base64,!!!!"), "not valid base64");
  check(level.gltf("https://example.invalid/a.bin"), "reads only local files");
  check("version https://git-lfs.github.com/spec/v1\n", "git lfs pull");
  check(R"({"scene": "level.glb"})", "not a glTF file");
  check(std::string(1000, '['), "nested over 100 levels");
}

TEST_CASE("a wrong value is named with its place") {
  struct Case {
    const char *pointer, *value, *words;
  };
  const std::vector<Case> cases = {
      {"/asset/version", R"("1.0")", "export it as glTF 2.0"},
      {"/extensionsRequired", R"(["ACME_fur"])", R"(requires the extension "ACME_fur")"},
      {"/scene", "1", "scene is 1, but must be an index into the file's 1 scenes"},
      {"/nodes/1/mesh", "7", "nodes[1].mesh is 7, but must be an index"},
      {"/nodes/1/mesh", "-1", "nodes[1].mesh is -1, but must be an index"},
      {"/nodes/0/scale", "[1, 2]", "nodes[0].scale is [1,2], but must be 3 numbers"},
      {"/nodes/1/translation", "[1e12, 0, 0]", "coordinates must be finite and within 1e+09"},
      {"/nodes/1/children", "[0]", "is its own ancestor"},
      {"/nodes/0/children", "[0]", "nodes[0] is its own ancestor"},
      {"/nodes/1/children", "[2]", "nodes[2] is a child of both nodes[0] and nodes[1]"},
      {"/nodes/0/children", "[1, 1]", "nodes[1] is listed twice among the children of nodes[0]"},
      {"/nodes/0/extensions/KHR_lights_punctual/light", "1", "an index into the file's 1 lights"},
      {"@/material", "1", "meshes[0].primitives[0].material is 1"},
      {"@/attributes/NORMAL", "9", "attributes.NORMAL is 9"},
      {"@/attributes/POSITION", "2", "accessors[2] has 2 components an element, where 3 are needed"},
      {"/accessors/0/count", "2", R"("wall", primitives[0]: POSITION: index 2 is out of range)"},
      {"/accessors/0/count", "4", "it ends at byte 48 of bufferViews[0], which has only 36"},
      {"/accessors/0/componentType", "null", R"(accessors[0] has no "componentType")"},
      {"/accessors/1/count", "2000000000", "triangles, and the limit is"},
      {"/accessors/2/count", "1", "its sparse index 1 is out of range"},
      {"/bufferViews/0/byteStride", "8", "wider than its view's byteStride"},
      {"/bufferViews/0/byteOffset", "1000", "it ends at byte 1036 of buffers[0]"},
      {"/textures/0/source", "1", "textures[0].source is 1"},
      {"/images/0/bufferView", "0", "images[0]: it is not a PNG, JPEG, WebP, AVIF, DDS or KTX2 image"},
      {"/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength", "9e37", "brighter than"},
  };
  for (const Case& row : cases) {
    check_refused([&] { busy_level().set(row.pointer, row.value).load(); }, row.words);
  }
}

TEST_CASE("positions and transforms that are not finite are refused") {
  for (const float bad : {NAN, INFINITY}) {
    Level level;
    level.add_view<float>({0, 0, 0, 1, bad, 0, 0, 1, 0});
    check_refused([&] { level.set("/accessors/0/bufferView", "1").load(); }, "positions must be finite");
  }
  Level level;
  for (int i = 0; i < 10; ++i) {
    level.json["nodes"][i] = {{"children", Json::array({i + 1})}, {"scale", {1e37, 1e37, 1e37}}};
  }
  check_refused([&] { level.set("/nodes/-", "{}").load(); }, "nodes[1] has a transform that overflows");
}

TEST_CASE("a file whose name differs only in case or Unicode form is found") {
  Level level;
  Scratch scratch;
  // U+0301 and U+3099 are the accent and the voicing mark that macOS stores apart from their letters.
  for (const char* name : {"Data/Wall.bin", "cafe\u0301.bin", "\u304b\u3099.bin", "t\u00fcr.bin"})
    scratch.write(name, level.binary);
  const auto load = [&](const char* uri) {
    return load_gltf(scratch.write("level.gltf", as_bytes(level.gltf(uri))), {}, level.warnings);
  };
  for (const char* uri : {"data/wall.BIN", "DATA/../data/./wall.bin", "caf\u00e9.bin", "\u304c.bin",
                          "tu\u0308r.bin", "CAF\u00c9.bin"})
    CHECK(triangle_count(load(uri)) == 1);
  for (const char* unlike : {"data/floor.bin", "cafe.bin", "t\u00f6r.bin", "caf\u00e8.bin"})
    check_refused([&] { load(unlike); }, "cannot be read");
}

TEST_CASE("a name with a line break, or that is not UTF-8, is made printable") {
  Level level;
  check_refused([&] { level.set("/buffers/0/uri", R"("a%0Ab%E9.bin")").load(); },
                "a?b\ufffd.bin: cannot be read");
  check_refused([&] { level.set("@/attributes/A\nB", "9").load(); }, "attributes.A?B is 9");
}

TEST_CASE("a .glb cut at any byte is refused") {
  const Bytes file = busy_level().glb();
  REQUIRE(triangle_count(busy_level().load()) == 4);
  Warnings warnings;
  for (std::size_t size = 4; size < file.size(); ++size) {
    const ByteSpan cut = ByteSpan(file).first(size);
    check_refused([&] { parse_gltf({cut.begin(), cut.end()}, "", {}, warnings); }, "truncated");
  }
}

TEST_CASE("a .glb with any byte changed is refused or gives a sound scene") {
  const Bytes file = busy_level().glb();
  REQUIRE(triangle_count(busy_level().load()) == 4);
  for (std::size_t at = 0; at < file.size(); ++at) {
    for (const int byte : {file[at] ^ 1, file[at] ^ 8, 0, 255}) {
      Bytes changed = file;
      changed[at] = static_cast<std::uint8_t>(byte);
      INFO("byte ", at, " set to ", byte);
      CHECK(fault_in_loading(changed) == "");
    }
  }
}

TEST_CASE("a level with any JSON value replaced is refused or gives a sound scene") {
  Level good = busy_level();
  REQUIRE(triangle_count(good.load()) == 4);
  std::vector<std::string> pointers;
  list_pointers(good.json, "", pointers);
  for (const std::string& pointer : pointers) {
    for (const std::string value :
         {"null", "true", "-1", "0", "2", "0.5", "4294967296", "9e37", "1e300", "\"\"", "[]", "[{}]", "{}"}) {
      INFO(pointer, " set to ", value);
      CHECK(fault_in_loading(Level(good).set(pointer, value).glb()) == "");
    }
  }
}

}  // namespace
}  // namespace probekiln::test
