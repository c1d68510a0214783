// Finds what a bake's shadowmask, and its doors as they stand in a set, add to a grid or a surface.
#pragma once

#include "../conventions/changes.h"
#include "set.h"

namespace probekiln::runtime {

// Steps through the tables of one target. Those of a door that was never moved are passed over.
class ChangeTables {
 public:
  ChangeTables(const pk_set& set, const SetBake& bake, const changes::Target& target);

  bool next();

  [[nodiscard]] std::uint32_t key(std::uint32_t index) const { return element<std::uint32_t>(keys_, index); }

  // The value that the table has for a probe or a tile, or null.
  [[nodiscard]] const std::uint8_t* find(std::uint32_t wanted) const;

  changes::TableHead head{};
  Opening opening;

 private:
  const SetBake& bake_;
  changes::Target target_;
  const Opening *next_opening_, *last_opening_;
  const Reader *next_ = nullptr, *last_ = nullptr;
  const std::uint8_t* keys_ = nullptr;
};

}  // namespace probekiln::runtime
