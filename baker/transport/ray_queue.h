// Holds rays from many places until there is a packet of them.
#pragma once

#include "baker/transport/path_tracer.h"

namespace probekiln {

// Calls land(note, start, radiance) for each ray, in order, by the time that flush() returns.
template <typename Note, typename Land>
class RayQueue {
 public:
  // `spread` is as in StartPacket.
  RayQueue(const PathTracer& tracer, float spread, Land land) : tracer_(tracer), land_(land) {
    packet_.spread = spread;
    packet_.count = 0;
    packet_.start_of = [this](std::size_t lane) { return starts_[lane]; };
  }
  RayQueue(const RayQueue&) = delete;
  RayQueue& operator=(const RayQueue&) = delete;
  ~RayQueue() = default;

  // The start needs no hit. `typical` is as in StartPacket.
  void push(const PathStart& start, float typical, const Note& note) {
    const std::size_t lane = packet_.count++;
    starts_[lane] = start;
    notes_[lane] = note;
    packet_.rays.origins.set(lane, start.ray.origin);
    packet_.rays.directions.set(lane, start.ray.direction);
    packet_.densities[lane] = start.previous.density;
    packet_.cone_angles[lane] = start.cone_angle;
    packet_.typicals[lane] = typical;
    if (packet_.count == packet_size) flush();
  }

  void flush() {
    for (std::size_t i = 0; i < packet_.count; ++i)
      packet_.hits.set(i, starts_[i].hit = tracer_.scene().intersector.nearest(starts_[i].ray));
    const Packet<Twinned> radiances = tracer_.radiances(packet_);
    for (std::size_t i = 0; i < packet_.count; ++i) land_(notes_[i], starts_[i], radiances[i]);
    packet_.count = 0;
  }

 private:
  StartPacket packet_{};
  const PathTracer& tracer_;
  Land land_;
  Packet<PathStart> starts_;
  Packet<Note> notes_;
};

template <typename Note, typename Land>
RayQueue<Note, Land> queue_rays(const PathTracer& tracer, float spread, Land land) {
  return {tracer, spread, land};
}

}  // namespace probekiln
