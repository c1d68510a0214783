// Evaluates and samples the surface model.
#include "baker/scene/materials/bsdf.h"

#include <array>
#include <glm/common.hpp>

namespace probekiln {
namespace {

constexpr glm::vec2 coat_reflectance(0.04F, 1);

// Five bands of the cosine, and their weights in a mean over the hemisphere.
constexpr std::array<glm::vec2, 5> cosine_bands = {
    {{0.067F, 0.01F}, {0.217F, 0.08F}, {0.408F, 0.16F}, {0.662F, 0.39F}, {0.904F, 0.36F}}};

}  // namespace

SurfaceMaterial read_material(const MeshPoint& point) {
  const Material& m = point.material();
  SurfaceMaterial s;
  if (m.alpha_mode == AlphaMode::blend) s.coverage = point.coverage();
  if (m.unlit) return s;
  s.base_color = point.base_color();
  if (m.specular_glossiness) {
    const glm::vec4 texel = point.sample(m.specular_color_texture, Encoding::srgb);
    s.dielectric_f0 = m.specular_color * glm::vec3(texel);
    s.dielectric_f90 = 1;
    s.roughness = 1 - (1 - m.roughness) * texel.a;
    return s;
  }
  if (m.metallic > 0 || m.specular > 0) {
    const glm::vec4 texel = point.sample(m.metallic_roughness_texture);
    s.metallic = std::min(m.metallic * texel.b, 1.0F);
    s.roughness = m.roughness * texel.g;
    const glm::vec3 tint =
        m.specular_color * glm::vec3(point.sample(m.specular_color_texture, Encoding::srgb));
    s.dielectric_f90 = m.specular * point.sample(m.specular_texture).a;
    s.dielectric_f0 = glm::min(square((m.ior - 1) / (m.ior + 1)) * tint, 1.0F) * s.dielectric_f90;
  }
  if (m.transmission > 0)
    s.transmission = std::min(m.transmission * point.sample(m.transmission_texture).r, 1.0F);
  if (m.clearcoat > 0) {
    s.clearcoat = m.clearcoat * point.sample(m.clearcoat_texture).r;
    s.clearcoat_roughness = m.clearcoat_roughness * point.sample(m.clearcoat_roughness_texture).g;
  }
  return s;
}

MeanLobes mean_lobes(const SurfaceMaterial& material) {
  MeanLobes mean{
      .diffuse_albedo = material.base_color * ((1 - material.metallic) * (1 - material.transmission)),
      .roughness = material.roughness};
  if (material.metallic > 0 || material.dielectric_f90 > 0) {
    const glm::vec2 lobe = ggx::mean_albedo(material.roughness);
    mean.dielectric = {max_component(material.dielectric_f0), material.dielectric_f90};
    mean.f0 = glm::mix(material.dielectric_f0, material.base_color, material.metallic);
    mean.f90 = glm::mix(material.dielectric_f90, 1.0F, material.metallic);
    mean.gloss_albedo = mean.f0 * lobe.x + mean.f90 * lobe.y;
    mean.diffuse_albedo *= std::max(1 - glm::dot(mean.dielectric, lobe), 0.0F);
  }
  if (material.clearcoat > 0) {
    const glm::vec2 coat = material.clearcoat * coat_reflectance;
    std::array<float, cosine_bands.size()> entering{};
    for (std::size_t i = 0; i < entering.size(); ++i)
      entering[i] = 1 - glm::dot(coat, ggx::albedo(cosine_bands[i].x, material.clearcoat_roughness));
    float through = 0;
    for (std::size_t i = 0; i < entering.size(); ++i) {
      for (std::size_t k = 0; k < entering.size(); ++k)
        through += cosine_bands[i].y * cosine_bands[k].y * std::min(entering[i], entering[k]);
    }
    const float reflected = glm::dot(coat, ggx::mean_albedo(material.clearcoat_roughness));
    mean.diffuse_albedo *= through;
    mean.gloss_albedo = mean.gloss_albedo * through + reflected;
    mean.f0 = mean.f0 * through + coat.x;
    mean.f90 = glm::mix(mean.f90, 1.0F, material.clearcoat);
    mean.roughness = glm::mix(mean.roughness, material.clearcoat_roughness,
                              reflected / (mean_component(mean.gloss_albedo) + 1e-30F));
    mean.dielectric = {mean.dielectric.x + coat.x, glm::mix(mean.dielectric.y, 1.0F, material.clearcoat)};
  }
  mean.diffuse_albedo *= material.coverage;
  mean.gloss_albedo *= material.coverage;
  return mean;
}

Bsdf::Bsdf(const SurfaceMaterial& material, glm::vec3 normal, glm::vec3 view)
    : normal_(normal),
      view_(view),
      cos_view_(std::clamp(glm::dot(normal, view), 1e-5F, 1.0F)),
      coat_roughness_(material.clearcoat_roughness),
      entry_{.roughness = material.roughness},
      coverage_(material.coverage) {
  glm::vec3 body = material.base_color * (1 - material.metallic);
  if (material.metallic > 0 || material.dielectric_f90 > 0) {
    entry_.dielectric = {max_component(material.dielectric_f0), material.dielectric_f90};
    f0_ = glm::mix(material.dielectric_f0, material.base_color, material.metallic);
    f90_ = glm::mix(material.dielectric_f90, 1.0F, material.metallic);
    const glm::vec2 lobe = ggx::albedo(cos_view_, entry_.roughness);
    gloss_albedo_ = f0_ * lobe.x + f90_ * lobe.y;
    body *= std::max(1 - glm::dot(entry_.dielectric, lobe), 0.0F);
    entry_.inverse_mean =
        1 / std::max(1 - glm::dot(entry_.dielectric, ggx::mean_albedo(entry_.roughness)), 1e-3F);
  }
  float coat_entry = 1;
  if (material.clearcoat > 0) {
    coat_ = material.clearcoat;
    coat_albedo_ = coat_ * glm::dot(coat_reflectance, ggx::albedo(cos_view_, coat_roughness_));
    under_coat_ = std::max(1 - coat_albedo_, 0.0F);
    // The mean of what evaluate() lets through the coat.
    coat_entry = 0;
    for (const glm::vec2 band : cosine_bands) {
      const float entering = 1 - coat_ * glm::dot(coat_reflectance, ggx::albedo(band.x, coat_roughness_));
      coat_entry += band.y * std::min(entering / std::max(under_coat_, 1e-6F), 1.0F);
    }
  }
  diffuse_ = body * ((1 - material.transmission) / pi);
  passed_ = body * (material.transmission * under_coat_ * coverage_) + (1 - coverage_);
  diffuse_albedo_ = body * ((1 - material.transmission) * under_coat_ * coat_entry * coverage_);
  gloss_albedo_ *= under_coat_ * coverage_;
  coat_albedo_ *= coverage_;
  choose_chances();
}

void Bsdf::choose_chances() {
  const glm::vec4 fractions(max_component(diffuse_albedo_), max_component(gloss_albedo_), coat_albedo_,
                            max_component(passed_));
  const float albedo = fractions.x + fractions.y + fractions.z + fractions.w;
  const glm::vec4 chances = albedo > 1e-20F ? fractions / albedo : glm::vec4(0);
  diffuse_chance_ = chances.x;
  gloss_chance_ = chances.y;
  coat_chance_ = chances.z;
  pass_chance_ = chances.w;
}

Bsdf Bsdf::only_gloss() const {
  Bsdf rest = *this;
  rest.diffuse_ = rest.diffuse_albedo_ = rest.passed_ = glm::vec3(0);
  rest.choose_chances();
  return rest;
}

Bsdf::Value Bsdf::evaluate(glm::vec3 light) const {
  const float cos_light = glm::dot(normal_, light);
  if (cos_light <= 1e-6F) return {};
  Value value;
  if (diffuse_chance_ > 0)
    value = {diffuse_ * entry_.fraction(cos_light), diffuse_chance_ * cosine_density(cos_light)};
  float under_coat = 1;
  if (coat_ > 0) {
    const float entering = 1 - coat_ * glm::dot(coat_reflectance, ggx::albedo(cos_light, coat_roughness_));
    under_coat = std::clamp(entering, 0.0F, under_coat_);
    value.reflected *= under_coat;
  }
  if (gloss_chance_ > 0 || coat_chance_ > 0) {
    const glm::vec3 half = glm::normalize(view_ + light);
    const float blend = ggx::fresnel_blend(glm::dot(view_, half));
    const auto lobe = [&](float roughness, float chance) {
      const float alpha = ggx::alpha_of(roughness), facets = ggx::distribution(normal_, half, alpha);
      value.density += chance * ggx::sample_density(facets, cos_view_, alpha);
      return facets * ggx::visibility(cos_view_, cos_light, alpha);
    };
    value.reflected +=
        glm::mix(f0_, glm::vec3(f90_), blend) * (under_coat * lobe(entry_.roughness, gloss_chance_));
    if (coat_ > 0) {
      value.reflected += coat_ * glm::mix(coat_reflectance.x, coat_reflectance.y, blend) *
                         lobe(coat_roughness_, coat_chance_);
    }
  }
  value.reflected *= cos_light * coverage_;
  return value;
}

glm::vec3 Bsdf::sample(float choice, glm::vec2 u) const {
  const Frame frame(normal_);
  choice -= pass_chance_;
  if (choice >= gloss_chance_ + coat_chance_) return frame.to_world(sample_cosine(u));
  const float alpha = ggx::alpha_of(choice < gloss_chance_ ? entry_.roughness : coat_roughness_);
  return frame.to_world(ggx::sample(frame.to_local(view_), alpha, u));
}

}  // namespace probekiln
