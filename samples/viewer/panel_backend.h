// Draws Dear ImGui with OpenGL. Debian's package of it builds no back end.
#pragma once

#include "gl.h"

namespace viewer {

class PanelBackend {
 public:
  PanelBackend();
  PanelBackend(const PanelBackend&) = delete;
  PanelBackend& operator=(const PanelBackend&) = delete;
  ~PanelBackend();

  // Widgets go between these two. The second draws into the bound framebuffer.
  static void begin(glm::ivec2 size, float seconds);
  void end() const;

 private:
  Program program_{{"panel.vert"}, {"panel.frag"}};
  GLuint font_ = 0, array_ = 0;
};

}  // namespace viewer
