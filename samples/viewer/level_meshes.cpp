// One vertex array for each mesh, and one draw call for each instance.
#include "level_meshes.h"

#include <fmt/core.h>

namespace viewer {
namespace {

using namespace probekiln;

// In the order of material.glsl, each with whether it is sRGB.
std::array<std::pair<const Texture*, bool>, 4> maps_of(const Material& material) {
  return {{{&material.base_color_texture, true},
           {&material.metallic_roughness_texture, false},
           {&material.normal_texture, false},
           {&material.emission_texture, true}}};
}

template <typename Vector>
void add_attribute(GLuint location, const std::vector<Vector>& values, std::vector<GLuint>& buffers) {
  if (values.empty()) return;
  buffers.push_back(new_buffer(GL_ARRAY_BUFFER, values));
  glVertexAttribPointer(location, Vector::length(), GL_FLOAT, GL_FALSE, 0, nullptr);
  glEnableVertexAttribArray(location);
}

GLuint upload_mesh(const Mesh& mesh, std::vector<GLuint>& buffers) {
  GLuint array = 0;
  glGenVertexArrays(1, &array);
  glBindVertexArray(array);
  add_attribute(0, mesh.positions, buffers);
  add_attribute(1, mesh.normals, buffers);
  add_attribute(2, mesh.colors, buffers);
  for (GLuint set = 0; set < std::min<std::size_t>(mesh.uv_sets.size(), 2); ++set)
    add_attribute(3 + set, mesh.uv_sets[set], buffers);
  add_attribute(5, mesh.lightmap_uvs, buffers);
  std::vector<glm::vec1> numbers(mesh.positions.size());
  for (std::size_t i = 0; i < numbers.size(); ++i)
    numbers[i].x = static_cast<float>(mesh.file_vertices.empty() ? i : mesh.file_vertices[i]);
  add_attribute(6, numbers, buffers);
  buffers.push_back(new_buffer(GL_ELEMENT_ARRAY_BUFFER, mesh.triangles));
  return array;
}

GLint gl_wrap(Wrap wrap) {
  return wrap == Wrap::repeat ? GL_REPEAT : wrap == Wrap::clamp ? GL_CLAMP_TO_EDGE : GL_MIRRORED_REPEAT;
}

}  // namespace

LevelMeshes::LevelMeshes(const Scene& level) : scene(level) {
  for (const Mesh& mesh : scene.meshes) arrays_.push_back(upload_mesh(mesh, buffers_));
  for (const Material& material : scene.materials) {
    for (const auto& [map, is_srgb] : maps_of(material)) {
      if (*map && !textures_.contains({map->image, is_srgb}))
        textures_[{map->image, is_srgb}] = upload_image(scene.images[map->image], is_srgb);
    }
  }
}

LevelMeshes::~LevelMeshes() {
  glDeleteVertexArrays(static_cast<GLsizei>(arrays_.size()), arrays_.data());
  glDeleteBuffers(static_cast<GLsizei>(buffers_.size()), buffers_.data());
  for (const auto& [image, texture] : textures_) glDeleteTextures(1, &texture);
}

void LevelMeshes::set_material(const Program& program, const Material& material) const {
  const float metallic = material.specular_glossiness ? 0 : material.metallic;
  program.set("base_factor", material.base_color);
  program.set("emission_factor", material.emission);
  program.set("surface_factors",
              glm::vec4(metallic, material.roughness, material.specular, material.transmission));
  program.set("normal_scale", material.normal_scale);
  program.set("alpha_cutoff", material.alpha_mode == AlphaMode::mask ? material.alpha_cutoff : 0.0F);
  program.set("is_blended", int{material.alpha_mode == AlphaMode::blend});
  program.set("is_unlit", int{material.unlit});
  GLuint i = 0;
  for (const auto& [map, is_srgb] : maps_of(material)) {
    program.set(fmt::format("map_sets[{}]", i), *map ? map->uv_set : -1);
    if (*map) {
      program.set(fmt::format("map_transforms[{}]", i), map->uv_transform);
      bind_texture(material_units + i, GL_TEXTURE_2D, textures_.at({map->image, is_srgb}));
      glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, gl_wrap(map->wrap_u));
      glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, gl_wrap(map->wrap_v));
    }
    ++i;
  }
}

void LevelMeshes::draw(const Program& program, const Drawing& drawing) const {
  glEnable(GL_DEPTH_TEST);
  for (const Instance& instance : scene.instances) {
    const Mesh& mesh = scene.meshes[instance.mesh];
    const Material& material = scene.materials[mesh.material];
    const bool is_glass = material.alpha_mode == AlphaMode::blend || material.transmission > 0;
    if (is_glass != (drawing.pass == Pass::glass) || (instance.node < 0 && !drawing.has_props)) continue;

    // A transform that mirrors turns the winding round, and a double-sided material has no back to cull.
    glFrontFace(glm::determinant(instance.transform) < 0 ? GL_CW : GL_CCW);
    drawing.culls && !material.double_sided ? glEnable(GL_CULL_FACE) : glDisable(GL_CULL_FACE);
    program.set("model", glm::mat4(instance.transform));
    set_material(program, material);
    if (drawing.before_each) drawing.before_each(instance);
    glBindVertexArray(arrays_[instance.mesh]);
    if (mesh.normals.empty()) glVertexAttrib3f(1, 0, 0, 0);
    if (mesh.colors.empty()) glVertexAttrib4f(2, 1, 1, 1, 1);
    glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(3 * mesh.triangles.size()), GL_UNSIGNED_INT, nullptr);
  }
}

}  // namespace viewer
