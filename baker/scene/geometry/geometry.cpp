// Places instances, and works out positions and normals at a hit.
#include "baker/scene/geometry/geometry.h"

#include <algorithm>
#include <glm/geometric.hpp>
#include <numeric>

#include "baker/cpu/memory.h"
#include "baker/math/warps.h"

namespace probekiln {
namespace {

// Floats are finest near zero, so the tracer's origin goes where the detail is: to the median of the
// triangles, which a huge ground plane or a stray object does not move.
glm::dvec3 choose_origin(const Scene& scene, const std::vector<WorldBounds>& boxes) {
  glm::dvec3 origin(0);
  std::vector<std::size_t> order(boxes.size());
  std::iota(order.begin(), order.end(), 0);
  for (int axis = 0; axis < 3; ++axis) {
    std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
      return boxes[a].center()[axis] < boxes[b].center()[axis];
    });
    auto left = static_cast<std::int64_t>(triangle_count(scene) / 2);
    for (const std::size_t i : order) {
      origin[axis] = boxes[i].center()[axis];
      left -= std::ssize(scene.meshes[scene.instances[i].mesh].triangles);
      if (left < 0) break;
    }
  }
  return origin;
}

// Copying goes first to the meshes that cost the fewest extra triangles.
std::vector<bool> choose_copied_meshes(const Scene& scene, std::uint64_t budget) {
  std::vector<std::uint64_t> uses(scene.meshes.size());
  for (const Instance& instance : scene.instances) ++uses[instance.mesh];
  std::vector<std::pair<std::uint64_t, std::size_t>> costs;
  for (std::size_t i = 0; i < uses.size(); ++i) {
    if (uses[i] > 0) costs.emplace_back((uses[i] - 1) * scene.meshes[i].triangles.size(), i);
  }
  std::sort(costs.begin(), costs.end());
  std::vector<bool> copied(uses.size());
  for (const auto& [cost, mesh] : costs) {
    if (cost > budget) break;
    budget -= cost;
    copied[mesh] = true;
  }
  return copied;
}

Part place(const Scene& scene, const Instance& instance, glm::dvec3 origin, bool copy) {
  Part part;
  part.mesh = &scene.meshes[instance.mesh];
  part.material = &scene.materials[part.mesh->material];
  const bool translucent = part.material->alpha_mode == AlphaMode::blend || part.material->transmission > 0;
  part.mask = mask::layer(instance.layer);
  part.leaf = instance.node >= 0 ? scene.nodes[instance.node].leaf : -1;
  if (instance.casts_shadows) part.mask |= translucent ? mask::translucent : mask::solid;
  part.is_plain =
      (part.mask & mask::solid) != 0 && !part.material->unlit && part.material->emission == glm::vec3(0);

  glm::dmat4x3 transform(instance.transform);
  transform[3] -= origin;
  part.transform = transform;
  // Cofactors turn normals even where the transform flattens the mesh and so has no inverse.
  const double scale =
      std::max({glm::length(transform[0]), glm::length(transform[1]), glm::length(transform[2]), 1e-30});
  const glm::dmat3 linear = glm::dmat3(transform) / scale;
  const double volume = glm::determinant(linear);
  part.facing = volume < 0 ? -1 : 1;
  part.normal_transform = glm::dmat3(glm::cross(linear[1], linear[2]), glm::cross(linear[2], linear[0]),
                                     glm::cross(linear[0], linear[1]));
  if (copy || std::abs(volume) < 1e-9 || scale < 1e-9 || scale > 1e9) {
    part.placed_positions.reserve(part.mesh->positions.size() + 1);
    for (const glm::vec3& p : part.mesh->positions)
      part.placed_positions.emplace_back(transform * glm::dvec4(p, 1));
    part.placed_positions.emplace_back(0);  // Embree reads 16 bytes at the last vertex.
  } else {
    part.rounding = static_cast<float>(1e-6 * glm::length(transform[3]));
  }
  return part;
}

glm::vec3 unit_or(glm::vec3 v, glm::vec3 fallback) {
  const float squared = glm::dot(v, v);
  return squared > 1e-36F && squared < 1e36F ? v / std::sqrt(squared) : fallback;
}

// `normal` is on the front. glTF's normal maps have +X toward growing u and +Y toward falling v.
glm::vec3 apply_normal_map(const Part& part, const MeshPoint& point, std::uint32_t triangle,
                           glm::vec3 normal) {
  const Texture& map = part.material->normal_texture;
  glm::vec3 tangent;
  float handedness = 0;
  if (!part.mesh->tangents.empty()) {
    const glm::vec4 stored = point.interpolate(part.mesh->tangents);
    tangent = part.transform * glm::vec4(glm::vec3(stored), 0);
    handedness = stored.w * part.facing;
  } else if (const std::vector<glm::vec2>* uvs = point.uvs(map)) {
    const auto p = part.corners(triangle);
    const glm::uvec3 index = point.corners();
    const glm::mat2 turn(map.uv_transform);
    const glm::vec2 a = turn * ((*uvs)[index.y] - (*uvs)[index.x]),
                    b = turn * ((*uvs)[index.z] - (*uvs)[index.x]);
    const float orientation = std::copysign(1.0F, a.x * b.y - a.y * b.x);
    tangent = ((p[1] - p[0]) * b.y - (p[2] - p[0]) * a.y) * orientation;
    handedness = -orientation * glm::dot(glm::cross(p[1] - p[0], p[2] - p[0]), normal);
  } else {
    return normal;
  }
  tangent = unit_or(tangent - normal * glm::dot(normal, tangent), glm::vec3(0));
  const glm::vec3 bitangent = glm::cross(normal, tangent) * std::copysign(1.0F, handedness);
  const glm::vec3 texel = glm::vec3(point.sample(map)) * 2.0F - 1.0F;
  return unit_or((tangent * texel.x + bitangent * texel.y) * part.material->normal_scale + normal * texel.z,
                 normal);
}

}  // namespace

Geometry::Geometry(const Scene& scene, std::uint64_t copied_triangle_budget) : scene_(scene) {
  const std::vector<WorldBounds> boxes = instance_bounds(scene);
  origin_ = choose_origin(scene, boxes);
  for (const WorldBounds& box : boxes) bounds_.add(Bounds{from_world(box.low), from_world(box.high)});
  const std::vector<bool> copied = choose_copied_meshes(scene, copied_triangle_budget);
  parts_.reserve(scene.instances.size());
  for (const Instance& instance : scene.instances)
    parts_.push_back(place(scene, instance, origin_, copied[instance.mesh] || leaf_of(scene, instance)));
  for (Instance instance : scene.instances) {
    const Leaf* leaf = leaf_of(scene, instance);
    if (!leaf) continue;
    instance.transform = leaf->motion() * instance.transform;
    Part& opened = parts_.emplace_back(place(scene, instance, origin_, true));
    opened.is_opened = true;
    opened.is_plain = false;  // No patch of a radiance cache is its own.
  }
  for (const Image& image : scene.images) prefer_huge_pages(image.texels);
}

SurfacePoint Geometry::surface_point(const Hit& hit, glm::vec3 direction) const {
  const Part& part = parts_[hit.part];
  const auto p = part.corners(hit.triangle);
  const glm::vec3 a = p[1] - p[0], b = p[2] - p[0];
  const glm::vec3 across = glm::cross(a, b) * part.facing, front = unit_or(across, -direction);
  const bool is_front = glm::dot(front, direction) <= 0;

  // A point made from the corners is off by a few roundings of their coordinates, however long the ray was.
  // The intersection test adds a few roundings of the edges.
  const glm::vec3 reach = glm::abs(a) + glm::abs(b), error = (glm::abs(p[0]) + reach) * 5e-7F;
  const float least_error = max_component(reach) * 1e-6F + part.rounding;

  // It is also kept that far inside the edges, or in a crease it could lie beyond the other face.
  const float inset = 2 * (error.x + error.y + error.z + least_error), twice_area = glm::dot(across, front);
  glm::vec3 weights(1 - hit.weights.x - hit.weights.y, hit.weights);
  if (-max_component(-weights) * twice_area < inset * (reach.x + reach.y + reach.z) && twice_area > 0) {
    weights =
        glm::max(weights * twice_area, inset * glm::vec3(glm::length(b - a), glm::length(b), glm::length(a)));
    weights /= weights.x + weights.y + weights.z;
  }
  return {p[0] + (a * weights.y + b * weights.z), is_front ? front : -front,
          glm::dot(glm::abs(front), error) + least_error, is_front};
}

// Beyond its triangle a texture may hold anything, such as the gutters of an atlas.
MeshPoint Geometry::mesh_point(const Hit& hit, float width) const {
  const Part& part = parts_[hit.part];
  if (width == 0 || part.mesh->uv_sets.empty()) return mesh_point(hit);
  const auto p = part.corners(hit.triangle);
  const float area = square(width) / (glm::length(glm::cross(p[1] - p[0], p[2] - p[0])) + 1e-30F);
  return {scene_, *part.mesh, hit.triangle, hit.weights, {&mipmaps_, std::min(area, 0.125F)}};
}

float Geometry::curvature(const Hit& hit) const {
  const Part& part = parts_[hit.part];
  if (part.mesh->normals.empty()) return 0;
  const glm::uvec3 index = part.mesh->triangles[hit.triangle];
  const auto p = part.corners(hit.triangle);
  float most = 0;
  for (int from = 0; from < 3; ++from) {
    const int to = (from + 1) % 3;
    const glm::vec3 turn = part.mesh->normals[index[to]] - part.mesh->normals[index[from]],
                    edge = p[to] - p[from];
    most = std::max(most, glm::dot(turn, turn) / (glm::dot(edge, edge) + 1e-30F));
  }
  return std::sqrt(most);
}

glm::vec3 Geometry::shading_normal(const Hit& hit, const SurfacePoint& surface, glm::vec3 direction) const {
  const Part& part = parts_[hit.part];
  if (part.mesh->normals.empty() && !part.material->normal_texture) return surface.normal;
  const MeshPoint point = mesh_point(hit);
  const glm::vec3 front = surface.is_front ? surface.normal : -surface.normal;
  glm::vec3 normal = front;
  if (!part.mesh->normals.empty()) {
    normal = unit_or(part.normal_transform * point.interpolate(part.mesh->normals), front);
    if (glm::dot(normal, front) < 0) normal = -normal;
  }
  if (part.material->normal_texture) normal = apply_normal_map(part, point, hit.triangle, normal);
  if (!surface.is_front) normal = -normal;

  // A normal that faces away from the viewer is tipped until it just faces it.
  const float least = std::min(-glm::dot(surface.normal, direction), 0.02F),
              facing = -glm::dot(normal, direction);
  return facing >= least ? normal : unit_or(normal - direction * (least - facing), surface.normal);
}

void Geometry::prefetch_triangle(const Hit& hit) const {
  prefetch_line(&parts_[hit.part].mesh->triangles[hit.triangle]);
}

void Geometry::prefetch_corners(const Hit& hit) const {
  const Part& part = parts_[hit.part];
  const auto fetch = [index = part.mesh->triangles[hit.triangle]](const auto& values) {
    for (int corner = 0; corner < 3 && !values.empty(); ++corner) prefetch_line(&values[index[corner]]);
  };
  fetch(part.is_shared() ? part.mesh->positions : part.placed_positions);
  fetch(part.mesh->normals);
  fetch(part.mesh->tangents);
  if (!part.mesh->uv_sets.empty()) fetch(part.mesh->uv_sets[0]);
}

}  // namespace probekiln
