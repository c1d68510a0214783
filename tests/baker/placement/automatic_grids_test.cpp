// Automatic grids, on levels whose rooms are known.
#include "baker/placement/automatic_grids.h"

#include "baker/grid/sites/probe_sites.h"
#include "tests/baker/buildings.h"

namespace probekiln::test {
namespace {

struct PlacedGrids {
  std::vector<GridSpec> specs;
  std::vector<std::vector<glm::dvec3>> traced;  // For each grid, in world space.
  std::size_t probes = 0;

  explicit PlacedGrids(const Scene& scene, std::uint32_t budget = 16384, const ReachHints& hints = {}) {
    const TracedScene level(scene);
    const Reach reach = find_reach(level, hints);
    specs = automatic_grids(level, reach, {}, budget);
    for (const GridSpec& spec : specs) {
      traced.emplace_back();
      for (const ProbeSite& site : place_sites(level, spec, reach).sites) {
        ++probes;
        if (!site.is_buried) traced.back().push_back(level.geometry.to_world(site.position));
      }
    }
  }

  [[nodiscard]] std::size_t count_within(glm::dvec3 low, glm::dvec3 high) const {
    std::size_t count = 0;
    for (const auto& points : traced)
      count += std::ranges::count_if(points, [&](glm::dvec3 p) { return WorldBounds{low, high}.holds(p); });
    return count;
  }

  // Of the first grid that has a probe within a cell of the point.
  [[nodiscard]] double spacing_at(glm::dvec3 point) const {
    for (std::size_t i = 0; i < specs.size(); ++i) {
      if (std::ranges::any_of(traced[i],
                              [&](glm::dvec3 p) { return glm::distance(p, point) < specs[i].spacing.x; }))
        return specs[i].spacing.x;
    }
    return std::numeric_limits<double>::infinity();
  }
};

TEST_CASE("hills, a stray vertex and a stray object leave a house's grids as they are") {
  const PlacedGrids flat(on_flat_ground());
  CHECK(flat.spacing_at({0, 1.5, 0}) == 0.4);
  for (int change = 0; change < 3; ++change) {
    CAPTURE(change);
    Scene scene = on_flat_ground();
    if (change == 0) add_hills(scene);
    if (change == 1) scene.meshes[9].positions[2] = glm::vec3(1000);  // Of the roof.
    if (change == 2) add_block(scene, {900, 200, -700}, {901, 201, -699});
    const PlacedGrids grids(scene);
    CHECK(grids.spacing_at({0, 1.5, 0}) == 0.4);
    CHECK(grids.count_within({-3, 0, -2}, {3, 3, 2}) ==
          within(static_cast<double>(flat.count_within({-3, 0, -2}, {3, 3, 2})), 0.1));
    CHECK(grids.count_within(glm::dvec3(-50), glm::dvec3(50)) ==
          grids.count_within(glm::dvec3(-5000), glm::dvec3(5000)));
  }
}

TEST_CASE("a small room keeps its own spacing beside a hall, and inside one") {
  Scene scene = on_flat_ground();
  add_room(scene, {{3.4F, 0, -8}, {27.4F, 12, 8}});
  const PlacedGrids beside(scene);
  CHECK(beside.spacing_at({0, 1.5, 0}) <= 0.5);
  CHECK(beside.spacing_at({15, 6, 0}) >= 1);

  scene = on_flat_ground({{-40, -0.1F, -20}, {40, 16, 20}});
  add_room(scene, small_room);
  const PlacedGrids inside(scene);
  CHECK(inside.spacing_at({0, 1.5, 0}) <= 0.5);
  CHECK(inside.spacing_at({20, 8, 0}) >= 1.5);
}

TEST_CASE("no probe is traced in a cavity, in a hollow prop or under the ground") {
  Material sheet = plaster;
  sheet.double_sided = true;
  Scene scene = under_sky(1);
  add_block(scene, {-30, -0.5F, -30}, {30, -0.2F, 30});
  add_room(scene, small_room);
  add_room(scene, {{-3, 0, -3.1F}, {3, 3, -2.4F}, false});
  add_block(scene, {5, -0.2F, -2}, {9, 3, 2}, sheet);
  add_block(scene, {-2.9F, 0, -1.9F}, {-1.4F, 2, -0.9F}, sheet);
  const PlacedGrids grids(scene);
  CHECK(grids.count_within({-3, 0, -3.1}, {3, 3, -2.4}) == 0);
  CHECK(grids.count_within({5, -0.2, -2}, {9, 3, 2}) == 0);
  CHECK(grids.count_within({-2.9, 0, -1.9}, {-1.4, 2, -0.9}) == 0);
  CHECK(grids.count_within({-30, -30, -30}, {30, -0.2, 30}) == 0);
  CHECK(grids.count_within({-1, 0, -2}, {3, 3, 2}) > 600);
}

TEST_CASE("a box that is left out has no probes, and one that is included has them in the air") {
  const PlacedGrids grids(
      on_flat_ground(), 16384,
      {.included = {{{20, 12, 0}, {4, 4, 4}}}, .excluded = {{{-2, 1.5, 0}, {1, 1.5, 2}}}});
  CHECK(grids.count_within({-2.9, 0.1, -1.9}, {-1.1, 2.9, 1.9}) == 0);
  CHECK(grids.spacing_at({1, 1.5, 0}) == 0.4);
  CHECK(grids.spacing_at({20, 12, 0}) <= 1.25);
}

TEST_CASE("a level that is turned, moved or in another unit gets the same grids") {
  Scene scene = on_flat_ground();
  add_room(scene, {{3.4F, 0, -5}, {17.4F, 8, 6}});
  const PlacedGrids plain(scene);
  CHECK(holds_for(4, [&] {
    Scene moved = scene;
    const glm::dmat4 placement = any_placement();
    const double unit = glm::length(placement[0]);
    place_level(moved, placement);
    const PlacedGrids grids(moved);
    RC_ASSERT(grids.specs.size() == plain.specs.size());
    for (std::size_t i = 0; i < plain.specs.size(); ++i) {
      const glm::dvec3 center = placement * glm::dvec4(plain.specs[i].volume().box.center, 1);
      RC_ASSERT(std::abs(grids.specs[i].spacing.x / unit / plain.specs[i].spacing.x - 1) < 1e-9);
      RC_ASSERT(grids.specs[i].cell_count() == plain.specs[i].cell_count());
      RC_ASSERT(glm::distance(grids.specs[i].volume().box.center, center) < 0.02 * grids.specs[i].spacing.x);
      RC_ASSERT(std::abs(std::ssize(grids.traced[i]) - std::ssize(plain.traced[i])) <=
                std::ssize(plain.traced[i]) / 100);
    }
  }));
}

TEST_CASE("grids keep to their budget") {
  for (const std::uint32_t budget : {32, 100, 300, 1000, 3000}) {
    CAPTURE(budget);
    const PlacedGrids grids(on_flat_ground(), budget);
    CHECK(grids.probes <= budget);
    CHECK(grids.probes > budget / 5);
    CHECK(grids.count_within({-3, 0, -2}, {3, 3, 2}) >= (budget > 100 ? 1 : 0));
  }
}

TEST_CASE("a village's probes follow its houses, not the space between them") {
  const auto count_with_gaps = [](float gap) {
    Scene scene = on_flat_ground();
    for (const glm::vec3 at : {glm::vec3(gap, 0, 0), {0, 0, gap}, {gap, 0, gap}})
      add_room(scene, {small_room.low + at, small_room.high + at});
    const PlacedGrids grids(scene, 100'000);
    CHECK(grids.spacing_at({gap, 1.5, gap}) == 0.4);
    return grids.probes;
  };
  CHECK(count_with_gaps(200) < 2 * count_with_gaps(30));  // Over 30 times the area.
}

TEST_CASE("a grid in a box leaves out solid ground, and one given by counts does not") {
  Scene scene = under_sky(1);
  add_box(scene, {0, -10, 0}, glm::vec3(10), Facing::outward, matte(glm::vec3(0.5F)));
  const TracedScene traced(scene);
  GridSpec grid{.origin = {-2, -6.7, -2}, .counts = {5, 10, 5}};
  CHECK(place_sites(traced, grid).sites.size() == 250);
  grid.keep = Keep::open;
  CHECK(place_sites(traced, grid).sites.size() == 25 * 4);  // Three layers of air, and the one below them.
}

}  // namespace
}  // namespace probekiln::test
