// Shadow maps for the sun and a few spot lights. The runtime's slots decide which spots, and fade each in and
// out.
#pragma once

#include "baked_light.h"
#include "level_meshes.h"

namespace viewer {

class Shadows {
 public:
  static constexpr std::uint32_t spot_slots = 4;

  Shadows();

  // Nothing moves, so a map is drawn only when it changes hands, or after forget().
  void update(const BakedLight& light, const LevelMeshes& meshes, const Controls& controls,
              const Camera& camera, float seconds);
  void forget() { is_stale_ = true; }

  // Sets the uniforms of lamps.glsl.
  void describe_lamps(const Program& program, const BakedLight& light, const Controls& controls,
                      const Camera& camera) const;

  // The id is a lamp's index, plus 1.
  [[nodiscard]] pk_slot slot(std::uint32_t index) const { return pk_slots_get(slots_.get(), index); }

 private:
  void draw_map(std::uint32_t layer, const glm::mat4& projection, const LevelMeshes& meshes, bool has_props);

  Program program_{{"mesh.vert"}, {"material.glsl", "shadow.frag"}};
  pk::Slots slots_;
  GLuint maps_ = 0, frame_ = 0;
  std::array<glm::mat4, spot_slots + 1> projections_{};  // The sun's is last.
  float sun_texel_ = 0;
  bool is_stale_ = true, had_props_ = true;
};

}  // namespace viewer
