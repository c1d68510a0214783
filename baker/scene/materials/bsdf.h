// How a surface scatters light toward one viewer: glTF's model, made to conserve energy.
//
// Metal and dielectric share one GGX lobe, since Schlick's Fresnel term is linear in its two ends. The
// diffuse lobe gets what the dielectric's gloss leaves, at both the view and the light direction (Kelemen and
// Szirmay-Kalos, 2001), so the whole is reciprocal and never reflects more than it receives. Transmission is
// that of a thin sheet: light goes straight on.
#pragma once

#include "baker/scene/materials/ggx.h"
#include "baker/scene/materials/textures.h"

namespace probekiln {

// A material with its textures read.
struct SurfaceMaterial {
  glm::vec3 base_color{0};
  float coverage = 1;
  float metallic = 0, roughness = 1;
  glm::vec3 dielectric_f0{0};
  float dielectric_f90 = 0;
  float transmission = 0;
  float clearcoat = 0, clearcoat_roughness = 0;

  [[nodiscard]] SurfaceMaterial at_least_as_rough_as(float least) const {
    SurfaceMaterial rougher = *this;
    rougher.roughness = std::max(roughness, least);
    rougher.clearcoat_roughness = std::max(clearcoat_roughness, least);
    return rougher;
  }
};

SurfaceMaterial read_material(const MeshPoint& point);

// How much of the light from each direction gets through a surface's gloss to its diffuse lobe.
struct DiffuseEntry {
  glm::vec2 dielectric{0};  // Its largest f0, and its f90.
  float roughness = 1;
  float inverse_mean = 1;

  // Relative to the mean over all directions.
  [[nodiscard]] float fraction(float cosine) const {
    if (dielectric.y == 0) return 1;
    return std::max(1 - glm::dot(dielectric, ggx::albedo(cosine, roughness)), 0.0F) * inverse_mean;
  }
};

// What a surface reflects of light from all directions, with its gloss and its coat taken as one lobe.
struct MeanLobes {
  glm::vec3 diffuse_albedo{0}, gloss_albedo{0};
  glm::vec3 f0{0};
  float f90 = 0, roughness = 1;
  glm::vec2 dielectric{0};  // As in DiffuseEntry.
};

MeanLobes mean_lobes(const SurfaceMaterial& material);

class Bsdf {
 public:
  struct Value {
    glm::vec3 reflected{0};  // The BRDF times the cosine at the light.
    float density = 0;       // Of sample(), over solid angle.
  };

  // `view` points away from the surface, on the side of `normal`.
  Bsdf(const SurfaceMaterial& material, glm::vec3 normal, glm::vec3 view);

  [[nodiscard]] glm::vec3 normal() const { return normal_; }
  [[nodiscard]] bool reflects() const { return diffuse_chance_ + gloss_chance_ + coat_chance_ > 0; }

  // The fraction of the light from straight behind that reaches the viewer.
  [[nodiscard]] glm::vec3 passed() const { return passed_; }

  // How often a path should go straight on. The densities of reflection already allow for it.
  [[nodiscard]] float pass_chance() const { return pass_chance_; }

  [[nodiscard]] Value evaluate(glm::vec3 light) const;

  // A direction to reflect in. `choice` is uniform from pass_chance() to 1, and picks the lobe.
  [[nodiscard]] glm::vec3 sample(float choice, glm::vec2 u) const;

  // The diffuse lobe shows its albedo over pi times the irradiance that is weighted by its entry.
  [[nodiscard]] glm::vec3 diffuse_albedo() const { return diffuse_albedo_; }
  [[nodiscard]] const DiffuseEntry& diffuse_entry() const { return entry_; }

  // With the clear coat.
  [[nodiscard]] glm::vec3 gloss_albedo() const { return gloss_albedo_ + coat_albedo_; }

  [[nodiscard]] float roughness() const { return entry_.roughness; }  // Under the coat.

  [[nodiscard]] Bsdf only_gloss() const;

 private:
  void choose_chances();

  glm::vec3 normal_, view_;
  float cos_view_;
  float coat_roughness_;
  DiffuseEntry entry_;
  glm::vec3 diffuse_;  // Over pi, and with the gloss at the view direction taken out.
  glm::vec3 f0_{0};
  float f90_ = 0;
  float coat_ = 0, under_coat_ = 1, coverage_;
  glm::vec3 passed_;
  glm::vec3 diffuse_albedo_, gloss_albedo_{0};
  float coat_albedo_ = 0;
  float diffuse_chance_ = 0, gloss_chance_ = 0, coat_chance_ = 0, pass_chance_ = 0;
};

}  // namespace probekiln
