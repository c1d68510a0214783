// Shadow maps for the sun, the decal, and a few spot and point lamps. The runtime's slots decide which lamps,
// and fade each in and out.
#pragma once

#include <optional>
#include <span>

#include "baked_light.h"
#include "level_meshes.h"

namespace viewer {

class Shadows {
 public:
  static constexpr std::uint32_t lamp_slots = 4;

  Shadows();

  // Nothing moves, so a map is drawn only when it changes hands, or after forget().
  void update(const BakedLight& light, const LevelMeshes& meshes, const Controls& controls,
              const Camera& camera, float seconds);
  void forget() { is_stale_ = true; }

  // Adds a spot that throws a picture from where the camera is now. `brightness` is that of the room.
  void project(const probekiln::Image& picture, const Camera& camera, float brightness);

  // Sets the uniforms of lamps.glsl.
  void describe_lamps(const Program& program, const BakedLight& light, const Controls& controls,
                      const Camera& camera) const;

  // The id is a lamp's index, plus 1.
  [[nodiscard]] pk_slot slot(std::uint32_t index) const { return pk_slots_get(slots_.get(), index); }

 private:
  static constexpr std::uint32_t sun_layer = lamp_slots, decal_layer = lamp_slots + 1;

  // Six views go side by side, three to a row.
  void draw_map(std::uint32_t layer, std::span<const glm::mat4> views, const LevelMeshes& meshes,
                bool has_props);

  Program program_{{"mesh.vert"}, {"material.glsl", "shadow.frag"}};
  pk::Slots slots_;
  GLuint maps_ = 0, frame_ = 0;
  std::array<glm::mat4, decal_layer + 1> projections_{};
  std::optional<Lamp> decal_;
  float sun_texel_ = 0;
  bool is_stale_ = true, had_props_ = true;
};

}  // namespace viewer
