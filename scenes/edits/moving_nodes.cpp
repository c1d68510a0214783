// Weighs each animated node against the whole, by area and by the number of its meshes.
#include "scenes/edits/moving_nodes.h"

#include <algorithm>
#include <glm/geometric.hpp>

namespace probekiln {
namespace {

constexpr struct {
  // A node is the level if it has this fraction of the area. So it is with this fraction of the meshes, when
  // there are enough to tell, as a ship is on a wide sea.
  double level_area = 0.5, level_meshes = 0.9, enough_meshes = 10;
  // If the moving nodes have this fraction of the area between them, the level is built of them.
  double all_area = 0.9;
} animating;

struct Substance {
  double area = 0, glowing_area = 0, meshes = 0;

  void add(const Substance& other) {
    area += other.area;
    glowing_area += other.glowing_area;
    meshes += other.meshes;
  }
};

// The area that faces each axis, which any transform scales in a known way.
glm::dvec3 facing_areas(const Mesh& mesh) {
  glm::dvec3 areas(0);
  for (const glm::uvec3& t : mesh.triangles) {
    const glm::dvec3 corner = mesh.positions[t.x];
    areas += glm::abs(
        glm::cross(glm::dvec3(mesh.positions[t.y]) - corner, glm::dvec3(mesh.positions[t.z]) - corner));
  }
  return areas;
}

// For each node with all below it.
std::vector<Substance> weigh_nodes(const Scene& scene) {
  std::vector<glm::dvec3> areas(scene.meshes.size());
  std::ranges::transform(scene.meshes, areas.begin(), facing_areas);
  std::vector<Substance> held(scene.nodes.size());
  for (const Instance& instance : scene.instances) {
    if (instance.node < 0) continue;
    const glm::dmat3 m(instance.transform);
    const glm::dvec3 growth(glm::length(glm::cross(m[1], m[2])), glm::length(glm::cross(m[2], m[0])),
                            glm::length(glm::cross(m[0], m[1])));
    Substance& node = held[instance.node];
    (scene.materials[scene.meshes[instance.mesh].material].only_glows() ? node.glowing_area : node.area) +=
        glm::dot(areas[instance.mesh], growth);
    ++node.meshes;
  }
  for (std::size_t i = held.size(); i-- > 0;) {
    if (scene.nodes[i].parent >= 0) held[scene.nodes[i].parent].add(held[i]);
  }
  return held;
}

}  // namespace

std::vector<bool> find_moving_nodes(const Scene& scene) {
  std::vector<bool> is_moving(scene.nodes.size());
  if (std::ranges::none_of(scene.nodes, &Node::is_animated)) return is_moving;
  const std::vector<Substance> held = weigh_nodes(scene);
  Substance whole, moving;
  for (std::size_t i = 0; i < held.size(); ++i) {
    if (scene.nodes[i].parent < 0) whole.add(held[i]);
  }
  // A sky dome would outweigh any level, so what only glows is no part of the whole unless it is all there
  // is.
  const double area = whole.area > 0 ? whole.area : whole.glowing_area;
  std::vector<bool> is_carried(scene.nodes.size());
  for (std::size_t i = 0; i < held.size(); ++i) {
    const Node& node = scene.nodes[i];
    const bool is_level =
        held[i].area + held[i].glowing_area > animating.level_area * area ||
        (whole.meshes >= animating.enough_meshes && held[i].meshes >= animating.level_meshes * whole.meshes);
    is_carried[i] = node.parent >= 0 && (is_carried[node.parent] || is_moving[node.parent]);
    is_moving[i] = node.is_animated && !is_level;
    if (is_moving[i] && !is_carried[i]) moving.add(held[i]);
  }
  if ((whole.area > 0 ? moving.area : moving.glowing_area) > animating.all_area * area)
    is_moving.assign(is_moving.size(), false);
  return is_moving;
}

}  // namespace probekiln
