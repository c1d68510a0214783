// Filling and stitching are not linear. So the tiles that a change touches are finished both with it and
// without, and the difference is kept.
#include "baker/lightmap/finish_changes.h"

#include <map>

#include "baker/cpu/parallel.h"
#include "baker/lightmap/fill.h"
#include "baker/lightmap/seams.h"
#include "baker/lightmap/smooth.h"
#include "baker/math/warps.h"

namespace probekiln {
namespace {

constexpr int change_tile = changes::tile_side;
constexpr int gutter_reach = 4;  // In texels: how far the fill takes a texel's light.

// Some of a level's texels, as a set of their own.
class Excerpt {
 public:
  template <typename Entries>
  Excerpt(const ShutTexels& whole, const Entries& touched)
      : whole_(whole), numbers_(whole.set.texels.size(), TexelSet::none) {
    const TexelSet& all = whole.set;
    set.side = all.side;
    set.pages.assign(all.pages.size(), TexelSet::none);
    const int across = all.side / change_tile;
    std::vector<bool> is_touched(all.pages.size() / changes::tile_texels);
    for (const auto& entry : touched) {
      const glm::ivec2 place = all.places[entry.texel];
      if (place.x < 0) take(entry.texel);
      for (int corner = 0; corner < 4 && place.x >= 0; ++corner) {
        const glm::ivec2 near = place + (glm::ivec2(corner % 2, corner / 2) * 2 - 1) * gutter_reach;
        if (near.x >= 0 && near.x < all.side && near.y >= 0 &&
            near.y / change_tile * across < std::ssize(is_touched))
          is_touched[near.y / change_tile * across + near.x / change_tile] = true;
      }
    }
    for (int number = 0; number < std::ssize(is_touched); ++number) {
      for (int i = 0; is_touched[number] && i < change_tile * change_tile; ++i)
        take(all.at(glm::ivec2(number % across, number / across) * change_tile +
                    glm::ivec2(i % change_tile, i / change_tile)));
    }
    std::ranges::copy_if(whole.seams, std::back_inserter(seams), [this](const SeamPoint& seam) {
      return set.at(glm::floor(seam[0])) != TexelSet::none && set.at(glm::floor(seam[1])) != TexelSet::none;
    });
    for (const glm::uvec2 pair : whole.neighbours) {
      if (numbers_[pair.x] != TexelSet::none && numbers_[pair.y] != TexelSet::none)
        neighbours.emplace_back(numbers_[pair.x], numbers_[pair.y]);
    }
  }

  TexelSet set;
  std::vector<SeamPoint> seams;
  std::vector<glm::uvec2> neighbours;
  std::vector<std::uint32_t> sources;  // In the whole.

  [[nodiscard]] std::uint32_t number_of(std::uint32_t source) const { return numbers_[source]; }

  // value(number) gives a texel's RGB.
  template <typename Value>
  [[nodiscard]] std::vector<TexelLight> finished(Value value) const {
    std::vector<TexelLight> lights(sources.size());
    for (std::uint32_t i = 0; i < lights.size(); ++i)
      lights[i].value = {glm::max(glm::vec3(value(i)), 0.0F), 1};
    fill_texels(set, lights);
    stitch(set, seams, lights);
    return lights;
  }

  // Cuts them into the tiles that have any for which matters(number).
  template <typename Matters>
  void store(const SurfaceChange& kind, std::span<const glm::vec4> values, Matters matters,
             std::vector<SurfaceChange>& stored) const {
    // By target, primitive and tile.
    std::map<std::array<std::uint32_t, 3>, std::pair<bool, std::vector<glm::vec4>>> tiles;
    auto last = tiles.end();
    const auto put = [&](const std::array<std::uint32_t, 3>& key, std::size_t within, std::uint32_t number) {
      if (last == tiles.end() || last->first != key)
        last = tiles.try_emplace(key, false, std::vector(changes::tile_texels, glm::vec4(0))).first;
      last->second.first |= matters(number);
      last->second.second[within] = values[number];
    };
    for (std::uint32_t i = 0; i < sources.size(); ++i) {
      if (set.places[i].x < 0) continue;
      const glm::uvec2 place = set.places[i];
      put({place.y / set.side, changes::no_primitive,
           place.y % set.side / change_tile * (set.side / change_tile) + place.x / change_tile},
          place.y % change_tile * change_tile + place.x % change_tile, i);
    }
    for (const auto& [surface, primitive, vertex, texel] : whole_.vertices) {
      if (numbers_[texel] != TexelSet::none)
        put({surface, primitive, vertex / changes::tile_texels}, vertex % changes::tile_texels,
            numbers_[texel]);
    }
    const std::size_t first = stored.size();
    for (const auto& [key, content] : tiles) {
      if (!content.first) continue;
      if (stored.size() == first || stored.back().target != key[0] || stored.back().primitive != key[1])
        stored.push_back({kind.door, kind.of, 0, key[0], key[1]});
      stored.back().tiles.push_back(key[2]);
      std::ranges::copy(content.second, std::back_inserter(stored.back().texels));
    }
  }

 private:
  void take(std::uint32_t source) {
    if (source == TexelSet::none || numbers_[source] != TexelSet::none) return;
    numbers_[source] = static_cast<std::uint32_t>(sources.size());
    const glm::ivec2 place = set.places.emplace_back(whole_.set.places[source]);
    if (place.x >= 0) set.pages[static_cast<std::size_t>(place.y) * set.side + place.x] = numbers_[source];
    set.texels.push_back(whole_.set.texels[source]);
    sources.push_back(source);
  }

  const ShutTexels& whole_;
  std::vector<std::uint32_t> numbers_;  // By source.
};

void finish_light(const ShutTexels& shut, const PartChange& traced, float noise, float negligible,
                  std::vector<SurfaceChange>& stored) {
  Excerpt part(shut, traced.light);
  std::vector<TexelChange> noisy(part.sources.size());
  for (const TexelChange& change : traced.light) noisy[part.number_of(change.texel)] = change;
  const std::vector<glm::vec3> smooth = smooth_change(part.set, part.seams, part.neighbours, noisy, noise);
  const auto shut_light = [&](std::uint32_t i) { return glm::vec3(shut.lights[part.sources[i]].value); };
  const std::vector<TexelLight> before = part.finished(shut_light);
  for (std::size_t i = 0; i < noisy.size(); ++i) {
    if (noisy[i].is_in_doorway)
      std::ranges::replace(part.set.texels[i].links, SurfaceTexel::Link::walled, SurfaceTexel::Link::joined);
  }
  const std::vector<TexelLight> after =
      part.finished([&](std::uint32_t i) { return shut_light(i) + smooth[i]; });
  std::vector<glm::vec4> values(after.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = after[i].value - before[i].value;
  part.store(
      {traced.door, changes::Of::light}, values,
      [&](std::uint32_t i) {
        return max_component(glm::abs(values[i])) > negligible * after[i].brightness();
      },
      stored);
}

// `shut_mask` is for every texel of the level.
void finish_mask(const ShutTexels& shut, std::span<const glm::vec4> shut_mask, const PartChange& traced,
                 std::vector<SurfaceChange>& stored) {
  const Excerpt part(shut, traced.shadows);
  std::vector values(part.sources.size(), glm::vec4(0));
  std::array<bool, changes::mask_channels> is_used{};
  for (const auto& [texel, channel, fraction] : traced.shadows) {
    values[part.number_of(texel)][static_cast<int>(channel)] = fraction;
    is_used[channel] = true;
  }
  parallel_each(is_used.size(), [&](std::size_t channel) {
    if (!is_used[channel]) return;
    const auto c = static_cast<int>(channel);
    const auto base = [&](std::uint32_t i) {
      return traced.door == no_door ? 0 : shut_mask[part.sources[i]][c];
    };
    const std::vector<TexelLight> before = part.finished(base),
                                  after =
                                      part.finished([&](std::uint32_t i) { return base(i) + values[i][c]; });
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i][c] = std::min(after[i].value.r, 1.0F) - std::min(before[i].value.r, 1.0F);
  });
  part.store(
      {traced.door, changes::Of::shadowmask}, values,
      [&](std::uint32_t i) { return glm::length(values[i]) * changes::full_mask > 0.5F; }, stored);
}

}  // namespace

std::vector<SurfaceChange> finish_changes(const ShutTexels& shut, std::span<const PartChange> traced,
                                          float noise, float negligible) {
  std::vector<glm::vec4> shut_mask;
  for (const PartChange& change : traced) {
    if (!change.shadows.empty()) shut_mask.resize(shut.lights.size(), glm::vec4(0));
    if (change.door != no_door) continue;
    for (const auto& [texel, channel, fraction] : change.shadows)
      shut_mask[texel][static_cast<int>(channel)] = fraction;
  }
  std::vector<std::vector<SurfaceChange>> found(traced.size());
  parallel_each(traced.size(), [&](std::size_t i) {
    if (!traced[i].light.empty()) finish_light(shut, traced[i], noise, negligible, found[i]);
    if (!traced[i].shadows.empty()) finish_mask(shut, shut_mask, traced[i], found[i]);
  });
  std::vector<SurfaceChange> changes;
  for (std::vector<SurfaceChange>& some : found) std::ranges::move(some, std::back_inserter(changes));
  return changes;
}

}  // namespace probekiln
