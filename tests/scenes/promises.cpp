// Checks that every index of a Scene is in range, and every number finite and within its bounds.
#include "tests/scenes/promises.h"

#include <algorithm>
#include <cfloat>

#include "scenes/model/limits.h"

namespace probekiln::test {
namespace {

// NaN is between nothing.
bool between(double value, double low, double high) {
  return value >= low && value <= high;
}

template <int N, typename T>
bool between(const glm::vec<N, T>& vector, double low, double high) {
  for (int i = 0; i < N; ++i) {
    if (!between(vector[i], low, high)) return false;
  }
  return true;
}

// As a float, which is what the baker computes in.
template <typename Value>
bool is_finite(const Value& value) {
  return between(value, -FLT_MAX, FLT_MAX);
}

template <typename Matrix>
bool is_finite_matrix(const Matrix& matrix) {
  for (int i = 0; i < Matrix::length(); ++i) {
    if (!is_finite(matrix[i])) return false;
  }
  return true;
}

bool is_sound(const Mesh& mesh) {
  const std::size_t size = mesh.positions.size();
  const auto fits = [size](const auto& values) {
    return (values.empty() || values.size() == size) &&
           std::ranges::all_of(values, [](const auto& value) { return is_finite(value); });
  };
  const auto in_range = [size](glm::uvec3 t) { return t.x < size && t.y < size && t.z < size; };
  return fits(mesh.positions) && fits(mesh.normals) && fits(mesh.tangents) && fits(mesh.colors) &&
         std::ranges::all_of(mesh.uv_sets, fits) && std::ranges::all_of(mesh.triangles, in_range);
}

bool is_sound(const Material& m) {
  return between(m.base_color, 0, 1) && between(m.emission, 0, limits::light) &&
         between(glm::vec3(m.metallic, m.roughness, m.specular), 0, 1) &&
         between(glm::vec3(m.transmission, m.clearcoat, m.clearcoat_roughness), 0, 1) &&
         between(m.ior, 1, FLT_MAX) && between(m.specular_color, 0, FLT_MAX) && is_finite(m.normal_scale) &&
         is_finite(m.alpha_cutoff);
}

bool is_sound(const Light& light) {
  return between(light.position, -limits::coordinate, limits::coordinate) &&
         between(glm::length(light.rotation), 0.999, 1.001) && between(light.color, 0, FLT_MAX) &&
         between(glm::vec2(light.intensity, light.range), 0, FLT_MAX) &&
         between(light.inner_angle, 0, light.outer_angle) && is_finite(light.outer_angle);
}

bool has_image(const Scene& scene, int index) {
  if (index >= std::ssize(scene.images)) return false;
  const Image& image = scene.images[index];
  return !image.texels.empty() && std::ssize(image.texels) == image.width * image.height;
}

}  // namespace

std::string broken_promise(Scene scene) {
  const auto is_node = [&scene](int node) { return node >= 0 && node < std::ssize(scene.nodes); };
  for (const Mesh& mesh : scene.meshes) {
    if (!is_sound(mesh) || mesh.material >= scene.materials.size()) return "a mesh";
  }
  for (const Instance& instance : scene.instances) {
    if (instance.mesh >= scene.meshes.size() || !is_node(instance.node)) return "an instance's indices";
    if (instance.layer >= scene.layers.size()) return "an instance's layer";
    if (!is_finite_matrix(instance.transform)) return "an instance's transform";
  }
  for (int i = 0; i < std::ssize(scene.nodes); ++i) {
    if (scene.nodes[i].parent >= i || !is_finite_matrix(scene.nodes[i].transform)) return "a node";
  }
  for (const Light& light : scene.lights) {
    if ((light.node != -1 && !is_node(light.node)) || !is_sound(light)) return "a light";
    if (light.cookie >= 0 && !has_image(scene, light.cookie)) return "a light's cookie";
  }
  for (Material& material : scene.materials) {
    if (!is_sound(material)) return "a material";
    for (const Texture* texture : material.textures()) {
      if (!*texture) continue;
      if (texture->uv_set < 0 || !is_finite_matrix(texture->uv_transform)) return "a texture";
      if (!has_image(scene, texture->image)) return "an image";
    }
  }
  return "";
}

}  // namespace probekiln::test
