// A level on the GPU.
#pragma once

#include <functional>
#include <map>

#include "gl.h"
#include "scenes/model/scene.h"

namespace viewer {

class LevelMeshes {
 public:
  enum class Pass { solid, glass, shadow };

  struct Drawing {
    Pass pass;
    bool culls = false, has_props = true;
    std::function<void(const probekiln::Instance&)> before_each;
  };

  // The scene must outlive this. Instances that have no node are props.
  explicit LevelMeshes(const probekiln::Scene& level);
  LevelMeshes(const LevelMeshes&) = delete;
  LevelMeshes& operator=(const LevelMeshes&) = delete;
  ~LevelMeshes();

  // For mesh.vert and material.glsl.
  void draw(const Program& program, const Drawing& drawing) const;

  const probekiln::Scene& scene;

 private:
  void set_material(const Program& program, const probekiln::Material& material) const;

  std::vector<GLuint> arrays_, buffers_;
  std::map<std::pair<int, bool>, GLuint> textures_;  // By image, and whether it is sRGB.
};

}  // namespace viewer
