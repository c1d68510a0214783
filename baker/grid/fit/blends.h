// The weights that the runtime will give the probes at each seen point.
#pragma once

#include <functional>
#include <span>

#include "baker/model/grid_parts.h"

namespace probekiln {

// The points of a layer that its fit uses.
struct FitPoints {
  static constexpr std::uint32_t held_back = 0xffffffff;

  std::vector<SeenPoint> points;
  std::vector<std::uint32_t> numbers;  // In that list, of each block's points in turn.
};

class Blends {
 public:
  struct Term {
    std::uint32_t index;  // Of a probe or of a point: whichever was not asked about.
    float weight;
  };

  // A point gets no terms if it takes much light from another grid, or from a fallback.
  Blends(const GridSpec& spec, const GridLayout& layout, std::span<const SeenPoint> points);

  // The weights sum to 1.
  [[nodiscard]] std::span<const Term> of_point(std::size_t point) const {
    return {corners_[point].data(), counts_[point]};
  }
  [[nodiscard]] std::span<const Term> of_probe(std::size_t probe) const {
    return std::span(uses_).subspan(starts_[probe], starts_[probe + 1] - starts_[probe]);
  }

  // Calls visit(probe) for each open probe, in an order that does not depend on the threads. Those that are
  // visited at once share no point.
  void sweep(const std::function<void(std::uint32_t)>& visit) const;

 private:
  std::vector<std::array<Term, 8>> corners_;
  std::vector<std::uint8_t> counts_;
  std::vector<std::size_t> starts_;
  std::vector<Term> uses_;
  std::array<std::vector<std::uint32_t>, 8> by_parity_;
};

}  // namespace probekiln
