// A bake with some of its light groups tinted, and some of its doors open.
#pragma once

#include <map>

#include "pipeline/loaded_bake.h"
#include "scenes/model/scene.h"

namespace probekiln {

struct BakeState {
  std::map<std::string, glm::vec3> gains;               // By group.
  std::vector<std::pair<std::string, float>> openings;  // By a pattern for doors' names. Later ones win.

  [[nodiscard]] bool is_as_baked() const { return gains.empty() && openings.empty(); }
};

struct StatedBake {
  pk::Set set = pk::make_set();
  pk_id id = 0;
  bool is_plain;  // The set gives nothing that the bake alone does not, so it was not updated.

  // The bake must outlive this. A name that is not one of its groups or doors is an error.
  StatedBake(const pk::Bake& bake, const BakeState& state);
};

// Gives the level's own lamps, glow and sky the same gains, and its doors the same openings.
void put_level_in(const BakeState& state, Scene& scene);

}  // namespace probekiln
