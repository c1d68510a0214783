// Surfaces cut into patches, each of which is taken to be evenly lit.
//
// Patches are found by hashing a quantised position and normal (Binder et al., "Massively Parallel Path Space
// Filtering", 2019). A patch is the surface in one cell that faces one of 26 ways and can be seen from the
// patch's eye, a point just above it. The last rule keeps a patch from joining two sides of a wall.
#pragma once

#include "baker/cache/patch_keys.h"
#include "baker/cpu/memory.h"
#include "baker/scene/traced_scene.h"

namespace probekiln {

struct Patch {
  static constexpr std::uint32_t none = 0xffffffff;

  glm::vec3 eye{0};
  std::uint32_t next = none;  // The next patch with the same key.
  glm::vec3 normal{0};        // The mean over the patch.
  float open_height = -1;     // Points this far below the eye need no ray to show that it sees them.
};

// The rest of a patch, which look-ups do not need.
struct PatchShape {
  Hit site;  // A point on it.
  bool is_front = true;
  glm::vec3 center{0};
  float coverage = 1;  // Roughly the fraction of its cell's cross-section that it fills.
  CellSize size;
  glm::ivec3 cell{0};
  PatchKey key;
};

class PatchMap {
 public:
  // With no sizes, it is to be loaded.
  explicit PatchMap(const TracedScene& scene, ZonedSizes sizes = {});

  [[nodiscard]] const TracedScene& scene() const { return scene_; }
  [[nodiscard]] std::uint32_t count() const { return static_cast<std::uint32_t>(patches_.size()); }
  [[nodiscard]] const Patch& patch(std::uint32_t index) const { return patches_[index]; }
  [[nodiscard]] const PatchShape& shape(std::uint32_t index) const { return shapes_[index]; }
  [[nodiscard]] CellSize size_at(glm::vec3 position) const { return sizes_.at(position); }

  // The patch that a point belongs to, or Patch::none. `size` is size_at() the point.
  [[nodiscard]] std::uint32_t find(const SurfacePoint& surface, CellSize size) const;
  [[nodiscard]] std::uint32_t find(const SurfacePoint& surface) const {
    return find(surface, size_at(surface.position));
  }

  // The first patch with a key, whether or not its eye sees the point that the key is of.
  [[nodiscard]] std::uint32_t first_with(PatchKey key) const { return slots_[slot_of(key)].patch; }

  // Of `first` and the patches after it with its key, the one whose eye sees the point.
  [[nodiscard]] std::uint32_t find_from(std::uint32_t first, const SurfacePoint& surface, float side) const;

  void prefetch(PatchKey key) const { prefetch_line(&slots_[key.hash & (slots_.size() - 1)]); }
  void use_huge_pages() const { prefer_huge_pages(slots_, patches_); }

  // The patch that lies `step` cells along the plane of `site`, a point on this one, if they see each other.
  [[nodiscard]] std::uint32_t neighbour(std::uint32_t index, const SurfacePoint& site, glm::ivec2 step) const;

  // Makes patches for arrivals that belong to none: at most one for each key, from the first that has it.
  void add(std::span<const SurfaceHit> surface_hits);

  // Gives the patches new numbers. `order` has the old number of each.
  void reorder(std::span<const std::uint32_t> order);

  // A step of Metropolis sampling over a patch's area: `site` moves to the point that `u` picks, if that is
  // on the patch. Returns whether it moved.
  bool move_site(std::uint32_t index, glm::vec2 u, SurfaceHit& site) const;
  [[nodiscard]] SurfaceHit first_site(std::uint32_t index) const;

 private:
  struct Slot {
    std::uint32_t check = 0, patch = Patch::none;
  };

  [[nodiscard]] std::size_t slot_of(PatchKey key) const {
    std::size_t slot = key.hash & (slots_.size() - 1);
    while (slots_[slot].patch != Patch::none && slots_[slot].check != key.check)
      slot = (slot + 1) & (slots_.size() - 1);
    return slot;
  }
  [[nodiscard]] bool is_seen(const Patch& patch, const SurfacePoint& surface, float side) const;
  [[nodiscard]] glm::vec3 point_in_plane(std::uint32_t index, const SurfacePoint& plane, glm::vec2 u) const;
  void reserve(std::size_t count);
  void place_eye(std::uint32_t index, const SurfacePoint& surface);
  void measure(std::uint32_t index, PatchShape& shape, glm::vec3& normal) const;

  const TracedScene& scene_;
  ZonedSizes sizes_;
  std::vector<Slot> slots_;  // Open addressing, at most a third full.
  std::vector<Patch> patches_;
  std::vector<PatchShape> shapes_;

  friend auto fields(PatchMap& map) { return std::tie(map.sizes_, map.slots_, map.patches_, map.shapes_); }
};

}  // namespace probekiln
