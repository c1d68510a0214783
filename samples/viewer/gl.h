// The few OpenGL objects that the passes share. They live as long as the context.
#pragma once

#include <epoxy/gl.h>

#include <glm/glm.hpp>
#include <string>
#include <vector>

#include "scenes/model/image.h"

namespace viewer {

// Texture units 0 and 1, and buffer binding 0, are ProbeLighting's.
enum Unit : GLuint {
  shadow_unit = 2,
  lightmap_unit,
  material_units,
  input_units = material_units + 4,
  slope_unit = 18,
  decal_unit
};

class Program {
 public:
  // Each stage is a list of files, from the viewer's shader folder.
  Program(const std::vector<std::string>& vertex, const std::vector<std::string>& fragment);

  void use() const { glUseProgram(id_); }

  // These are for the program in use.
  void set(const std::string& name, int value) const { glUniform1i(find(name), value); }
  void set(const std::string& name, float value) const { glUniform1f(find(name), value); }
  void set(const std::string& name, glm::vec3 value) const { glUniform3fv(find(name), 1, &value.x); }
  void set(const std::string& name, glm::vec4 value) const { glUniform4fv(find(name), 1, &value.x); }
  void set(const std::string& name, const glm::mat3x2& value) const {
    glUniformMatrix3x2fv(find(name), 1, GL_FALSE, &value[0].x);
  }
  void set(const std::string& name, const glm::mat4& value) const {
    glUniformMatrix4fv(find(name), 1, GL_FALSE, &value[0].x);
  }

 private:
  [[nodiscard]] GLint find(const std::string& name) const { return glGetUniformLocation(id_, name.c_str()); }

  GLuint id_;
};

// It is left bound to a unit that no shader reads.
GLuint new_texture(GLenum target, GLint filter, GLint wrap = GL_CLAMP_TO_EDGE);
GLuint upload_image(const probekiln::Image& image, bool is_srgb);
void bind_texture(GLuint unit, GLenum target, GLuint texture);

template <typename T>
GLuint new_buffer(GLenum target, const std::vector<T>& items) {
  GLuint buffer = 0;
  glGenBuffers(1, &buffer);
  glBindBuffer(target, buffer);
  glBufferData(target, static_cast<GLsizeiptr>(items.size() * sizeof(T)), items.data(), GL_STATIC_DRAW);
  return buffer;
}

// Some textures to draw into.
class Target {
 public:
  // With a depth texture of its own, or another target's.
  Target(glm::ivec2 size, const std::vector<GLenum>& formats, const Target* depth_of = nullptr);
  Target(const Target&) = delete;
  Target& operator=(const Target&) = delete;
  ~Target();

  void draw_into() const;
  void bind_from(GLuint first_unit) const;

 private:
  glm::ivec2 size_;
  GLuint frame_ = 0, depth_ = 0;
  std::vector<GLuint> colors_, owned_;
};

// For screen.vert, with no depth test.
void draw_screen();

}  // namespace viewer
