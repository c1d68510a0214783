// Finds, makes and samples patches.
#include "baker/cache/patch_map.h"

#include <utility>

#include "baker/cpu/parallel.h"

namespace probekiln {
namespace {

constexpr struct {
  float eye_height = 0.6F;     // In cells, where there is room.
  float plane_margin = 0.02F;  // In cells: how far from an open patch's plane a point is still in it.
  std::uint32_t trial_sites = 8;
  int patches_a_key = 4;
} patching;

inline glm::ivec3 cell_of(glm::vec3 position, CellSize size) {
  return {cell_along(position.x, size.inverse), cell_along(position.y, size.inverse),
          cell_along(position.z, size.inverse)};
}

Ray ray_between(glm::vec3 from, glm::vec3 to, float fraction) {
  const float distance = std::max(glm::distance(from, to), 1e-18F);
  return {from, (to - from) / distance, distance * fraction};
}

}  // namespace

PatchMap::PatchMap(const TracedScene& scene, ZonedSizes sizes)
    : scene_(scene), sizes_(std::move(sizes)), slots_(2) {}

bool PatchMap::is_seen(const Patch& patch, const SurfacePoint& surface, float side) const {
  const float height = glm::dot(patch.eye - surface.position, surface.normal);
  if (std::abs(height - patch.open_height) < patching.plane_margin * side && patch.open_height > 0)
    return true;
  return height > 0 && !scene_.intersector.is_blocked(ray_between(surface.above(), patch.eye, 1));
}

std::uint32_t PatchMap::find(const SurfacePoint& surface, CellSize size) const {
  return find_from(first_with(PatchKey(surface.position, surface.normal, size)), surface, size.side);
}

std::uint32_t PatchMap::find_from(std::uint32_t first, const SurfacePoint& surface, float side) const {
  while (first != Patch::none && !is_seen(patches_[first], surface, side)) first = patches_[first].next;
  return first;
}

void PatchMap::reserve(std::size_t count) {
  if (3 * count <= slots_.size()) return;
  const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(std::bit_ceil(3 * count)));
  for (const Slot& slot : old) {
    if (slot.patch != Patch::none) slots_[slot_of(shapes_[slot.patch].key)] = slot;
  }
}

void PatchMap::add(std::span<const SurfaceHit> surface_hits) {
  const std::uint32_t first = count();
  std::vector<const SurfaceHit*> founders;
  for (const SurfaceHit& surface_hit : surface_hits) {
    reserve(patches_.size() + 1);
    const CellSize size = size_at(surface_hit.surface.position);
    const PatchKey key(surface_hit.surface.position, surface_hit.surface.normal, size);
    Slot& slot = slots_[slot_of(key)];
    std::uint32_t* link = &slot.patch;
    int length = 0;
    for (; *link < first; ++length) link = &patches_[*link].next;
    if (*link != Patch::none || length == patching.patches_a_key) continue;
    slot.check = key.check;
    *link = count();
    patches_.emplace_back();
    const auto& [hit, surface] = surface_hit;
    shapes_.push_back({hit, surface.is_front, {}, 1, size, cell_of(surface.position, size), key});
    founders.push_back(&surface_hit);
  }
  parallel_each(founders.size(), [&](std::size_t i) {
    const auto index = static_cast<std::uint32_t>(first + i);
    place_eye(index, founders[i]->surface);
    measure(index, shapes_[index], patches_[index].normal);
  });
}

void PatchMap::reorder(std::span<const std::uint32_t> order) {
  std::vector<std::uint32_t> numbers(order.size());
  parallel_each(order.size(), [&](std::size_t i) { numbers[order[i]] = static_cast<std::uint32_t>(i); });
  const auto renumber = [&](std::uint32_t& patch) { patch = patch == Patch::none ? patch : numbers[patch]; };
  const std::vector<Patch> patches = patches_;
  const std::vector<PatchShape> shapes = shapes_;
  parallel_each(order.size(), [&](std::size_t i) {
    patches_[i] = patches[order[i]];
    shapes_[i] = shapes[order[i]];
    renumber(patches_[i].next);
  });
  parallel_each(slots_.size(), [&](std::size_t i) { renumber(slots_[i].patch); });
}

// `u` runs across the cell, along the two axes that the plane is most nearly parallel to.
glm::vec3 PatchMap::point_in_plane(std::uint32_t index, const SurfacePoint& plane, glm::vec2 u) const {
  const PatchShape& shape = shapes_[index];
  const int up = major_axis(plane.normal);
  glm::vec3 within(0);
  within[(up + 1) % 3] = u.x;
  within[(up + 2) % 3] = u.y;
  glm::vec3 point = (glm::vec3(shape.cell) + (within - lattice_shift)) * shape.size.side;
  point[up] += glm::dot(plane.position - point, plane.normal) / plane.normal[up];
  return point;
}

std::uint32_t PatchMap::neighbour(std::uint32_t index, const SurfacePoint& site, glm::ivec2 step) const {
  // Just over the edge, since a wall may stand in the next cell.
  SurfacePoint there = site;
  there.position = point_in_plane(index, site, 0.5F + 0.55F * glm::vec2(step));
  const std::uint32_t other = find(there, shapes_[index].size);
  if (other == Patch::none) return other;
  const Ray between = ray_between(patches_[index].eye, patches_[other].eye, 1);
  return scene_.intersector.is_blocked(between) ? Patch::none : other;
}

void PatchMap::place_eye(std::uint32_t index, const SurfacePoint& surface) {
  Patch& patch = patches_[index];
  const float wanted = patching.eye_height * shapes_[index].size.side;
  const Hit ceiling = scene_.intersector.nearest(Ray{surface.above(), surface.normal, 2 * wanted});
  const float height = surface.clearance + (ceiling ? ceiling.distance / 2 : wanted);
  patch.eye = surface.position + surface.normal * height;
  if (ceiling) return;

  // A wall that crosses the cell hides at least one of its corners.
  for (int corner = 0; corner < 4; ++corner) {
    const glm::vec3 target = point_in_plane(index, surface, glm::ivec2(corner & 1, corner >> 1));
    if (scene_.intersector.is_blocked(ray_between(patch.eye, target + surface.normal * (height / 32), 1)))
      return;
  }
  patch.open_height = height;
}

void PatchMap::measure(std::uint32_t index, PatchShape& shape, glm::vec3& normal) const {
  SurfaceHit site = first_site(index);
  glm::vec3 positions(0), normals(0);
  float moves = 0;
  for (std::uint32_t i = 0; i < patching.trial_sites; ++i) {
    if (move_site(index, Sampler(hash(shape.key.hash, shape.key.check), i).next2(), site)) ++moves;
    positions += site.surface.position;
    normals += site.surface.normal;
  }
  shape.center = positions / float{patching.trial_sites};
  shape.coverage = (moves + 0.5F) / (patching.trial_sites + 0.5F);
  normal = glm::normalize(normals);
}

SurfaceHit PatchMap::first_site(std::uint32_t index) const {
  const PatchShape& shape = shapes_[index];
  const SurfacePoint surface = scene_.geometry.surface_point(shape.site, {0, 1, 0});
  return {shape.site, surface.is_front == shape.is_front ? surface : surface.other_side()};
}

bool PatchMap::move_site(std::uint32_t index, glm::vec2 u, SurfaceHit& site) const {
  const PatchShape& shape = shapes_[index];
  const glm::vec3 target = point_in_plane(index, site.surface, u);
  if (cell_of(target, shape.size) != shape.cell) return false;
  const Ray ray = ray_between(patches_[index].eye, target, 2);
  const Hit hit = scene_.intersector.nearest(ray);
  if (!hit) return false;
  const SurfacePoint surface = scene_.geometry.surface_point(hit, ray.direction);
  if (PatchKey(surface.position, surface.normal, shape.size) != shape.key ||
      size_at(surface.position).step != shape.size.step)
    return false;
  for (std::uint32_t other = slots_[slot_of(shape.key)].patch; other != index; other = patches_[other].next) {
    if (other == Patch::none || is_seen(patches_[other], surface, shape.size.side)) return false;
  }
  site = {hit, surface};
  return true;
}

}  // namespace probekiln
