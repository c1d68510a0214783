// Gives each light those of an edit's values that its type has.
#include "scenes/edits/light_edits.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "scenes/edits/glob.h"
#include "scenes/images/decode.h"
#include "scenes/input/errors.h"
#include "scenes/input/find_file.h"
#include "scenes/light/ies.h"

namespace probekiln {
namespace {

using enum LightType;

const char* name_of(LightType type) {
  return light_type_names[static_cast<std::size_t>(type)];
}

Light new_light(const LightEdit& edit, LightType type) {
  Light light{.name = edit.name, .type = type};
  if ((type != point || edit.ies) && type != ambient) light.rotation = rotation_toward({0, -1, 0});
  if (type == disc) light.radius = 0.5F;
  light.casts_shadows = type != ambient;
  return light;
}

class LightEditor {
 public:
  explicit LightEditor(Scene& scene) : scene_(scene) {}

  void apply(const LightEdit& edit) {
    select(edit);
    set_place(edit);
    set_shape(edit);
    for (Light* light : selected_) {
      light->mode = edit.mode.value_or(light->mode);
      light->group = edit.group.value_or(light->group);
      light->color = edit.color.value_or(light->color);
      light->intensity = edit.intensity.value_or(light->intensity);
      light->bounce = edit.bounce.value_or(light->bounce);
      light->casts_shadows = edit.shadows.value_or(light->casts_shadows);
      light->has_shadowmask = edit.shadowmask.value_or(light->has_shadowmask);
    }
    if (edit.cookie) {
      set("cookie", std::optional(load_cookie(*edit.cookie)), &Light::cookie,
          {point, spot, directional, rectangle, disc});
    }
    if (edit.ies) set_profile(edit);
    if (edit.node) attach_to_nodes(*edit.node);
  }

 private:
  void select(const LightEdit& edit) {
    selected_.clear();
    if (edit.type) {
      selected_.push_back(&scene_.lights.emplace_back(new_light(edit, *edit.type)));
      return;
    }
    for (Light& light : scene_.lights) {
      if (matches_glob(edit.name, light.name) ||
          (light.node >= 0 && matches_glob(edit.name, scene_.nodes[light.node].name))) {
        selected_.push_back(&light);
      }
    }
    if (!selected_.empty()) return;
    if (edit.name == sky_sun_name) {
      fail(
          R"(the level has no light named "{}"; that needs a sky image with a distinct sun, and "sun": "indirect")",
          edit.name);
    }
    std::vector<std::string_view> names = names_of(scene_.lights);
    for (const Light& light : scene_.lights) {
      if (light.node >= 0) names.emplace_back(scene_.nodes[light.node].name);
    }
    fail(R"(the level has no light named "{}" (to add one, give its "type"); {})", edit.name,
         advise_on_pattern(edit.name, names));
  }

  template <typename Value>
  void set(const char* key, const std::optional<Value>& value, Value Light::*member,
           std::initializer_list<LightType> types) {
    if (!value) return;
    bool applied = false;
    for (Light* light : selected_) {
      if (std::find(types.begin(), types.end(), light->type) == types.end()) continue;
      light->*member = *value;
      applied = true;
    }
    if (applied) return;
    std::vector<const char*> names;
    std::transform(types.begin(), types.end(), std::back_inserter(names), name_of);
    fail(R"("{}" does not apply to the {} light "{}"; it is for these types: {})", key,
         name_of(selected_[0]->type), selected_[0]->name, fmt::join(names, ", "));
  }

  // A point's rotation and a directional light's position serve to place their cookies.
  void set_place(const LightEdit& edit) {
    const auto placed = {point, spot, directional, rectangle, disc};
    set("position", edit.position, &Light::position, placed);
    set("rotation", edit.rotation, &Light::rotation, placed);
    if (edit.direction)
      set("direction", std::optional(rotation_toward(*edit.direction)), &Light::rotation, placed);
  }

  void set_shape(const LightEdit& edit) {
    set("range", edit.range, &Light::range, {point, spot, rectangle, disc});
    set("falloff", edit.falloff, &Light::falloff, {point, spot, rectangle, disc});
    set("radius", edit.radius, &Light::radius, {point, spot, disc});
    set("angle", edit.angular_radius, &Light::angular_radius, {directional});
    set("inner_angle", edit.inner_angle, &Light::inner_angle, {spot});
    set("outer_angle", edit.outer_angle, &Light::outer_angle, {spot});
    set("size", edit.size, &Light::size, {directional, rectangle, disc});
    set("spread", edit.half_spread, &Light::half_spread, {rectangle, disc});
    set("cone", edit.has_smoothstep_cone, &Light::has_smoothstep_cone, {spot});
    set("double_sided", edit.double_sided, &Light::double_sided, {rectangle, disc});
    for (Light* light : selected_) {
      if (light->type == disc && edit.size) light->radius = std::max(edit.size->x, edit.size->y) / 2;
      if (light->type == disc && light->radius == 0)
        fail(R"(the disc light "{}" needs a "radius" above 0)", light->name);
      if (edit.inner_angle && light->inner_angle > light->outer_angle) {
        fail(R"("inner_angle" is wider than the "outer_angle" of "{}", which is {:.4g} degrees)", light->name,
             glm::degrees(light->outer_angle));
      }
      light->inner_angle = std::min(light->inner_angle, light->outer_angle);
    }
  }

  void set_profile(const LightEdit& edit) {
    const auto [found, is_new] = profiles_.emplace(*edit.ies, static_cast<int>(scene_.profiles.size()));
    if (is_new) {
      scene_.profiles.push_back(within("the IES file " + to_utf8(*edit.ies), [&] {
        return parse_ies(as_text(read_file(find_file(*edit.ies), limits::bake_file_bytes)));
      }));
    }
    set("ies", std::optional(found->second), &Light::profile, {point, spot});
    for (Light* light : selected_) {
      if (light->profile == found->second && !edit.is_peak_given)
        light->intensity = scene_.profiles[found->second].peak * edit.intensity.value_or(1);
    }
  }

  // The light that was just added gives way to a copy for each node.
  void attach_to_nodes(const std::string& pattern) {
    const Light local = scene_.lights.back();
    scene_.lights.pop_back();
    const std::size_t count = scene_.lights.size();
    for (int i = 0; i < std::ssize(scene_.nodes); ++i) {
      const Node& node = scene_.nodes[i];
      if (!matches_glob(pattern, node.name)) continue;
      Light& light = scene_.lights.emplace_back(local);
      light.node = i;
      light.position = node.transform * glm::dvec4(local.position, 1);
      light.rotation = orientation_of(node.transform * glm::dmat4(glm::mat4_cast(local.rotation)));
      if (!glm::all(glm::lessThanEqual(glm::abs(light.position), glm::dvec3(limits::coordinate))))
        fail("on the node \"{}\" it lies beyond the limit of {:g} on coordinates", node.name,
             limits::coordinate);
    }
    if (scene_.lights.size() == count)
      fail("no node's name matches \"{}\"; {}", pattern, advise_on_pattern(pattern, names_of(scene_.nodes)));
  }

  int load_cookie(const std::filesystem::path& path) {
    const auto [found, is_new] = cookies_.emplace(path, static_cast<int>(scene_.images.size()));
    if (is_new) {
      scene_.images.push_back(
          within("the cookie " + to_utf8(path), [&] { return decode_texture(read_file(find_file(path))); }));
    }
    return found->second;
  }

  Scene& scene_;
  std::vector<Light*> selected_;
  std::map<std::filesystem::path, int> cookies_, profiles_;
};

}  // namespace

void edit_lights(std::span<const LightEdit> edits, Scene& scene) {
  LightEditor editor(scene);
  for (std::size_t i = 0; i < edits.size(); ++i)
    within(fmt::format("lights[{}]", i), [&] { editor.apply(edits[i]); });
}

glm::quat rotation_toward(glm::dvec3 direction) {
  direction = glm::normalize(direction);
  const bool is_vertical = std::hypot(direction.x, direction.z) < 1e-6;
  return glm::quatLookAtRH(direction, is_vertical ? glm::dvec3(0, 0, direction.y) : glm::dvec3(0, 1, 0));
}

}  // namespace probekiln
