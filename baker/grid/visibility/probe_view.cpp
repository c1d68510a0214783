// Follows rays from the probe through every surface, and notes places along them.
#include "baker/grid/visibility/probe_view.h"

namespace probekiln {
namespace {

constexpr struct {
  int most_surfaces = 5;
  // In cells: how thick a solid may be, as thickness_behind takes them.
  float sure_thickness = 2.5F, doubtful_thickness = 0.35F;
  // Other probes make up for one that is cut off from the air. On a surface the change shows as a blotch.
  float loss_on_surface = 1, loss_in_air = 0.15F;
  // Things that move come to face a wall from close by less often than its own surface is seen.
  float facing_object = 0.25F, thin_wall = 0.1F;
  // A wall has this area in cells or, from too near for lines to measure that, this fraction of the view.
  float least_wall_area = 0.4F, near_wall = 0.2F;
} viewing;

constexpr float solid_angle = 4 * pi / ProbeView::even_lines;
constexpr float deepest_pull = visibility::normal_bias * visibility::pull_back * visibility::most_pull_backs;

// A probe of little weight still leaks where the others are hidden, or darker.
float importance(glm::vec3 point) {
  return std::sqrt(tent(point));
}

}  // namespace

ProbeView::ProbeView(const TracedScene& scene, const ProbeSites& placed, glm::ivec3 cell, glm::vec3 position,
                     std::span<const FitError> errors, float caution)
    : scene_(scene),
      lattice_(placed.lattice),
      position_(position),
      eye_(lattice_.inverse * (position - lattice_.point(cell))),
      errors_(errors) {
  static const std::vector<glm::vec3> directions = [] {
    std::vector<glm::vec3> all(even_lines);
    for (std::uint32_t i = 0; i < even_lines; ++i) all[i] = fibonacci_direction(i, even_lines);
    // Each packet of them keeps to a third of a band.
    for (auto band = all.begin(); band != all.end(); band += 3 * packet_size)
      std::sort(band, band + 3 * packet_size,
                [](glm::vec3 a, glm::vec3 b) { return std::atan2(a.z, a.x) < std::atan2(b.z, b.x); });
    return all;
  }();
  for (int i = 0; i < 125; ++i) {
    const std::uint32_t other = placed.find(cell + glm::ivec3(i % 5, i / 5 % 5, i / 25) - 2);
    if (other != ProbeSites::none && placed.sites[other].is_in_hut)
      in_huts_.push_back(placed.sites[other].position);
  }
  lines_.reserve(even_lines);
  samples_.reserve(4 * even_lines);
  for (const glm::vec3& direction : directions) {
    const glm::vec3 exits = (glm::sign(direction) * (1 + deepest_pull) - eye_) / direction;
    lines_.push_back({direction, std::max(std::min({exits.x, exits.y, exits.z}), 0.0F)});
  }
  RayPacket rays;
  rays.origins.fill(position);
  for (std::uint32_t first = 0; first < even_lines; first += packet_size) {
    for (int i = 0; i < packet_size; ++i)
      rays.directions.set(
          i, lattice_.axes * lines_[first + i].direction * std::max(lines_[first + i].length, 1e-6F));
    const HitPacket hits = scene.intersector.nearest(rays, 1, mask::solid);
    for (int i = 0; i < packet_size; ++i) {
      Hit hit = hits[i];
      hit.distance *= lines_[first + i].length;
      follow(first + i, hit);
    }
  }
  std::ranges::copy_if(facing_, std::back_inserter(samples_), [this](const Sample& sample) {
    return lines_[sample.line].thickness < viewing.thin_wall && is_wall(lines_[sample.line].face);
  });
  for (Sample& sample : samples_) sample.hidden *= caution;
  for (const FitError& error : errors) {
    if (error.kind == FitError::Kind::loss) {
      samples_.push_back({error.point, error.bias, 0, error.weight, 0});
    } else {
      add_leak(error);
    }
  }
}

bool ProbeView::is_wall(const Plane& face) const {
  float area = 0, fraction = 0;
  for (const Line& line : std::span(lines_).first(even_lines)) {
    if (!ends_on(line, face)) continue;
    area += solid_angle * square(line.hit) / std::max(glm::dot(face.normal, line.direction), 0.2F);
    fraction += 1.0F / even_lines;
  }
  return area > viewing.least_wall_area || fraction > viewing.near_wall;
}

Plane ProbeView::plane_of(const SurfacePoint& surface) const {
  const glm::vec3 normal = glm::normalize(glm::transpose(lattice_.axes) * -surface.normal);
  return {normal, glm::dot(normal, eye_ + lattice_.inverse * (surface.position - position_))};
}

void ProbeView::note_first_hit(Line& line, const Contact& contact) const {
  line.hit = contact.distance;
  line.face = plane_of(contact.surface);
  const float cell = glm::length(glm::transpose(lattice_.axes) * contact.surface.normal);
  line.thickness =
      thickness_behind(scene_, contact, viewing.sure_thickness * cell, viewing.doubtful_thickness * cell) /
      cell;
  if (line.thickness == 0 || in_huts_.empty()) return;
  const glm::vec3 within = contact.surface.position - contact.surface.normal * (line.thickness * cell / 2);
  const glm::vec3 nearest =
      std::ranges::min(in_huts_, {}, [&](glm::vec3 probe) { return glm::distance(probe, within); });
  if (is_in_view(scene_, nearest, within)) line.thickness = 0;
}

void ProbeView::add_leak(const FitError& leak) {
  Line line{glm::normalize(leak.point - eye_), glm::distance(leak.point, eye_)};
  const auto contact = first_contact(scene_, position_, lattice_.axes * line.direction, line.length);
  if (!contact) return;
  note_first_hit(line, *contact);
  samples_.push_back({leak.point, leak.bias, leak.weight, 0, static_cast<std::uint32_t>(lines_.size())});
  lines_.push_back(line);
}

bool ProbeView::is_clear(glm::vec3 from, glm::vec3 to) const {
  return is_in_view(scene_, in_tracer(from), in_tracer(to));
}

std::optional<ProbeView::Crossing> ProbeView::crossing(glm::vec3 from, glm::vec3 to) const {
  const auto contact = first_contact(scene_, in_tracer(from), lattice_.axes * (to - from), 1);
  if (!contact) return {};
  return Crossing{glm::mix(from, to, contact->distance), plane_of(contact->surface).normal};
}

bool ProbeView::reaches_sky(glm::vec3 from, glm::vec3 direction) const {
  return !scene_.intersector.is_blocked({in_tracer(from), lattice_.axes * direction, infinity, mask::solid});
}

void ProbeView::follow(std::uint32_t index, const Hit& first) {
  Line& line = lines_[index];
  const glm::vec3 direction = lattice_.axes * line.direction;
  const auto note = [&](glm::vec3 surface, glm::vec3 bias, float size, float loss, bool is_hidden) {
    const glm::vec3 point = surface + bias;
    if (is_hidden && line.face.depth(point) < line.thickness) return;  // Nobody looks inside a solid.
    const float weight = size * solid_angle * importance(point);
    if (weight > 0)
      samples_.push_back({point, bias, is_hidden ? weight : 0, is_hidden ? 0 : weight * loss, index});
  };

  glm::vec3 origin = position_;
  float start = 0;
  for (int crossed = 0; crossed < viewing.most_surfaces && start < line.length; ++crossed) {
    const auto contact = crossed == 0 ? contact_at(scene_, first, direction)
                                      : first_contact(scene_, origin, direction, line.length - start);
    const float end = contact ? start + contact->distance : line.length;
    const float along = glm::mix(start, end, 0.3F + 0.1F * static_cast<float>(index % 7));
    note(eye_ + line.direction * along, glm::vec3(0), square(along) * (end - start), viewing.loss_in_air,
         crossed > 0);
    if (!contact) return;

    const SurfacePoint& surface = contact->surface;
    const glm::vec3 point = eye_ + lattice_.inverse * (surface.position - position_),
                    normal = plane_of(surface).normal;
    crossings_.push_back({point, normal});
    if (crossed == 0) note_first_hit(line, *contact);
    const glm::vec3 bias = lattice_.bias(surface.normal);
    const float area = square(end) / std::max(glm::dot(normal, line.direction), 0.2F);
    note(point, bias, area, viewing.loss_on_surface, crossed > 0);
    note(point, -bias, area, viewing.loss_on_surface, true);
    // A wall at the edge of the cells hides nothing in them, but the bias brings in what faces it from
    // behind.
    if (const int axis = major_axis(point); std::abs(point[axis]) > 1 - deepest_pull &&
                                            std::abs(normal[axis]) > 0.9F &&
                                            line.face.depth(point) > line.thickness - flat) {
      const float weight = viewing.facing_object * area * solid_angle * importance(point + bias * 0.85F);
      if (weight > 0) facing_.push_back({point - bias * 0.2F, glm::vec3(0), weight, 0, index});
    }
    origin = surface.below();
    start = end;
  }
}

}  // namespace probekiln
