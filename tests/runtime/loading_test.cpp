// Loading: old files, damaged files, and memory that runs out.
#include <cstring>

#include "formats/files/writer.h"
#include "tests/runtime/made_bakes.h"

namespace probekiln::test {
namespace {

Files small_bake(CubeFormat format = CubeFormat::ktx2) {
  BakedCube room = uniform_cube("room", red, box_volume({{}, {1, 1, 1}}, 1));
  room.spec.projection = room.spec.volume.box;
  const SurfaceLight light{
      {{{"floor", 3, 0, 1, true}, {.size = {12, 8}, .scale = {8, 4}, .offset = {4, 0}}, {0}},
       {{"", 7, 2}, {.occlusion_distance = 1}, {}, {{}, {{1, 2, 3, 0.25F}}}},
       {{"", 8}, {.size = {2, 2}}, {0, {}, 0}}},
      {{16, std::vector(256, glm::vec4(1e6F, 2e6F, 0, 0.5F)), std::vector(256, glm::vec3(0.5F, 0, 0))}}};
  Files files =
      encode({.grids = {make_grid({"main", {}, {1, 1, 1}, {2, 1, 2}}, [](glm::vec3) { return blue; }),
                        walled_grid("walled", {})},
              .reflections = {room},
              .sky = uniform_cube("sky", green),
              .surfaces = light.surfaces,
              .pages = light.pages,
              .unwraps = {{{1, {5, 6, 7}, {{0, 0}, {1, 0}, {0, 1}}, {{2, 1, 0}}}}},
              .surface_groups = {{"lamp", light}}},
             {format});
  files.erase(manifest_name);
  return files;
}

// Calls visit(damaged bytes) for every truncation, and for several edits of every byte.
void each_damage(const Bytes& whole, const std::function<void(Bytes)>& visit) {
  for (std::size_t at = 0; at < whole.size(); ++at) {
    CAPTURE(at);
    visit({whole.data(), whole.data() + at});
    for (const int value : {whole[at] ^ 1, whole[at] ^ 0x80, 0, 0x7f, 0xff}) {
      Bytes edited = whole;
      edited[at] = static_cast<std::uint8_t>(value);
      if (edited != whole) visit(edited);
    }
  }
}

// Mends the checksum of an index or a grid, so that damage reaches the parser behind it.
Bytes sealed(Bytes bytes) {
  constexpr std::size_t checksum_at = 16, body_at = 24;
  if (bytes.size() < body_at) return bytes;
  const std::uint64_t sum = checksum(ByteSpan(bytes).subspan(body_at));
  std::memcpy(&bytes[checksum_at], &sum, sizeof sum);
  return bytes;
}

// Puts a file into the bake, and its size and checksum into the index.
void replace(Files& files, const std::string& name, const Bytes& bytes) {
  const auto record = [](const Bytes& file) { return Writer().u64(file.size()).u64(checksum(file)).take(); };
  Bytes& index = files["probes.index"];
  const std::size_t at = as_text(index).find(as_text(record(files[name])));
  REQUIRE(at != std::string_view::npos);
  std::memcpy(&index[at], record(bytes).data(), 16);
  index = sealed(index);
  files[name] = bytes;
}

bool is_refusal(pk_result result) {
  return result == PK_ERROR_DAMAGED || result == PK_ERROR_NEWER_FORMAT;
}

bool gives_finite_light(const pk_bake* bake) {
  bool finite = true;
  for (const pk_vec3 p : {pk_vec3{0.5, 0, 0.5}, {1.5, 0.2F, -0.5}, {9, 9, 9}}) {
    for (const pk_rgb c : {pk_bake_irradiance(bake, p, p), pk_bake_radiance(bake, p, p, 0.3F)}) {
      finite = finite && std::isfinite(c.r + c.g + c.b) && std::min({c.r, c.g, c.b}) >= 0;
    }
  }
  return finite;
}

TEST_CASE("every truncation and byte edit is refused, names its file and leaks nothing") {
  const Files whole = small_bake();
  for (const auto& file : whole) {
    CAPTURE(file.first);
    Files files = whole;
    each_damage(file.second, [&](Bytes bytes) {
      files[file.first] = std::move(bytes);
      Heap heap;
      std::array<char, 32> failed{};
      pk::Bake bake;
      REQUIRE(is_refusal(try_load(
          files, bake,
          {.allocator = heap.allocator(), .failed_file = failed.data(), .failed_file_capacity = 32})));
      REQUIRE((!bake && heap.live == 0 && failed.data() == file.first));
    });
  }
}

TEST_CASE("damage under a correct checksum is refused or gives finite light") {
  for (const CubeFormat format : {CubeFormat::ktx2, CubeFormat::ktx}) {
    const Files whole = small_bake(format);
    for (const auto& file : whole) {
      const std::string& name = file.first;
      CAPTURE(name);
      each_damage(file.second, [&](const Bytes& bytes) {
        Files files = whole;
        if (name == "probes.index") {
          files[name] = sealed(bytes);
        } else {
          replace(files, name, name.ends_with(".sh9") ? sealed(bytes) : bytes);
        }
        Heap heap;
        pk::Bake bake;
        const pk_result result = try_load(files, bake, {.allocator = heap.allocator()});
        if (result == PK_OK) {
          REQUIRE((bytes.size() == file.second.size() && gives_finite_light(bake.get())));
        } else {
          REQUIRE((is_refusal(result) || result == PK_ERROR_NOT_FOUND));
        }
        bake.reset();
        REQUIRE(heap.live == 0);
      });
    }
  }
}

// With the door open, whatever the bake has is mixed and read.
bool opens_to_finite_light(const pk::Bake& bake) {
  const pk::Set set = pk::make_set();
  const pk_id id = add_bake(set, bake);
  pk_set_open_door(set.get(), id, 0, 0.7F);
  update(set);
  std::vector<float> values(2 * 32 * 32);
  for (const std::uint32_t what : {PK_MIX_LIGHT, PK_MIX_SHADOWMASK}) {
    pk_set_mix_page(set.get(), id, 0, what, 1, 0, values.data());
    pk_set_mix_vertices(set.get(), id, 1, 0, what, values.data(), values.size() / 4);
  }
  const pk_vec3 at{0.1F, 0.3F, 0};
  return std::isfinite(pk_set_irradiance(set.get(), at, at).r + pk_set_radiance(set.get(), at, at, 0).r +
                       pk_set_lightmap(set.get(), id, 0, 0.5F, 0.5F, at).r +
                       pk_set_shadowmask(set.get(), at, {}).channels[0] + values[0]);
}

TEST_CASE("damage to a door or a shadowmask under a correct checksum is refused or gives finite light") {
  Files whole;
  for (const auto& entry : std::filesystem::directory_iterator(PROBEKILN_FROZEN "/v1-doors"))
    whole[entry.path().filename().string()] = read_file(entry.path());
  for (const std::string name : {"probes.index", "door.0.bin", "shadowmask.bin"}) {
    CAPTURE(name);
    each_damage(whole[name], [&](const Bytes& bytes) {
      Files files = whole;
      if (name == "probes.index") {
        files[name] = sealed(bytes);
      } else {
        replace(files, name, sealed(bytes));
      }
      pk::Bake bake;
      const pk_result result = try_load(files, bake);
      REQUIRE((result == PK_OK ? opens_to_finite_light(bake)
                               : is_refusal(result) || result == PK_ERROR_NOT_FOUND));
    });
  }
}

TEST_CASE("every allocation may fail, and sampling makes none") {
  const Files files = small_bake();
  const std::vector<std::function<pk_result(Heap&)>> loads = {
      [&](Heap& heap) {
        pk::Bake bake;
        const pk_result result = try_load(files, bake, {.allocator = heap.allocator()});
        const int calls = heap.calls;
        CHECK((gives_finite_light(bake.get()) && heap.calls == calls));
        return result;
      },
      [](Heap& heap) {
        pk::Bake bake;
        return pk::load({.struct_size = sizeof(pk_load_desc),
                         .folder = PROBEKILN_FROZEN "/v1",
                         .allocator = heap.allocator()},
                        bake);
      },
      [&](Heap& heap) {
        const pk_allocator allocator = heap.allocator();
        pk_grid* grid = nullptr;
        const pk_result result =
            pk_grid_load(files.at("main.sh9").data(), files.at("main.sh9").size(), &allocator, &grid);
        pk_grid_free(grid);
        return result;
      },
      [&](Heap& heap) {
        const pk_allocator allocator = heap.allocator();
        pk_cube* cube = nullptr;
        const pk_result result =
            pk_cube_load(files.at("sky.ktx2").data(), files.at("sky.ktx2").size(), &allocator, &cube);
        pk_cube_free(cube);
        return result;
      }};
  for (const auto& load_with : loads) {
    Heap ample;
    REQUIRE(load_with(ample) == PK_OK);
    CHECK((ample.calls > 0 && ample.live == 0));
    for (int failing = 0; failing < ample.calls; ++failing) {
      Heap heap{failing};
      CHECK(load_with(heap) == PK_ERROR_MEMORY);
      CHECK(heap.live == 0);
    }
  }
}

TEST_CASE("each lit node gives its page and transform, or its vertices") {
  const pk::Bake bake = load(small_bake());
  REQUIRE((pk_bake_surface_count(bake.get()) == 3 && pk_bake_page_count(bake.get()) == 1));
  pk_surface_info floor{.struct_size = sizeof floor}, other = floor;
  REQUIRE((pk_bake_surface_info(bake.get(), 0, &floor) == PK_OK &&
           pk_bake_surface_info(bake.get(), 1, &other) == PK_OK));
  CHECK((floor.name == std::string("floor") && floor.node == 3 && floor.page == 0 && floor.uv_set == 1));
  CHECK((floor.scale[0] == 0.5F && floor.scale[1] == 0.25F && floor.offset[0] == 0.25F &&
         floor.offset[1] == 0));
  CHECK(floor.flags == (PK_SURFACE_USE_PROBES | PK_SURFACE_IRRADIANCE));
  CHECK((other.copy == 2 && other.page == PK_NO_PAGE &&
         other.flags == (PK_SURFACE_IRRADIANCE | PK_SURFACE_OCCLUSION)));

  pk_texture page{.struct_size = sizeof page};
  float scale = 0;
  REQUIRE(pk_bake_page_texture(bake.get(), 0, &page, &scale) == PK_OK);
  REQUIRE((page.resolution == 16 && page.level_sizes[0] == 2048));
  const auto* texels = static_cast<const std::uint8_t*>(page.data) + page.level_offsets[0];
  CHECK(texels::read(texels::Format::rgba16f, texels, 16, 6)[1] * scale ==
        doctest::Approx(2e6).epsilon(1e-3));

  std::size_t count = 9;
  for (const std::uint32_t empty : {0, 2})
    CHECK((!pk_bake_vertex_light(bake.get(), 1, empty, &count) && count == 0));
  const float* light = pk_bake_vertex_light(bake.get(), 1, 1, &count);
  CHECK((count == 1 && light[2] == 3 && light[3] == 0.25F));
  CHECK(pk_bake_surface_info(bake.get(), 3, &other) == PK_ERROR_ARGUMENT);

  pk_unwrap unwrap{.struct_size = sizeof unwrap};
  CHECK((pk_bake_unwrap(bake.get(), 0, 1, &unwrap) == PK_ERROR_NOT_FOUND &&
         pk_bake_unwrap(bake.get(), 2, 0, &unwrap) == PK_ERROR_NOT_FOUND));
  REQUIRE(pk_bake_unwrap(bake.get(), 2, 1, &unwrap) == PK_OK);
  CHECK((unwrap.index_count == 3 && unwrap.vertices[unwrap.indices[0]].source == 7 &&
         unwrap.vertices[2].uv[1] == 1));
}

TEST_CASE("a lightmap follows the normal, and the tint of its group") {
  const pk::Bake bake = load(small_bake());
  CHECK(pk_bake_lightmap(bake.get(), 0, 0.5F, 0.5F, {}).g == doctest::Approx(2e6).epsilon(1e-3));
  CHECK(pk_bake_lightmap(bake.get(), 0, 9, NAN, {3, 4, 0}).g == doctest::Approx(2.6e6).epsilon(1e-2));
  const pk::Set set = pk::make_set();
  pk_id id = 0;
  REQUIRE((pk_set_add_bake(set.get(), bake.get(), nullptr, &id) == PK_OK &&
           pk_set_tint_group(set.get(), "lamp", {1, 0.25F, 1}) == PK_OK));
  CHECK(pk_set_lightmap(set.get(), id, 0, 0.5F, 0.5F, {}).g == doctest::Approx(5e5).epsilon(1e-3));
  std::size_t count = 0;
  CHECK((pk_bake_group_vertex_light(bake.get(), "lamp", 1, 1, &count) &&
         !pk_bake_group_vertex_light(bake.get(), "sun", 1, 1, &count)));
}

TEST_CASE("a later version may add sections, and is refused only if it says so") {
  const Files whole = small_bake();
  const auto load_with = [&](std::uint8_t version, std::uint32_t flags) {
    Bytes grid =
        Writer().raw(whole.at("main.sh9")).text("NEW!").u32(flags).u64(3).text("abc").pad_to(8).take();
    grid[8] = version;
    ++grid[12];  // The count of sections.
    grid = sealed(grid);
    pk::Grid loaded;
    return pk::load(grid.data(), grid.size(), loaded);
  };
  CHECK(load_with(1, 0) == PK_OK);
  CHECK(load_with(1, 1) == PK_ERROR_NEWER_FORMAT);
  CHECK(load_with(2, 0) == PK_ERROR_NEWER_FORMAT);
}

TEST_CASE("an index cannot name a file outside its folder") {
  for (const char* name : {"../main", "/main", "a\\main", "c:main"}) {
    pk::Bake bake;
    const BakedGrid grid = make_grid({name}, [](glm::vec3) { return blue; });
    CHECK(try_load(encode({.grids = {grid}, .sky = uniform_cube("sky", green)}), bake) == PK_ERROR_DAMAGED);
  }
}

TEST_CASE("a game's read function serves a bake, and its errors come back") {
  Files files = small_bake();
  pk_load_desc desc{.struct_size = sizeof desc, .read_user = &files};
  desc.read = [](void* user, const char* name, void* destination, std::size_t capacity, std::size_t* size) {
    const Files& source = *static_cast<Files*>(user);
    const auto file = source.find(name);
    if (file == source.end()) return PK_ERROR_NOT_FOUND;
    if (file->second.empty()) return PK_ERROR_READ;
    *size = file->second.size();
    if (*size <= capacity) std::memcpy(destination, file->second.data(), *size);
    return PK_OK;
  };
  pk::Bake bake;
  REQUIRE(pk::load(desc, bake) == PK_OK);
  CHECK(error(pk_bake_radiance(bake.get(), {}, {0, 1, 0}, 0), red) < 1e-6);
  files["room.ktx2"].clear();
  CHECK(pk::load(desc, bake) == PK_ERROR_READ);
  files.erase("room.ktx2");
  CHECK(pk::load(desc, bake) == PK_ERROR_NOT_FOUND);
}

TEST_CASE("wrong arguments give an error code, and a shorter struct is not overrun") {
  pk::Bake bake;
  CHECK(pk_bake_load(nullptr, nullptr) == PK_ERROR_ARGUMENT);
  CHECK(pk::load(pk_load_desc{.struct_size = sizeof(pk_load_desc)}, bake) == PK_ERROR_ARGUMENT);
  CHECK(pk::load(pk_load_desc{.folder = "."}, bake) == PK_ERROR_ARGUMENT);
  CHECK(try_load(small_bake(), bake, {.folder = "."}) == PK_ERROR_ARGUMENT);
  CHECK(try_load(small_bake(), bake, {.allocator = {Heap().allocator().allocate}}) == PK_ERROR_ARGUMENT);
  CHECK(pk::load(PROBEKILN_FROZEN "/absent", bake) == PK_ERROR_NOT_FOUND);

  bake = load(small_bake());
  CHECK(pk_bake_grid(bake.get(), 2) == nullptr);
  pk_probe_info info{};
  CHECK(pk_bake_probe_info(bake.get(), 0, &info) == PK_ERROR_ARGUMENT);
  info.struct_size = offsetof(pk_probe_info, cube);
  CHECK(pk_bake_probe_info(bake.get(), 1, &info) == PK_ERROR_ARGUMENT);
  CHECK(pk_bake_probe_info(bake.get(), 0, &info) == PK_OK);
  CHECK((info.box_projection == 1 && info.cube == nullptr));
}

TEST_CASE("loading in steps reads a file at a time, may be given up, and sees a changed bake") {
  const Files files = small_bake();
  std::vector<pk_memory_file> list;
  for (const auto& [name, bytes] : files) list.push_back({name.c_str(), bytes.data(), bytes.size()});
  Heap heap;
  pk_load_desc desc{.struct_size = sizeof desc,
                    .files = list.data(),
                    .file_count = list.size(),
                    .allocator = heap.allocator()};
  for (std::size_t steps = 0; steps <= files.size(); ++steps) {
    for (const bool gives_up : {true, false}) {
      pk_loader* loader = nullptr;
      REQUIRE(pk_loader_begin(&desc, &loader) == PK_OK);
      float progress = 0;
      for (std::size_t i = 0; i < steps; ++i) REQUIRE(pk_loader_step(loader, &progress) == PK_OK);
      CHECK(progress == doctest::Approx(static_cast<double>(steps) / static_cast<double>(files.size())));
      pk_bake* bake = nullptr;
      REQUIRE(pk_loader_finish(loader, gives_up ? nullptr : &bake) == PK_OK);
      if (!gives_up) CHECK(error(pk_bake_radiance(bake, {}, {1, 0, 0}, 0), red) < 1e-3);
      pk_bake_free(bake);
      CHECK(heap.live == 0);
    }
  }
  int changed = -1;
  CHECK((pk_bake_has_changed(load(files).get(), &desc, &changed) == PK_OK && changed == 0));
  CHECK((pk_bake_has_changed(load(small_bake(CubeFormat::ktx)).get(), &desc, &changed) == PK_OK &&
         changed == 1));
}

// tests/frozen/v1 is never written again: games have shipped files like it. It holds this light.
//   main  A grid of 2 x 3 x 2 probes from (-1, 0, -1), spaced (2, 1, 2). At p, the radiance from d is
//         10 + p + 3 d.y. Probe 5 is not valid.
//   wall  walled_grid() at (20, 0, 0).
//   hall  A box of half size (4, 2, 4) about (0, 1, 0), box-projected and flipped in x. Level k of its three
//         holds 1e6 (k + 1) (2 + d).
//   ball  A red sphere of radius 1 and margin 1 at (10, 0, 0), of priority 1.
//   sky   Green, and in the group "lamp".
TEST_CASE("a bake of format version 1 opens whole") {
  pk::Bake bake;
  REQUIRE(pk::load(PROBEKILN_FROZEN "/v1", bake) == PK_OK);
  REQUIRE((pk_bake_grid_count(bake.get()) == 2 && pk_bake_probe_count(bake.get()) == 2));
  CHECK(pk_bake_grid_name(bake.get(), 0) == std::string("main"));
  const pk_grid* grid = pk_bake_grid(bake.get(), 0);
  pk_grid_probe probe{.struct_size = sizeof probe};
  for (int i = 0; i < 12; ++i) {
    const glm::vec3 p = glm::ivec3(i % 2 * 2 - 1, i / 2 % 3, i / 6 * 2 - 1);
    REQUIRE(pk_grid_get_probe(grid, i, &probe) == PK_OK);
    CHECK(error({probe.position.x, probe.position.y, probe.position.z}, p) == 0);
    CHECK(probe.valid == (i == 5 ? 0 : 1));
    const pk_sh9 sh = pk_bake_sh9(bake.get(), to_pk(p));
    CHECK(error(pk_sh9_irradiance(&sh, {0, -1, 0}), pi * (8.0F + p)) < 1e-5);
  }
  CHECK(pk_grid_get_probe(grid, 12, &probe) == PK_ERROR_ARGUMENT);

  CHECK(error(pk_bake_irradiance(bake.get(), {20.45F, 0, 0}, {0, 0, 1}), pi * red) < 1e-3);
  CHECK(error(pk_bake_irradiance(bake.get(), {20.55F, 0, 0}, {0, 0, 1}), pi * blue) < 1e-3);

  const pk::Set set = pk::make_set();
  add_bake(set, bake);
  pk_set_tint_group(set.get(), "lamp", {3, 3, 3});
  update(set);
  CHECK(error(pk_set_irradiance(set.get(), {20.45F, 0, 0}, {0, 0, 1}), 3 * pi * red) < 1e-3);
  CHECK(error(pk_set_irradiance(set.get(), {50, 0, 0}, {0, 0, 1}), 3 * pi * green) < 1e-3);

  // The ray meets the wall at (4, 1, 3), which is (4, 0, 3) from the probe.
  const glm::vec3 wall = 1e6F * (2.0F + glm::vec3(0.8, 0, 0.6));
  CHECK(error(pk_bake_radiance(bake.get(), {0, 1, 3}, {1, 0, 0}, 0), wall) < 0.01);
  CHECK(error(pk_bake_radiance(bake.get(), {0, 1, 3}, {1, 0, 0}, 0.2928932F), 2.0F * wall) < 0.02);
  CHECK(error(pk_bake_radiance(bake.get(), {11.5, 0, 0}, {1, 0, 0}, 1), (red + green) / 2.0F) < 1e-5);
  CHECK(error(pk_bake_irradiance(bake.get(), {50, 0, 0}, {1, 0, 0}), pi * green) < 1e-5);

  const Bytes ktx1 = read_file(PROBEKILN_FROZEN "/v1/hall.ktx");
  pk::Cube cube;
  REQUIRE(pk::load(ktx1.data(), ktx1.size(), cube) == PK_OK);
  CHECK(error(pk_cube_radiance(cube.get(), {4, 0, 3}, 0), wall) < 0.01);

  const Bytes index = read_file(PROBEKILN_FROZEN "/v1/probes.index");
  std::array<std::set<std::string>, 2> listed;
  const auto list = [](void* user, const char* name, int needed) {
    static_cast<std::set<std::string>*>(user)[needed].insert(name);
  };
  REQUIRE(pk_index_list_files(index.data(), index.size(), list, listed.data()) == PK_OK);
  CHECK(listed[1] == std::set<std::string>{"main.sh9", "wall.sh9", "hall.ktx2", "ball.ktx2", "sky.ktx2"});
  CHECK(listed[0].size() == 10);  // Three more files for each cube, and the manifest.
}

// Nor is this one. It is of two boxes under a white sky of radiance 1. Node "a" has a lightmap on its
// outside, and a BC6H cube within, where the radiance is (2, 1, 0.5). Node "b" has light at its vertices.
TEST_CASE("the frozen bake with lightmaps opens whole") {
  pk::Bake bake;
  REQUIRE(pk::load(PROBEKILN_FROZEN "/v1-lightmaps", bake) == PK_OK);
  const glm::vec3 radiance(2, 1, 0.5);
  CHECK(error(pk_bake_radiance(bake.get(), {0, 0, 0}, {1, 0, 0}, 0), radiance) < 0.04);

  pk_surface_info info{.struct_size = sizeof info};
  REQUIRE(pk_bake_surface_info(bake.get(), 0, &info) == PK_OK);
  CHECK((info.name == std::string("a") && info.uv_set == 1 && info.offset[0] == 1.0F / 32));
  pk_texture page{.struct_size = sizeof page};
  float scale = 0;
  REQUIRE((pk_bake_page_texture(bake.get(), info.page, &page, &scale) == PK_OK && page.resolution == 32));
  const auto* texels = static_cast<const std::uint8_t*>(page.data) + page.level_offsets[0];
  CHECK(texels::read(texels::Format::rgba16f, texels, 32, 4 * 32 + 4)[1] * scale ==
        doctest::Approx(pi).epsilon(0.03));

  std::size_t count = 0;
  const float* light = pk_bake_vertex_light(bake.get(), 1, 0, &count);
  REQUIRE(count > 0);
  CHECK(error({light[0], light[1], light[2]}, glm::vec3(pi)) < 0.04);
}

// A black floor, under a sky of radiance 1 and a sun of 2 lux that is in a group of its own.
TEST_CASE("the frozen bake with an unwrap opens whole") {
  pk::Bake bake;
  REQUIRE(pk::load(PROBEKILN_FROZEN "/v1-unwraps", bake) == PK_OK);
  pk_unwrap unwrap{.struct_size = sizeof unwrap};
  REQUIRE((pk_bake_unwrap(bake.get(), 0, 0, &unwrap) == PK_OK && unwrap.index_count == 6));
  const float* uv = unwrap.vertices[0].uv;
  CHECK(error(pk_bake_lightmap(bake.get(), 0, uv[0], uv[1], {0, 1, 0}), glm::vec3(pi + 2)) < 0.03);
  pk_texture page{.struct_size = sizeof page};
  float scale = 0;
  CHECK(pk_bake_page_slopes(bake.get(), 0, &page) == PK_OK);
  CHECK(pk_bake_group_page(bake.get(), "sun", 0, &page, &scale) == PK_OK);
}

// Its sky has a radiance of 0.1, and a sun of 10 lux that is 45 degrees above +X. A black roof, high and far
// off that way, shades where z < 0.
TEST_CASE("the frozen bake with a sun opens whole") {
  pk::Bake bake;
  REQUIRE(pk::load(PROBEKILN_FROZEN "/v1-sun", bake) == PK_OK);
  const pk_vec3 toward{1, 1, 0};
  CHECK(error(pk_bake_shaded_irradiance(bake.get(), {0, 0, 1}, {}, toward), glm::vec3(10 + 0.1F * pi)) <
        0.02);
  CHECK(error(pk_bake_shaded_irradiance(bake.get(), {0, 0, -1}, {}, toward), glm::vec3(0.1F * pi)) < 0.05);
  CHECK(error(pk_bake_shaded_irradiance(bake.get(), {0, 0, 90}, {}, toward), glm::vec3(10 + 0.1F * pi)) <
        0.02);
}

TEST_CASE("files that are borrowed are used in place, and still checked") {
  Files files = encode({.grids = {walled_grid("g", {})}, .sky = uniform_cube("sky", green)});
  Heap heap;
  pk::Bake bake;
  REQUIRE(try_load(files, bake, {.allocator = heap.allocator(), .borrow_files = 1}) == PK_OK);
  pk_probe_info sky{sizeof sky};
  pk_texture texture{sizeof texture};
  pk_bake_probe_info(bake.get(), PK_SKY, &sky);
  pk_cube_get_texture(sky.cube, &texture);
  const Bytes& cube = files.at("sky.ktx2");
  CHECK((texture.data >= static_cast<const void*>(cube.data()) &&
         texture.data <= static_cast<const void*>(&cube.back())));
  CHECK(error(pk_bake_irradiance(bake.get(), {}, {0, 1, 0}), pi * red) < 1e-3);
  bake.reset();
  CHECK(heap.live == 0);
  files.at("g.sh9").back() ^= 1;
  CHECK(try_load(files, bake, {.borrow_files = 1}) == PK_ERROR_DAMAGED);
}

}  // namespace
}  // namespace probekiln::test
