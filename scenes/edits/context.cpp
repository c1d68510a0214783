// Appends one scene to another, renumbering what its parts refer to.
#include "scenes/edits/context.h"

#include <algorithm>

#include "scenes/input/errors.h"
#include "scenes/model/bounds.h"
#include "scenes/model/limits.h"

namespace probekiln {
namespace {

void shift(int& index, std::size_t by) {
  if (index >= 0) index += static_cast<int>(by);
}

template <typename T>
void append(std::vector<T>& from, std::vector<T>& to) {
  to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
}

std::uint64_t stored_triangles(const Scene& scene) {
  std::uint64_t count = 0;
  for (const Mesh& mesh : scene.meshes) count += mesh.triangles.size();
  return count;
}

void check_size(const Scene& neighbour, std::size_t copies, const Scene& scene) {
  if (scene.instances.size() + copies * neighbour.instances.size() > limits::instances)
    fail("it brings the mesh instances over the limit of {}", limits::instances);
  if (stored_triangles(scene) + stored_triangles(neighbour) > limits::stored_triangles)
    fail("it brings the meshes' triangles over the limit of {}", limits::stored_triangles);
}

void check_reach(const Scene& neighbour, std::span<const glm::dmat4> placements) {
  WorldBounds bounds;
  for (const WorldBounds& box : instance_bounds(neighbour)) bounds.add(box);
  for (const Light& light : neighbour.lights) bounds.add(light.position);
  if (bounds.empty()) return;
  for (const glm::dmat4& placement : placements) {
    for (int corner = 0; corner < 8; ++corner) {
      const glm::dvec3 point = placement * glm::dvec4(bounds.corner(corner), 1);
      if (glm::any(glm::greaterThan(glm::abs(point), glm::dvec3(limits::coordinate))))
        fail("placed there, it reaches beyond the limit of {:g} on coordinates", limits::coordinate);
    }
  }
}

// Afterwards the neighbour's instances and lights refer to the scene's meshes and images.
void move_assets(Scene& neighbour, Scene& scene) {
  for (Material& material : neighbour.materials) {
    for (Texture* texture : material.textures()) shift(texture->image, scene.images.size());
  }
  for (Light& light : neighbour.lights) shift(light.cookie, scene.images.size());
  for (Mesh& mesh : neighbour.meshes) mesh.material += static_cast<std::uint32_t>(scene.materials.size());
  for (Instance& instance : neighbour.instances)
    instance.mesh += static_cast<std::uint32_t>(scene.meshes.size());
  append(neighbour.images, scene.images);
  append(neighbour.materials, scene.materials);
  append(neighbour.meshes, scene.meshes);
}

// Chunks of one world are often each exported with its sun, which would then shine once for each.
bool is_repeated_sun(const Light& light, std::span<const Light> earlier) {
  const auto is_same = [&](const Light& other) {
    const glm::vec3 axis(0, 0, 1);
    return other.type == LightType::directional &&
           ((!light.name.empty() && other.name == light.name) ||
            glm::distance(other.rotation * axis, light.rotation * axis) < 1e-3F);
  };
  return light.type == LightType::directional && std::any_of(earlier.begin(), earlier.end(), is_same);
}

void place_copy(const Scene& neighbour, const glm::dmat4& placement, Scene& scene) {
  const std::size_t first_node = scene.nodes.size(), earlier_lights = scene.lights.size();
  for (Node node : neighbour.nodes) {
    shift(node.parent, first_node);
    node.transform = placement * node.transform;
    node.is_context = true;
    scene.nodes.push_back(std::move(node));
  }
  for (Instance instance : neighbour.instances) {
    shift(instance.node, first_node);
    instance.transform = placement * instance.transform;
    scene.instances.push_back(instance);
  }
  for (Light light : neighbour.lights) {
    shift(light.node, first_node);
    light.position = placement * glm::dvec4(light.position, 1);
    light.rotation = glm::quat(glm::quat_cast(placement)) * light.rotation;
    if (!is_repeated_sun(light, std::span(scene.lights).first(earlier_lights)))
      scene.lights.push_back(std::move(light));
  }
}

}  // namespace

void add_context(Scene neighbour, std::span<const glm::dmat4> placements, Scene& scene) {
  check_size(neighbour, placements.size(), scene);
  check_reach(neighbour, placements);
  move_assets(neighbour, scene);
  for (const glm::dmat4& placement : placements) place_copy(neighbour, placement, scene);
}

std::uint64_t context_triangle_count(const Scene& scene) {
  std::uint64_t count = 0;
  for (const Instance& instance : scene.instances) {
    if (is_context(scene, instance)) count += scene.meshes[instance.mesh].triangles.size();
  }
  return count;
}

}  // namespace probekiln
