// A fan of rays on each point of the compass. The furthest and the highest hit of a fan give its wall.
#include "baker/reach/outlook.h"

#include "baker/math/quantile.h"
#include "baker/reach/walls.h"

namespace probekiln {
namespace {

constexpr struct {
  int fans = 16;
  std::array<float, 8> rises = {-35, -12, 0, 10, 22, 36, 52, 70};  // Degrees.
  float highest_wall = 30, overhead = 45;
  // A wall encloses nothing from further than this many times the space's height.
  float farthest_wall = 6;
  // An open side is taken to be this many heights away.
  float open_depth = 4;
  // Furniture stands within this fraction of the way to the wall. Its faces are upright, or level.
  float furniture_depth = 0.85F, level_top = 0.95F;
  float tower = 0.75F;  // Of the horizon.
  // Rays that pass over a wall leave its height too low, by up to this much.
  float underestimate = 1.3F;
  float nearby_eyes = 1.5F;
  // An opening lets this many of these rays through, and a crack does not.
  std::uint32_t opening_rays = 512;
  int least_opening = 3;
} looking;

struct Fan {
  float top = 0, wall = 0, level = infinity;  // `level` is the distance at eye level.
  bool has_low_ceiling = false;
  bool is_cut_short = false;  // Its wall goes on above its steepest ray.
  std::vector<float> low_fronts;
};

glm::vec2 bearing(std::size_t fan) {
  return on_circle((static_cast<float>(fan) + 0.13F) / static_cast<float>(looking.fans));
}

// The least width of the walls' outline, and its length across that, which are the same from anywhere in a
// room. What one fan alone sees through a door is left out.
std::pair<float, float> measure_plan(std::span<const Fan> fans, float open) {
  const auto wall = [&](std::size_t i) {
    return fans[i % fans.size()].wall > 0 ? std::min(fans[i % fans.size()].wall, open) : open;
  };
  std::vector<glm::vec2> outline;
  for (std::size_t i = 1; i <= fans.size(); ++i)
    outline.push_back(bearing(i % fans.size()) * std::min(wall(i), std::max(wall(i - 1), wall(i + 1))));
  std::vector<float> widths;
  for (std::size_t i = 0; i < fans.size(); ++i) {
    const glm::vec2 across = on_circle(static_cast<float>(i) / static_cast<float>(2 * fans.size()));
    const auto [low, high] =
        std::ranges::minmax(outline, {}, [&](glm::vec2 point) { return glm::dot(point, across); });
    widths.push_back(glm::dot(high - low, across));
  }
  const auto least = std::ranges::min_element(widths);
  return {*least, widths[(least - widths.begin() + widths.size() / 2) % widths.size()]};
}

}  // namespace

std::optional<Contact> first_obstacle(const TracedScene& scene, glm::vec3 origin, glm::vec3 direction,
                                      float length) {
  return first_contact(scene, origin, direction, length, mask::everything);
}

Outlook::Outlook(const TracedScene& scene, const glm::mat3& axes, glm::vec3 floor, float eye_height,
                 float horizon) {
  const glm::vec3 eye = floor + upward * eye_height;
  nearby.add(floor * axes);
  if (const auto ceiling = first_obstacle(scene, floor, upward, horizon)) headroom = ceiling->distance;
  std::vector<Fan> fans(looking.fans);
  float hits = 0, walls = 0, overhead = 0;
  for (int i = 0; i < looking.fans; ++i) {
    const glm::vec2 flat = bearing(i);
    Fan& fan = fans[i];
    for (const float degrees : looking.rises) {
      const float run = std::cos(glm::radians(degrees)), rise = std::sin(glm::radians(degrees));
      const auto contact =
          first_obstacle(scene, eye, axes * glm::vec3(flat.x * run, rise, flat.y * run), horizon);
      overhead += degrees > looking.overhead ? 1 : 0;
      if (!contact) continue;
      const SurfacePoint& surface = contact->surface;
      const float away = contact->distance * run, above = surface.position.y - floor.y;
      if (away < looking.nearby_eyes * eye_height && above > 0) nearby.add(surface.position * axes);
      if (degrees == looking.rises[0] && above < -eye_height / 4)
        raised += 1 / static_cast<float>(looking.fans);
      // The floor tells nothing.
      if (!is_steep(surface.normal) && surface.normal.y > 0 && (above < eye_height / 8 || degrees >= 0))
        continue;
      ++hits;
      roofed += degrees > looking.overhead ? 1 : 0;
      backs += surface.is_front ? 0 : 1;
      sure_backs += surface.is_front || contact->material->double_sided ? 0 : 1;
      glowing += surface.is_front && contact->material->emission != glm::vec3(0) ? 1 : 0;
      if (degrees <= 0 && surface.is_front &&
          (is_plumb(surface.normal) || surface.normal.y > looking.level_top))
        fan.low_fronts.push_back(away);
      if (degrees == 0) fan.level = away;
      if (degrees >= 0) fan.top = std::max(fan.top, above);
      fan.has_low_ceiling |= degrees > 0 && degrees < looking.highest_wall && !is_steep(surface.normal);
      if (!is_steep(surface.normal)) continue;
      ++walls;
      fan.is_cut_short = degrees == looking.rises.back();
      plumb += is_plumb(surface.normal) ? 1 : 0;
      if (degrees >= 0 && degrees < looking.highest_wall) fan.wall = std::max(fan.wall, away);
    }
  }
  for (int i = 0; i < looking.fans; ++i) {
    const glm::vec3 direction = axes * glm::vec3(bearing(i).x, 0, bearing(i).y);
    if (fans[i].level < infinity && !has_clear_way(scene, floor + upward * (looking.tower * horizon),
                                                   floor + upward * (looking.tower * horizon) +
                                                       direction * (fans[i].level + horizon / 8)))
      towering += 1 / static_cast<float>(looking.fans);
  }
  std::vector<float> tops;
  for (const Fan& fan : fans) {
    if (fan.top > 0) tops.push_back(fan.top);
    for (const float away : fan.low_fronts) furniture += away < looking.furniture_depth * fan.wall ? 1 : 0;
    nearest = std::min(nearest, fan.level);
  }
  for (float* count : {&backs, &sure_backs, &furniture, &glowing}) *count /= std::max(hits, 1.0F);
  plumb /= std::max(walls, 1.0F);
  roofed /= overhead;
  if (tops.empty()) return;
  crest = quantile(tops, 0.8F);
  tops.clear();
  for (const Fan& fan : fans) {
    if (fan.top > 0) tops.push_back(fan.is_cut_short ? std::max(fan.top, crest) : fan.top);
  }
  height = std::max(quantile(tops, 0.35F), std::min(headroom, crest));
  float closed = 0;
  for (std::size_t i = 0; i < fans.size(); ++i) {
    const Fan &fan = fans[i], &opposite = fans[(i + fans.size() / 2) % fans.size()];
    const float share = 1 / static_cast<float>(fans.size());
    walled += fan.level < looking.farthest_wall * height ? share : 0;
    even += fan.top > 0.7F * height && fan.top < 1.5F * height ? share : 0;
    if (fan.level < looking.farthest_wall * height || fan.has_low_ceiling) {
      span += 2 * std::min(fan.wall > 0 ? fan.wall : infinity, looking.open_depth * height);
      ++closed;
    }
    narrowest = std::min(narrowest, fan.level + opposite.level);
  }
  span = closed > 0 ? span / closed : 2 * looking.open_depth * height;
  if (is_walled_in() && !is_roofed()) height = std::min(crest, looking.underestimate * height);
  std::tie(width, length) = measure_plan(fans, looking.open_depth * height);
}

bool sees_lamp(const TracedScene& scene, glm::vec3 point, float range) {
  return std::ranges::any_of(scene.geometry.scene().lights, [&](const Light& light) {
    const glm::vec3 place = scene.geometry.from_world(light.position);
    // A lamp may lie on the ceiling, or just within it.
    return light.mode != LightMode::off && light.type != LightType::directional &&
           light.type != LightType::ambient && glm::distance(point, place) < range &&
           is_in_view(scene, point, glm::mix(point, place, 0.99F));
  });
}

bool sees_out(const TracedScene& scene, const glm::mat3& axes, glm::vec3 point, float range) {
  int far = 0;
  for (std::uint32_t i = 0; i < looking.opening_rays; ++i)
    far += first_contact(scene, point, axes * fibonacci_direction(i, looking.opening_rays), range) ? 0 : 1;
  return far >= looking.least_opening;
}

bool has_any_light(const TracedScene& scene, glm::vec3 floor) {
  for (std::uint32_t walk = 0; walk < 4; ++walk) {
    Sampler sampler(0, walk);
    if (finds_light(scene, {floor, upward, 0, true}, sampler)) return true;
  }
  return false;
}

}  // namespace probekiln
