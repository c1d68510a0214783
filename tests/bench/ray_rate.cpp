// Prints how many rays a second Embree alone traces from the probes of a bake file's first grid, on every
// core.
#include <chrono>
#include <cstdio>

#include "baker/cpu/parallel.h"
#include "baker/scene/traced_scene.h"
#include "pipeline/level.h"

namespace probekiln {
namespace {

double rays_a_second(const TracedScene& traced, const GridSpec& grid) {
  constexpr std::size_t probes = 256, side = 160, block = 4;
  static_assert(block * block == packet_size);
  std::vector<RayPacket> packets(side * side / packet_size);
  for (std::size_t i = 0; i < side * side; ++i) {
    const std::size_t packet = i / packet_size, lane = i % packet_size;
    const glm::u64vec2 at(packet % (side / block) * block + lane % block,
                          packet / (side / block) * block + lane / block);
    packets[packet].directions.set(lane, sample_sphere((glm::vec2(at) + 0.5F) / float{side}));
  }
  const auto start = std::chrono::steady_clock::now();
  parallel_each(probes, [&](std::size_t probe) {
    const glm::vec3 origin =
        traced.geometry.from_world(grid.position(grid.cell(probe * grid.cell_count() / probes)));
    for (RayPacket rays : packets) {
      rays.origins.fill(origin);
      static_cast<void>(traced.intersector.nearest(rays));
    }
  });
  return probes * side * side /
         std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace
}  // namespace probekiln

int main(int argc, char** argv) {
  using namespace probekiln;
  if (argc != 2) {
    std::fputs("usage: ray_rate BAKE_FILE\n", stderr);
    return 2;
  }
  Warnings warnings;
  Disk disk;
  JobRequest request;
  request.input = argv[1];
  const BakeConfig config = read_config(request, warnings, disk);
  const Scene scene = load_level(config, argv[1], warnings, disk).scene;
  std::printf("%.0f\n", rays_a_second(TracedScene(scene), config.grids.listed.at(0)));
}
