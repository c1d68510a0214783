// Measures a space by chords through it, and finds the empty ones by rays that go on through walls.
#include "baker/grid/sites/huts.h"

#include "baker/cpu/parallel.h"
#include "baker/reach/walls.h"
#include "baker/scene/solids.h"

namespace probekiln {
namespace {

constexpr struct {
  float least_height = 0.75F, least_width = 0.4F;  // In heights of the player.
  // In a listed grid, a space whose faces all look inward was made to be seen, if it is this many cells wide.
  // Double-sided walls must have an outer face too, or it may be a solid that is wound inside out.
  float least_made_width = 0.3F;
  int compass_points = 6;
  // A larger part is a piece of the level, and is not searched for a base.
  std::size_t most_prop_triangles = 4096;
  // The probes of a grid share this many rays, within limits for each.
  std::size_t grid_rays = 200'000, fewest_rays = 32, most_rays = 256;
  float search_cells = 1.25F;
  float furthest_move = 0.9F;  // In cells, along each axis.
} hutting;

// The length of the open line through a point, which is then moved to its middle. Each end is cut at `reach`.
float centre_on_chord(const TracedScene& scene, glm::vec3 direction, float reach, glm::vec3& point) {
  const auto ahead = first_contact(scene, point, direction, reach),
             behind = first_contact(scene, point, -direction, reach);
  const float forward = ahead ? ahead->distance : reach, back = behind ? behind->distance : reach;
  point += direction * ((forward - back) / 2);
  return forward + back;
}

// Whether the thing overhead also has a base under the point, which the ground may hide or coincide with.
bool has_own_base(const TracedScene& scene, glm::vec3 point) {
  const Hit above = scene.intersector.nearest({point, upward, infinity, mask::solid});
  if (!above) return true;
  const Part& part = scene.geometry.parts()[above.part];
  if (part.mesh->triangles.size() > hutting.most_prop_triangles) return true;
  for (std::uint32_t i = 0; i < part.mesh->triangles.size(); ++i) {
    const std::array<glm::vec3, 3> p = part.corners(i);
    const auto is_inside_edge = [&](int k) {
      return glm::cross(p[k] - point, p[(k + 1) % 3] - point).y * part.facing <= 0;
    };
    const glm::vec3 normal = glm::cross(p[1] - p[0], p[2] - p[0]) * part.facing;
    if (is_inside_edge(0) && is_inside_edge(1) && is_inside_edge(2) && glm::dot(normal, point - p[0]) < 0)
      return true;
  }
  return false;
}

class Search {
 public:
  Search(const TracedScene& scene, const Reach& reach, ProbeSites& placed)
      : scene_(scene), reach_(reach), placed_(placed), lattice_(placed.lattice) {}

  [[nodiscard]] std::vector<glm::vec3> huts_near(const ProbeSite& site) const {
    const auto count = static_cast<std::uint32_t>(
        std::clamp(hutting.grid_rays / placed_.sites.size(), hutting.fewest_rays, hutting.most_rays));
    const float length = hutting.search_cells * lattice_.cell_size;
    std::vector<glm::vec3> middles;
    for (std::uint32_t i = 0; i < count; ++i) {
      const glm::vec3 direction = fibonacci_direction(i, count);
      const auto wall = first_contact(scene_, site.position, direction, length);
      if (!wall) continue;
      // The wall may be a sheet, or have two faces.
      glm::vec3 start = wall->surface.below();
      for (int crossed = 0; crossed < 2; ++crossed) {
        const auto next = first_contact(scene_, start, direction, length);
        if (!next) break;
        const glm::vec3 point = start + direction * (next->distance / 2);
        start = next->surface.below();
        if (next->distance < hutting.least_made_width / 2 * std::min(lattice_.cell_size, player()) ||
            std::ranges::any_of(middles, [&](glm::vec3 known) { return is_in_view(scene_, known, point); }))
          continue;
        if (is_seen(point)) break;
        const auto middle = middle_of_hut(scene_, lattice_, reach_.player_height, point);
        if (middle) middles.push_back(*middle);
      }
    }
    std::erase_if(middles, [this](glm::vec3 middle) { return !is_wanted(middle) || is_seen(middle); });
    return middles;
  }

  // It takes a buried probe if it can, and otherwise the nearest.
  void furnish(glm::vec3 middle) {
    if (is_seen(middle)) return;
    const glm::vec3 at = lattice_.to_cells(middle);
    std::pair best(infinity, ProbeSites::none);
    each_corner(middle, [&](std::uint32_t index) {
      const ProbeSite& site = placed_.sites[index];
      const float distance = max_component(glm::abs(at - glm::vec3(site.cell)));
      if (distance <= hutting.furthest_move && !site.is_in_hut)
        best = std::min(best, {distance + (site.is_buried ? 0.0F : 1.0F), index});
    });
    if (best.second == ProbeSites::none) return;
    ProbeSite& site = placed_.sites[best.second];
    const bool is_black = stays_black(lattice_.spec, Surroundings(scene_, middle));
    site = {site.cell, middle, is_black, !is_black, true};
  }

 private:
  [[nodiscard]] float player() const { return reach_.player_height > 0 ? reach_.player_height : infinity; }

  template <typename Visit>
  void each_corner(glm::vec3 point, Visit visit) const {
    const glm::ivec3 low = glm::floor(lattice_.to_cells(point));
    for (int corner = 0; corner < 8; ++corner) {
      if (const std::uint32_t index = placed_.find(low + corner_step(corner)); index != ProbeSites::none)
        visit(index);
    }
  }

  // A probe that looks in by the door has the light outside, so one under the sky does not count.
  [[nodiscard]] bool is_seen(glm::vec3 point) const {
    const bool is_covered = first_contact(scene_, point, upward).has_value();
    bool is_found = false;
    const auto try_site = [&](std::uint32_t index) {
      const ProbeSite& site = placed_.sites[index];
      is_found = is_found || (!site.is_filled() && is_in_view(scene_, site.position, point) &&
                              (!is_covered || first_contact(scene_, site.position, upward)));
    };
    each_corner(point, try_site);
    placed_.lattice.each_neighbour(glm::round(lattice_.to_cells(point)), [&](std::uint32_t cell, glm::ivec3) {
      const std::uint32_t index = placed_.by_cell[cell];
      if (index != ProbeSites::none && placed_.sites[index].is_in_hut) try_site(index);
    });
    return is_found;
  }

  // Not if it is beyond the lattice, or left out, or has a finer grid.
  [[nodiscard]] bool is_wanted(glm::vec3 point) const {
    const glm::vec3 beyond = lattice_.cells_beyond(point);
    if (beyond.x > 0 || beyond.y > 0.5F || beyond.z > 0) return false;
    if (lattice_.spec.keep != Keep::reachable) return true;
    const auto is_beside = [&](const Spot& spot) {
      return glm::distance(reach_.eye(spot), point) < lattice_.cell_size + spot.side &&
             is_in_view(scene_, reach_.eye(spot), point);
    };
    return !reach_.excludes(scene_.geometry.to_world(point)) &&
           !(lattice_.spec.is_backstop() && std::ranges::any_of(reach_.spots, is_beside));
  }

  const TracedScene& scene_;
  const Reach& reach_;
  ProbeSites& placed_;
  const Lattice& lattice_;
};

}  // namespace

std::optional<glm::vec3> middle_of_hut(const TracedScene& scene, const Lattice& lattice, float player_height,
                                       glm::vec3 point) {
  const float player = player_height > 0 ? player_height : infinity,
              least_made = lattice.spec.keep == Keep::reachable
                               ? infinity
                               : hutting.least_made_width * lattice.cell_size,
              reach = std::max(lattice.cell_size, player_height);
  const auto floor = first_contact(scene, point, -upward), ceiling = first_contact(scene, point, upward);
  if (!floor || !ceiling) return {};
  const float height = floor->distance + ceiling->distance;
  if (height < std::min(hutting.least_height * player, least_made)) return {};
  centre_on_chord(scene, upward, reach, point);

  std::optional<Contact> wall;
  for (int i = 0; i < hutting.compass_points; ++i) {
    const float turn = (static_cast<float>(i) + 0.3F) / hutting.compass_points;
    const auto next =
        first_contact(scene, point, lattice.axes * panorama_direction(turn, 0) / lattice.cell_size,
                      wall ? wall->distance : infinity);
    if (next && is_steep(next->surface.normal)) wall = next;
  }
  if (!wall) return {};
  const glm::vec3 along = glm::normalize(glm::cross(wall->surface.normal, upward));
  const float across = centre_on_chord(scene, glm::cross(upward, along), reach, point),
              width = std::min(across, centre_on_chord(scene, along, reach, point));
  if (width < std::min(hutting.least_width * player, least_made)) return {};

  const Surroundings around(scene, point);
  if (!around.is_enclosed()) return {};
  const auto looks_inward = [&](const Contact& contact) {
    return contact.is_sure_front() ||
           (contact.surface.is_front &&
            (!is_steep(contact.surface.normal) || thickness_behind(scene, contact, width, width) > 0));
  };
  if (std::min(width, height) >= least_made && std::ranges::all_of(around.contacts(), looks_inward))
    return point;
  if (height < hutting.least_height * player || width < hutting.least_width * player) return {};
  // Single-sided backs are not drawn. With a base they are a crate, and with sloping sides a rock.
  const bool may_be_solid =
      around.shows_sure_backs() &&
      (!floor->surface.is_front || !is_plumb(wall->surface.normal) || has_own_base(scene, point));
  return may_be_solid && around.is_dark() ? std::nullopt : std::optional(point);
}

void take_probes_into_huts(const TracedScene& scene, const Reach& reach, ProbeSites& placed,
                           const Progress& progress) {
  // A grid with the spacing of a room has probes in every hut.
  if (placed.lattice.spec.keep == Keep::reachable &&
      placed.lattice.cell_size < hutting.least_width * reach.player_height)
    return;
  Search search(scene, reach, placed);
  std::vector<std::vector<glm::vec3>> found(placed.sites.size());
  parallel_each(found.size(), [&](std::size_t i) {
    progress.check();
    if (!placed.sites[i].is_buried) found[i] = search.huts_near(placed.sites[i]);
  });
  for (const std::vector<glm::vec3>& middles : found) {
    for (const glm::vec3& middle : middles) search.furnish(middle);
  }
}

}  // namespace probekiln
