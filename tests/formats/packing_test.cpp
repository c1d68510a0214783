// Small texel formats, and atlases.
#include <doctest/doctest.h>
#include <rapidcheck.h>

#include "formats/files/atlas.h"
#include "formats/files/packed_image.h"

namespace probekiln::test {
namespace {

float any_fraction() {
  return static_cast<float>(*rc::gen::resize(100, rc::gen::inRange(0, 1001))) / 1000;
}

TEST_CASE("a gradient of any brightness comes back within each format's precision") {
  CHECK(rc::check([] {
    const glm::vec3 color = glm::vec3(any_fraction(), any_fraction(), 1) * std::exp2(23 * any_fraction() - 8);
    const float slope = 0.1F * any_fraction();
    const int side = 1 << *rc::gen::inRange(0, 4);
    HalfImage image{side, 2 * side};
    const auto wanted = [&](int i) { return color * (1 - slope * static_cast<float>(i % side)); };
    for (int i = 0; i < 2 * side * side; ++i) image.texels.push_back(to_halves(wanted(i)));
    for (const auto& [format, tolerance] : {std::pair(texels::Format::r11g11b10, 0x1p-6F + 0x1p-10F),
                                            {texels::Format::rgb9e5, 0x1p-8F},
                                            {texels::Format::bc6h, 0.07F}}) {
      const Bytes packed = pack_image(image, format);
      RC_ASSERT(packed.size() == 2 * texels::layout_of(format).image_bytes(side));
      for (int i = 0; i < 2 * side * side; ++i) {
        const auto [r, g, b] = texels::read(format, packed.data(), side, i);
        RC_ASSERT(glm::distance(wanted(i), {r, g, b}) <= tolerance * glm::length(wanted(i)));
      }
    }
  }));
}

TEST_CASE("rectangles stay on their pages and never overlap") {
  CHECK(rc::check([] {
    std::vector<glm::ivec2> sizes(*rc::gen::inRange(1, 40));
    for (glm::ivec2& size : sizes) size = {*rc::gen::inRange(1, 65), *rc::gen::inRange(1, 65)};
    const Atlas atlas = pack_atlas(sizes, 64);
    RC_ASSERT(atlas.side <= 64);
    std::vector<int> uses(std::size_t{atlas.page_count} * 64 * 64);
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      const auto [page, corner] = atlas.places[i];
      RC_ASSERT(corner.x + sizes[i].x <= atlas.side && corner.y + sizes[i].y <= atlas.side);
      for (int k = 0; k < sizes[i].x * sizes[i].y; ++k)
        ++uses.at((page * 64 + corner.y + k / sizes[i].x) * 64 + corner.x + k % sizes[i].x);
    }
    RC_ASSERT(*std::max_element(uses.begin(), uses.end()) == 1);
  }));
}

}  // namespace
}  // namespace probekiln::test
