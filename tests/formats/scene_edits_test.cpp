// The entries of a bake file that change the level.
#include <doctest/doctest.h>

#include "formats/bake_file/bake_file.h"
#include "scenes/input/errors.h"

namespace probekiln {
namespace {

constexpr double pi = std::numbers::pi;

BakeConfig parse_edits(const std::string& members) {
  Warnings warnings;
  return parse_bake_file(R"({"scene": "a.glb", )" + members + "}", "maps", warnings);
}

TEST_CASE("a light's angles are degrees, and a sun's is its diameter") {
  const auto lights = parse_edits(R"("lights": [
      {"name": "a", "type": "Spot", "inner_angle": 30, "outer_angle": 60, "cookie": "c.png", "shadows": 0},
      {"name": "b", "angle": 10, "size": 3}, {"name": "c", "size": [1, 2]}])")
                          .edits.lights;
  CHECK(lights.at(0).type == LightType::spot);
  CHECK(lights[0].inner_angle.value_or(0) == doctest::Approx(pi / 6));
  CHECK(lights[0].outer_angle.value_or(0) == doctest::Approx(pi / 3));
  CHECK(lights[0].cookie.value_or("") == "maps/c.png");
  CHECK(lights[0].shadows == false);
  CHECK(lights.at(1).angular_radius.value_or(0) == doctest::Approx(pi / 36));
  CHECK((lights[1].size == glm::vec2(3) && !lights[1].type && !lights[1].intensity));
  CHECK(lights.at(2).size == glm::vec2(1, 2));
}

TEST_CASE("a neighbour is turned, and then moved") {
  const auto context =
      parse_edits(R"("context": ["b.glb", {"scene": "c.glb", "position": [5, 0, 0], "rotation": 90}])")
          .context;
  CHECK(context.at(0).scene == "maps/b.glb");
  CHECK(context[0].placement == glm::dmat4(1));
  CHECK(glm::distance(context.at(1).placement * glm::dvec4(1, 0, 0, 1), glm::dvec4(5, 0, -1, 1)) < 1e-9);
}

TEST_CASE("a wrong edit is named with its place") {
  const auto light = [](const std::string& more) { return R"("lights": [{"name": "a", )" + more + "}]"; };
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"("lights": [{"type": "point"}])", R"(lights[0]: "name" is missing)"},
      {light(R"("type": "area")"), R"("rectangle", "disc")"},
      {light(R"("direction": [0, 0, 0])"), "longer than zero"},
      {light(R"("direction": [0, 1, 0], "rotation": 0)"), "not both"},
      {light(R"("angle": 180)"), "under 180"},
      {light(R"("falloff": 9)"), "from 0 to 8"},
      {light(R"("intensity": 1e16)"), "lights[0].intensity"},
      {light(R"("size": [1, 0])"), "lights[0].size"},
      {light(R"("shadow": false)"), R"(did you mean "shadows"?)"},
      {R"("sky": {"sun": true})", R"("keep", "indirect", "remove")"},
      {R"("nodes": [{"match": "a", "layer": ["x"]}])", "one layer's name"},
      {R"("materials": [{"match": "a", "color": [255, 0, 0]}])", "from 0 to 1"},
      {R"("materials": [{"match": "a", "opacity": 50}])", "materials[0].opacity is 50"},
      {R"("context": [3])", "context[0] is 3, but must be a path"},
  };
  for (const auto& [members, words] : cases) {
    std::string message;
    try {
      parse_edits(members);
    } catch (const InputError& error) {
      message = error.what();
    }
    const std::string told = fmt::format("{} gave: {}", members, message);
    CHECK_MESSAGE(message.find(words) != std::string::npos, told);
  }
}

}  // namespace
}  // namespace probekiln
