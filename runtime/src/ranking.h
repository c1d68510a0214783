// How the grids, or the reflection probes, share a point. docs/runtime.md states the rule.
#pragma once

#include "function_ref.h"
#include "harmonics.h"
#include "memory.h"
#include "volume.h"

namespace probekiln::runtime {

// A grid or a reflection probe, as blending sees it.
struct Influence {
  pk_volume volume;
  pk_vec3 anchor;  // Nearness is measured from here.
  float weight;
  std::uint32_t index;  // Of its owner's.

  [[nodiscard]] float weight_at(pk_vec3 position) const { return weight * volume_weight(volume, position); }

  // Positive, and largest at the anchor.
  [[nodiscard]] double nearness(pk_vec3 position) const;
};

class Ranking {
 public:
  // Places in the ranking, highest first.
  struct Run {
    const std::uint32_t *first, *last;
  };

  // Of a kd-tree. A leaf has the axis 3, and lists members; the rest have two children, from `first`.
  struct Node {
    float split;
    std::uint32_t axis, first, count;
  };

  // For each influence, the most nodes and the most members.
  static constexpr std::size_t members_each = 32;

  // To fill it: reserve, clear, add and sort. Then it answers, and answers faster once it is indexed.
  [[nodiscard]] bool reserve(const pk_allocator& allocator, std::size_t count);
  void clear();
  void add(const Influence& influence);
  void sort();
  [[nodiscard]] bool index(const pk_allocator& allocator);

  // After this, indexing up to `count` cannot fail.
  [[nodiscard]] bool reserve_index(const pk_allocator& allocator, std::size_t count);

  // weight_of(index) gives each its new weight. The index stays good.
  template <typename Weight>
  void reweigh(Weight weight_of) {
    for (Influence& influence : ranked_) influence.weight = weight_of(influence.index);
  }

  [[nodiscard]] const List<Influence>& all() const { return ranked_; }
  const Influence& operator[](std::uint32_t place) const { return ranked_[place]; }

  // All that may reach a point.
  [[nodiscard]] Run near(pk_vec3 position) const {
    if (nodes_.size() == 0) return {places_.begin(), places_.end()};
    const auto at = components(position);
    const Node* node = nodes_.begin();
    while (node->axis < 3) node = &nodes_[node->first + (at[node->axis] > node->split ? 1 : 0)];
    return {members_.begin() + node->first, members_.begin() + node->first + node->count};
  }

  // The tree, which is empty if there is none, and what its leaves list.
  [[nodiscard]] const List<Node>& nodes() const { return nodes_; }
  [[nodiscard]] const List<std::uint32_t>& members() const { return nodes_.size() > 0 ? members_ : places_; }

 private:
  struct Box {
    std::array<float, 3> low, high;
  };
  class Builder;

  List<Influence> ranked_;
  List<std::uint32_t> places_, members_;
  List<Node> nodes_;
  List<Box> boxes_;  // These two are the builder's.
  List<std::uint32_t> pending_;
  bool is_indexed_ = false;
};

using BlendVisit = FunctionRef<void(std::uint32_t index, float weight)>;

// Calls visit(index, weight) for each influence that has weight, and returns the weight left for the sky.
float blend(const Ranking& ranking, pk_vec3 position, BlendVisit visit);

// The same for grids, whose weights are cut by their coverage. sample(index, value) sets a grid's light, as N
// floats, and returns its coverage.
template <std::size_t N, typename Sample>
float blend_grids(const Ranking& ranking, pk_vec3 position, std::array<float, N>& sum, Sample sample) {
  float left = 1;
  for (auto [next, end] = ranking.near(position); next != end && left > 0;) {
    std::array<float, N> mean{}, value{};
    const Influence* earliest = nullptr;
    float coverage = 0;
    double claims = 0;
    for (const std::int32_t rank = ranking[*next].volume.priority;
         next != end && ranking[*next].volume.priority == rank; ++next) {
      const Influence& grid = ranking[*next];
      float weight = grid.weight_at(position);
      if (weight > 0) weight *= sample(grid.index, earliest ? value : mean);
      if (!(weight > 0)) continue;
      if (!earliest) {
        earliest = &grid;
      } else {
        if (claims == 0) claims = coverage * earliest->nearness(position);
        const double claim = weight * grid.nearness(position);
        claims += claim;
        for (std::size_t i = 0; i < N; ++i)
          mean[i] += (value[i] - mean[i]) * static_cast<float>(claim / claims);
      }
      coverage += weight;
    }
    const float share = left * std::min(coverage, 1.0F);
    for (std::size_t i = 0; i < N; ++i) sum[i] += mean[i] * share;
    left -= share;
  }
  return left;
}

// One copy of that, for all but the hottest callers.
float blend_any_grids(const Ranking& ranking, pk_vec3 position, ShFloats& sum,
                      FunctionRef<float(std::uint32_t index, ShFloats& value)> sample);

}  // namespace probekiln::runtime
