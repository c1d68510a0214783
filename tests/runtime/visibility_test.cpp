// Stored grids: what rounding costs, sparse bricks, and occluders written out by hand.
#include <rapidcheck.h>

#include "formats/files/grid_file.h"
#include "runtime/conventions/visibility.h"
#include "tests/runtime/made_bakes.h"

namespace probekiln::test {
namespace {

pk::Grid reloaded(const BakedGrid& grid) {
  const Bytes bytes = encode_grid(grid);
  pk::Grid loaded;
  REQUIRE(pk::load(bytes.data(), bytes.size(), loaded) == PK_OK);
  return loaded;
}

TEST_CASE("storage keeps within its share of the error, at any brightness") {
  CHECK(rc::check([] {
    const float allowed = *rc::gen::element(0.05F, 0.02F, 0.005F, 0.001F) / 3;
    BakedGrid grid = make_grid({.counts = {8, 1, 1}}, [](glm::vec3) { return glm::vec3(0); });
    grid.storage_error = allowed;
    for (RadianceSh& sh : grid.probes) {
      const float brightness = std::pow(10.0F, 30 * any_between(0, 1) - 15);
      for (int lamps = *rc::gen::element(1, 2, 6); lamps > 0; --lamps) {
        const glm::vec3 direction(any_between(0, 1) - 0.50005F, any_between(0, 1) - 0.5F,
                                  any_between(0, 1) - 0.5F);
        sh.add(glm::normalize(direction), glm::vec3(any_between(0, 1), any_between(0, 1), 1) * brightness);
      }
    }
    const pk::Grid loaded = reloaded(grid);
    double squares = 0;
    for (std::uint32_t i = 0; i < 8; ++i) {
      pk_grid_probe probe{.struct_size = sizeof probe};
      RC_ASSERT(pk_grid_get_probe(loaded.get(), i, &probe) == PK_OK);
      RadianceSh difference = std::bit_cast<RadianceSh>(probe.sh);
      difference.add(grid.probes[i], -1);
      squares += difference.irradiance_norm_squared() / grid.probes[i].irradiance_norm_squared() / 8;
    }
    RC_ASSERT(std::sqrt(squares) <= allowed);
  }));
}

TEST_CASE("irradiance from narrow records is that of their SH") {
  CHECK(rc::check([] {
    const auto any = [] {
      return glm::vec3(any_between(-1, 1), any_between(-1, 1), any_between(-1, 1) + 1e-5F);
    };
    BakedGrid grid =
        make_grid({"g", {}, {1, 1, 1}, {2, 2, 2}}, [&](glm::vec3) { return glm::abs(any()) + 0.5F; });
    for (RadianceSh& sh : grid.probes) sh.add(glm::normalize(any()), glm::abs(any()) * any_between(0, 30));
    grid.storage_error = 1;
    const pk::Bake bake = load(encode({.grids = {grid}, .sky = uniform_cube("sky", red)}));
    const pk_vec3 position = to_pk(glm::abs(any())), normal = to_pk(any());
    const pk_sh9 sh = pk_bake_surface_sh9(bake.get(), position, normal);
    RC_ASSERT(error(pk_bake_irradiance(bake.get(), position, normal),
                    std::bit_cast<glm::vec3>(pk_sh9_irradiance(&sh, normal))) < 3e-3F);
  }));
}

TEST_CASE("a sparse grid gives back each probe in its own cell, and none elsewhere") {
  CHECK(rc::check([] {
    const auto count = [] { return *rc::gen::resize(100, rc::gen::inRange(1, 11)); };
    BakedGrid grid{{.counts = {count(), count(), count()}}};
    const float density = any_between(0, 1);
    for (std::uint32_t cell = 0; cell < grid.spec.cell_count(); ++cell) {
      if (any_between(0, 1) >= density) continue;
      grid.cells.push_back(cell);
      grid.probes.push_back({{glm::vec3(static_cast<float>(cell))}});
    }
    grid.valid.assign(grid.cells.size(), 1);
    grid.visibility_words.assign(grid.cells.size(), {0});
    const pk::Grid loaded = reloaded(grid);
    for (std::uint32_t cell = 0; cell < grid.spec.cell_count(); ++cell) {
      pk_grid_probe probe{.struct_size = sizeof probe};
      RC_ASSERT(pk_grid_get_probe(loaded.get(), cell, &probe) == PK_OK);
      RC_ASSERT((probe.present == 1) == std::ranges::binary_search(grid.cells, cell));
      RC_ASSERT(probe.sh.coefficients[0].r == static_cast<float>(cell * probe.present));
    }
  }));
}

// An own set and up to three fallbacks to the first probe, each with any occluders.
VisibilityWords any_visibility(glm::ivec3 cell) {
  const auto below = [](std::uint32_t end) { return *rc::gen::resize(100, rc::gen::inRange(0U, end)); };
  const auto bits = [&] { return below(1 << 16) << 16 | below(1 << 16); };
  const std::uint32_t back = (-cell.x & 255U) << 8 | (-cell.y & 255U) << 16 | (-cell.z & 255U) << 24;
  VisibilityWords words;
  for (std::uint32_t i = 0, count = 1 + below(visibility::most_sets); i < count; ++i) {
    const std::uint32_t occluders = below(visibility::most_occluders + 1);
    words.push_back(occluders | (i + 1 < count ? visibility::has_next : 0) |
                    (i > 0 ? visibility::is_fallback | back : 0));
    for (std::uint32_t k = 0; k < occluders; ++k) {
      const std::uint32_t edges = below(visibility::most_edges + 1);
      words.insert(
          words.end(),
          {bits() | 16 << 24, (bits() & 0xe0000fff) | (below(2048) - 1024) % (1 << 14) << 12 | edges << 26});
      for (std::uint32_t e = 0; e < edges; ++e) words.push_back(bits());
      if (edges > 0 && below(3) == 0) words.back() = (64 + below(64)) << 24;  // Folds.
    }
  }
  return words;
}

TEST_CASE("any sets of occluders weigh as they do when read one word at a time") {
  CHECK(rc::check([] {
    BakedGrid grid =
        make_grid({.name = "g", .counts = {2, 2, 2}}, [](glm::vec3 p) { return 1.0F + 4.0F * p; });
    for (std::uint32_t i = 0; i < 8; ++i) grid.visibility_words[i] = any_visibility(grid.spec.cell(i));
    const pk::Bake bake = load(encode({.grids = {grid}, .sky = uniform_cube("sky", red)}));
    const glm::vec3 position(any_between(0.1F, 0.9F), any_between(0.1F, 0.9F), any_between(0.1F, 0.9F)),
        normal =
            glm::normalize(glm::vec3(any_between(-1, 1), any_between(-1, 1), any_between(-1, 1) + 1e-5F)),
        bias = 0.1F * normal, point = position + bias;
    glm::vec4 own(0), fallbacks(0);
    for (std::uint32_t i = 0; i < 8; ++i) {
      const glm::vec3 corner = grid.spec.cell(i), p = point - corner, shares = 1.0F - glm::abs(p);
      visibility::each_set(visibility::Cursor(grid.visibility_words[i].data()),
                           {p.x, p.y, p.z, bias.x, bias.y, bias.z}, [&](std::uint32_t head, float weight) {
                             const bool is_own = !(head & visibility::is_fallback);
                             (is_own ? own : fallbacks) +=
                                 glm::vec4(1.0F + corner * (is_own ? 4.0F : 0.0F), 1) *
                                 (weight * shares.x * shares.y * shares.z);
                           });
    }
    const glm::vec4 sum = own + fallbacks * std::max(1 - 8 * own.w, 0.0F);
    RC_PRE(sum.w > 0.01F);
    const pk_sh9 sh = pk_bake_surface_sh9(bake.get(), to_pk(position), to_pk(normal));
    RC_ASSERT(error(pk_sh9_irradiance(&sh, {0, 1, 0}), pi * glm::vec3(sum) / sum.w) < 5e-3F);
  }));
}

TEST_CASE("occluders, fallbacks and missing cells weigh as the format says") {
  const pk::Bake bake = load(encode({.grids = {walled_grid("g", {})}, .sky = uniform_cube("sky", red)}));
  const auto light = [&](pk_vec3 position) {
    const pk_sh9 sh = pk_bake_sh9(bake.get(), position);
    return pk_sh9_irradiance(&sh, {0, 1, 0});
  };
  CHECK(error(light({0.49F, 0, 0}), pi * red) < 1e-3);
  CHECK(error(light({0.51F, 0, 0}), pi * blue) < 1e-3);
  // A quarter behind the sheet and a quarter past its edge, half of the first probe's quarter gets through.
  // Half way through its margin, the grid has half the light.
  CHECK(error(light({0.75F, 0.5F, 0}), pi * ((red / 8.0F + blue * 0.75F) / 0.875F + red) / 2.0F) < 1e-3);
  // Fallbacks count only once the own sets weigh under an eighth. At a sixteenth, the need is a half.
  CHECK(error(light({1.5F, 0, 0}), pi * blue) < 1e-3);
  CHECK(error(light({1.9375F, 0, 0}), pi * (32.0F * blue + 15.0F * green) / 47.0F) < 1e-3);
  CHECK(error(light({2.25F, 0, 0}), pi * (0.75F * green + 0.25F * red)) < 1e-3);
  CHECK(error(light({3, 0, 0}), pi * red) < 1e-3);

  // A point on the sheet belongs to the side that it faces.
  CHECK(error(pk_bake_irradiance(bake.get(), {0.5F, 0, 0}, {-1, 0, 0}), pi * red) < 1e-3);
  CHECK(error(pk_bake_irradiance(bake.get(), {0.5F, 0, 0}, {1, 0, 0}), pi * blue) < 1e-3);
  // Among folds, so does one that is short of it. The first probe has none, and sees it too.
  CHECK(error(pk_bake_irradiance(bake.get(), {0.24F, 0, 0}, {0.6F, 0.8F, 0}),
              pi * (0.7F * red + 0.3F * blue)) < 1e-3);
}

TEST_CASE("at the edge of a sparse grid, what its probes do not see goes to the light below") {
  BakedGrid grid = walled_grid("g", {});
  // Only the first probe is left, with its sheet half a cell away.
  grid.cells.resize(1);
  grid.probes.resize(1);
  grid.valid.resize(1);
  grid.visibility_words.resize(1);
  const pk::Bake bake = load(encode({.grids = {grid}, .sky = uniform_cube("sky", green)}));
  CHECK(error(pk_bake_irradiance(bake.get(), {0.25F, 0, 0}, {0, 1, 0}), pi * (0.75F * red + 0.25F * green)) <
        0.05);
  CHECK(error(pk_bake_irradiance(bake.get(), {0.5F, 0, 0}, {1, 0, 0}), pi * green) < 1e-3);
}

}  // namespace
}  // namespace probekiln::test
