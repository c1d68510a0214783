// A shader that does not compile stops the viewer, with the compiler's words.
#include "gl.h"

#include <array>

#include "scenes/input/errors.h"
#include "scenes/input/files.h"

namespace viewer {
namespace {

constexpr GLuint spare_unit = 31;

void attach(GLuint program, GLenum stage, const std::vector<std::string>& files) {
  std::string source = "#version 430\n";
  for (const std::string& file : files) {
    const auto path = std::filesystem::path(PROBEKILN_SOURCE "/samples/viewer/shaders") / file;
    source +=
        probekiln::as_text(probekiln::within(path.string(), [&] { return probekiln::read_file(path); }));
  }
  const GLuint shader = glCreateShader(stage);
  const char* text = source.c_str();
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  glAttachShader(program, shader);
  GLint is_compiled = 0;
  std::array<char, 4000> log{};
  glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  if (!is_compiled) probekiln::fail("{}: {}", files.back(), log.data());
}

}  // namespace

Program::Program(const std::vector<std::string>& vertex, const std::vector<std::string>& fragment)
    : id_(glCreateProgram()) {
  attach(id_, GL_VERTEX_SHADER, vertex);
  attach(id_, GL_FRAGMENT_SHADER, fragment);
  glLinkProgram(id_);
  GLint is_linked = 0;
  std::array<char, 4000> log{};
  glGetProgramiv(id_, GL_LINK_STATUS, &is_linked);
  glGetProgramInfoLog(id_, log.size(), nullptr, log.data());
  if (!is_linked) probekiln::fail("{}: {}", fragment.back(), log.data());
}

GLuint upload_image(const probekiln::Image& image, bool is_srgb) {
  const GLuint texture = new_texture(GL_TEXTURE_2D, GL_LINEAR_MIPMAP_LINEAR);
  glTexImage2D(GL_TEXTURE_2D, 0, is_srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8, image.width, image.height, 0, GL_RGBA,
               GL_UNSIGNED_BYTE, image.texels.data());
  glGenerateMipmap(GL_TEXTURE_2D);
  return texture;
}

void bind_texture(GLuint unit, GLenum target, GLuint texture) {
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(target, texture);
}

GLuint new_texture(GLenum target, GLint filter, GLint wrap) {
  GLuint texture = 0;
  glGenTextures(1, &texture);
  bind_texture(spare_unit, target, texture);
  glTexParameteri(target, GL_TEXTURE_MIN_FILTER, filter);
  glTexParameteri(target, GL_TEXTURE_MAG_FILTER, filter == GL_NEAREST ? GL_NEAREST : GL_LINEAR);
  glTexParameteri(target, GL_TEXTURE_WRAP_S, wrap);
  glTexParameteri(target, GL_TEXTURE_WRAP_T, wrap);
  return texture;
}

Target::Target(glm::ivec2 size, const std::vector<GLenum>& formats, const Target* depth_of) : size_(size) {
  const auto make = [&](GLenum format) {
    owned_.push_back(new_texture(GL_TEXTURE_2D, GL_NEAREST));
    glTexStorage2D(GL_TEXTURE_2D, 1, format, size.x, size.y);
    return owned_.back();
  };
  glGenFramebuffers(1, &frame_);
  glBindFramebuffer(GL_FRAMEBUFFER, frame_);
  depth_ = depth_of ? depth_of->depth_ : make(GL_DEPTH_COMPONENT32F);
  glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depth_, 0);
  std::vector<GLenum> attachments;
  for (const GLenum format : formats) {
    attachments.push_back(GL_COLOR_ATTACHMENT0 + attachments.size());
    glFramebufferTexture(GL_FRAMEBUFFER, attachments.back(), colors_.emplace_back(make(format)), 0);
  }
  glDrawBuffers(static_cast<GLsizei>(attachments.size()), attachments.data());
}

Target::~Target() {
  glDeleteFramebuffers(1, &frame_);
  glDeleteTextures(static_cast<GLsizei>(owned_.size()), owned_.data());
}

void Target::draw_into() const {
  glBindFramebuffer(GL_FRAMEBUFFER, frame_);
  glViewport(0, 0, size_.x, size_.y);
}

void Target::bind_from(GLuint first_unit) const {
  for (const GLuint texture : colors_) bind_texture(first_unit++, GL_TEXTURE_2D, texture);
}

void draw_screen() {
  static const GLuint no_vertices = [] {
    GLuint array = 0;
    glGenVertexArrays(1, &array);
    return array;
  }();
  glDisable(GL_DEPTH_TEST);
  glDisable(GL_CULL_FACE);
  glBindVertexArray(no_vertices);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace viewer
