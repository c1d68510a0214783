// Sorts influences by rank, and builds a kd-tree whose leaves keep that order.
#include "ranking.h"

#include <numeric>

namespace probekiln::runtime {

double Influence::nearness(pk_vec3 position) const {
  // Inverse square distance, softened within a tenth of the volume's size so that it has no pole.
  const auto offset = components(position - anchor), half = components(volume.half_size);
  double squared = 1e-12;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double distance = offset[axis], soft = 0.1 * half[axis];
    squared += distance * distance + soft * soft;
  }
  return 1 / squared;
}

PK_NOT_INLINE float blend(const Ranking& ranking, pk_vec3 position, BlendVisit visit) {
  float left = 1;
  for (auto [first, end] = ranking.near(position); first != end && left > 0;) {
    const std::uint32_t *last = first, *reached = nullptr;
    float coverage = 0;
    double claims = 0;
    for (; last != end && ranking[*last].volume.priority == ranking[*first].volume.priority; ++last) {
      const float weight = ranking[*last].weight_at(position);
      if (!(weight > 0)) continue;
      if (!reached) reached = last;
      coverage += weight;
      claims += weight * ranking[*last].nearness(position);
    }
    const float share = left * std::min(coverage, 1.0F);
    for (; reached && reached != last; ++reached) {
      const Influence& influence = ranking[*reached];
      const float weight = influence.weight_at(position);
      if (weight > 0)
        visit(influence.index, share * static_cast<float>(weight * influence.nearness(position) / claims));
    }
    left -= share;
    first = last;
  }
  return left;
}

PK_NOT_INLINE float blend_any_grids(const Ranking& ranking, pk_vec3 position, ShFloats& sum,
                                    FunctionRef<float(std::uint32_t, ShFloats&)> sample) {
  return blend_grids(ranking, position, sum, sample);
}

PK_COLD bool Ranking::reserve(const pk_allocator& allocator, std::size_t count) {
  return ranked_.reserve(allocator, count) && places_.reserve(allocator, count);
}

PK_COLD void Ranking::clear() {
  ranked_.clear();
  places_.clear();
  nodes_.clear();
  is_indexed_ = false;
}

void Ranking::add(const Influence& influence) {
  places_.add(static_cast<std::uint32_t>(ranked_.size()));
  ranked_.add(influence);
}

PK_COLD void Ranking::sort() {
  const auto comes_first = [](const Influence& a, const Influence& b) {
    return a.volume.priority != b.volume.priority ? a.volume.priority > b.volume.priority : a.index < b.index;
  };
  if (std::is_sorted(ranked_.begin(), ranked_.end(), comes_first)) return;
  // A heap sort is a fraction of std::sort's code.
  std::make_heap(ranked_.begin(), ranked_.end(), comes_first);
  std::sort_heap(ranked_.begin(), ranked_.end(), comes_first);
}

// Splits at the side of some member's box, wherever that most lowers the members that a point must try.
class Ranking::Builder {
 public:
  // The most entries that all the open nodes may hold.
  static std::size_t most_pending(std::size_t count) { return 8 * count + 256; }

  static constexpr std::size_t smallest_split = 4, tried_members = 5, deepest = 40;

  explicit Builder(Ranking& ranking)
      : ranking_(ranking), boxes_(ranking.boxes_), pending_(ranking.pending_) {}

  // The node's members are `count` of the pending ones, which end there. Its leaves may hold `budget` in all.
  PK_COLD void build(std::size_t node, std::size_t first, std::size_t count, Box box, std::size_t budget,
                     std::size_t depth) {
    const Split split = count >= smallest_split && depth < deepest ? best_split(first, count, box) : Split{};
    const std::size_t both = split.counts[0] + split.counts[1];
    if (both == 0 || both > budget || first + 2 * count > pending_.size() ||
        ranking_.nodes_.size() + 2 > members_each * boxes_.size()) {
      ranking_.nodes_[node] = {0, 3, static_cast<std::uint32_t>(ranking_.members_.size()),
                               static_cast<std::uint32_t>(count)};
      for (std::size_t i = 0; i < count; ++i) ranking_.members_.add(pending_[first + i]);
      return;
    }
    const auto child = static_cast<std::uint32_t>(ranking_.nodes_.size());
    ranking_.nodes_[node] = {split.at, split.axis, child, 0};
    ranking_.nodes_.add();
    ranking_.nodes_.add();
    for (std::size_t side = 0; side < 2; ++side) {
      std::size_t next = first + count;
      for (std::size_t i = first; i < first + count; ++i) {
        if (is_on(side, pending_[i], split.axis, split.at)) pending_[next++] = pending_[i];
      }
      Box part = box;
      (side == 0 ? part.high : part.low)[split.axis] = split.at;
      build(child + side, first + count, split.counts[side], part, budget * split.counts[side] / both,
            depth + 1);
    }
  }

 private:
  struct Split {
    float at = 0;
    std::uint32_t axis = 0;
    std::array<std::size_t, 2> counts{};
  };

  // The boxes are a little larger than their volumes, so one that only touches a side has no weight there.
  [[nodiscard]] bool is_on(std::size_t side, std::uint32_t member, std::uint32_t axis, float at) const {
    return side == 0 ? boxes_[member].low[axis] < at : boxes_[member].high[axis] > at;
  }

  [[nodiscard]] PK_COLD Split best_split(std::size_t first, std::size_t count, const Box& box) const {
    Split best;
    float least = static_cast<float>(count) - 0.5F;
    const std::size_t tries = std::min(count, tried_members);
    for (std::size_t k = 0; k < 6 * tries; ++k) {
      const auto axis = static_cast<std::uint32_t>(k % 3);
      const Box& member = boxes_[pending_[first + (k / 6 * 2 + 1) * count / (2 * tries)]];
      Split split{(k % 6 < 3 ? member.low : member.high)[axis], axis};
      const float share = (split.at - box.low[axis]) / (box.high[axis] - box.low[axis]);
      if (!(share > 0 && share < 1)) continue;
      for (std::size_t i = first; i < first + count; ++i) {
        for (std::size_t side = 0; side < 2; ++side)
          split.counts[side] += is_on(side, pending_[i], axis, split.at) ? 1 : 0;
      }
      const float cost =
          share * static_cast<float>(split.counts[0]) + (1 - share) * static_cast<float>(split.counts[1]);
      if (cost >= least) continue;
      least = cost;
      best = split;
    }
    return best;
  }

  Ranking& ranking_;
  const List<Box>& boxes_;
  List<std::uint32_t>& pending_;
};

PK_COLD bool Ranking::reserve_index(const pk_allocator& allocator, std::size_t count) {
  return boxes_.reserve(allocator, count) && pending_.reserve(allocator, Builder::most_pending(count)) &&
         members_.reserve(allocator, members_each * count) && nodes_.reserve(allocator, members_each * count);
}

PK_COLD bool Ranking::index(const pk_allocator& allocator) {
  const std::size_t count = ranked_.size(), budget = members_each * count;
  if (is_indexed_ || count < Builder::smallest_split) return true;
  if (!reserve_index(allocator, count)) return false;
  boxes_.resize(count);
  pending_.resize(Builder::most_pending(count));
  Box whole{};
  for (std::size_t i = 0; i < count; ++i) {
    const auto center = components(ranked_[i].volume.center), reach = components(reach_of(ranked_[i].volume));
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const float half = reach[axis] * 1.002F + std::abs(center[axis]) * 1e-6F + 1e-20F;
      boxes_[i].low[axis] = center[axis] - half;
      boxes_[i].high[axis] = center[axis] + half;
      whole.low[axis] = i == 0 ? boxes_[i].low[axis] : std::min(whole.low[axis], boxes_[i].low[axis]);
      whole.high[axis] = i == 0 ? boxes_[i].high[axis] : std::max(whole.high[axis], boxes_[i].high[axis]);
    }
  }
  std::iota(pending_.begin(), pending_.begin() + count, 0);
  members_.clear();
  nodes_.add();
  Builder(*this).build(0, 0, count, whole, budget, 0);
  is_indexed_ = true;
  return true;
}

}  // namespace probekiln::runtime
