// A probe doubles its samples of each door's change until two halves agree.
#include "baker/grid/trace_changes.h"

#include <map>

#include "baker/cpu/parallel.h"

namespace probekiln {
namespace {

constexpr struct {
  std::uint32_t first_samples = 8;  // Of each half.
  double most_samples = 0.3;        // Likewise, times the inverse square of the target.
  // A change's variance may be the square of the target, times its share of the light, so that the doors of
  // one room meet the target together. The share counts as at least this.
  double least_share = 0.1;
  double noise = 1.25;       // Times the target. The fit then averages some of it away.
  double negligible = 0.25;  // Likewise.
  std::uint32_t samples_a_point_sample = 8;
} changing;

class ProbeChanges {
 public:
  ProbeChanges(const BlockJob& job, const OpenDoor& door) : job_(job), door_(door) {}

  // Nothing if it is negligible.
  std::optional<ProbeLight> of_probe(glm::vec3 position, const RadianceSh& shut, double floor_squared,
                                     std::uint64_t key) {
    const Receiver probe{door_.leaves.out_of_leaves(door_.scene, position), glm::vec3(0)};
    const double target = square(job_.settings.target_error);
    std::array<ProbeLight, 2> halves;
    for (std::uint32_t until = changing.first_samples;; until *= 2) {
      job_.progress.check();
      for (std::uint32_t half = 0; half < 2; ++half)
        sample(probe, hash(key, half), samples_, until,
               [&](glm::vec3 direction, glm::vec3 amount) { halves[half].add(direction, amount); });
      samples_ = until;
      const float share = 0.5F / static_cast<float>(until);
      ProbeLight change;
      RadianceSh noise, open = shut;
      for (std::uint32_t half = 0; half < 2; ++half) {
        change.add(halves[half], share);
        noise.add(halves[half].sh, half == 0 ? share : -share);
      }
      open.add(change.sh, 1);
      const double size = change.sh.irradiance_norm_squared(), light = open.irradiance_norm_squared(),
                   judged = std::max(light, floor_squared),
                   part = std::clamp(std::sqrt(size / (judged + 1e-300)), changing.least_share, 1.0);
      if (noise.irradiance_norm_squared() > std::pow(changing.noise, 2) * target * part * judged &&
          until < changing.most_samples / target)
        continue;
      const double least = std::pow(changing.negligible, 2) * target * std::max(light, floor_squared / 64);
      return size > least ? std::optional(change) : std::nullopt;
    }
  }

  // For one around the last probe.
  [[nodiscard]] glm::vec3 of_point(Receiver point, std::uint64_t key) const {
    point.position = door_.leaves.out_of_leaves(door_.scene, point.position);
    const std::uint32_t count = std::max(samples_ / changing.samples_a_point_sample, 4U);
    glm::vec3 sum(0);
    sample(point, key, 0, count,
           [&](glm::vec3 direction, glm::vec3 amount) { sum += amount * glm::dot(direction, point.normal); });
    return sum / static_cast<float>(count);
  }

 private:
  void sample(const Receiver& receiver, std::uint64_t key, std::uint32_t first, std::uint32_t end,
              const ChangeVisit& visit) const {
    const TracedScene& scene = job_.tracer.scene();
    door_.sample_rays(job_.tracer, receiver, key, first, end, visit);
    for (std::uint32_t i = first; i < end; ++i) {
      Sampler sampler(~key, i);
      scene.sample_baked_lights(receiver, sampler, [&](const LightSample& light) {
        if (job_.spec.dering && !scene.is_held(light)) return;
        const glm::vec3 change = door_.direct_change(scene, receiver, light);
        if (change != glm::vec3(0)) visit(light.direction, change);
      });
    }
  }

  const BlockJob& job_;
  const OpenDoor& door_;
  std::uint32_t samples_ = 0;
};

}  // namespace

std::vector<BlockChange> trace_light_changes(const BlockJob& job, const BlockLight& shut,
                                             const SeenPoints& seen, double floor_squared) {
  const std::vector<std::uint32_t>& probes = job.layout.blocks[job.block];
  std::vector<std::vector<BlockChange>> found(job.doors.empty() ? 0 : probes.size());
  parallel_each(found.size(), [&](std::size_t i) {
    const ProbeSite& site = job.layout.sites[probes[i]];
    const std::uint64_t key = hash(hash(job.settings.seed, 4), job.spec.position(site.cell));
    for (const OpenDoor* door :
         doors_around(job.doors, job.tracer, std::array{Receiver{site.position, glm::vec3(0)}}, key)) {
      ProbeChanges changes(job, *door);
      const std::uint64_t own = hash(key, door->number);
      const auto light = changes.of_probe(site.position, shut.probes[i].sh, floor_squared, own);
      if (!light) continue;
      BlockChange& change = found[i].emplace_back(BlockChange{door->number, {{probes[i], *light}}});
      for (std::uint32_t k = seen.starts[i]; k < seen.starts[i + 1]; ++k) {
        if (!seen.points[k].is_for_sun)
          change.points.push_back({k, changes.of_point(seen.places[k], hash(own, k - seen.starts[i] + 2))});
      }
    }
  });
  std::map<std::uint32_t, BlockChange> by_door;
  for (const std::vector<BlockChange>& some : found) {
    for (const BlockChange& one : some) {
      BlockChange& all = by_door.try_emplace(one.door, BlockChange{one.door}).first->second;
      all.probes.push_back(one.probes[0]);
      std::ranges::copy(one.points, std::back_inserter(all.points));
    }
  }
  std::vector<BlockChange> changes;
  changes.reserve(by_door.size());
  for (auto& entry : by_door) changes.push_back(std::move(entry.second));
  return changes;
}

}  // namespace probekiln
