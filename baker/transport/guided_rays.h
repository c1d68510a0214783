// Sends rays from surfaces, by the cosine as a guide warps it. They are drawn a packet at a time, one step
// for all and then the next, since each step of one ray waits on the last.
#pragma once

#include "baker/transport/guide.h"
#include "baker/transport/path_tracer.h"

namespace probekiln {

struct GuidedSite {
  glm::vec3 origin;
  Frame frame;
  glm::vec3 face_normal;  // A ray that goes below the face is dropped.
  float typical;          // As in StartPacket.
};

struct GuidedRay {
  Guide::Draw draw;
  glm::vec3 origin, direction, normal;
  float cosine, distance;
  Twinned radiance;  // Less what PathTracer::sample_lobes() finds.
};

// Calls land(note, GuidedRay) for each ray, in order, by the time that flush() returns.
template <typename Note, typename Land>
class GuidedRays {
 public:
  // `spread` is as in StartPacket, and `finds_sunlight` as in PathVertex. The warp must outlive this.
  GuidedRays(const PathTracer& tracer, const Guide::Warp& warp, float spread, bool finds_sunlight, Land land)
      : tracer_(tracer), warp_(warp), land_(land) {
    packet_.spread = spread;
    packet_.count = 0;
    packet_.cone_angles.fill(infinity);
    packet_.start_of = [this, finds_sunlight](std::size_t lane) {
      const glm::vec3 origin = packet_.rays.origins[lane];
      return PathStart{{origin, packet_.rays.directions[lane]},
                       {},
                       {{origin, axes_[2][lane]}, packet_.densities[lane], {}, finds_sunlight},
                       samplers_[lane]};
    };
  }
  GuidedRays(const GuidedRays&) = delete;
  GuidedRays& operator=(const GuidedRays&) = delete;
  ~GuidedRays() = default;

  void set_parted(bool is_parted) { packet_.is_parted = is_parted; }

  void push(const GuidedSite& site, Sampler sampler, Note note) {
    const std::size_t lane = packet_.count++;
    packet_.rays.origins.set(lane, site.origin);
    axes_[0].set(lane, site.frame.x);
    axes_[1].set(lane, site.frame.y);
    axes_[2].set(lane, site.frame.z);
    face_normals_.set(lane, site.face_normal);
    packet_.typicals[lane] = site.typical;
    samplers_[lane] = sampler;
    notes_[lane] = note;
    if (packet_.count == packet_size) flush();
  }

  void flush() {
    VectorPacket<2> numbers;
    for (int i = 0; i < packet_size; ++i) numbers.set(i, samplers_[i].next2());
    const Guide::Draws draws = warp_.draw(numbers);
    Packet<float> cosines, heights{};
    VectorPacket<2> across;
    for (int i = 0; i < packet_size; ++i) {
      const glm::vec3 local = sample_cosine({draws.u.rows[0][i], draws.u.rows[1][i]});
      across.rows[0][i] = local.x;
      across.rows[1][i] = local.y;
      cosines[i] = local.z;
      packet_.densities[i] = cosine_density(std::max(local.z, 1e-6F));
    }
    for (int k = 0; k < 3; ++k) {
      Packet<float>& row = packet_.rays.directions.rows[k];
      for (int i = 0; i < packet_size; ++i) {
        row[i] = axes_[0].rows[k][i] * across.rows[0][i] + axes_[1].rows[k][i] * across.rows[1][i] +
                 axes_[2].rows[k][i] * cosines[i];
        heights[i] += row[i] * face_normals_.rows[k][i];
      }
    }
    std::uint32_t lanes = 0;
    for (std::size_t i = 0; i < packet_.count; ++i) lanes |= heights[i] > 0 ? 1U << i : 0;
    packet_.hits = tracer_.scene().intersector.nearest_apart(packet_.rays, lanes);
    const Packet<Twinned> radiances = tracer_.radiances(packet_);
    for (; lanes != 0; lanes &= lanes - 1) {
      const int i = std::countr_zero(lanes);
      const glm::vec3 origin = packet_.rays.origins[i], direction = packet_.rays.directions[i];
      land_(notes_[i],
            GuidedRay{draws[i], origin, direction, axes_[2][i], cosines[i], packet_.hits.distances[i],
                      radiances[i] * tracer_.lobes_at(origin).share_of_others(direction)});
    }
    packet_.count = 0;
  }

 private:
  StartPacket packet_{};
  std::array<VectorPacket<3>, 3> axes_{};
  VectorPacket<3> face_normals_{};
  const PathTracer& tracer_;
  const Guide::Warp& warp_;
  Land land_;
  Packet<Sampler> samplers_;
  Packet<Note> notes_{};
};

template <typename Note, typename Land>
GuidedRays<Note, Land> guide_rays(const PathTracer& tracer, const Guide::Warp& warp, float spread,
                                  bool finds_sunlight, Land land) {
  return {tracer, warp, spread, finds_sunlight, land};
}

}  // namespace probekiln
