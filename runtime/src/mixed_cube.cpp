// A mix has the format of the baked cube, so it goes into the same texture. Until its turn comes, a slot
// shows its last mix, scaled to the right mean.
#include "mixed_cube.h"

#include "../conventions/texel_packing.h"

namespace probekiln::runtime {
namespace {

// Besides the one that each update mixes.
constexpr float mixes_a_second = 20;

PK_COLD void mix_cube(const pk_set& set, const SetProbe& probe, SlotContent& content) {
  const Probe& baked = *probe.baked;
  pk_cube& mix = content.mix;
  const CubeTerms terms(set, probe);
  mix.info = baked.cube.info;
  mix.info.scale *= 1e-6F;
  for (const auto& [part, sh, weight] : terms) {
    mix.info.scale = std::max(mix.info.scale, std::max({weight.r, weight.g, weight.b}) *
                                                  std::max(part->info.scale, baked.cube.info.scale));
  }
  const texels::Layout& format = texels::layouts[mix.info.texels];
  for (std::uint32_t level = 0; level < mix.info.level_count; ++level) {
    const std::size_t side = mix.info.resolution >> level, edge = format.block_side,
                      across = (side + edge - 1) / edge;
    std::uint8_t* out = mix.file.begin() + (baked.cube.levels[level] - baked.cube.file.begin());
    mix.levels[level] = out;
    for (std::size_t block = 0; block < cube::face_count * across * across;
         ++block, out += format.block_bytes) {
      std::array<std::array<float, 3>, 16> values;
      for (std::size_t k = 0; k < edge * edge; ++k) {
        const std::size_t texel =
            edge == 1
                ? block
                : (block / across / across * side + (block / across % across * 4 + k / 4) % side) * side +
                      (block % across * 4 + k % 4) % side;
        pk_rgb sum{};
        for (const auto& [part, sh, weight] : terms)
          add_weighted(sum, tinted(read_texel(*part, level, texel), weight),
                       part->info.scale / mix.info.scale);
        sum = at_least_zero(sum);
        values[k] = {sum.r, sum.g, sum.b};
      }
      texels::write(static_cast<texels::Format>(mix.info.texels), values.data(), out);
    }
  }
  content.mixed_mean = probe.mix_mean;
  content.mixed_at = set.update_count;
  content.has_new_cube = true;
}

void drop_mix(SlotContent& content) {
  content.has_new_cube |= std::exchange(content.mixed_at, 0) > 0;
}

}  // namespace

PK_COLD bool prepare_mixes(pk_set& set) {
  std::size_t size = 0;
  for (const SetProbe& probe : set.probes) {
    if (probe.baked && (set.openings.size() > 0 || (set.tints.size() > 0 && probe.baked->part_count > 0)))
      size = std::max(size, probe.baked->cube.file.size());
  }
  for (std::size_t i = 0; i < set.slots.slots.size(); ++i) {
    SlotContent& content = set.contents[i];
    if (content.mix.file.size() >= size) continue;
    if (content.mixed_at > 0) --content.revision;  // So this update mixes it again.
    drop_mix(content);
    if (!content.mix.file.reset(set.allocator, size)) return false;
  }
  return true;
}

PK_COLD void mix_slots(pk_set& set, float seconds) {
  const std::size_t count = set.slots.slots.size();
  auto left =
      seconds < 0 ? count : 1 + static_cast<std::size_t>(clamp_number(seconds * mixes_a_second, 0, 256));
  for (;; --left) {
    SlotContent* next = nullptr;
    const SetProbe* owner = nullptr;
    for (std::size_t i = 0; i < count; ++i) {
      SlotContent& content = set.contents[i];
      const SetProbe* probe = find_id(set.probes, set.slots.slots[i].id);
      if (!probe || content.mixed_at == set.update_count) continue;
      if (!probe->is_mixed) {
        drop_mix(content);
      } else if (probe->id != content.slot.id || probe->revision != content.revision) {
        mix_cube(set, *probe, content);
      } else if ((content.mixed_at < std::max(set.tinted_at, 1U) ||
                  !are_equal(content.mixed_mean, probe->mix_mean)) &&
                 (!next || content.mixed_at < next->mixed_at)) {
        next = &content;
        owner = probe;
      }
    }
    if (!next || left == 0) return;
    mix_cube(set, *owner, *next);
  }
}

}  // namespace probekiln::runtime
