// Lighting made from closed forms, encoded by the writers and loaded by the runtime.
#pragma once

#include <doctest/doctest.h>
#include <probekiln.h>
#include <rapidcheck.h>

#include <map>
#include <numbers>
#include <utility>

#include "formats/files/bake_files.h"

namespace probekiln::test {

constexpr float pi = std::numbers::pi_v<float>;
constexpr glm::vec3 red(1, 0, 0), green(0, 1, 0), blue(0, 0, 1);
constexpr pk_vec3 up{0, 1, 0};

inline pk_vec3 to_pk(glm::vec3 v) {
  return {v.x, v.y, v.z};
}

// The distance from the expected value, as a share of its length.
inline float error(pk_rgb found, glm::vec3 expected) {
  return glm::distance(glm::vec3(found.r, found.g, found.b), expected) / glm::length(expected);
}

inline RadianceSh uniform_sh(glm::vec3 radiance) {
  return {{radiance * std::sqrt(4 * pi)}};
}

// The table of the Vulkan and OpenGL specifications: each face's axis, its right and its down.
inline glm::vec3 texel_direction(int face, int column, int row, int size) {
  constexpr glm::vec3 x(1, 0, 0), y(0, 1, 0), z(0, 0, 1);
  const std::array<std::array<glm::vec3, 3>, 6> frames = {
      {{x, -z, -y}, {-x, z, -y}, {y, x, z}, {-y, x, -z}, {z, x, -y}, {-z, -x, -y}}};
  const glm::vec2 at = (glm::vec2(column, row) + 0.5F) * 2.0F / static_cast<float>(size) - 1.0F;
  return glm::normalize(frames[face][0] + at.x * frames[face][1] + at.y * frames[face][2]);
}

using CubeLight = std::function<glm::vec3(glm::vec3 direction, float level)>;

inline BakedCube make_cube(const std::string& name, CubeSettings settings, const CubeLight& light) {
  BakedCube cube{{.name = name, .cube = settings}};
  for (int size = settings.resolution; size >= settings.smallest_level; size /= 2) {
    const auto level = static_cast<float>(cube.levels.size());
    CubeImage& image = cube.levels.emplace_back(size);
    for (int i = 0; i < std::ssize(image.texels); ++i) {
      image.texels[i] = light(texel_direction(i / (size * size), i % size, i / size % size, size), level);
    }
  }
  return cube;
}

inline BakedCube uniform_cube(const std::string& name, glm::vec3 radiance, const Volume& volume = {}) {
  BakedCube cube = make_cube(name, {2, 1}, [=](glm::vec3, float) { return radiance; });
  cube.sh = cube.deringed_sh = uniform_sh(radiance);
  cube.spec.volume = volume;
  cube.spec.position = volume.box.center;
  return cube;
}

inline Volume box_volume(const Box& box, double margin, int priority = 0) {
  return {box, false, {margin, margin, margin, margin, margin, margin}, priority};
}

inline Volume sphere_volume(glm::dvec3 center, double radius, double margin, int priority = 0) {
  Volume volume = box_volume({center, glm::dvec3(radius)}, margin, priority);
  volume.is_sphere = true;
  return volume;
}

// `radiance` is given the probe's (i, j, k).
inline BakedGrid make_grid(const GridSpec& spec, const std::function<glm::vec3(glm::vec3)>& radiance) {
  BakedGrid grid{spec};
  const glm::ivec3 n = spec.counts;
  for (int i = 0; i < n.x * n.y * n.z; ++i) {
    grid.probes.push_back(uniform_sh(radiance(glm::ivec3(i % n.x, i / n.x % n.y, i / (n.x * n.y)))));
    grid.cells.push_back(i);
    grid.valid.push_back(1);
    grid.visibility_words.push_back({0});
  }
  return grid;
}

// Five cells along x, a unit apart, in narrow records: red, blue, green, none and green. The first two are
// parted by a sheet at x = 0.5, which the first sees past where y > 0.25, and which has folds of 0.25 to the
// second. The first is the group "lamp". The third is blind, and falls back on the fifth.
inline BakedGrid walled_grid(const std::string& name, glm::dvec3 origin) {
  const auto face = [](int normal_x, std::uint32_t edges) {
    return std::array{static_cast<std::uint32_t>(normal_x * 2047) & 0xfff, 1024U << 12 | edges << 26};
  };
  return {.spec = {.name = name, .origin = origin, .counts = {5, 1, 1}},
          .cells = {0, 1, 2, 4},
          .probes = {uniform_sh(red), uniform_sh(blue), uniform_sh(green), uniform_sh(green)},
          .valid = {1, 1, 0, 1},
          .visibility_words = {{1, face(1, 1)[0], face(1, 1)[1], 127 << 8 | 16 << 24},
                               {1, face(-1, 1)[0], face(-1, 1)[1], 96 << 24},
                               {32 | 8, 16 | 2 << 8},
                               {0}},
          .layers = {{"lamp", {uniform_sh(red), {}, {}, {}}},
                     {"rest", {{}, uniform_sh(blue), uniform_sh(green), uniform_sh(green)}}},
          .storage_error = 0.01F};
}

// For properties: spread evenly whatever RapidCheck's size.
inline float any_between(float low, float high) {
  return low + (high - low) * static_cast<float>(*rc::gen::resize(100, rc::gen::inRange(0, 10000))) / 10000;
}

// Counts the blocks that are out, and refuses the allocation numbered `failing`.
struct Heap {
  int failing = -1, calls = 0, live = 0;

  pk_allocator allocator() {
    return {[](void* user, std::size_t size) -> void* {
              Heap& heap = *static_cast<Heap*>(user);
              if (heap.calls++ == heap.failing) return nullptr;
              ++heap.live;
              return std::malloc(size);
            },
            [](void* user, void* block) {
              --static_cast<Heap*>(user)->live;
              std::free(block);
            },
            this};
  }
};

using Files = std::map<std::string, Bytes>;

inline Files encode(const Lighting& lighting, const std::set<CubeFormat>& formats = {CubeFormat::ktx2}) {
  Files files;
  const auto keep = [&](const std::string& name, ByteSpan bytes) {
    files[name] = {bytes.begin(), bytes.end()};
  };
  const Loop backward = [](std::size_t count, const auto& body) {
    while (count > 0) body(--count);
  };
  files["probes.index"] = encode_bake(lighting, formats, backward, keep);
  return files;
}

inline pk_result try_load(const Files& files, pk::Bake& bake, pk_load_desc desc = {}) {
  std::vector<pk_memory_file> list;
  for (const auto& [name, bytes] : files) list.push_back({name.c_str(), bytes.data(), bytes.size()});
  desc.struct_size = sizeof desc;
  desc.files = list.data();
  desc.file_count = list.size();
  return pk::load(desc, bake);
}

inline pk::Bake load(const Files& files) {
  pk::Bake bake;
  REQUIRE(try_load(files, bake) == PK_OK);
  return bake;
}

inline pk_id add_bake(const pk::Set& set, const pk::Bake& bake, const pk_placement& placement = {}) {
  pk_id id = 0;
  REQUIRE(pk_set_add_bake(set.get(), bake.get(), &placement, &id) == PK_OK);
  return id;
}

inline void update(const pk::Set& set, float seconds = PK_SETTLE, pk_vec3 eye = {}, pk_vec3 forward = {}) {
  const pk_frame frame{sizeof frame, seconds, eye, forward};
  REQUIRE(pk_set_update(set.get(), &frame) == PK_OK);
}

}  // namespace probekiln::test
