// Loading in steps, reloading, switches, light groups, carried lights and lightmaps.
#include "baked_light.h"

#include <algorithm>
#include <glm/gtc/packing.hpp>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "runtime/conventions/cube_layout.h"
#include "scenes/input/errors.h"
#include "scenes/input/files.h"

namespace viewer {
namespace {

using probekiln::fail;

constexpr GLuint vertex_light_binding = 1;

// Area and ambient lights are left out, as many games do.
std::vector<Lamp> read_lamps(const std::filesystem::path& manifest) {
  static const std::map<std::string, Lamp::Kind> kinds = {
      {"point", Lamp::point}, {"spot", Lamp::spot}, {"directional", Lamp::sun}};
  const auto vector = [](const nlohmann::json& v) { return glm::vec3(v.at(0), v.at(1), v.at(2)); };
  const auto json = nlohmann::json::parse(
      probekiln::within(manifest.string(), [&] { return probekiln::read_file(manifest); }));
  std::vector<Lamp> lamps;
  for (const nlohmann::json& lamp : json.value("lamps", nlohmann::json::array())) {
    if (!kinds.contains(lamp.at("type"))) continue;
    lamps.push_back({kinds.at(lamp["type"]), lamp.at("group"),
                     vector(lamp.at("color")) * lamp.at("intensity").get<float>(),
                     vector(lamp.at("position")), vector(lamp.at("direction")), lamp.at("range"),
                     glm::radians<float>(lamp.at("inner_angle")), glm::radians<float>(lamp.at("outer_angle")),
                     lamp.at("shadows")});
  }
  return lamps;
}

pk_cube_info info_of(const pk_cube* cube) {
  pk_cube_info info{sizeof info};
  pk_cube_get_info(cube, &info);
  return info;
}

pk::Cube resample(const pk_cube* cube, pk_cube_info shape) {
  namespace layout = probekiln::cube;
  shape = {sizeof shape, shape.resolution, shape.level_count, info_of(cube).scale};
  std::vector<std::uint64_t> texels;
  for (int level = 0; level < static_cast<int>(shape.level_count); ++level) {
    const auto side = static_cast<int>(shape.resolution >> level);
    const float roughness =
        layout::roughness_of_level(level, static_cast<int>(shape.level_count), layout::Curve::quadratic);
    for (int i = 0; i < 6 * side * side; ++i) {
      const auto [x, y, z] = layout::direction_of_texel(i, side);
      const pk_rgb light = pk_cube_radiance(cube, {x, y, z}, roughness);
      texels.push_back(
          glm::packHalf4x16(glm::min(glm::vec4(light.r, light.g, light.b, 0) / shape.scale, 65504.0F)));
    }
  }
  pk_cube* made = nullptr;
  pk_cube_create(&shape, texels.data(), texels.size() * sizeof texels[0], nullptr, &made);
  return pk::Cube(made);
}

pk_surface_info surface_at(const pk_bake* bake, std::uint32_t index) {
  pk_surface_info info{sizeof info};
  pk_bake_surface_info(bake, index, &info);
  return info;
}

bool has_own_layer(const pk_bake* bake, const char* group) {
  pk_texture texture{sizeof texture};
  std::size_t count = 0;
  return pk_bake_group_page(bake, group, 0, &texture, nullptr) == PK_OK ||
         pk_bake_group_vertex_light(bake, group, 0, 0, &count);
}

}  // namespace

BakedLight::BakedLight(const std::filesystem::path& folder) : folder_(probekiln::to_utf8(folder)) {}

BakedLight::~BakedLight() {
  pk_loader_finish(loader_, nullptr);
}

float BakedLight::load_step() {
  const pk_load_desc source{.struct_size = sizeof source,
                            .folder = folder_.c_str(),
                            .failed_file = failed_file_.data(),
                            .failed_file_capacity = failed_file_.size()};
  float progress = 0;
  if (!loader_) pk_loader_begin(&source, &loader_);
  if (pk_loader_step(loader_, &progress) == PK_OK && progress < 1) return progress;
  pk_bake* fresh = nullptr;
  if (const pk_result result = pk_loader_finish(std::exchange(loader_, nullptr), &fresh); result != PK_OK)
    fail("{}/{}: {}", folder_, failed_file_.data(), pk_result_text(result));
  adopt(pk::Bake(fresh));
  return 1;
}

bool BakedLight::has_changed() const {
  const pk_load_desc source{sizeof source, folder_.c_str()};
  int changed = 0;
  return pk_bake_has_changed(bake_.get(), &source, &changed) == PK_OK && changed;
}

void BakedLight::adopt(pk::Bake fresh) {
  pk_probe_info sky{sizeof sky};
  pk_bake_probe_info(fresh.get(), PK_SKY, &sky);
  if (!sky.cube) fail("{} has no KTX cubes; bake it with the format ktx2", folder_);
  lamps_ = read_lamps(probekiln::path_from_utf8(folder_) / "manifest.json");
  const pk_result taken = bake_ ? pk_set_replace_bake(set_.get(), bake_id_, fresh.get())
                                : pk_set_add_bake(set_.get(), fresh.get(), nullptr, &bake_id_);
  if (taken != PK_OK) fail("{}: {}", folder_, pk_result_text(taken));
  bake_ = std::move(fresh);
  gpu_ = std::make_unique<ProbeLighting>(set_.get(), make_cubes_alike(), slot_count);
  upload_surfaces();
}

// A cube array has one size. If the probes differ, each is given a capture at the largest. Returns one of
// them.
const pk_cube* BakedLight::make_cubes_alike() {
  std::vector<pk_probe_info> all = probes();
  pk_bake_probe_info(bake(), PK_SKY, &all.emplace_back(pk_probe_info{sizeof(pk_probe_info)}));
  const auto [least, most] =
      std::ranges::minmax(all, {}, [](const pk_probe_info& probe) { return info_of(probe.cube).resolution; });
  const bool are_alike = info_of(least.cube).resolution == info_of(most.cube).resolution;
  std::vector<pk::Cube> cubes;
  for (const pk_probe_info& probe : all) {
    const pk_capture capture{
        sizeof capture,
        are_alike ? nullptr : cubes.emplace_back(resample(probe.cube, info_of(most.cube))).get(), &probe.sh};
    pk_set_capture(set_.get(), pk_set_find_probe(set(), bake_id_, probe.name),
                   are_alike ? nullptr : &capture);
  }
  resized_ = std::move(cubes);
  return are_alike ? most.cube : resized_[0].get();
}

// As an array. It is 0 if find(page, texture) fails.
template <typename Find>
GLuint upload_pages(std::uint32_t count, Find find) {
  GLuint pages = 0;
  pk_texture texture{sizeof texture};
  for (std::uint32_t page = 0; page < count && find(page, &texture) == PK_OK; ++page) {
    const auto side = static_cast<GLsizei>(texture.resolution),
               levels = static_cast<GLsizei>(texture.level_count), layer = static_cast<GLsizei>(page);
    if (page == 0) {
      pages = new_texture(GL_TEXTURE_2D_ARRAY, GL_LINEAR_MIPMAP_LINEAR);
      glTexStorage3D(GL_TEXTURE_2D_ARRAY, levels, texture.gl_internal_format, side, side,
                     static_cast<GLsizei>(count));
    }
    for (int level = 0; level < levels; ++level) {
      const char* data = static_cast<const char*>(texture.data) + texture.level_offsets[level];
      if (texture.gl_type == 0) {
        glCompressedTexSubImage3D(GL_TEXTURE_2D_ARRAY, level, 0, 0, layer, side >> level, side >> level, 1,
                                  texture.gl_internal_format,
                                  static_cast<GLsizei>(texture.level_sizes[level]), data);
      } else {
        glTexSubImage3D(GL_TEXTURE_2D_ARRAY, level, 0, 0, layer, side >> level, side >> level, 1,
                        texture.gl_format, texture.gl_type, data);
      }
    }
  }
  return pages;
}

pk_result BakedLight::find_page(std::size_t layer, std::uint32_t page, pk_texture* texture,
                                float* scale) const {
  const char* group = layers_[layer].first;
  return group ? pk_bake_group_page(bake(), group, page, texture, scale)
               : pk_bake_page_texture(bake(), page, texture, scale);
}

std::vector<glm::vec4> BakedLight::vertex_light(std::uint32_t surface, std::uint32_t primitive) const {
  std::vector<glm::vec4> sum;
  for (const auto& [group, gain] : layers_) {
    std::size_t count = 0;
    const float* light = group ? pk_bake_group_vertex_light(bake(), group, surface, primitive, &count)
                               : pk_bake_vertex_light(bake(), surface, primitive, &count);
    sum.resize(std::max(sum.size(), count), glm::vec4(0));
    for (std::size_t i = 0; i < count; ++i, light += 4)
      sum[i] = {glm::vec3(sum[i]) + glm::vec3(light[0], light[1], light[2]) * gain, light[3]};
  }
  return sum;
}

void BakedLight::upload_surfaces() {
  glDeleteTextures(1, &pages_);
  glDeleteTextures(1, &slopes_);
  glDeleteBuffers(1, &vertices_);
  const std::uint32_t count = pk_bake_page_count(bake());
  layers_.clear();
  for (std::uint32_t i = 0; i < pk_bake_group_count(bake()); ++i) {
    const char* group = pk_bake_group_name(bake(), i);
    if (has_own_layer(bake(), group)) layers_.emplace_back(group, 1);
  }
  if (layers_.empty()) layers_.emplace_back(nullptr, 1);
  pages_ = upload_pages(count * static_cast<std::uint32_t>(layers_.size()),
                        [&](std::uint32_t index, pk_texture* texture) {
                          return find_page(index / count, index % count, texture, nullptr);
                        });
  slopes_ = upload_pages(count, [this](std::uint32_t page, pk_texture* texture) {
    return pk_bake_page_slopes(bake(), page, texture);
  });
  surfaces_.clear();
  for (std::uint32_t i = 0; i < pk_bake_surface_count(bake()); ++i)
    surfaces_[{surface_at(bake(), i).node, surface_at(bake(), i).copy}] = i;
  vertices_ = new_buffer(GL_SHADER_STORAGE_BUFFER, std::vector<float>(4));
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, vertex_light_binding, vertices_);
  bind_texture(lightmap_unit, GL_TEXTURE_2D_ARRAY, pages_);
  bind_texture(slope_unit, GL_TEXTURE_2D_ARRAY, slopes_);
}

void BakedLight::describe_surface(const Program& program, std::int64_t node, std::uint32_t copy,
                                  std::uint32_t primitive) const {
  const auto found = node < 0 ? surfaces_.end() : surfaces_.find({node, copy});
  const pk_surface_info surface =
      found == surfaces_.end() ? pk_surface_info{} : surface_at(bake(), found->second);
  const bool has_light =
      (surface.flags & (PK_SURFACE_IRRADIANCE | PK_SURFACE_USE_PROBES)) == PK_SURFACE_IRRADIANCE;
  const bool has_occlusion = (surface.flags & PK_SURFACE_OCCLUSION) != 0;
  program.set("has_own_light", int{has_light});
  program.set("has_own_occlusion", int{has_occlusion});
  if (!has_light && !has_occlusion) return;
  const std::vector<glm::vec4> light = vertex_light(found->second, primitive);
  program.set("page", !light.empty() || surface.page == PK_NO_PAGE ? -1 : static_cast<int>(surface.page));
  program.set("page_count", static_cast<int>(pk_bake_page_count(bake())));
  program.set("layer_count", static_cast<int>(layers_.size()));
  program.set("has_slopes", int{slopes_ != 0});
  program.set("page_transform",
              glm::vec4(surface.scale[0], surface.scale[1], surface.offset[0], surface.offset[1]));
  for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
    pk_texture texture{sizeof texture};
    float scale = 1;
    find_page(layer, surface.page, &texture, &scale);
    program.set("layer_scales[" + std::to_string(layer) + "]", scale * layers_[layer].second);
  }
  if (light.empty()) return;
  glBindBuffer(GL_SHADER_STORAGE_BUFFER, vertices_);
  glBufferData(GL_SHADER_STORAGE_BUFFER, static_cast<GLsizeiptr>(light.size() * sizeof light[0]),
               light.data(), GL_STREAM_DRAW);
}

void BakedLight::describe_carried_lights(const Program& program) const {
  for (std::size_t i = 0; i < carried_.size(); ++i) {
    const auto& [id, light] = carried_[i];
    const std::string index = "[" + std::to_string(i) + "]";
    program.set("carried_places" + index, glm::vec4(to_glm(light.position), id ? light.range : 1));
    program.set("carried_radiances" + index,
                id ? glm::vec3(light.intensity.r, light.intensity.g, light.intensity.b) : glm::vec3(0));
  }
}

void BakedLight::apply_switches(const Controls& controls) {
  for (const pk_probe_info& probe : probes()) {
    const pk_id id = pk_set_find_probe(set(), bake_id_, probe.name);
    pk_probe_desc desc{sizeof desc};
    pk_set_get_probe_desc(set(), id, &desc);
    const std::uint32_t flags = (controls.reflections ? 0 : PK_PROBE_OFF) |
                                (controls.projection && probe.box_projection ? PK_PROBE_BOX_PROJECTION : 0);
    if (std::exchange(desc.flags, flags) != flags) pk_set_change_probe(set_.get(), id, &desc);
  }
  for (const auto& [group, gain] : controls.groups)
    pk_set_tint_group(set_.get(), group.c_str(), {gain, gain, gain});
  for (auto& [group, gain] : layers_) gain = group ? controls.gain(group) : 1;
}

void BakedLight::carry_lights(const Controls& controls, const Camera& camera, float brightness) {
  const auto carry = [&](std::size_t index, bool is_on, glm::vec3 position, glm::vec3 radiance, float range) {
    auto& [id, light] = carried_[index];
    light = {sizeof light,         PK_LIGHT_AMBIENT, to_pk(position), {radiance.r, radiance.g, radiance.b},
             range * camera.scale, camera.scale / 50};
    if (is_on) id ? pk_set_change_light(set_.get(), id, &light) : pk_set_add_light(set_.get(), &light, &id);
    if (!is_on && id) pk_set_remove_light(set_.get(), std::exchange(id, 0));
  };
  const float flame = 3 * brightness * (1 + 0.15F * std::sin(11 * time_) + 0.1F * std::sin(27 * time_));
  carry(0, controls.lantern, camera.position + camera.forward() * camera.scale,
        glm::vec3(1, 0.5F, 0.15F) * flame, 1.5F);
  carry(1, controls.headlight, camera.position, glm::vec3(brightness), 2);
}

void BakedLight::update(const Controls& controls, const Camera& camera, float seconds, float brightness) {
  time_ += std::max(seconds, 0.0F);
  apply_switches(controls);
  carry_lights(controls, camera, brightness);
  gpu_->update({sizeof(pk_frame), seconds, to_pk(camera.position), to_pk(camera.forward()),
                1.7F * Camera::field_of_view});
}

std::vector<pk_probe_info> BakedLight::probes() const {
  std::vector<pk_probe_info> all(pk_bake_probe_count(bake()), {sizeof(pk_probe_info)});
  for (std::uint32_t i = 0; i < all.size(); ++i) pk_bake_probe_info(bake(), i, &all[i]);
  return all;
}

std::vector<pk_grid_info> BakedLight::grids() const {
  std::vector<pk_grid_info> all(pk_bake_grid_count(bake()), {sizeof(pk_grid_info)});
  for (std::uint32_t i = 0; i < all.size(); ++i) pk_grid_get_info(pk_bake_grid(bake(), i), &all[i]);
  return all;
}

bool BakedLight::has_group(const std::string& name) const {
  for (std::uint32_t i = 0; i < pk_bake_group_count(bake()); ++i) {
    if (name == pk_bake_group_name(bake(), i)) return true;
  }
  return name == "default" || std::ranges::count(lamps_, name, &Lamp::group) > 0;
}

}  // namespace viewer
