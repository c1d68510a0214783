// The lights of KHR_lights_punctual.
#include "baker/lights/lamps.h"

namespace probekiln {

Lamp::Lamp(const Light& light, glm::vec3 position)
    : type_(light.type),
      position_(position),
      axis_(light.rotation * glm::vec3(0, 0, -1)),
      intensity_(light.color * light.intensity),
      range_(light.range),
      cos_outer_(std::cos(light.outer_angle)),
      cone_scale_(1 / std::max(std::cos(light.inner_angle) - cos_outer_, 1e-6F)) {}

LightSample Lamp::sample(glm::vec3 point) const {
  if (type_ == LightType::directional) return {-axis_, infinity, intensity_};
  const glm::vec3 offset = position_ - point;
  const float squared = glm::dot(offset, offset), distance = std::sqrt(squared);
  if (!(squared > 1e-10F)) return {};  // At the lamp itself its light has no direction and no finite value.
  const glm::vec3 direction = offset / distance;
  float falloff = 1 / squared;
  if (range_ > 0) falloff *= std::max(1 - square(square(distance / range_)), 0.0F);
  if (type_ == LightType::spot) {
    falloff *= square(std::clamp((-glm::dot(direction, axis_) - cos_outer_) * cone_scale_, 0.0F, 1.0F));
  }
  // Stopping short lets a lamp that lies exactly on a ceiling shine.
  return {direction, distance * (1 - 1e-4F), intensity_ * falloff};
}

LightBounds Lamp::bounds() const {
  LightBounds bounds{{position_, position_, position_}, mean_component(intensity_)};
  if (type_ == LightType::spot) {
    // 0.3 at the rim of the cone, and rising inward.
    const float steepness = 1 / std::max(1 - cos_outer_, 0.05F);
    bounds.axis = axis_ * steepness;
    bounds.spread = 0.3F - cos_outer_ * steepness;
  }
  return bounds;
}

Lamps::Lamps(const Geometry& geometry) {
  std::vector<LightBounds> local_bounds;
  std::vector<double> sun_weights;
  for (const Light& light : geometry.scene().lights) {
    const Lamp lamp(light, geometry.from_world(light.position));
    if (light.mode == LightMode::off || !(lamp.bounds().intensity > 0)) continue;
    if (light.mode == LightMode::baked) baked_.push_back(lamp);
    if (light.type == LightType::directional) {
      suns_.push_back(lamp);
      sun_weights.push_back(lamp.bounds().intensity);
    } else {
      local_.push_back(lamp);
      local_bounds.push_back(lamp.bounds());
    }
  }
  tree_ = LightTree(local_bounds);
  sun_choice_ = Distribution(sun_weights);
}

LightSample Lamps::sample_local(const Receiver& receiver, float choice) const {
  const LightTree::Pick pick = tree_.pick(receiver, choice);
  if (pick.probability == 0) return {};
  LightSample sample = local_[pick.light].sample(receiver.position);
  sample.amount /= pick.probability;
  return sample;
}

LightSample Lamps::sample_sun(const Receiver& receiver, float choice) const {
  const Distribution::Pick pick = sun_choice_.pick(choice);
  LightSample sample = suns_[pick.index].sample(receiver.position);
  sample.amount /= pick.probability;
  return sample;
}

}  // namespace probekiln
