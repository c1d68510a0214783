// Doors and the shadowmask in a set.
#include "tests/runtime/made_bakes.h"

namespace probekiln::test {
namespace {

// tests/frozen/v1-doors is a black box from -1 to 1, and 1 high, under a sky of radiance 1. Its lid is a
// door, with a masked lamp above it. The floor has a lightmap, and a shelf has vertex light.
struct Lidded {
  static constexpr std::size_t side = 32;

  pk::Bake bake;
  pk::Set set = pk::make_set();
  pk_id id = 0;

  Lidded() {
    REQUIRE(pk::load(PROBEKILN_FROZEN "/v1-doors", bake) == PK_OK);
    id = add_bake(set, bake);
    update(set);
  }

  void open(float opening) const {
    REQUIRE(pk_set_open_door(set.get(), id, 0, opening) == PK_OK);
    update(set);
  }

  [[nodiscard]] Bytes page(std::uint32_t what, Bytes texels = Bytes(8 * side * side),
                           std::uint32_t since = 0) const {
    pk_set_mix_page(set.get(), id, 0, what, 1, since, texels.data());
    return texels;
  }

  // From the grid, the cube, the lightmap, the vertices and the mask.
  [[nodiscard]] std::array<float, 5> samples() const {
    pk_unwrap unwrap{sizeof unwrap};
    REQUIRE(pk_bake_unwrap(bake.get(), 0, 0, &unwrap) == PK_OK);
    const float *a = unwrap.vertices[unwrap.indices[0]].uv, *b = unwrap.vertices[unwrap.indices[2]].uv;
    std::array<float, 4> vertex{};
    REQUIRE(pk_set_mix_vertices(set.get(), id, 1, 0, PK_MIX_LIGHT, vertex.data(), 1) == 6);
    const pk_vec3 up{0, 1, 0}, middle{0, 0.42F, 0};
    return {pk_set_irradiance(set.get(), middle, up).r, pk_set_radiance(set.get(), {0, 0.3F, 0}, up, 0).r,
            pk_set_lightmap(set.get(), id, 0, (a[0] + b[0]) / 2, (a[1] + b[1]) / 2, up).r, vertex[0],
            pk_set_shadowmask(set.get(), middle, {}).channels[0]};
  }
};

// By the form factor of a square.
float skylight_at(float height) {
  const float sine = 1 / std::hypot(1.0F, 1 - height);
  return 4 * sine * std::atan(sine);
}

TEST_CASE_FIXTURE(Lidded, "the frozen bake with a door opens whole") {
  pk_door_info door{sizeof door};
  pk_lamp_info lamp{sizeof lamp};
  REQUIRE((pk_bake_door_count(bake.get()) == 1 && pk_bake_door_info(bake.get(), 0, &door) == PK_OK));
  REQUIRE((pk_bake_lamp_count(bake.get()) == 1 && pk_bake_lamp_info(bake.get(), 0, &lamp) == PK_OK));
  CHECK((door.name == std::string("lid") && door.node == 2));
  CHECK((lamp.name == std::string("bulb") && lamp.channel == 0 && lamp.position.y == 3 && lamp.low.y < 0));
  CHECK(samples() == std::array<float, 5>{});
  open(1);
  const auto [grid, cube, lightmap, vertex, mask] = samples();
  CHECK(std::abs(grid / skylight_at(0.42F) - 1) < 0.05F);
  CHECK(std::abs(cube - 1) < 0.03F);
  CHECK(std::abs(lightmap / skylight_at(0) - 1) < 0.1F);  // It is the peak of a chart of 16 texels.
  CHECK((vertex > 0.5F && vertex < skylight_at(0) && mask == 1));

  CHECK(pk_set_open_door(set.get(), id, 1, 1) == PK_ERROR_ARGUMENT);
  CHECK(pk_set_open_door(set.get(), id, 0, NAN) == PK_ERROR_ARGUMENT);
  CHECK(pk_bake_door_info(bake.get(), 1, &door) == PK_ERROR_ARGUMENT);
  CHECK(pk_bake_irradiance(bake.get(), {0, 0.42F, 0}, {0, 1, 0}).r == 0);
}

TEST_CASE_FIXTURE(Lidded, "a page is mixed again when its bake is replaced") {
  const Lidded other;
  Bytes texels(8 * side * side);
  const auto rows_since = [&](std::uint32_t count) {
    update(set);
    return pk_set_mix_page(set.get(), id, 0, PK_MIX_SHADOWMASK, 1, count, texels.data()).count;
  };
  CHECK(rows_since(pk_set_update_count(set.get())) == 0);
  REQUIRE(pk_set_replace_bake(set.get(), id, other.bake.get()) == PK_OK);
  CHECK(rows_since(pk_set_update_count(set.get())) == side);
}

TEST_CASE("a door's light is in proportion to its opening, and what is uploaded has no history") {
  Lidded whole;
  whole.open(1);
  const std::array<float, 5> full = whole.samples();
  REQUIRE(rc::check([&] {
    const Lidded swung, fresh;
    std::array<Bytes, 2> pages = {swung.page(PK_MIX_LIGHT), swung.page(PK_MIX_SHADOWMASK)};
    float opening = 0, tint = 1;
    for (int step = 0; step < 4; ++step) {
      const std::uint32_t since = pk_set_update_count(swung.set.get());
      if (step == 2) tint = any_between(0, 1);
      pk_set_tint_group(swung.set.get(), "default", {tint, tint, tint});
      swung.open(opening = std::clamp(any_between(-0.3F, 1.3F), step == 0 ? 0.1F : 0, 1.0F));
      for (const std::uint32_t what : {PK_MIX_LIGHT, PK_MIX_SHADOWMASK})
        pages[what] = swung.page(what, pages[what], since);
    }
    pk_set_tint_group(fresh.set.get(), "default", {tint, tint, tint});
    fresh.open(opening);
    RC_ASSERT(pages[PK_MIX_LIGHT] == fresh.page(PK_MIX_LIGHT));
    RC_ASSERT(pages[PK_MIX_SHADOWMASK] == fresh.page(PK_MIX_SHADOWMASK));
    const std::array<float, 5> found = swung.samples();
    RC_ASSERT(found == fresh.samples());
    // The cubes of a bake with no groups take no tint.
    for (std::size_t i = 0; i < 4; ++i)
      RC_ASSERT(std::abs(found[i] - opening * (i == 1 ? 1 : tint) * full[i]) < 0.02F);
    // The mask is stored beyond 0 and 1, which keeps a shadow's edge sharp.
    RC_ASSERT(found[4] >= 0 && found[4] <= 1 && (opening > 0 || found[4] == 0));
  }));
}

TEST_CASE("every allocation of a set with an open door may fail") {
  for (int failing = 0;; ++failing) {
    Heap heap{failing};
    {
      pk::Bake bake;
      const pk_set_desc desc{.struct_size = sizeof desc, .allocator = heap.allocator()};
      const pk::Set set = pk::make_set(&desc);
      const pk_frame frame{sizeof frame};
      pk_id id = 0;
      pk_result result = pk::load({.struct_size = sizeof(pk_load_desc),
                                   .folder = PROBEKILN_FROZEN "/v1-doors",
                                   .allocator = heap.allocator()},
                                  bake);
      if (!set) result = PK_ERROR_MEMORY;
      if (result == PK_OK) result = pk_set_add_bake(set.get(), bake.get(), nullptr, &id);
      if (result == PK_OK) result = pk_set_open_door(set.get(), id, 0, 1);
      if (result == PK_OK) result = pk_set_update(set.get(), &frame);
      REQUIRE(result == (heap.calls > failing ? PK_ERROR_MEMORY : PK_OK));
      if (result == PK_OK) break;
    }
    REQUIRE(heap.live == 0);
  }
}

}  // namespace
}  // namespace probekiln::test
