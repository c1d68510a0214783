// The shaders against the CPU, and against the baker.
#include <fmt/core.h>

#include "baker/cube/prefilter.h"
#include "runtime/conventions/visibility.h"
#include "samples/opengl/level_light.h"
#include "tests/shaders/gpu.h"
#include "tests/shaders/world.h"

namespace probekiln::test {
namespace {

// The second frame uploads only what a lantern changed.
void check_desktop(const World& world, const std::string& shader, std::uint32_t slots = 8) {
  const Gpu gpu;
  pk_probe_info sky{.struct_size = sizeof sky};
  pk_bake_probe_info(world.noon.get(), PK_SKY, &sky);
  ProbeLighting lighting(world.set.get(), sky.cube, slots);
  REQUIRE(lighting.update(world.frame) == PK_OK);
  world.add_lantern();
  REQUIRE(lighting.update(world.frame) == PK_OK);
  REQUIRE(gpu.use(shader) != 0);
  world.check(Gpu::run(world.inputs));
}

std::string lighting_shader(const std::string& start) {
  return start + source("runtime/shaders/probekiln.glsl") + source("samples/opengl/ambient_light.glsl") +
         source("tests/shaders/lighting_main.glsl") + R"(
    out vec4 result;
    void main() {
      ivec2 at = ivec2(gl_FragCoord.xy);
      result = vec4(answer(at.y, texelFetch(inputs, ivec2(at.x, 0), 0), texelFetch(inputs, ivec2(at.x, 1), 0),
                           texelFetch(inputs, ivec2(at.x, 2), 0)), 1.0);
    })";
}

std::string desktop_shader() {
  return lighting_shader("#version 430\nlayout(binding = 2) uniform sampler2D inputs;\n" +
                         source("samples/opengl/probe_lighting.glsl"));
}

TEST_CASE_FIXTURE(World, "GLSL 4.3 lights as the CPU does, through the guide's own code") {
  check_desktop(*this, desktop_shader());
}

TEST_CASE_FIXTURE(World, "the shaders' trees find every volume among many") {
  const pk_set_desc desc{.struct_size = sizeof desc, .slot_count = 60};
  set = pk::make_set(&desc);
  for (std::uint32_t i = 0; i < 20; ++i) {
    Sampler sampler(3, i);
    const glm::vec3 place = (glm::vec3(sampler.next2(), sampler.next()) - 0.5F) * glm::vec3(48, 8, 36);
    const float turn = i % 2 == 0 ? 0 : sampler.next();
    add_bake(set, noon, {to_pk(place), {0, std::sin(turn), 0, std::cos(turn)}});
  }
  for (std::uint32_t i = 0; i < point_count; ++i) inputs[i] *= glm::vec4(3, 1, 3, 1);
  check_desktop(*this, desktop_shader(), desc.slot_count);
}

TEST_CASE_FIXTURE(World, "the shaders take folds, fallbacks, missing probes and solids as the CPU does") {
  BakedGrid solid =
      make_grid({"solid", {5, -0.5, -0.5}, {1, 1, 1}, {2, 2, 2}}, [](glm::vec3 at) { return at + 1.0F; });
  solid.visibility_words.assign(8, {visibility::is_blind});
  const pk::Bake walled = load(
      encode({.grids = {walled_grid("g", {}), solid}, .sky = sloped_cube("sky", {64, 16}, {0.5F, 0.7F, 1})}));
  set = pk::make_set();
  add_bake(set, walled);
  for (std::uint32_t i = 0; i < point_count; ++i)
    inputs[i] = inputs[i] * glm::vec4(0.5F, 0.15F, 0.1F, 1) + glm::vec4(2.6F, 0, 0, 0);
  check_desktop(*this, desktop_shader());
}

TEST_CASE_FIXTURE(World, "the shaders have the CPU's light and shadowmask behind a door that is ajar") {
  pk::Bake lidded;
  REQUIRE(pk::load(PROBEKILN_SOURCE "/tests/frozen/v1-doors", lidded) == PK_OK);
  const Gpu gpu;
  set = pk::make_set();
  const pk_id id = add_bake(set, lidded);
  pk_probe_info sky{.struct_size = sizeof sky};
  pk_bake_probe_info(lidded.get(), PK_SKY, &sky);
  ProbeLighting lighting(set.get(), sky.cube, 8);
  for (const float opening : {0.0F, 0.45F}) {
    REQUIRE((pk_set_open_door(set.get(), id, 0, opening) == PK_OK && lighting.update(frame) == PK_OK));
  }
  for (std::uint32_t i = 0; i < point_count; ++i) inputs[i] *= glm::vec4(0.12F, 0.25F, 0.16F, 1);
  std::string shader = desktop_shader();
  const std::string last_row = "return pk_specular(vec3(1.0, 0.04, 0.0), normal.xyz, view.xyz, place.w);";
  shader.replace(shader.find(last_row), last_row.size(),
                 "return pk_light(place.xyz, normal.xyz, normal.xyz, view.xyz, 1.0, 1.0).shadowmask.xyz;");
  REQUIRE(gpu.use(shader) != 0);
  const std::vector<glm::vec4> results = Gpu::run(inputs);
  int partial = 0;
  for (std::uint32_t i = 0; i < point_count; ++i) {
    const float expected =
        pk_set_shadowmask(set.get(), to_pk(inputs[i]), to_pk(inputs[point_count + i])).channels[0];
    REQUIRE(std::abs(results[3 * point_count + i].x - expected) < 0.01F);
    REQUIRE(std::abs(results[i].r -
                     pk_set_irradiance(set.get(), to_pk(inputs[i]), to_pk(inputs[point_count + i])).r) <
            0.005F);
    partial += expected > 0.1F && expected < 0.9F ? 1 : 0;
  }
  CHECK(partial > 50);
}

TEST_CASE("the guide's code is the samples', and it lights a frozen bake") {
  const std::string guide = source("docs/integration.md");
  int quoted = 0;
  for (std::size_t at = 0; (at = guide.find("<!-- ", at + 1)) != std::string::npos; ++quoted) {
    const std::size_t start = guide.find('\n', guide.find("```", at)) + 1;
    const std::string code = guide.substr(start, guide.find("```", start) - start);
    CHECK_MESSAGE(
        source(guide.substr(at + 5, guide.find(" -->", at) - at - 5)).find(code) != std::string::npos, code);
  }
  CHECK(quoted == 6);

  const Gpu gpu;
  LevelLight level;
  REQUIRE(level.load(PROBEKILN_SOURCE "/tests/frozen/v1"));
  REQUIRE(level.load(PROBEKILN_SOURCE "/tests/frozen/v1"));
  level.reload_if_changed(PROBEKILN_SOURCE "/tests/frozen/v1");
  level.set_daylight(0.5F);
  level.carry_lantern({21, 0, 0}, 2);
  // That bake's cubes differ in size, so some do not fit the array. This point needs none.
  CHECK_FALSE(level.before_drawing(0.01F, {20, 0, 0}, {1, 0, 0}));
  REQUIRE(gpu.use(desktop_shader()) != 0);
  const glm::vec3 irradiance = Gpu::run({{20.75F, 0, 0, 0}, {0, 0, 1, 1}, {0, 0, 1, 0}})[0];
  CHECK(error(std::bit_cast<pk_rgb>(irradiance), pi * glm::vec3(2, 1.2F, 1)) < 0.01F);
}

TEST_CASE_FIXTURE(World, "HLSL lights as the CPU does") {
  check_desktop(*this, source("lighting.hlsl.glsl", PROBEKILN_MADE));
}

TEST_CASE_FIXTURE(World, "GLSL ES 3.0 lights as the CPU does, from a texture and single cubes") {
  const Gpu gpu(true);
  add_lantern();
  update(set);
  std::string start = R"(#version 300 es
    precision highp float;
    precision highp int;
    uniform highp usampler2D data;
    uniform highp sampler2D inputs;
    uniform highp samplerCube cubes[10];
    uvec4 pk_fetch(uint element) { return texelFetch(data, ivec2(element & 1023u, element >> 10u), 0); }
    vec2 pk_sample_brdf(vec2 at) { return at; }
    vec3 pk_sample_cube(uint slot, vec3 direction, float level) {)";
  for (int slot = 0; slot < 10; ++slot)
    start += fmt::format("if (slot == {0}u) return textureLod(cubes[{0}], direction, level).rgb;\n", slot);
  const GLuint program = gpu.use(lighting_shader(start + "return vec3(0.0); }\n"));
  glUniform1i(glGetUniformLocation(program, "inputs"), Gpu::input_unit);

  const std::uint32_t rows = pk_set_row_count(set.get());
  Bytes bytes(std::size_t{rows} * PK_ROW_BYTES);
  pk_set_copy_rows(set.get(), {0, rows}, bytes.data());
  Gpu::bind_new_texture(0, GL_TEXTURE_2D, GL_NEAREST);
  glTexImage2D(GL_TEXTURE_2D, 0, PK_ROW_GL_INTERNAL_FORMAT, PK_ROW_TEXELS, static_cast<GLsizei>(rows), 0,
               GL_RGBA_INTEGER, GL_UNSIGNED_INT, bytes.data());
  for (int slot = 0; slot < 10; ++slot) {
    glUniform1i(glGetUniformLocation(program, fmt::format("cubes[{}]", slot).c_str()), 3 + slot);
    Gpu::bind_new_texture(3 + slot, GL_TEXTURE_CUBE_MAP, GL_LINEAR_MIPMAP_LINEAR);
    pk_texture cube{sizeof cube};
    if (pk_cube_get_texture(cube_in(slot), &cube) != PK_OK) continue;
    glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_MAX_LEVEL, static_cast<GLint>(cube.level_count - 1));
    for (std::uint32_t i = 0; i < 6 * cube.level_count; ++i) {
      const auto side = static_cast<GLsizei>(cube.resolution >> i / 6);
      glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + i % 6, static_cast<GLint>(i / 6),
                   static_cast<GLint>(cube.gl_internal_format), side, side, 0, cube.gl_format, cube.gl_type,
                   static_cast<const char*>(cube.data) + cube.level_offsets[i / 6] +
                       cube.level_sizes[i / 6] / 6 * (i % 6));
    }
  }
  check(Gpu::run(inputs));
}

// GGX with the height-correlated Smith term and Schlick's Fresnel, summed over an even sphere of directions.
double reflectance_by_quadrature(double cosine, double roughness, double f0) {
  const double a2 = std::pow(roughness, 4);
  const glm::dvec3 view(std::sqrt(1 - cosine * cosine), 0, cosine);
  constexpr int count = 100'000;
  double sum = 0;
  for (int i = 0; i < count; ++i) {
    const double z = (i + 0.5) / count, ring = std::sqrt(1 - z * z), turn = 2.399963229728653 * i;
    const glm::dvec3 half =
        glm::normalize(view + glm::dvec3(ring * std::cos(turn), ring * std::sin(turn), z));
    const double distribution = a2 / std::pow(half.z * half.z * (a2 - 1) + 1, 2) / std::numbers::pi;
    const double visibility =
        0.5 / (z * std::sqrt(cosine * cosine * (1 - a2) + a2) + cosine * std::sqrt(z * z * (1 - a2) + a2));
    sum += distribution * visibility * (f0 + (1 - f0) * std::pow(1 - glm::dot(view, half), 5)) * z * 2 *
           std::numbers::pi / count;
  }
  return sum;
}

TEST_CASE_FIXTURE(World, "the split-sum term is the BRDF's own integral") {
  const Gpu gpu;
  update(set);
  ProbeLighting lighting(set.get(), cube_in(0), 8);
  REQUIRE((lighting.update(frame) == PK_OK && gpu.use(desktop_shader()) != 0));
  const std::vector<glm::vec4> results = Gpu::run(inputs);
  for (std::uint32_t i = 0; i < 60; ++i) {
    const float roughness = inputs[i].w,
                cosine = glm::dot(glm::vec3(inputs[point_count + i]), glm::vec3(inputs[2 * point_count + i]));
    if (roughness < 0.3F || roughness > 0.98F || cosine < 0.1F || cosine > 0.98F) continue;
    CHECK(std::abs(results[3 * point_count + i].r / reflectance_by_quadrature(cosine, roughness, 1) - 1) <
          0.01);
    CHECK(std::abs(results[3 * point_count + i].g / reflectance_by_quadrature(cosine, roughness, 0.04) - 1) <
          0.02);
  }
}

TEST_CASE("the prefilter shaders give the baker's levels") {
  const CubeSettings settings{128, 16};
  const CubeImage capture =
      make_cube("", settings, [](glm::vec3 d, float) {
        return glm::vec3(1 + 6 * std::pow(std::max(d.y, 0.0F), 8.0F), 2 + d.x, 2 + std::sin(5 * d.z));
      }).levels[0];
  const BakedCube baked = prefilter({capture}, {.cube = settings}, {});
  const Gpu gpu;
  Gpu::bind_new_texture(0, GL_TEXTURE_CUBE_MAP, GL_LINEAR_MIPMAP_LINEAR);
  for (int face = 0; face < 6; ++face) {
    glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_RGBA16F, 128, 128, 0, GL_RGB, GL_FLOAT,
                 &capture.texels[cube::texel_index(face, 0, 0, 128)]);
  }
  glGenerateMipmap(GL_TEXTURE_CUBE_MAP);
  for (const char* shader : {"prefilter.frag.glsl", "prefilter.hlsl.glsl"}) {
    REQUIRE(gpu.use(source(shader, PROBEKILN_MADE)) != 0);
    for (int level = 0; level < 4; ++level) {
      const CubeImage& wanted = baked.levels[level];
      constexpr int count = 60;
      const auto texel = [&](int i) { return glm::ivec3(i % 6, i * 7 % wanted.size, i * 13 % wanted.size); };
      std::vector<glm::vec4> inputs(std::size_t{Gpu::input_rows} * count);
      for (int i = 0; i < count; ++i)
        inputs[i] = {texel_direction(texel(i).x, texel(i).y, texel(i).z, wanted.size), 0};
      const std::vector<glm::vec4> results = Gpu::run(inputs);
      float worst = 0;
      for (int i = 0; i < count; ++i) {
        worst = std::max(
            worst, error(std::bit_cast<pk_rgb>(glm::vec3(results[level * count + i])),
                         wanted.texels[cube::texel_index(texel(i).x, texel(i).y, texel(i).z, wanted.size)]));
      }
      CHECK(worst < 0.01F);
    }
  }
}

}  // namespace
}  // namespace probekiln::test
