// Direction bins, keys, and the gloss that patches reflect.
#include "baker/solver/appearance.h"

#include "tests/baker/levels.h"

namespace probekiln::test {
namespace {

glm::vec3 any_unit_vector() {
  return sample_sphere({any_share(), any_share()});
}

TEST_CASE("each bin takes its fraction of an even sky, about any normal") {
  CHECK(holds_for(20, [] {
    const glm::vec3 normal = any_unit_vector();
    bins::Each<float> found{};
    for (std::uint32_t i = 0; i < 16384; ++i)
      found[bins::of(Frame(normal).to_world(sample_cosine(Sampler(1, i).next2())), normal,
                     tangent_axis(normal))] += 1.0F / 16384;
    for (int bin = 0; bin < bins::count; ++bin)
      RC_ASSERT(std::abs(found[bin] - bins::fraction(bin)) < 0.002F);
  }));
}

TEST_CASE("a packet of hits gets the keys, bins and quarters that each would alone") {
  CHECK(holds_for(20, [] {
    const CellSize size = CellSize::nearest(0.01F + any_share());
    const auto key = *rc::gen::arbitrary<std::uint64_t>();
    KeyPacket keys{};
    VectorPacket<3> directions{};
    for (std::uint32_t i = 0; i < packet_size; ++i) {
      Sampler sampler(key, i);
      keys.positions.set(i, sample_sphere(sampler.next2()) * 3.0F);
      keys.normals.set(i, sample_sphere(sampler.next2()) * 5.0F);
      directions.set(i, sample_sphere(sampler.next2()));
    }
    keys.inverse_sides.fill(size.inverse);
    keys.steps.fill(size.step);
    find_keys(directions, keys);
    int agreeing = 0;  // Rounding may move one across an edge.
    for (int i = 0; i < packet_size; ++i) {
      const glm::vec3 normal = keys.normals[i];
      RC_ASSERT(std::abs(glm::length(normal) - 1) < 1e-5F && glm::dot(normal, directions[i]) <= 1e-6F);
      agreeing += keys[i] == PatchKey(keys.positions[i], normal, size) &&
                          keys.quarters[i] == quarter_of(keys.positions[i], normal, size) &&
                          keys.bins[i] == bins::of(-directions[i], normal, tangent_axis(normal))
                      ? 1
                      : 0;
    }
    RC_ASSERT(agreeing >= packet_size - 1);
  }));
}

TEST_CASE("mean lobes reflect what the BSDF does, summed over all directions") {
  CHECK(holds_for(20, [] {
    const SurfaceMaterial material{.base_color = glm::vec3(any_share()),
                                   .metallic = any_share(),
                                   .roughness = 0.2F + 0.8F * any_share(),
                                   .dielectric_f0 = glm::vec3(0.04F),
                                   .dielectric_f90 = 1,
                                   .clearcoat = any_share(),
                                   .clearcoat_roughness = 0.3F};
    double sum = 0;
    for (std::uint32_t i = 0; i < 16384; ++i) {
      Sampler sampler(2, i);
      const Bsdf bsdf(material, {0, 0, 1}, sample_cosine(sampler.next2()));
      const float choice = sampler.next();
      const Bsdf::Value value = bsdf.evaluate(bsdf.sample(choice, sampler.next2()));
      if (value.density > 0) sum += value.reflected.r / value.density / 16384;
    }
    const MeanLobes mean = mean_lobes(material);
    RC_ASSERT(std::abs(mean.diffuse_albedo.r + mean.gloss_albedo.r - sum) < 0.012);
  }));
}

TEST_CASE("binned gloss keeps its albedo, and smooth gloss sends light the mirror's way") {
  CHECK(holds_for(20, [] {
    const auto appearance_of = [](float roughness) {
      return Appearance{mean_lobes({.base_color = glm::vec3(0.7F), .metallic = 1, .roughness = roughness})};
    };
    const Appearance rough = appearance_of(any_share());
    bins::Each<Twinned> even{};
    for (int bin = 0; bin < bins::count; ++bin) even[bin] = Twinned(bins::fraction(bin));
    const bins::Each<PackedLight> spread = reflect_bins(rough, even);
    float flux = 0;
    for (int bin = 0; bin < bins::count; ++bin) flux += spread[bin].unpacked().r * pi * bins::fraction(bin);
    RC_ASSERT(std::abs(flux / rough.lobes.gloss_albedo.r - 1) < 0.005F);

    const glm::vec3 normal(0, 0, 1),
        from = sample_cosine({0.01F + 0.1F * any_share(), 0.3F + 0.2F * any_share()});
    bins::Each<Twinned> beam{};
    beam[bins::of(from, normal, 0)] = Twinned(1);
    const int mirrored = bins::of({-from.x, -from.y, from.z}, normal, 0);
    RC_ASSERT(reflect_bins(appearance_of(0), beam)[mirrored].unpacked().r * pi * bins::fraction(mirrored) >
              0.68F);
  }));
}

TEST_CASE("each mip level keeps an image's mean light") {
  CHECK(holds_for(20, [] {
    Scene scene;
    Image& image =
        scene.images.emplace_back(Image{1 << *rc::gen::inRange(2, 6), 1 << *rc::gen::inRange(2, 6)});
    const auto key = *rc::gen::arbitrary<std::uint64_t>();
    for (int i = 0; i < image.width * image.height; ++i)
      image.texels.emplace_back(static_cast<std::uint8_t>(hash(key, i)));
    const Mipmaps mipmaps(scene);
    for (const Encoding encoding : {Encoding::linear, Encoding::srgb}) {
      const auto mean = [encoding](const Image& level) {
        float sum = 0;
        for (const glm::u8vec4 texel : level.texels) sum += decode_texel(texel, encoding).r;
        return sum / static_cast<float>(level.texels.size());
      };
      for (int halvings = 1; halvings < 8; ++halvings)
        RC_ASSERT(std::abs(mean(mipmaps.level(0, encoding, halvings)) - mean(image)) < 0.007F);
    }
  }));
}

}  // namespace
}  // namespace probekiln::test
