// What a set holds. Its lists are in the order of their ids.
#pragma once

#include "bake.h"
#include "gpu_grid.h"
#include "slots.h"

namespace probekiln::runtime {

using Name = std::array<char, layout::max_name_bytes + 1>;

struct SetBake {
  pk_id id = 0;
  const pk_bake* bake = nullptr;
  pk_placement placement{{}, no_turn};
  float weight = 1;
  ShTurn turn;
  std::uint32_t replaced_at = 0;  // The first update with this `bake`.
};

struct SetGrid {
  pk_id bake = 0;
  std::uint32_t number = 0;  // As changes::Target counts them.
  const pk_grid* baked = nullptr;
  GridView view;  // In the world. Its records are the baked ones or `live`, and in the bake's axes.
  pk_quat axes = no_turn;
  ShTurn turn;
  Buffer live;           // Records, sun and shadowmask. Empty until something changes any.
  bool is_stale = true;  // Every probe needs relighting.
  GpuGrid gpu;
  std::uint32_t first_row = 0;  // Of the GPU's data. 0 until it has a place there.
};

struct SetProbe {
  pk_id id = 0, bake = 0;
  Name name{};
  pk_probe_desc desc{};
  const Probe* baked = nullptr;

  // What the engine has captured.
  const pk_cube* own_cube = nullptr;
  std::uint32_t gpu_levels = 0, revision = 0;
  bool has_own_sh = false;

  // In the world, from the above.
  pk_vec3 position{};
  pk_volume volume{}, projection_box{};
  pk_quat cube_axes = no_turn;
  const pk_cube* cube = nullptr;
  pk_sh9 sh{};
  Sun sun;  // Of a baked sky.
  pk_rgb tint{1, 1, 1};
  float weight = 1;

  bool is_mixed =
      false;          // A tint or a door changes its cube. The CPU sums the parts, and a slot gets their mix.
  pk_rgb mix_mean{};  // The first SH coefficient of that sum.

  [[nodiscard]] bool is_sky() const { return (desc.flags & PK_PROBE_SKY) != 0; }
  [[nodiscard]] bool is_baked() const { return cube || gpu_levels > 0; }
  [[nodiscard]] bool has_sh() const { return baked || has_own_sh; }
};

struct SetLight {
  pk_id id = 0;
  pk_light_desc wanted{}, shown{};  // One with no range is not there.
};

struct GroupTint {
  Name group{};
  pk_rgb tint{};
};

// Of a door that has been moved.
struct Opening {
  pk_id bake = 0;
  std::uint32_t door = 0;
  float amount = 0;
  std::uint32_t changed_at = 0;  // The first update with this amount.
};

// The elements of the GPU's data that describe a sky, a probe or a grid.
using GpuEntry = std::array<std::uint32_t, 88>;

// What a slot last showed, so that it can fade out when its probe is gone.
struct SlotContent {
  pk_slot slot{};
  std::uint32_t revision = 0;
  GpuEntry entry{};
  float weight = 0;
  pk_volume volume{};

  pk_cube mix;
  pk_rgb mixed_mean{};
  std::uint32_t mixed_at = 0;  // The update, or 0 if the slot has its probe's own cube.
  bool has_new_cube = false;
};

struct SkyShare {
  const SetProbe* probe;  // Null in a set that has no sky.
  float share;
};

}  // namespace probekiln::runtime

struct pk_set {
  template <typename T>
  using List = probekiln::runtime::List<T>;

  PK_COLD pk_set() = default;
  PK_COLD ~pk_set() = default;

  pk_allocator allocator{};
  pk_id last_id = 0;
  List<probekiln::runtime::SetBake> bakes;
  List<probekiln::runtime::SetGrid> grids;
  List<probekiln::runtime::SetProbe> probes;
  List<probekiln::runtime::SetLight> lights;
  List<probekiln::runtime::GroupTint> tints;
  List<probekiln::runtime::Opening> openings;
  std::uint32_t tinted_at = 0, opened_at = 0;  // The first updates with these tints, and these openings.
  probekiln::runtime::Ranking ranked_grids, ranked_probes, ranked_slots;

  std::array<pk_id, 2> chosen_skies{};
  float sky_mix = 0;
  std::array<probekiln::runtime::SkyShare, 2> skies{};

  pk_slots slots;
  List<pk_claim> claims;
  probekiln::runtime::Array<probekiln::runtime::SlotContent> contents;  // The slots, and then the skies.
  probekiln::runtime::Array<std::uint32_t> gpu_head;                    // Whole rows.
  List<std::uint32_t> row_updates;  // For every row, the last that changed it.
  std::uint32_t update_count = 0;
};

namespace probekiln::runtime {

// Null if there is none.
template <typename Items>
auto* find_id(Items& items, pk_id id) {
  auto* found = std::lower_bound(items.begin(), items.end(), id,
                                 [](const auto& item, pk_id key) { return item.id < key; });
  return found != items.end() && found->id == id ? found : nullptr;
}

// These take what the game gave, and are false if it is not sound.
bool take_name(const char* text, Name& name);
bool take_rotation(pk_quat& rotation);
bool is_in_range(pk_vec3 vector, float low = -1e15F);
inline bool is_in_range(pk_rgb color) {
  return is_in_range(pk_vec3{color.r, color.g, color.b}, 0);
}

[[nodiscard]] bool make_room_for_probes(pk_set& set, std::size_t more);

// Each brings what is derived up to date, and cannot fail.
void place_probe(const pk_set& set, SetProbe& probe);
void rank_probes(pk_set& set);

inline pk_rgb tinted(pk_rgb color, pk_rgb tint) {
  return {color.r * tint.r, color.g * tint.g, color.b * tint.b};
}

inline bool are_equal(pk_rgb a, pk_rgb b) {
  return a.r == b.r && a.g == b.g && a.b == b.b;
}

pk_rgb tint_of(const pk_set& set, const char* group);

// Null if the opening is of no door of this bake.
inline const Changes* door_of(const SetBake& bake, const Opening& opening) {
  return opening.bake == bake.id && opening.door < bake.bake->door_count ? &bake.bake->changes[opening.door]
                                                                         : nullptr;
}

// The cubes that a baked probe is the weighted sum of: its light groups, and those with each door open.
struct CubeTerms {
  struct Term {
    const pk_cube* cube;
    const pk_sh9* sh;
    pk_rgb weight;
  };

  CubeTerms(const pk_set& set, const SetProbe& probe);

  [[nodiscard]] const Term* begin() const { return terms.data(); }
  [[nodiscard]] const Term* end() const { return terms.data() + count; }

  std::array<Term, 256> terms;  // Further doors are taken as shut.
  std::size_t count = 0;
  bool is_plain = true;  // They sum to the probe's own cube.
};

// The steps of an update. All that can fail comes before anything that a renderer would see.
[[nodiscard]] bool prepare_lights(pk_set& set);
[[nodiscard]] bool lay_out_rows(pk_set& set);
void relight(pk_set& set);
void write_gpu_head(pk_set& set);

void note_changed_record(pk_set& set, const SetGrid& grid, std::uint32_t probe);

}  // namespace probekiln::runtime
