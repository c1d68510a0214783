// Shows where the probes are, and their volumes.
#pragma once

#include "baked_light.h"

namespace viewer {

class Overlays {
 public:
  Overlays();

  void rebuild(const BakedLight& light, float scale);

  // Over the lit picture, with its depth.
  void draw(const Controls& controls, const glm::mat4& view_projection, float brightness, int height) const;

 private:
  Program program_{{"overlay.vert"}, {"overlay.frag"}};
  GLuint array_ = 0, buffer_ = 0;
  GLsizei dots_ = 0, ends_ = 0;
};

}  // namespace viewer
