// The manifest says which they are, since flags that are no longer known may have made or scaled them. The
// level has what it leaves out: sizes, falloffs and cookies.
#include "pipeline/view/live_lamps.h"

#include <glm/gtc/color_space.hpp>
#include <glm/gtc/quaternion.hpp>

#include "baker/math/warps.h"
#include "baker/scene/lights/mounting.h"
#include "formats/files/contents.h"
#include "scenes/input/errors.h"
#include "scenes/input/files.h"

namespace probekiln {
namespace {

glm::vec3 vector_in(const OutputJson& list) {
  return {list.at(0).get<float>(), list.at(1).get<float>(), list.at(2).get<float>()};
}

Light read_lamp(const OutputJson& entry, const Scene& scene) {
  const auto type = std::ranges::find(light_type_names, entry.at("type").get<std::string>());
  if (type == light_type_names.end()) fail("a lamp's type is unknown");
  Light lamp{.name = entry.at("name"),
             .type = static_cast<LightType>(type - light_type_names.begin()),
             .position = vector_in(entry.at("position"))};
  const glm::vec3 ahead(0, 0, -1), direction = vector_in(entry.at("direction"));
  const auto own = std::ranges::find_if(scene.lights, [&](const Light& light) {
    return light.name == lamp.name && light.type == lamp.type &&
           glm::vec3(light.position) == glm::vec3(lamp.position) &&
           glm::distance(light.rotation * ahead, direction) < 1e-4F;
  });
  lamp.rotation = glm::quat(ahead, direction);
  if (own != scene.lights.end()) lamp = *own;
  lamp.group = entry.at("group");
  lamp.color = vector_in(entry.at("color"));
  lamp.intensity = entry.at("intensity");
  lamp.range = entry.at("range");
  lamp.inner_angle = glm::radians(entry.at("inner_angle").get<float>());
  lamp.outer_angle = glm::radians(entry.at("outer_angle").get<float>());
  lamp.casts_shadows = entry.at("shadows");
  return lamp;
}

// A game need not ship the manifest, and then the level's own lamps are the best guess.
std::vector<Light> find_live_lamps(const std::filesystem::path& bake, const Scene& scene) {
  std::vector<Light> lamps;
  try {
    const OutputJson manifest = OutputJson::parse(read_file(bake / manifest_name));
    for (const OutputJson& entry : manifest.at("lamps")) lamps.push_back(read_lamp(entry, scene));
  } catch (const std::exception&) {
    lamps = scene.lights;
    std::erase_if(lamps, [](const Light& lamp) { return lamp.mode != LightMode::indirect; });
  }
  return lamps;
}

// -1 if its shadows are not baked.
int find_masked_lamp(const pk::Bake& bake, const Light& lamp) {
  pk_lamp_info info{.struct_size = sizeof info};
  for (std::uint32_t i = 0; pk_bake_lamp_info(bake.get(), i, &info) == PK_OK; ++i) {
    if (lamp.name.starts_with(info.name) && glm::vec3(to_glm(info.position)) == glm::vec3(lamp.position))
      return static_cast<int>(i);
  }
  return -1;
}

}  // namespace

OutputJson describe_profiles(const Scene& scene) {
  constexpr int rows = 512, columns = 32;
  OutputJson list = OutputJson::array();
  for (const Profile& profile : scene.profiles) {
    std::vector<int> texels;
    for (int i = 0; i < rows * columns; ++i) {
      const glm::vec2 at =
          (glm::vec2(glm::ivec2(i % columns, i / columns)) + 0.5F) / glm::vec2(columns, rows);
      const glm::vec2 flat = -on_circle(at.x) * std::sin(pi * at.y);
      const glm::vec3 share(profile.share_toward({flat, -std::cos(pi * at.y)}));
      texels.push_back(static_cast<int>(std::lround(255 * glm::convertLinearToSRGB(share).r)));
    }
    list.push_back({{"width", columns}, {"height", rows}, {"texels", texels}});
  }
  return list;
}

OutputJson describe_live_lamps(const std::filesystem::path& folder, const pk::Bake& bake,
                               const Geometry& geometry, const Intersector& intersector) {
  OutputJson list = OutputJson::array();
  for (const Light& lamp : find_live_lamps(folder, geometry.scene())) {
    const Mounting mounting = find_mounting(lamp, geometry, intersector);
    const glm::vec2 size = lamp.type == LightType::disc
                               ? 2 * lamp.radius * lamp.size / std::max(lamp.size.x, lamp.size.y)
                               : lamp.size;
    list.push_back({{"type", light_type_names[static_cast<std::size_t>(lamp.type)]},
                    {"group", lamp.group},
                    {"light", json_of(lamp.color * lamp.intensity)},
                    {"position", json_of(glm::vec3(lamp.position) + mounting.shift)},
                    {"rotation", json_of(lamp.rotation)},
                    {"range", lamp.range},
                    {"falloff", lamp.falloff},
                    {"innerAngle", lamp.inner_angle},
                    {"outerAngle", lamp.outer_angle},
                    {"radius", lamp.radius},
                    {"size", {size.x, size.y}},
                    {"doubleSided", lamp.double_sided},
                    {"shadows", lamp.casts_shadows},
                    {"bulb", mounting.bulb},
                    {"cookie", lamp.cookie},
                    {"halfSpread", lamp.half_spread},
                    {"smoothstepCone", lamp.has_smoothstep_cone},
                    {"profile", lamp.profile},
                    {"masked", find_masked_lamp(bake, lamp)}});
  }
  return list;
}

}  // namespace probekiln
