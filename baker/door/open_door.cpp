// Differences of paths.
#include "baker/door/open_door.h"

namespace probekiln {
namespace {

constexpr struct {
  std::uint32_t rays = 24;  // That look for patches which a door changes.
  float reach = 1.5F;       // In sizes of the door. Anything nearer counts as changed.
} scouting;

glm::vec3 any_direction(const Receiver& receiver, glm::vec2 u) {
  return receiver.is_probe() ? sample_sphere(u) : Frame(receiver.normal).to_world(sample_cosine(u));
}

float density_of_any(const Receiver& receiver, glm::vec3 direction) {
  return receiver.is_probe() ? sphere_density : cosine_density(glm::dot(direction, receiver.normal));
}

}  // namespace

void OpenDoor::sample_rays(const PathTracer& shut, const Receiver& receiver, std::uint64_t key,
                           std::uint32_t first, std::uint32_t end, const ChangeVisit& visit) const {
  const PathTracer closed = shut.for_differences(), open = tracer(closed);
  Packet<Sampler> samplers;
  Packet<float> weights;
  StartPacket packet{.count = 0, .is_parted = true};
  packet.rays.origins.fill(receiver.position);
  packet.cone_angles.fill(infinity);
  packet.start_of = [&](std::size_t lane) {
    return PathStart{{receiver.position, packet.rays.directions[lane]},
                     {},
                     {receiver, packet.densities[lane]},
                     samplers[lane]};
  };
  const auto flush = [&] {
    packet.hits = shut.scene().intersector.nearest_apart(packet.rays, (1U << packet.count) - 1);
    const Packet<Twinned> before = closed.radiances(packet);
    for (std::size_t lane = 0; lane < packet.count; ++lane) {
      const Ray ray{receiver.position, packet.rays.directions[lane]};
      if (leaves.meet({ray.origin, ray.direction, packet.hits.distances[lane]}))
        packet.hits.set(lane, scene.intersector.nearest(ray));
    }
    const Packet<Twinned> after = open.radiances(packet);
    for (std::size_t lane = 0; lane < packet.count; ++lane) {
      const glm::vec3 difference = after[lane] - before[lane];
      if (difference != glm::vec3(0)) visit(packet.rays.directions[lane], difference * weights[lane]);
    }
    packet.count = 0;
  };
  for (std::uint32_t i = 2 * first; i < 2 * end; ++i) {
    Sampler sampler(hash(key, i % 2), i / 2);
    const glm::vec3 direction = i % 2 ? any_direction(receiver, sampler.next2())
                                      : glm::normalize(leaves.sample(sampler) - receiver.position);
    const float density = density_of_any(receiver, direction);
    if (!(density > 0 && glm::length(direction) < 2)) continue;
    const std::size_t lane = packet.count++;
    packet.rays.directions.set(lane, direction);
    packet.densities[lane] = density;
    samplers[lane] = sampler;
    weights[lane] = 1 / (density + leaves.density(receiver.position, direction));
    if (packet.count == packet_size) flush();
  }
  if (packet.count > 0) flush();
}

glm::vec3 OpenDoor::direct_change(const TracedScene& shut, const Receiver& receiver,
                                  const LightSample& light) const {
  const float density = density_of_any(receiver, light.direction);
  if (!light || !(density > 0) || !leaves.meet({receiver.position, light.direction, light.distance}))
    return glm::vec3(0);
  return light.amount * light.weight_against(density) *
         (scene.transmittance(receiver.position, light) - shut.transmittance(receiver.position, light));
}

std::vector<const OpenDoor*> doors_around(std::span<const OpenDoor> doors, const PathTracer& shut,
                                          std::span<const Receiver> receivers, std::uint64_t key) {
  const TracedScene& scene = shut.scene();
  std::vector<std::uint32_t> patches;
  for (std::uint32_t i = 0; shut.level() && !doors.empty() && i < scouting.rays; ++i) {
    const Receiver& from = receivers[i * receivers.size() / scouting.rays];
    const Ray ray{from.position, any_direction(from, Sampler(key, i).next2()), infinity,
                  i % 2 ? mask::solid : mask::everything};
    const Hit hit = scene.intersector.nearest(ray);
    const std::uint32_t patch =
        hit ? shut.level()->map.find(scene.geometry.surface_point(hit, ray.direction)) : Patch::none;
    if (patch != Patch::none) patches.push_back(patch);
  }
  Bounds around;
  for (const Receiver& receiver : receivers) around.add(receiver.position);
  std::vector<const OpenDoor*> found;
  for (const OpenDoor& door : doors) {
    const Bounds& own = door.leaves.bounds();
    const float gap = max_component(glm::max(own.low - around.high, around.low - own.high));
    if (!shut.level() || gap < scouting.reach * door.leaves.size() ||
        std::ranges::any_of(patches, [&](std::uint32_t patch) { return door.change[patch].matters; }))
      found.push_back(&door);
  }
  return found;
}

}  // namespace probekiln
