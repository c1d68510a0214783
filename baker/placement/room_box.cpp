// Each face is found by a sheaf of parallel rays from the box's own cross-section. More of them end on the
// wall than on any one piece of furniture, or beyond any one door. A few rounds settle all six.
#include "baker/placement/room_box.h"

#include "baker/math/quantile.h"
#include "baker/reach/walls.h"

namespace probekiln {
namespace {

constexpr struct {
  int fitting_rounds = 4, rays_a_side = 7;
  // A wall stops this fraction of the rays within this fraction of the space's size.
  float wall_fraction = 0.3F, wall_roughness = 0.02F;
  // A stairwell that lets this fraction of them through makes two storeys one hall.
  float well_fraction = 0.26F;
  // With no ceiling, a wall closes nothing from further than this many times its height.
  float farthest_wall = 6;
  // In heights of the player: the furthest that a face is looked for, unless the space is larger; how far one
  // with nothing to go by reaches; and the deepest recess.
  float horizon = 24, open_depth = 4, deepest_recess = 0.75F;
  float horizon_sizes = 16;
  int most_steps = 48, halvings = 8;
} boxing;

// A room that is nearly square to its level is taken to be so.
double turn_at(const TracedScene& scene, const Reach& reach, glm::vec3 point, float horizon) {
  std::vector<WallNormal> walls;
  for (int i = 0; i < 64; ++i) {
    const glm::vec2 flat = on_circle((static_cast<float>(i) + 0.13F) / 64);
    const auto contact =
        first_obstacle(scene, point, reach.axes * glm::vec3(flat.x, i % 2 ? 0.3F : 0, flat.y), horizon);
    if (contact) walls.push_back({contact->surface.normal, contact->distance});
  }
  const CommonTurn turn = common_turn(walls);
  const double off = std::remainder(turn.degrees - reach.turn, 90.0);
  return reach.turn + (turn.agreement < 0.3 || std::abs(off) < 2 ? 0 : off);
}

// The greatest length up to `most` that holds(), given that those below it do too.
template <typename Holds>
float last_that(float step, float most, Holds holds) {
  step = std::max(step, most / static_cast<float>(boxing.most_steps));
  float good = 0;
  while (good + step < most && holds(good + step)) good += step;
  if (good + step >= most) return most;
  for (int i = 0; i < boxing.halvings; ++i) {
    step /= 2;
    good += holds(good + step) ? step : 0;
  }
  return good;
}

class RoomFitter {
 public:
  RoomFitter(const TracedScene& scene, const Reach& reach, const Spot& spot, glm::vec3 point)
      : scene_(scene),
        player_(reach.player_height),
        size_(spot.size),
        height_(std::max(spot.outlook.height, player_)),
        horizon_(std::max(boxing.horizon * player_, boxing.horizon_sizes * size_)),
        room_{point, turn_at(scene, reach, point, horizon_)} {
    room_.axes = glm::mat3_cast(turned(room_.turn));
    room_.faces.fill({std::min(size_, spot.outlook.width) / 8});
    for (round_ = 0; round_ < boxing.fitting_rounds; ++round_) {
      for (const int face : {2, 3, 0, 1, 4, 5}) fit_face(face);
    }
  }

  [[nodiscard]] const RoomBox& result() const { return room_; }

 private:
  using Stops = std::vector<std::optional<Contact>>;

  static float distance_of(const std::optional<Contact>& stop) { return stop ? stop->distance : infinity; }

  // Nearest first.
  [[nodiscard]] Stops send_sheaf(int face) const {
    const int axis = face / 2;
    const Bounds box = room_.bounds();
    Stops stops = {first_obstacle(scene_, room_.point, room_.direction(face), horizon_)};
    for (int i = 0; i < boxing.rays_a_side * boxing.rays_a_side; ++i) {
      glm::vec3 start = room_.point;
      for (const auto& [side, step] :
           {std::pair((axis + 1) % 3, i % boxing.rays_a_side), {(axis + 2) % 3, i / boxing.rays_a_side}}) {
        const float fraction = (static_cast<float>(step) + 0.47F) / boxing.rays_a_side;
        start += room_.axes[side] * glm::mix(box.low[side], box.high[side], fraction);
      }
      if (has_clear_way(scene_, room_.point, start))
        stops.push_back(first_obstacle(scene_, start, room_.direction(face), horizon_));
    }
    std::ranges::stable_sort(stops, {}, distance_of);
    return stops;
  }

  // The most stops that lie in one plane. For a ceiling, the furthest plane that has enough.
  [[nodiscard]] std::span<const std::optional<Contact>> find_wall(int face, const Stops& stops) const {
    std::span<const std::optional<Contact>> wall;
    const float enough = boxing.well_fraction * static_cast<float>(stops.size()),
                roughness = boxing.wall_roughness * size_;
    for (auto first = stops.begin(), last = first; first != stops.end() && *first; ++first) {
      while (last != stops.end() && distance_of(*last) <= distance_of(*first) + roughness) ++last;
      const bool is_well = face == ceiling_face && !wall.empty() &&
                           static_cast<float>(last - first) >= enough &&
                           distance_of(*first) > distance_of(wall.back()) + player_;
      if (last - first >= std::ssize(wall) || is_well) wall = {first, last};
    }
    return wall;
  }

  // Whether a closed face is there too when seen from another point.
  [[nodiscard]] bool goes_on(int face, glm::vec3 from) const {
    return room_.faces[face].is_closed && first_obstacle(scene_, from, room_.direction(face),
                                                         1.25F * room_.faces[face].distance + player_ / 2);
  }

  // How far the floor goes toward a face, and any of the walls and the ceiling that lead there.
  [[nodiscard]] float end_of_flanks(int face, float most) const {
    const int side = 4 - face / 2 * 2;
    const bool has_flanks =
        room_.faces[side].is_closed || room_.faces[side + 1].is_closed || room_.faces[ceiling_face].is_closed;
    return last_that(player_ / 2, has_flanks ? most : std::min(most, boxing.open_depth * player_),
                     [&](float along) {
                       const glm::vec3 at = room_.point + room_.direction(face) * along,
                                       high = at + upward * (0.85F * room_.faces[ceiling_face].distance);
                       return first_obstacle(scene_, at, -upward) &&
                              (!has_flanks || goes_on(ceiling_face, at) || goes_on(side, at) ||
                               goes_on(side + 1, at) || goes_on(side, high) || goes_on(side + 1, high));
                     });
  }

  // From above, so that windows do not end a wall.
  [[nodiscard]] float top_of_walls() const {
    std::vector<float> tops;
    const float most = 3 * height_;
    for (const int face : side_faces) {
      if (!room_.faces[face].is_closed) continue;
      tops.push_back(most - last_that(0, most, [&](float down) {
                       return !goes_on(face, room_.point + upward * (most - down));
                     }));
    }
    return tops.empty() ? height_ - room_.faces[floor_face].distance : quantile(tops, 0.49F);
  }

  void fit_face(int face) {
    const Stops stops = send_sheaf(face);
    const auto wall = find_wall(face, stops);
    const auto share = [&](std::size_t count) {
      return static_cast<float>(count) / static_cast<float>(stops.size());
    };
    const bool is_flat = share(wall.size()) >= (face / 2 == 1 ? boxing.well_fraction : boxing.wall_fraction);
    RoomBox::Face found{distance_of(is_flat ? wall[wall.size() * 3 / 4] : stops[stops.size() * 2 / 3])};
    found.is_closed = distance_of(stops[stops.size() / 2]) < infinity && found.distance < infinity;
    if (face / 2 == 1) {
      if (!found.is_closed) found.distance = face == ceiling_face ? top_of_walls() : player_;
    } else if (round_ == 0) {
      // The first round only finds the cross-section. A box that left by a door now would measure the
      // outdoors.
      found.is_closed &= found.distance < boxing.farthest_wall * height_;
      found.distance = std::min(found.distance, size_ / 3);
    } else {
      const float end = end_of_flanks(face, std::min(found.distance, horizon_));
      found.is_closed &= end > found.distance - player_ / 2;
      if (!found.is_closed) found.distance = end;
    }
    found.distance = std::max(found.distance, size_ / 1000);
    if (found.is_closed && round_ == boxing.fitting_rounds - 1) measure_wall(stops, found);
    room_.faces[face] = found;
  }

  void measure_wall(const Stops& stops, RoomBox::Face& face) const {
    std::vector<float> depths;
    for (const std::optional<Contact>& stop : stops) {
      const float back = distance_of(stop) - face.distance;
      if (back < boxing.deepest_recess * player_) face.recess = std::max(face.recess, back);
      if (std::abs(back) < 2 * boxing.wall_roughness * size_)
        depths.push_back(back + thickness_behind(scene_, *stop, size_, size_ / 6));
    }
    if (!depths.empty()) face.thickness = quantile(depths, 0.15F);
  }

  const TracedScene& scene_;
  float player_, size_, height_, horizon_;
  RoomBox room_;
  int round_ = 0;
};

}  // namespace

RoomBox fit_room(const TracedScene& scene, const Reach& reach, const Spot& spot, glm::vec3 point) {
  return RoomFitter(scene, reach, spot, point).result();
}

}  // namespace probekiln
