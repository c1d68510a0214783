// Through a set, as in a game.
#include "pipeline/review/bake_state.h"

#include <fmt/ranges.h>

#include "scenes/edits/doors.h"
#include "scenes/edits/glob.h"

namespace probekiln {
namespace {

std::string list_or_none(const std::vector<std::string>& names) {
  return names.empty() ? "none" : printable_text(fmt::to_string(fmt::join(names, ", ")));
}

float opening_of(const BakeState& state, const std::string& door) {
  float opening = 0;
  for (const auto& [pattern, amount] : state.openings)
    opening = matches_glob(pattern, door) ? amount : opening;
  return opening;
}

void tint_groups(const pk::Bake& bake, const BakeState& state, pk_set* set) {
  std::vector<std::string> groups(pk_bake_group_count(bake.get()));
  for (std::uint32_t i = 0; i < groups.size(); ++i) groups[i] = pk_bake_group_name(bake.get(), i);
  for (const auto& [name, gain] : state.gains) {
    if (std::ranges::count(groups, name) == 0)
      fail("the bake has no light group \"{}\"; it has {}", printable_text(name), list_or_none(groups));
    if (pk_set_tint_group(set, name.c_str(), {gain.r, gain.g, gain.b}) != PK_OK) throw std::bad_alloc();
  }
}

void open_baked_doors(const pk::Bake& bake, const BakeState& state, pk_set* set, pk_id id) {
  std::vector<std::string> doors;
  pk_door_info info{.struct_size = sizeof info};
  for (std::uint32_t i = 0; pk_bake_door_info(bake.get(), i, &info) == PK_OK; ++i) {
    if (pk_set_open_door(set, id, i, opening_of(state, doors.emplace_back(info.name))) != PK_OK)
      throw std::bad_alloc();
  }
  for (const auto& opening : state.openings) {
    if (std::ranges::none_of(doors,
                             [&](const std::string& door) { return matches_glob(opening.first, door); }))
      fail("the bake has no door \"{}\"; it has {}", printable_text(opening.first), list_or_none(doors));
  }
}

}  // namespace

StatedBake::StatedBake(const pk::Bake& bake, const BakeState& state)
    : is_plain(state.is_as_baked() && pk_bake_lamp_count(bake.get()) == 0) {
  if (pk_set_add_bake(set.get(), bake.get(), nullptr, &id) != PK_OK) throw std::bad_alloc();
  tint_groups(bake, state, set.get());
  open_baked_doors(bake, state, set.get(), id);
  const pk_frame frame{sizeof frame, PK_SETTLE};
  if (!is_plain && pk_set_update(set.get(), &frame) != PK_OK) throw std::bad_alloc();
}

void put_level_in(const BakeState& state, Scene& scene) {
  const auto gain_of = [&](const std::string& group) {
    return state.gains.contains(group) ? state.gains.at(group) : glm::vec3(1);
  };
  for (Light& light : scene.lights) light.color *= gain_of(light.group);
  for (Material& material : scene.materials) {
    material.emission *= gain_of(material.group);
    if (material.unlit) material.base_color *= glm::vec4(gain_of(material.group), 1);
  }
  const glm::vec3 of_sky = gain_of(scene.sky.group);
  for (glm::vec3& texel : scene.sky.radiance.texels) texel *= of_sky;
  std::vector<float> openings;
  openings.reserve(scene.doors.size());
  for (const Door& door : scene.doors) openings.push_back(opening_of(state, door.name));
  open_doors(openings, scene);
}

}  // namespace probekiln
