// The shadowmask comes first, as a door that is always open.
#include "change_tables.h"

namespace probekiln::runtime {

PK_NOT_INLINE PK_COLD ChangeTables::ChangeTables(const pk_set& set, const SetBake& bake,
                                                 const changes::Target& target)
    : opening{bake.id, 0, 1, 0},
      bake_(bake),
      target_(target),
      next_opening_(set.openings.begin()),
      last_opening_(set.openings.end()) {
  if (target.of != changes::Of::shadowmask || !bake.bake->has_shadowmask()) return;
  const Array<Reader>& tables = bake.bake->changes[bake.bake->door_count].tables;
  next_ = tables.begin();
  last_ = tables.end();
}

PK_NOT_INLINE bool ChangeTables::next() {
  for (;;) {
    for (; next_ != last_; ++next_) {
      const auto own = element<changes::Target>(next_->data(), 0);
      if (own.in > target_.in) break;
      if (std::memcmp(&own, &target_, sizeof own) != 0) continue;
      head = element<changes::TableHead>(next_->data(), 0);
      keys_ = next_++->data() + sizeof head;
      return true;
    }
    if (next_opening_ == last_opening_) return false;
    opening = *next_opening_++;
    next_ = last_ = nullptr;
    if (const Changes* door = door_of(bake_, opening)) {
      next_ = door->tables.begin();
      last_ = door->tables.end();
    }
  }
}

PK_NOT_INLINE const std::uint8_t* ChangeTables::find(std::uint32_t wanted) const {
  std::uint32_t low = 0;
  for (std::uint32_t high = head.count; low < high;) {
    const std::uint32_t middle = low + (high - low) / 2;
    if (key(middle) < wanted) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low < head.count && key(low) == wanted
             ? keys_ + std::size_t{head.count} * 4 + std::size_t{low} * changes::value_bytes(target_)
             : nullptr;
}

}  // namespace probekiln::runtime
