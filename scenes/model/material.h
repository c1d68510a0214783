// A surface as glTF describes it.
#pragma once

#include <algorithm>
#include <array>
#include <glm/mat3x2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <string>

#include "scenes/model/light.h"

namespace probekiln {

enum class Wrap { repeat, clamp, mirror };
enum class AlphaMode { opaque, mask, blend };

struct Texture {
  int image = -1;  // Index into Scene::images; -1 for no texture.
  int uv_set = 0;
  Wrap wrap_u = Wrap::repeat, wrap_v = Wrap::repeat;
  bool nearest = false;
  glm::mat3x2 uv_transform{1};

  explicit operator bool() const { return image >= 0; }
};

// Each texture multiplies the factor that it is named for, with glTF's channels and colour space.
struct Material {
  std::string name;
  glm::vec4 base_color{1};
  float metallic = 1, roughness = 1;
  glm::vec3 emission{0};  // Radiance.
  float normal_scale = 1;
  float ior = 1.5F;
  float specular = 1;
  glm::vec3 specular_color{1};
  float transmission = 0;
  float clearcoat = 0, clearcoat_roughness = 0;
  AlphaMode alpha_mode = AlphaMode::opaque;
  float alpha_cutoff = 0.5F;
  bool double_sided = false;
  std::string group = default_group;  // Of its emission.
  bool unlit = false;                 // Shows its base colour, and reflects nothing.

  // Specular-glossiness: base_color is the diffuse colour, specular_color the reflectance at normal
  // incidence, and the alpha of specular_color_texture multiplies the glossiness, 1 - roughness.
  bool specular_glossiness = false;

  bool is_stand_in = false;  // For meshes that have none.

  Texture base_color_texture, metallic_roughness_texture, emission_texture, normal_texture;
  Texture specular_texture, specular_color_texture, transmission_texture;
  Texture clearcoat_texture, clearcoat_roughness_texture;

  // No light depends on these, and they are read only when asked for.
  Texture occlusion_texture;
  float occlusion_strength = 1;

  [[nodiscard]] bool has_gloss() const { return specular > 0 || metallic > 0 || clearcoat > 0; }

  // Whether it gives light and next to none comes back from it.
  [[nodiscard]] bool only_glows() const {
    return unlit ||
           (emission != glm::vec3(0) && std::max({base_color.r, base_color.g, base_color.b}) <= 0.02F);
  }

  std::array<Texture*, 10> textures() {
    return {&base_color_texture,   &metallic_roughness_texture, &emission_texture,
            &normal_texture,       &specular_texture,           &specular_color_texture,
            &transmission_texture, &clearcoat_texture,          &clearcoat_roughness_texture,
            &occlusion_texture};
  }

  // Its radiance where its textures are white.
  [[nodiscard]] glm::vec3 glow() const { return unlit ? glm::vec3(base_color) : emission; }
};

}  // namespace probekiln
