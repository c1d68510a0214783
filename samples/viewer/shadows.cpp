// Only the first sun casts a shadow. A point lamp has the six faces of a cube in one map.
#include "shadows.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "scenes/model/bounds.h"

namespace viewer {
namespace {

constexpr int map_side = 2048;
constexpr std::size_t most_lamps = 24;  // As in lamps.glsl.
constexpr float widest_cone = 1.4F, decal_angle = 0.5F;
constexpr int face_side = map_side / 3;
constexpr float face_fill = 0.98F;  // Leaves room for the filter.

float importance(const Lamp& lamp, const Camera& camera) {
  const glm::vec3 way = lamp.position - camera.position;
  return lamp.kind == Lamp::sun
             ? INFINITY
             : glm::length(lamp.intensity) / (glm::dot(way, way) + camera.scale * camera.scale);
}

glm::mat4 looking(glm::vec3 from, glm::vec3 along) {
  return glm::lookAt(from, from + along, std::abs(along.y) < 0.9F ? glm::vec3(0, 1, 0) : glm::vec3(1, 0, 0));
}

// It covers the level within some rooms of the camera's first place, and is as deep as all of it.
glm::mat4 sun_projection(const Lamp& sun, const probekiln::Scene& scene, const Camera& camera) {
  const glm::mat4 view = looking(camera.position, sun.direction);
  probekiln::Bounds seen;
  for (const probekiln::WorldBounds& box : probekiln::instance_bounds(scene)) {
    for (int corner = 0; corner < 8; ++corner) seen.add(glm::vec3(view * glm::vec4(box.corner(corner), 1)));
  }
  const glm::vec3 low = glm::max(seen.low, -12 * camera.scale), high = glm::min(seen.high, 12 * camera.scale);
  return glm::ortho(low.x, high.x, low.y, high.y, -seen.high.z - camera.scale, -seen.low.z + camera.scale) *
         view;
}

// As point_shadow in lamps.glsl reads them.
std::array<glm::mat4, 6> cube_views(glm::vec3 position, float near) {
  std::array<glm::mat4, 6> views{};
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2;
    views[face][(axis + 1) % 3].x = views[face][(axis + 2) % 3].y = face_fill;
    views[face][axis].z = views[face][axis].w = face % 2 ? -1 : 1;
    views[face][3].z = -2 * near;
    views[face] = glm::translate(views[face], -position);
  }
  return views;
}

const Lamp* first_sun(const BakedLight& light) {
  const auto sun = std::ranges::find_if(
      light.lamps(), [](const Lamp& lamp) { return lamp.kind == Lamp::sun && lamp.casts_shadows; });
  return sun == light.lamps().end() ? nullptr : &*sun;
}

}  // namespace

Shadows::Shadows() : maps_(new_texture(GL_TEXTURE_2D_ARRAY, GL_LINEAR)) {
  glTexStorage3D(GL_TEXTURE_2D_ARRAY, 1, GL_DEPTH_COMPONENT32F, map_side, map_side, decal_layer + 1);
  glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
  glGenFramebuffers(1, &frame_);
  const pk_set_desc desc{.struct_size = sizeof desc, .slot_count = lamp_slots};
  slots_ = pk::make_slots(&desc);
}

void Shadows::draw_map(std::uint32_t layer, std::span<const glm::mat4> views, const LevelMeshes& meshes,
                       bool has_props) {
  projections_[layer] = views[0];
  glBindFramebuffer(GL_FRAMEBUFFER, frame_);
  glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, maps_, 0, static_cast<GLint>(layer));
  glClear(GL_DEPTH_BUFFER_BIT);
  program_.use();
  const int side = views.size() > 1 ? face_side : map_side;
  for (int i = 0; i < std::ssize(views); ++i) {
    glViewport(i % 3 * side, i / 3 * side, side, side);
    program_.set("view_projection", views[i]);
    meshes.draw(program_, {LevelMeshes::Pass::shadow, false, has_props});
  }
}

void Shadows::project(const probekiln::Image& picture, const Camera& camera, float brightness) {
  bind_texture(decal_unit, GL_TEXTURE_2D, upload_image(picture, true));
  decal_ = {Lamp::projector, "", glm::vec3(12 * brightness * camera.scale * camera.scale), camera.position,
            camera.forward()};
  const float aspect = static_cast<float>(picture.width) / static_cast<float>(picture.height);
  projections_[decal_layer] = glm::infinitePerspective(decal_angle, aspect, camera.scale / 40) *
                              looking(camera.position, camera.forward());
  is_stale_ = true;
}

void Shadows::update(const BakedLight& light, const LevelMeshes& meshes, const Controls& controls,
                     const Camera& camera, float seconds) {
  const std::vector<Lamp>& lamps = light.lamps();
  std::vector<pk_claim> claims;
  for (std::uint32_t i = 0; i < lamps.size(); ++i) {
    if (lamps[i].kind != Lamp::sun && lamps[i].casts_shadows)
      claims.push_back({i + 1, importance(lamps[i], camera)});
  }
  pk_slots_update(slots_.get(), claims.data(), claims.size(), seconds);

  is_stale_ |= std::exchange(had_props_, controls.props) != controls.props;
  for (std::uint32_t i = 0; i < lamp_slots; ++i) {
    const pk_slot owner = slot(i);
    if (owner.id == 0 || owner.id > lamps.size() || !(owner.needs_upload || is_stale_)) continue;
    const Lamp& lamp = lamps[owner.id - 1];
    const float near = camera.scale / 40;
    if (lamp.kind == Lamp::point) {
      draw_map(i, cube_views(lamp.position, near), meshes, controls.props);
    } else {
      const glm::mat4 lens =
          glm::infinitePerspective(2 * std::min(lamp.outer_angle, widest_cone), 1.0F, near);
      draw_map(i, std::array{lens * looking(lamp.position, lamp.direction)}, meshes, controls.props);
    }
  }
  if (decal_ && is_stale_)
    draw_map(decal_layer, std::array{projections_[decal_layer]}, meshes, controls.props);
  if (const Lamp* sun = first_sun(light); sun && is_stale_) {
    draw_map(sun_layer, std::array{sun_projection(*sun, meshes.scene, camera)}, meshes, controls.props);
    const glm::mat4 rows = glm::transpose(projections_[sun_layer]);
    sun_texel_ = 2.0F / map_side / std::min(glm::length(glm::vec3(rows[0])), glm::length(glm::vec3(rows[1])));
  }
  is_stale_ = false;
  bind_texture(shadow_unit, GL_TEXTURE_2D_ARRAY, maps_);
}

void Shadows::describe_lamps(const Program& program, const BakedLight& light, const Controls& controls,
                             const Camera& camera) const {
  const std::vector<Lamp>& lamps = light.lamps();
  std::vector<std::uint32_t> order(lamps.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(),
                           [&](std::uint32_t i) { return importance(lamps[i], camera); });
  const Lamp* const decal = decal_ && controls.decal ? &*decal_ : nullptr;
  order.resize(std::min(order.size(), most_lamps - (decal ? 1 : 0)));
  const std::size_t count = order.size() + (decal ? 1 : 0);
  program.set("lamp_count", static_cast<int>(count));
  for (std::size_t i = 0; i < count; ++i) {
    const Lamp& lamp = decal && i == order.size() ? *decal : lamps[order[i]];
    glm::vec3 shadow(0);  // The layer, how much of it shows, and its texel's width.
    if (&lamp == first_sun(light)) shadow = {sun_layer, 1, sun_texel_};
    if (&lamp == decal) shadow = {decal_layer, 1, 2 * decal_angle / map_side};
    for (std::uint32_t s = 0; s < lamp_slots && i < order.size(); ++s) {
      if (slot(s).id != order[i] + 1) continue;
      shadow = {s, slot(s).fade,
                lamp.kind == Lamp::point ? 2.0F / face_side
                                         : 2 * std::tan(std::min(lamp.outer_angle, widest_cone)) / map_side};
    }
    shadow.y *= controls.shadows ? 1 : 0;
    const auto set = [&](const char* member, auto value) {
      program.set(fmt::format("lamps[{}].{}", i, member), value);
    };
    set("kind", int{lamp.kind});
    set("intensity", lamp.intensity * controls.gain(lamp.group));
    set("position", lamp.position);
    set("direction", lamp.direction);
    set("shape", glm::vec3(lamp.range, std::cos(lamp.inner_angle), std::cos(lamp.outer_angle)));
    set("shadow", shadow);
  }
  for (std::size_t i = 0; i < projections_.size(); ++i)
    program.set(fmt::format("shadow_projections[{}]", i), projections_[i]);
}

}  // namespace viewer
