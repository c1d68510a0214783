// The viewer's side of a bake. All of it goes through probekiln.h, but for the lamps, which are in the
// manifest.
#pragma once

#include <array>
#include <filesystem>
#include <glm/gtc/quaternion.hpp>
#include <memory>
#include <optional>

#include "../opengl/probe_lighting.h"
#include "controls.h"
#include "gl.h"

namespace viewer {

// One whose direct light the bake leaves to the game.
struct Lamp {
  enum Kind { point, spot, sun, projector };

  Kind kind;
  std::string group;
  glm::vec3 intensity, position, direction;
  float range, inner_angle, outer_angle;
  bool casts_shadows;
};

inline glm::vec3 to_glm(pk_vec3 v) {
  return {v.x, v.y, v.z};
}
inline pk_vec3 to_pk(glm::vec3 v) {
  return {v.x, v.y, v.z};
}
inline glm::quat to_glm(pk_quat q) {
  return {q.w, q.x, q.y, q.z};
}

class BakedLight {
 public:
  static constexpr std::uint32_t slot_count = 8;

  explicit BakedLight(const std::filesystem::path& folder);
  BakedLight(const BakedLight&) = delete;
  BakedLight& operator=(const BakedLight&) = delete;
  ~BakedLight();

  // Reads one more file, and returns how far it is. At 1 the new bake is in use. A failure throws, and leaves
  // the old one.
  float load_step();
  [[nodiscard]] bool has_changed() const;

  // Leaves everything bound. `brightness` is that of the room, for the carried lights to match.
  void update(const Controls& controls, const Camera& camera, float seconds, float brightness);

  // Sets the uniforms of a node's lightmap or vertex light. A negative node has none.
  void describe_surface(const Program& program, std::int64_t node, std::uint32_t copy,
                        std::uint32_t primitive) const;

  void describe_carried_lights(const Program& program) const;

  [[nodiscard]] bool has_group(const std::string& name) const;
  [[nodiscard]] const pk_bake* bake() const { return bake_.get(); }
  [[nodiscard]] const pk_set* set() const { return set_.get(); }
  [[nodiscard]] const std::vector<Lamp>& lamps() const { return lamps_; }
  [[nodiscard]] std::vector<pk_probe_info> probes() const;
  [[nodiscard]] std::vector<pk_grid_info> grids() const;

 private:
  void adopt(pk::Bake fresh);
  const pk_cube* make_cubes_alike();
  void upload_surfaces();
  pk_result find_page(std::size_t layer, std::uint32_t page, pk_texture* texture, float* scale) const;
  [[nodiscard]] std::vector<glm::vec4> vertex_light(std::uint32_t surface, std::uint32_t primitive) const;
  void apply_switches(const Controls& controls);
  void carry_lights(const Controls& controls, const Camera& camera, float brightness);

  std::string folder_;
  pk_loader* loader_ = nullptr;
  std::array<char, 256> failed_file_{};
  pk::Bake bake_;  // The set borrows it and the cubes, so they are freed after it.
  std::vector<pk::Cube> resized_;
  pk::Set set_ = pk::make_set();
  std::unique_ptr<ProbeLighting> gpu_;
  pk_id bake_id_ = 0;
  std::array<std::pair<pk_id, pk_light_desc>, 2>
      carried_{};  // The lantern and the headlight. One that is off has no id.
  std::vector<Lamp> lamps_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> surfaces_;  // By node and copy.
  std::vector<std::pair<const char*, float>>
      layers_;  // Of the surfaces: each group and its gain, or one with no name.
  GLuint pages_ = 0, slopes_ = 0, vertices_ = 0;
  float time_ = 0;
};

}  // namespace viewer
