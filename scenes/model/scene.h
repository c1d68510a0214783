// A level as plain data. Whoever makes a Scene sees to it that every index is in range and every number
// finite.
#pragma once

#include <cstdint>
#include <glm/mat4x4.hpp>
#include <set>
#include <string>
#include <vector>

#include "scenes/model/door.h"
#include "scenes/model/image.h"
#include "scenes/model/light.h"
#include "scenes/model/material.h"
#include "scenes/model/profile.h"

namespace probekiln {

// Triangles of one material. Every vertex array but `positions` is either empty or as long as it.
struct Mesh {
  std::vector<glm::vec3> positions;
  std::vector<glm::vec3> normals;   // Empty for flat shading.
  std::vector<glm::vec4> tangents;  // w is the handedness.
  std::vector<glm::vec4> colors;
  std::vector<std::vector<glm::vec2>> uv_sets;  // A set that is missing or empty reads as (0, 0).
  std::vector<glm::uvec3> triangles;            // Counter-clockwise from the front.
  std::uint32_t material = 0;

  // These are for lightmaps, and no light depends on them.
  std::vector<glm::vec2> lightmap_uvs;
  std::uint32_t lightmap_uv_set = 0, primitive = 0;
  std::vector<std::uint32_t>
      file_vertices;  // The number that each vertex has in its file, if that is not its own.

  [[nodiscard]] std::uint32_t file_vertex(std::uint32_t vertex) const {
    return file_vertices.empty() ? vertex : file_vertices[vertex];
  }
};

struct Node {
  std::string name;
  int parent = -1;          // Parents come before their children.
  glm::dmat4 transform{1};  // To world space.
  std::string extras;       // JSON text of an object, or empty.
  bool is_empty = true;     // It has no mesh, lamp or camera.
  bool is_context = false;  // Of a neighbouring level: it blocks and bounces light, and gets no probes.
  std::uint32_t file_index = 0;
  bool is_animated = false;  // An animation moves it within its parent, or bends its mesh.
  float camera_angle = 0;    // The height of its view in radians, if it has a perspective camera.
  // In its own axes, the way to the pose in which its animations have it furthest from this one.
  std::optional<glm::dmat4> swing;
  std::optional<DoorMark> door;
  int leaf = -1;  // Index into Scene::leaves of the one that it moves with.

  [[nodiscard]] std::string label() const {
    return name.empty() ? "nodes[" + std::to_string(file_index) + "]" : name;
  }
};

struct Instance {
  std::uint32_t mesh = 0;
  int node = -1;
  glm::dmat4 transform{1};  // To world space. One that mirrors also swaps which winding is the front.
  bool casts_shadows = true;
  std::uint8_t layer = 0;  // Index into Scene::layers.
  std::uint32_t copy = 0;  // Of a node that draws many. The instances of one copy are next to each other.
};

struct Scene {
  std::vector<Image> images;
  std::vector<Material> materials;
  std::vector<Mesh> meshes;
  std::vector<Node> nodes;
  std::vector<Instance> instances;
  std::vector<Light> lights;
  std::vector<std::string> layers{"default"};
  Sky sky;
  std::vector<Profile> profiles;
  float bounce = 1;  // A factor on all indirect light.
  std::vector<Door> doors;
  std::vector<Leaf> leaves;
};

// Null if it is no moving part of a door.
inline const Leaf* leaf_of(const Scene& scene, const Instance& instance) {
  const int leaf = instance.node >= 0 ? scene.nodes[instance.node].leaf : -1;
  return leaf >= 0 ? &scene.leaves[leaf] : nullptr;
}

inline bool is_context(const Scene& scene, const Instance& instance) {
  return instance.node >= 0 && scene.nodes[instance.node].is_context;
}

// Those that hold any light, in order of name.
inline std::set<std::string> light_groups(const Scene& scene) {
  std::set<std::string> groups;
  if (scene.sky.radiance.texels != std::vector{glm::vec3(0)}) groups.insert(scene.sky.group);
  for (const Light& light : scene.lights) {
    if (light.mode != LightMode::off) groups.insert(light.group);
  }
  for (const Material& material : scene.materials) {
    if (material.unlit || material.emission != glm::vec3(0)) groups.insert(material.group);
  }
  return groups;
}

// Whether grids get a layer for each.
inline bool has_light_groups(const Scene& scene) {
  const std::set<std::string> groups = light_groups(scene);
  return groups.size() > groups.count(default_group);
}

inline std::uint64_t triangle_count(const Scene& scene) {
  std::uint64_t count = 0;
  for (const Instance& instance : scene.instances) count += scene.meshes[instance.mesh].triangles.size();
  return count;
}

}  // namespace probekiln
