// Each candidate is measured by sampling it.
#include "baker/scene/lights/main_sun.h"

namespace probekiln {
namespace {

constexpr std::uint32_t sun_samples = 1024;

// Of the angle to its middle. An even disc of this mean cosine is 23 degrees wide.
constexpr float least_mean_cosine = 0.99F;

// Of the whole sky's mean irradiance. Less is only a bright cloud, or the glow around a sun that was cut out.
constexpr float least_sky_fraction = 0.25F;

template <typename Sample>
std::optional<Sun> measure_sun(Sample sample) {
  glm::dvec3 total(0), moment(0);
  for (std::uint32_t i = 0; i < sun_samples; ++i) {
    const LightSample light = sample(Sampler(0, i).next2());
    total += glm::dvec3(light.amount) / double{sun_samples};
    moment += glm::dvec3(light.direction) * (double{mean_component(light.amount)} / sun_samples);
  }
  const double cosine = 3 * glm::length(moment) / (total.r + total.g + total.b);
  if (!(cosine > least_mean_cosine)) return {};
  return Sun{glm::normalize(moment), total * cosine};
}

}  // namespace

std::optional<Sun> find_sky_sun(const SkyLight& sky) {
  if (!sky.has_sun()) return {};
  const std::optional<Sun> sun = measure_sun([&](glm::vec2 u) { return sky.sample(u); });
  return sun && mean_component(sun->irradiance) >= least_sky_fraction * pi * sky.mean_radiance()
             ? sun
             : std::nullopt;
}

std::optional<MainSun> find_main_sun(const Lamps& lamps, const SkyLight& sky) {
  std::optional<MainSun> best;
  const auto consider = [&best](const std::optional<Sun>& sun, const std::optional<Lamp>& lamp) {
    if (sun && (!best || mean_component(sun->irradiance) > mean_component(best->irradiance)))
      best = MainSun{*sun, lamp};
  };
  consider(find_sky_sun(sky), {});
  for (const Lamp& lamp : lamps.baked) {
    if (lamp.light().type == LightType::directional && lamp.light().cookie < 0)
      consider(measure_sun([&](glm::vec2 u) { return lamp.sample({}, u); }), lamp);
  }
  return best;
}

}  // namespace probekiln
