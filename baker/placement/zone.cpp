// Fits a box from a spot and again from its middle, so that it does not depend on where the search began.
#include "baker/placement/zone.h"

#include "baker/math/quantile.h"
#include "baker/placement/measures.h"
#include "baker/placement/room_box.h"
#include "baker/reach/walls.h"

namespace probekiln {
namespace {

constexpr struct {
  // In heights of the player. With no ceiling, a room has at most this height and width.
  float tallest_roofless = 3.2F, widest_roofless = 8;
  float alley_aspect =
      2;  // What is open at an end and this high for its width is outdoors, whatever is over it.
  // The least floor of a room that is open on one side, and on more, as a porch is.
  float least_alcove = 3, least_porch = 8;
  // A stretch of street is at least this long, and about this many times as long as it is wide.
  float least_stretch = 10, stretch_widths = 2.5F;
  // Margins, as fractions of the box's least side.
  float least_margin = 0.002F, open_margin = 0.2F, street_margin = 0.5F;
  float walled_by_a_wall =
      0.19F;  // The least fraction of the compass that each closed side has at eye level.
  float least_fitness = 0.08F;
  double top_quantile = 0.9;
  std::uint32_t view_rays = 96;
  std::size_t places_tried = 24, most_eyes = 12;
  int samples_a_side = 14, most_trims = 6;
} zoning;

class ZoneMaker {
 public:
  ZoneMaker(const TracedScene& scene, const Reach& reach, const Spot& seed)
      : scene_(scene),
        reach_(reach),
        player_(reach.player_height),
        seed_(reach.eye(seed)),
        room_(fit_room(scene, reach, seed, reach.eye(seed))) {
    choose_volume(reach.eye(seed));
    room_ = fit_room(scene, reach, seed, position_ = clear_place(reach.eye(seed)));
    choose_volume(position_);
    position_ = clear_place(position_);
  }

  std::optional<Zone> make() {
    const glm::vec3 size = room_.bounds().size();
    const auto& faces = room_.faces;
    const bool has_ceiling = faces[ceiling_face].is_closed,
               has_facing_walls =
                   (faces[0].is_closed && faces[1].is_closed) || (faces[4].is_closed && faces[5].is_closed);
    if ((!has_facing_walls && !(has_ceiling && is_room())) || size.y < player_ ||
        (!is_room() && scale() < player_))
      return {};
    const float least_floor = room_.walls() == 4   ? 0
                              : room_.walls() == 3 ? zoning.least_alcove
                                                   : zoning.least_porch;
    if (is_room() && size.x * size.z < least_floor * square(player_)) return {};
    if (is_room()) keep_out_of_the_open();
    const std::string name = name_for(is_room() ? "room" : "outside", box_of(volume_));
    if (has_ceiling && is_room()) reach_up();

    Zone zone{.is_room = is_room()};
    zone.probe = {name, rounded(scene_.geometry.to_world(position_), scale() / 10), volume(),
                  box_of(room_.bounds())};
    float inside = 0, seen = 0, walled = 0;
    for (const std::uint32_t i : spots_within()) {
      inside += reach_.spots[i].area();
      if (!is_in_view(scene_, position_, reach_.eye(reach_.spots[i]))) continue;
      seen += reach_.spots[i].area();
      walled += reach_.spots[i].area() * reach_.spots[i].outlook.walled;
      zone.seen.push_back(i);
    }
    // An awning or a sign can close a side overhead that is open to walk through.
    if (zone.seen.empty() || walled / seen < zoning.walled_by_a_wall * static_cast<float>(room_.walls()))
      return {};
    zone.fitness = square(closure() * seen / inside);
    return zone.fitness >= zoning.least_fitness ? std::optional(zone) : std::nullopt;
  }

 private:
  [[nodiscard]] bool is_room() const {
    const glm::vec3 size = room_.bounds().size() / player_;
    const bool is_alley = room_.walls() < 4 && size.y > zoning.alley_aspect * std::min(size.x, size.z);
    if (is_alley) return false;
    return room_.faces[ceiling_face].is_closed || (room_.walls() >= 3 && size.y <= zoning.tallest_roofless &&
                                                   std::min(size.x, size.z) <= zoning.widest_roofless);
  }

  [[nodiscard]] glm::vec3 to_local(glm::vec3 point) const { return (point - room_.point) * room_.axes; }
  [[nodiscard]] glm::vec3 from_local(glm::vec3 point) const { return room_.point + room_.axes * point; }
  [[nodiscard]] float scale() const { return -max_component(-room_.bounds().size()); }

  [[nodiscard]] std::vector<std::uint32_t> spots_within() const {
    std::vector<std::uint32_t> spots;
    for (std::uint32_t i = 0; i < reach_.spots.size(); ++i) {
      if (volume_.holds(to_local(reach_.spots[i].floor + upward * (player_ / 2)))) spots.push_back(i);
    }
    return spots;
  }

  // Of a street, the stretch that has `point`.
  void choose_volume(glm::vec3 point) {
    volume_ = room_.bounds();
    if (is_room()) return;
    const glm::vec3 size = volume_.size();
    const int along = size.x > size.z ? 0 : 2;
    const float wanted = std::max(zoning.stretch_widths * size[2 - along], zoning.least_stretch * player_),
                count = std::max(std::round(size[along] / wanted), 1.0F), length = size[along] / count;
    volume_.low[along] +=
        length *
        std::clamp(std::floor((to_local(point)[along] - volume_.low[along]) / length), 0.0F, count - 1);
    volume_.high[along] = volume_.low[along] + length;
  }

  // As near the middle as has room around it, and in view of `from`. Outdoors, it is at eye height.
  [[nodiscard]] glm::vec3 clear_place(glm::vec3 from) const {
    glm::vec3 middle = from_local(volume_.center());
    if (!is_room()) {
      middle.y = from.y;
      const auto ground = first_obstacle(scene_, middle, -upward, 2 * player_);
      middle.y = (ground ? ground->surface.position.y : room_.point.y - room_.faces[floor_face].distance) +
                 eye_fraction * player_;
    }
    std::vector<glm::vec3> places = {middle};
    for (const std::uint32_t i : spots_within()) {
      const glm::vec3 eye = reach_.eye(reach_.spots[i]);
      places.emplace_back(eye.x, is_room() ? middle.y : eye.y, eye.z);
    }
    std::ranges::stable_sort(places, {}, [&](glm::vec3 place) { return glm::distance(place, middle); });
    std::size_t count = 0;
    for (std::size_t i = 0; i < places.size() && count < zoning.places_tried; ++i) {
      if (has_clear_way(scene_, from, places[i])) places[count++] = places[i];
    }
    places.resize(count);
    places.push_back(from);
    const float enough = std::min(scale() / 4, is_room() ? infinity : 0.8F * player_);
    std::vector<float> worths;
    for (const glm::vec3& place : places) {
      float clearance = enough;
      for (std::uint32_t i = 0; i < zoning.view_rays; ++i) {
        const auto contact =
            first_obstacle(scene_, place, room_.axes * fibonacci_direction(i, zoning.view_rays), clearance);
        if (contact) clearance = contact->distance;
      }
      worths.push_back(clearance - 0.1F * glm::distance(place, middle));
    }
    return places[std::ranges::max_element(worths) - worths.begin()];
  }

  // Into a gable or a light well.
  void reach_up() {
    std::vector<Weighted> tops;
    for (const std::uint32_t i : spots_within()) {
      const Spot& spot = reach_.spots[i];
      const float height = spot.outlook.headroom > 0 ? spot.outlook.headroom : spot.outlook.crest;
      if (is_in_view(scene_, position_, reach_.eye(spot)))
        tops.push_back({to_local(spot.floor).y + height, spot.area()});
    }
    const float top = tops.empty() ? 0 : weighted_quantile(tops, zoning.top_quantile);
    if (top > volume_.high.y + player_ / 8) volume_.high.y = top;
  }

  // The box of an L-shaped house takes in the yard in its corner. It is cut back to the wall between them.
  void keep_out_of_the_open() {
    std::vector<glm::vec3> eyes = {position_}, outdoors;
    const std::vector<std::uint32_t> spots = spots_within();
    for (std::size_t i = 0; i < spots.size(); i += 1 + spots.size() / zoning.most_eyes) {
      const Spot& spot = reach_.spots[spots[i]];
      if (spot.outlook.is_enclosed() && has_clear_way(scene_, position_, reach_.eye(spot)))
        eyes.push_back(reach_.eye(spot));
    }
    for (int i = 0; i < zoning.samples_a_side * zoning.samples_a_side; ++i) {
      const glm::vec3 share =
          (glm::vec3(glm::ivec3(i % zoning.samples_a_side, 0, i / zoning.samples_a_side)) + 0.5F) /
          static_cast<float>(zoning.samples_a_side);
      const glm::vec3 floor = from_local(volume_.low + volume_.size() * glm::vec3(share.x, 0, share.z)),
                      point = floor + upward * player_;
      if (first_obstacle(scene_, point, upward)) continue;
      const bool is_own =
          !room_.faces[ceiling_face].is_closed &&
          std::ranges::any_of(eyes, [&](glm::vec3 eye) { return has_clear_way(scene_, eye, point); });
      if (!is_own &&
          !Outlook(scene_, room_.axes, floor, player_, 4 * max_component(volume_.size())).is_enclosed())
        outdoors.push_back(point);
    }
    for (int trim = 0; trim < zoning.most_trims; ++trim) {
      std::erase_if(outdoors, [&](glm::vec3 point) { return !volume_.holds(to_local(point)); });
      if (!cut_off_one_of(outdoors)) return;
      position_ = clear_place(seed_);
    }
  }

  // Of the cuts along a wall that stands between the seed and one of these points, makes the one that loses
  // least.
  bool cut_off_one_of(std::span<const glm::vec3> points) {
    const auto floor_area = [](const Bounds& box) { return box.size().x * box.size().z; };
    std::optional<Bounds> best;
    for (const glm::vec3& point : points) {
      const glm::vec3 at = to_local(point), own = glm::clamp(to_local(seed_), volume_.low, volume_.high);
      for (const int axis : {0, 2}) {
        const float side = at[axis] > own[axis] ? 1 : -1;
        const auto outer =
            first_obstacle(scene_, point, room_.axes[axis] * -side, std::abs(at[axis] - own[axis]));
        if (!outer) continue;
        const float cut =
            at[axis] - side * (outer->distance + thickness_behind(scene_, *outer, player_, player_ / 3));
        Bounds rest = volume_;
        (side > 0 ? rest.high : rest.low)[axis] = cut;
        if (rest.holds(own) && (!best || floor_area(rest) > floor_area(*best))) best = rest;
      }
    }
    if (best) volume_ = *best;
    return best.has_value();
  }

  [[nodiscard]] float closure() const {
    const float slack = 0.15F * scale();
    const Bounds loose{room_.bounds().low - slack, room_.bounds().high + slack};
    float hits = 0, within = 0;
    for (std::uint32_t i = 0; i < zoning.view_rays; ++i) {
      const auto contact =
          first_obstacle(scene_, position_, room_.axes * fibonacci_direction(i, zoning.view_rays));
      hits += contact ? 1 : 0;
      within += contact && loose.holds(to_local(contact->surface.position)) ? 1 : 0;
    }
    return within / std::max(hits, 1.0F);
  }

  [[nodiscard]] int quarters() const {
    return static_cast<int>(std::lround((room_.turn - least_turn(room_.turn)) / 90));
  }

  [[nodiscard]] Box box_of(const Bounds& box) const {
    return {rounded(scene_.geometry.to_world(from_local(box.center())), scale() / 10),
            rounded(glm::abs(turned(90 * quarters()) * glm::dvec3(box.size())) / 2.0, scale() / 10),
            turned(least_turn(room_.turn))};
  }

  // A margin is as deep as its wall, so that rooms blend across a doorway and not through the wall.
  [[nodiscard]] Volume volume() const {
    Volume volume;
    Bounds box = volume_;
    const Bounds walls = room_.bounds();
    for (int face = 0; face < 6; ++face) {
      const RoomBox::Face& wall = room_.faces[face];
      float& edge = (face % 2 ? box.high : box.low)[face / 2];
      const bool is_cut = std::abs(edge - (face % 2 ? walls.high : walls.low)[face / 2]) > scale() / 100;
      const float open = is_room() ? zoning.open_margin : zoning.street_margin;
      float margin = (wall.is_closed && !is_cut) ? wall.thickness : is_room() && is_cut ? 0 : infinity;
      margin = std::clamp(margin, zoning.least_margin * scale(), open * scale());
      if (!is_room() && !is_cut) edge += face % 2 ? wall.recess : -wall.recess;
      const glm::vec3 outward = turned(90 * quarters()) * glm::dvec3(room_.direction(face) * room_.axes);
      const int axis = major_axis(glm::abs(outward));
      volume.margin[2 * axis + (outward[axis] > 0 ? 1 : 0)] = rounded(margin, scale() / 10);
    }
    volume.box = box_of(box);
    return volume;
  }

  const TracedScene& scene_;
  const Reach& reach_;
  float player_;
  glm::vec3 seed_;
  RoomBox room_;
  Bounds volume_;  // Along the room's axes, from its point.
  glm::vec3 position_{0};
};

}  // namespace

std::optional<Zone> zone_around(const TracedScene& scene, const Reach& reach, const Spot& seed) {
  return ZoneMaker(scene, reach, seed).make();
}

std::string name_for(const char* kind, const Box& box) {
  // Few rooms are 1.4 or 14 high, where the unit changes, and most are centred on halves and quarters, which
  // are kept away from where the number would flip.
  const double unit = decade_of(box.half_size.y / 0.69);
  std::string name = kind;
  for (int axis = 0; axis < 3; ++axis) {
    const auto step = std::llround(box.center[axis] / unit - 0.11);
    name += (step < 0 ? "_n" : "_") + std::to_string(std::abs(step));
  }
  return name;
}

}  // namespace probekiln
