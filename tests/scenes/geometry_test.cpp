// Containers, accessors, primitives and the node tree.
#include <doctest/doctest.h>
#include <rapidcheck.h>

#include <numeric>

#include "scenes/input/errors.h"
#include "tests/scenes/test_level.h"

namespace probekiln::test {
namespace {

using Points = std::vector<glm::vec3>;

// Each triangle's corners in turn, in world space.
Points corners(const Scene& scene) {
  Points points;
  for (const Instance& instance : scene.instances) {
    const Mesh& mesh = scene.meshes.at(instance.mesh);
    for (const glm::uvec3& triangle : mesh.triangles) {
      for (int i = 0; i < 3; ++i) {
        points.emplace_back(instance.transform * glm::dvec4(mesh.positions.at(triangle[i]), 1));
      }
    }
  }
  return points;
}

bool shows(const Scene& scene, const Points& expected) {
  return std::ranges::equal(corners(scene), expected, [](glm::vec3 a, glm::vec3 b) { return near(a, b); });
}

const Points unit_triangle = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};

TEST_CASE("a level is the same in every container") {
  Level level;
  Scratch scratch;
  scratch.write("my data/é 100%.bin", level.binary);
  scratch.write("a+b.bin", level.binary);
  const std::string embedded = level.gltf(data_uri(level.binary));
  for (const std::string& file : {std::string(as_text(level.glb())), embedded, "\xef\xbb\xbf" + embedded,
                                  level.gltf("my%20data/%C3%A9%20100%25.bin"), level.gltf("a+b.bin"),
                                  level.gltf("my data/é 100%.bin"), level.gltf(".\\my data\\é 100%.bin")}) {
    CAPTURE(file);
    CHECK(shows(load_gltf(scratch.write("level.gltf", as_bytes(file)), {}, level.warnings), unit_triangle));
    CHECK(level.warnings.empty());
  }
}

TEST_CASE("normals are kept, and a mesh with none is left flat") {
  Level level;
  CHECK(level.load().meshes.at(0).normals.empty());
  level.add_view<float>({0, 0, 1, 0, 1, 0, NAN, 0, 1});
  level.set("/accessors/1", R"({"bufferView": 1, "componentType": 5126, "count": 3, "type": "VEC3"})");
  level.set("@/attributes/NORMAL", "1");
  CHECK(level.load().meshes.at(0).normals == Points{{0, 0, 1}, {0, 1, 0}, {0, 0, 0}});
}

TEST_CASE("lists, strips and fans have the corners that the specification gives") {
  const std::vector<std::pair<const char*, std::vector<float>>> modes = {{"0", {}},
                                                                         {"1", {}},
                                                                         {"2", {}},
                                                                         {"3", {}},
                                                                         {"4", {0, 1, 2}},
                                                                         {"5", {0, 1, 2, 1, 3, 2, 2, 3, 4}},
                                                                         {"6", {1, 2, 0, 2, 3, 0, 3, 4, 0}}};
  for (const auto& [mode, order] : modes) {
    Level level;
    level.add_view<float>({0, 0, 0, 1, 0, 0, 2, 0, 0, 3, 0, 0, 4, 0, 0});
    level.set("/accessors/0/bufferView", "1").set("/accessors/0/count", "5").set("@/mode", mode);
    Points plain, reversed;
    for (const float x : order) {
      plain.emplace_back(x, 0, 0);
      reversed.emplace_back(4 - x, 0, 0);
    }
    CHECK(shows(level.load(), plain));

    level.add_view<std::uint8_t>({4, 3, 2, 1, 0});
    level.add_view<std::uint16_t>({4, 3, 2, 1, 0});
    level.add_view<std::uint32_t>({4, 3, 2, 1, 0});
    level.set("@/indices", "1").set("/accessors/1", R"({"count": 5, "type": "SCALAR"})");
    for (int i = 0; i < 3; ++i) {
      level.json["accessors"][1].update({{"bufferView", 2 + i}, {"componentType", 5121 + 2 * i}});
      CHECK(shows(level.load(), reversed));
    }
  }
}

TEST_CASE("interleaved accessors start at their offset and step by their stride") {
  Level level;
  level.add_view<float>({9, 1, 2, 3, 9, 9, 4, 5, 6, 9, 9, 7, 8, 0});
  level.set("/bufferViews/1/byteStride", "20").set("/accessors/0/bufferView", "1");
  CHECK(shows(level.set("/accessors/0/byteOffset", "4").load(), {{1, 2, 3}, {4, 5, 6}, {7, 8, 0}}));
}

TEST_CASE("sparse values replace those of the view, or zeros") {
  Level level;
  level.add_view<std::uint16_t>({9, 0, 2});
  level.add_view<float>({5, 6, 7, 8, 9, 10});
  level.set("/accessors/0/sparse", R"({"count": 2, "values": {"bufferView": 2},
      "indices": {"bufferView": 1, "byteOffset": 2, "componentType": 5123}})");
  CHECK(shows(level.load(), {{5, 6, 7}, {1, 0, 0}, {8, 9, 10}}));
  CHECK(shows(level.set("/accessors/0/bufferView", "null").load(), {{5, 6, 7}, {0, 0, 0}, {8, 9, 10}}));
}

template <typename T>
void check_quantised(const char* type) {
  constexpr T low = std::numeric_limits<T>::min(), high = std::numeric_limits<T>::max();
  Level level;
  level.add_view<T>({low, 0, 0, 9, 0, high, 0, 9, 0, 0, 51, 9});
  level.json["bufferViews"][1]["byteStride"] = 4 * sizeof(T);
  level.set("/accessors/0/bufferView", "1").set("/accessors/0/componentType", type);
  CHECK(shows(level.load(), {{low, 0, 0}, {0, high, 0}, {0, 0, 51}}));
  level.set("/accessors/0/normalized", "true");
  CHECK(shows(level.load(), {{low < 0 ? -1 : 0, 0, 0}, {0, 1, 0}, {0, 0, 51.0 / high}}));
}

TEST_CASE("quantised accessors are divided only when normalised") {
  check_quantised<std::int8_t>("5120");
  check_quantised<std::uint8_t>("5121");
  check_quantised<std::int16_t>("5122");
  check_quantised<std::uint16_t>("5123");
}

TEST_CASE("a node scales, then turns, then moves") {
  Level level;
  const Points expected = {{10, 20, 30}, {10, 22, 30}, {7, 20, 30}};
  level.set("/nodes/0", R"({"mesh": 0, "translation": [10, 20, 30], "scale": [2, 3, 4],
      "rotation": [0, 0, 0.70710678, 0.70710678]})");
  CHECK(shows(level.load(), expected));
  level.set("/nodes/0", R"({"mesh": 0, "matrix": [0,2,0,0, -3,0,0,0, 0,0,4,0, 10,20,30,1]})");
  CHECK(shows(level.load(), expected));
}

TEST_CASE("any tree puts a point where its nodes' matrices, applied in turn, put it") {
  CHECK(rc::check([] {
    const int count = *rc::gen::inRange(1, 12);
    const auto any = [](int low, int high) { return *rc::gen::resize(100, rc::gen::inRange(low, high)); };
    // Shuffled, so that a child may be listed before its parent.
    std::vector<int> order(count), parents(count, -1);
    std::iota(order.begin(), order.end(), 0);
    for (int i = 1; i < count; ++i) std::swap(order[i], order[any(0, i + 1)]);
    std::vector<std::vector<double>> matrices(count, std::vector<double>(16));
    Level level;
    level.set("/scenes/0/nodes", "[]");
    for (int i = 0; i < count; ++i) {
      const int node = order[i], parent = any(-1, i);
      for (int k = 0; k < 16; ++k) matrices[node][k] = k % 4 == 3 ? (k == 15 ? 1 : 0) : any(-4, 5) / 4.0;
      level.json["nodes"][node] = {{"name", std::to_string(node)}, {"mesh", 0}, {"matrix", matrices[node]}};
      if (parent >= 0) parents[node] = order[parent];
      (parent < 0 ? level.json["scenes"][0]["nodes"] : level.json["nodes"][parents[node]]["children"])
          .push_back(node);
    }
    const Scene scene = level.load();
    RC_ASSERT(broken_promise(scene).empty());
    RC_ASSERT(scene.meshes.size() == 1U);
    RC_ASSERT(std::ssize(scene.instances) == count);
    for (const Instance& instance : scene.instances) {
      glm::dvec3 p(2, 3, 5);
      for (int node = std::stoi(scene.nodes[instance.node].name); node >= 0; node = parents[node]) {
        const std::vector<double>& m = matrices[node];
        const auto row = [&](int r) { return m[r] * p.x + m[4 + r] * p.y + m[8 + r] * p.z + m[12 + r]; };
        p = {row(0), row(1), row(2)};
      }
      RC_ASSERT(near(instance.transform * glm::dvec4(2, 3, 5, 1), p));
    }
  }));
}

TEST_CASE("a chain of 20000 nodes loads, and keeps a millimetre 20 km out") {
  Level level;
  for (int i = 0; i < 20000; ++i) {
    level.json["nodes"][i] = {{"children", Json::array({i + 1})}, {"translation", {1, 0, 0}}};
  }
  level.set("/nodes/-", R"({"mesh": 0, "translation": [0.001, 0, 0]})");
  CHECK(near(level.load().instances.at(0).transform[3], {20000.001, 0, 0}));
}

TEST_CASE("GPU instances share a mesh, and are placed inside their node") {
  Level level;
  level.add_view<float>({0, 0, 1, 0, 0, 3});
  level.set("/accessors/1", R"({"bufferView": 1, "componentType": 5126, "count": 2, "type": "VEC3"})");
  level.set("/nodes/0/scale", "[2, 2, 2]");
  level.set("/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION", "1");
  CHECK(level.load().meshes.size() == 1);
  CHECK(shows(level.load(), {{0, 0, 2}, {2, 0, 2}, {0, 2, 2}, {0, 0, 6}, {2, 0, 6}, {0, 2, 6}}));
}

TEST_CASE("morph weights and joints pose a mesh") {
  Level level;
  level.set("@/targets", R"([{"POSITION": 0}])").set("/meshes/0/weights", "[0.5]");
  CHECK(shows(level.load(), {{0, 0, 0}, {1.5, 0, 0}, {0, 1.5, 0}}));
  CHECK(shows(level.set("/nodes/0/weights", "[2]").load(), {{0, 0, 0}, {3, 0, 0}, {0, 3, 0}}));

  level = Level();
  level.add_view<std::uint8_t>({0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0});
  level.add_view<float>({1, 0, 0, 0, 0, 1, 0, 0, 0.5, 0.5, 0, 0});
  level.set("/accessors/1", R"({"bufferView": 1, "componentType": 5121, "count": 3, "type": "VEC4"})");
  level.set("/accessors/2", R"({"bufferView": 2, "componentType": 5126, "count": 3, "type": "VEC4"})");
  level.set("@/attributes/JOINTS_0", "1").set("@/attributes/WEIGHTS_0", "2");
  level.set("/skins", R"([{"joints": [1, 2]}])").set("/nodes", R"([
      {"mesh": 0, "skin": 0, "translation": [9, 9, 9]}, {"translation": [0, 0, 2]}, {"translation": [0, 0, 4]}])");
  CHECK(shows(level.load(), {{0, 0, 2}, {1, 0, 4}, {0, 1, 3}}));

  // Mirrored in X, the triangle must still face +Z.
  level.set("/nodes/1", R"({"scale": [-1, 1, 1]})").set("/nodes/2", R"({"scale": [-1, 1, 1]})");
  CHECK(shows(level.load(), {{0, 0, 0}, {0, 1, 0}, {-1, 0, 0}}));
}

TEST_CASE("only the visible nodes of the chosen scene are shown") {
  Level level;
  level.set("/nodes", R"([{"mesh": 0}, {"mesh": 0, "children": [2]}, {"mesh": 0}])");
  level.set("/scenes", R"([{"name": "day", "nodes": [0]}, {"nodes": [1]}])");
  CHECK(triangle_count(level.load()) == 1);
  CHECK(triangle_count(level.load({"1"})) == 2);
  CHECK(triangle_count(level.set("/scene", "1").load()) == 2);
  CHECK(triangle_count(level.load({"day"})) == 1);
  check_refused([&] { level.load({"night"}); }, R"(no scene "night"; it has scenes[0] "day", scenes[1])");
  CHECK(triangle_count(level.set("/scene", "null").set("/scenes", "null").load()) == 3);
  CHECK(triangle_count(level.set("/nodes/1/extensions/KHR_node_visibility/visible", "false").load()) == 1);
}

}  // namespace
}  // namespace probekiln::test
