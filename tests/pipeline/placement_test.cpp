// Which grids and probes come of a bake file and of the markers in a level.
#include "pipeline/placement.h"

#include <doctest/doctest.h>

#include <glm/gtc/matrix_transform.hpp>

#include "formats/bake_file/bake_file.h"
#include "pipeline/automatic_placement.h"
#include "scenes/input/errors.h"

namespace probekiln {
namespace {

using Names = std::vector<std::string>;

glm::dmat4 placed(glm::dvec3 position, glm::dvec3 scale, double degrees = 0) {
  return glm::scale(glm::rotate(glm::translate(glm::dmat4(1), position), glm::radians(degrees), {0, 1, 0}),
                    scale);
}

bool near(glm::dvec3 a, glm::dvec3 b) {
  return glm::distance(a, b) < 1e-9;
}

struct Level {
  Scene scene;
  Warnings warnings;

  Node& add(const std::string& name, const std::string& extras = "",
            const glm::dmat4& transform = glm::dmat4(1)) {
    return scene.nodes.emplace_back(Node{name, -1, transform, extras});
  }

  Plan plan(const std::string& members = R"("seed": 0)", bool one_resolution = false) {
    warnings.clear();
    const BakeConfig config = parse_bake_file(R"({"scene": "a.glb", )" + members + "}", "", warnings);
    return place_probes(config, scene, one_resolution, warnings);
  }

  GridSpec box_grid(const std::string& half_size, const std::string& more = "") {
    return plan(R"("grids": [{"name": "g", "box": {"center": [1, 2, 3], "half_size": )" + half_size + "}" +
                more + "}]")
        .grids.at(0);
  }

  Names probe_names(const std::string& members = R"("seed": 0)") {
    Names names;
    for (const ReflectionSpec& probe : plan(members).reflections) names.push_back(probe.name);
    return names;
  }
};

#define CHECK_REFUSED(action, words) CHECK_THROWS_WITH_AS(action, doctest::Contains(words), InputError)

TEST_CASE_FIXTURE(Level, "a grid given as a box has probes on its faces") {
  const GridSpec grid = box_grid("[2, 1.1, 0]", R"(, "spacing": 1, "rotation": 90)");
  CHECK(grid.counts == glm::ivec3(5, 3, 1));
  CHECK(near(grid.spacing, {1, 1.1, 1}));
  // A right-handed quarter turn about +Y takes -X to +Z.
  CHECK(near(grid.origin, {1, 0.9, 5}));
  CHECK(grid.keep == Keep::open);

  const GridSpec counted = box_grid("[2, 1, 3]", R"(, "counts": [3, 1, 2])");
  CHECK(near(counted.position(counted.cell(0)), {-1, 2, 0}));
  CHECK(near(counted.position(counted.cell(5)), {3, 2, 6}));
  CHECK(counted.keep == Keep::all);

  CHECK_REFUSED(box_grid("[0, 0, 0]"), "no size");
  CHECK_REFUSED(box_grid("[1, 0, 1]", R"(, "counts": [2, 2, 2])"), "too thin along Y");
  CHECK_REFUSED(box_grid("[1, 1, 1]", R"(, "counts": [2, 2, 2], "spacing": 1)"), "not both");
  CHECK_REFUSED(box_grid("[1, 1, 1]", R"(, "origin": [0, 0, 0])"), R"(either "box" or "origin")");
  CHECK_REFUSED(box_grid("[1e9, 1e9, 1e9]", R"(, "spacing": 1e-6)"), "the limit is");
}

TEST_CASE_FIXTURE(Level, "the default spacing does not depend on the unit") {
  const GridSpec metres = box_grid("[5, 1.5, 4]");
  CHECK((metres.cell_count() > 500 && metres.cell_count() <= 1000));
  CHECK(box_grid("[500, 150, 400]").counts == metres.counts);
  CHECK(box_grid("[0.005, 0.0015, 0.004]").counts == metres.counts);
}

TEST_CASE_FIXTURE(Level, "a marker's transform is its box") {
  add("probe_hall", "", placed({1, 2, 3}, {4, 5, 6}, 90));
  add("grid_floor", R"({"spacing": 2, "dering": 0})", placed({0, 1, 0}, {2, 0, 4}, 90));
  const Plan result = plan();
  const ReflectionSpec& probe = result.reflections.at(0);
  CHECK(near(probe.position, {1, 2, 3}));
  CHECK(near(probe.volume.box.half_size, {4, 5, 6}));
  CHECK(near(probe.volume.box.rotation * glm::dvec3(1, 0, 0), {0, 0, -1}));
  CHECK(probe.projection.has_value());
  const GridSpec& grid = result.grids.at(0);
  CHECK(grid.counts == glm::ivec3(3, 1, 5));
  CHECK(near(grid.origin, {-4, 1, 2}));
  CHECK((!grid.dering && grid.keep == Keep::open));
  CHECK(plan(R"("grids": "auto", "reflections": [])").grids.empty());
}

TEST_CASE_FIXTURE(Level, "each margin stays at its own wall, whatever the signs of the scale") {
  for (int signs = 0; signs < 8; ++signs) {
    const glm::dmat4 transform = placed({}, {signs & 1 ? -1 : 1, signs & 2 ? -2 : 2, signs & 4 ? -3 : 3}, 30);
    scene.nodes.clear();
    add("probe_a", R"({"margin": [0, 1, 2, 3, 4, 5]})", transform);
    const Volume volume = plan().reflections.at(0).volume;
    for (int face = 0; face < 6; ++face) {
      const int axis = face / 2;
      const glm::dvec3 wall =
          glm::inverse(volume.box.rotation) * glm::dvec3(transform[axis]) * (face % 2 ? 1.0 : -1.0);
      CHECK(std::abs(wall[axis]) == doctest::Approx(volume.box.half_size[axis]));
      CHECK(volume.margin[2 * axis + (wall[axis] > 0 ? 1 : 0)] == face);
    }
  }
}

TEST_CASE_FIXTURE(Level, "a marker that its parent shears is enclosed") {
  const glm::dmat4 transform = placed({}, {3, 1, 1}) * placed({}, {1, 1, 1}, 30);
  add("probe_a", "", transform);
  const Box box = plan().reflections.at(0).volume.box;
  glm::dvec3 reach(0);
  for (int corner = 0; corner < 8; ++corner) {
    const glm::dvec4 local(corner & 1 ? -1 : 1, corner & 2 ? -1 : 1, corner & 4 ? -1 : 1, 1);
    reach = glm::max(reach, glm::inverse(box.rotation) * glm::dvec3(transform * local));
  }
  CHECK(near(reach, box.half_size));
}

TEST_CASE_FIXTURE(Level, "a marker's properties are an entry's keys") {
  add("probe_ball", R"({"radius": 3, "resolution": 32.0, "priority": 1, "probekiln": {"priority": 2}})",
      placed({1, 2, 3}, {0, 0, 0}));
  add("probe_room", R"({"box_projection": 0, "position": [0, 1, 0], "name": "den"})",
      placed({0, 2, 0}, {2, 2, 2}));
  const std::vector<ReflectionSpec> probes = plan().reflections;
  CHECK(probes.at(0).volume.is_sphere);
  CHECK(near(probes[0].volume.box.half_size, {3, 3, 3}));
  CHECK(probes[0].volume.priority == 2);
  CHECK(probes[0].cube.resolution == 32);
  CHECK(probes.at(1).name == "den");
  CHECK((near(probes[1].position, {0, 1, 0}) && near(probes[1].volume.box.center, {0, 2, 0})));
  CHECK(!probes[1].projection);
  CHECK(warnings.empty());
  CHECK(plan(R"("resolution": 16)", true).reflections.at(0).cube.resolution == 16);
}

TEST_CASE_FIXTURE(Level, "other tools' properties pass in silence, and near misses with a warning") {
  add("probe_a", R"({"cycles": {"radius": "big"}, "game": 1, "prop": 1.0, "name": "probe_a"})");
  CHECK(probe_names() == Names{"a"});
  CHECK(warnings.empty());
  for (const auto& [extras, words] : {std::pair(R"({"Resolution": 8})", R"("resolution"?)"),
                                      {R"({"raduis": 1})", R"("radius"?)"},
                                      {R"({"boxProjection": 1})", R"("box_projection"?)"},
                                      {R"({"priorty": 1})", R"("priority"?)"},
                                      {R"({"spacing": 1})", "only a grid"},
                                      {R"({"probekiln": {"size": 1}})", "no such setting"}}) {
    scene.nodes[0].extras = extras;
    CHECK(probe_names() == Names{"a"});
    REQUIRE(warnings.size() == 1);
    CHECK(warnings[0].code == "marker-property");
    CHECK(warnings[0].message.find(words) != std::string::npos);
  }
}

TEST_CASE_FIXTURE(Level, "markers are named as artists name them") {
  for (const char* name :
       {"Probe_Hall", "probe_hall.001", "PROBE_yard ", "probe_hall", "probe_hall-2", "probes", "probe"})
    add(name);
  CHECK(probe_names() == Names{"Hall", "hall.001", "yard", "hall-3", "hall-2"});
  CHECK(warnings.at(0).code == "marker-renamed");

  scene.nodes[0].extras = R"({"radius": "not read"})";
  CHECK(probe_names(R"("reflections": ["markers", {"name": "HALL", "position": [0, 0, 0], "radius": 1}])") ==
        Names{"HALL", "hall.001", "yard", "hall-2"});
}

TEST_CASE_FIXTURE(Level, "a mesh, a group of meshes and a neighbour's empty are not markers") {
  add("probe_mesh", R"({"radius": 1})").is_empty = false;
  add("probe_group");
  add("probe_with_preview", R"({"priority": 0})");
  for (const int parent : {1, 2})
    scene.nodes.push_back({.name = "ball", .parent = parent, .is_empty = false});
  add("probe_next_door").is_context = true;
  CHECK(probe_names() == Names{"with_preview"});
  REQUIRE(warnings.size() == 1);
  CHECK(warnings[0].code == "not-a-marker");
}

TEST_CASE_FIXTURE(Level, "a faulty marker is named") {
  const auto alone = [this](const char* name, const char* extras, glm::dvec3 scale = {1, 1, 1}) {
    scene.nodes.clear();
    add(name, extras, placed({}, scale));
    plan();
  };
  CHECK_REFUSED(alone("probe_a", "", {1, 0, 1}), R"(node "probe_a": its scale)");
  CHECK_REFUSED(alone("grid_a", "", {0, 0, 0}), R"(node "grid_a": its scale)");
  CHECK_REFUSED(alone("grid_a", "", {1e200, 1, 1e200}), R"(node "grid_a")");
  CHECK_REFUSED(alone("grid_a", R"({"spacing": "1"})"), R"(node "grid_a".spacing is "1")");
  CHECK_REFUSED(alone("grid_a", R"({"box": 1})"), R"(node "grid_a".box)");
  CHECK_REFUSED(alone("probe_a", R"({"probekiln": 1})"), R"(node "probe_a".probekiln)");
  CHECK_REFUSED(alone("probe_a", R"({"layers": "props"})"), R"(node "probe_a": "layers")");
  for (const char* name : {"probe_", "probe_sky", "probe_../up"}) CHECK_REFUSED(alone(name, ""), name);
}

TEST_CASE_FIXTURE(Level, "a probe's layers must be the level's") {
  scene.layers = {"default", "props", "trees"};
  const auto listing = [](const std::string& more) {
    return R"("reflections": [{"name": "p", "position": [0, 0, 0], "radius": 1, )" + more + "}]";
  };
  const ReflectionSpec probe =
      plan(listing(R"("layers": ["default", "props"], "exclude_layers": "trees")")).reflections.at(0);
  CHECK(probe.shown_layers == Names{"default", "props"});
  CHECK(probe.hidden_layers == Names{"trees"});
  CHECK_REFUSED(plan(listing(R"("exclude_layers": "tree")")), R"(the level has "default", "props", "trees")");
  add("probe_a", R"({"exclude_layers": "props, trees", "layers": ""})");
  CHECK(plan().reflections.at(0).hidden_layers == Names{"props", "trees"});
  CHECK(!plan().reflections.at(0).shown_layers);
}

TEST_CASE_FIXTURE(Level,
                  "automatic grids cover the level and not its context, below and apart from the markers") {
  scene.materials.emplace_back();
  scene.meshes.push_back({.positions = {{-1, -1, 0}, {1, 1, 0}, {1, -1, 0}}, .triangles = {{0, 1, 2}}});
  add("own").is_empty = false;
  add("neighbour").is_context = true;
  add("grid_Auto", R"({"priority": -3})", placed({50, 0, 0}, {1, 1, 1}));
  scene.instances = {{0, 0}, {0, 1, placed({2, 0, 0}, {1, 1, 1})}};
  const auto choose = [this] {
    const TracedScene level(scene);
    return choose_grids({}, level, find_reach(level), plan());
  };
  const GridSpec grid = choose().at(0);
  CHECK(std::abs(grid.volume().box.center.x) < 0.05);
  CHECK((grid.priority == -4 && grid.name == "auto-2"));

  scene.nodes[2].transform = placed({}, {2, 2, 2});
  CHECK(choose().empty());
}

}  // namespace
}  // namespace probekiln
