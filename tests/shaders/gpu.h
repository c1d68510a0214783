// An OpenGL context with no display, which runs a fragment shader over a table of inputs.
#pragma once

#include <epoxy/egl.h>
#include <epoxy/gl.h>

#include <glm/vec4.hpp>
#include <string>
#include <vector>

namespace probekiln::test {

class Gpu {
 public:
  static constexpr int input_unit = 2, input_rows = 3, result_rows = 4;

  // OpenGL 4.3, or OpenGL ES 3.0.
  explicit Gpu(bool is_es = false);
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;
  ~Gpu();

  // The program becomes the current one.
  [[nodiscard]] GLuint use(const std::string& fragment_shader) const;

  // Both are rows of one width.
  [[nodiscard]] static std::vector<glm::vec4> run(const std::vector<glm::vec4>& inputs);

  static void bind_new_texture(int unit, GLenum target, GLint filter);

 private:
  bool is_es_;
  EGLDisplay display_;
  EGLContext context_;
};

}  // namespace probekiln::test
