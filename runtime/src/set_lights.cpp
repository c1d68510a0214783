// Light groups, doors and moving lights, in grids. A changed probe is always made afresh from its baked
// records, so nothing builds up, and one that nothing changes gets its own bytes back.
#include "change_tables.h"
#include "handles.h"
#include "sight.h"
#include "sun.h"

namespace probekiln::runtime {
namespace {

PK_COLD bool take_light(const pk_light_desc* given, pk_light_desc& light) {
  light = take_in(given);
  return light.kind <= PK_LIGHT_POINT && is_in_range(light.position) && is_in_range(light.intensity) &&
         light.range > 0 && is_in_range(pk_vec3{light.range, light.step, 0}, 0);
}

bool has_changed(const SetLight& light) {
  const pk_light_desc &a = light.wanted, &b = light.shown;
  return a.kind != b.kind || a.range != b.range || !are_equal(a.intensity, b.intensity) ||
         length(a.position - b.position) > a.step;
}

// The cells that a light can reach. None if `low` is past `high`.
struct CellRange {
  std::array<std::int64_t, 3> low{0, 0, 0}, high{-1, -1, -1};

  [[nodiscard]] bool empty() const { return low[0] > high[0] || low[1] > high[1] || low[2] > high[2]; }
};

CellRange cells_near(const GridView& grid, const pk_light_desc& light) {
  CellRange range;
  const auto at = components(to_local(grid.info.volume.rotation, light.position - grid.info.origin)),
             spacing = components(grid.info.spacing);
  for (std::size_t axis = 0; light.range > 0 && axis < 3; ++axis) {
    const auto cell = [&](float place) { return clamp_number(place / spacing[axis], -1, 4e9F); };
    range.low[axis] =
        std::max<std::int64_t>(static_cast<std::int64_t>(std::ceil(cell(at[axis] - light.range))), 0);
    range.high[axis] = std::min<std::int64_t>(
        static_cast<std::int64_t>(std::floor(cell(at[axis] + light.range))), grid.info.counts[axis] - 1);
  }
  return range;
}

class Relighter {
 public:
  PK_NOT_INLINE PK_COLD Relighter(pk_set& set, SetGrid& grid)
      : set_(set), grid_(grid), bake_(*find_id(set.bakes, grid.bake)), baked_(*grid.baked) {
    for (std::uint32_t i = 0; i < std::max(baked_.layer_count, 1U); ++i) {
      layers_[i] =
          baked_.layer_count > 0 ? baked_.layers[i] : Layer{layout::default_group.data(), baked_.records};
      tints_[i] = tint_of(set, layers_[i].group);
      is_tinted_ |= !are_equal(tints_[i], {1, 1, 1});
    }
  }

  [[nodiscard]] bool needs_own_records() const {
    return is_tinted_ || bake_.bake->has_shadowmask() ||
           (bake_.bake->door_count > 0 && set_.openings.size() > 0) ||
           std::any_of(set_.lights.begin(), set_.lights.end(), [this](const SetLight& light) {
             return !cells_near(grid_.view, light.wanted).empty();
           });
  }

  void remake_all() {
    const std::uint32_t* counts = baked_.info.counts;
    remake({{}, {counts[0] - 1, counts[1] - 1, counts[2] - 1}}, nullptr);
  }

  void remake_near(const pk_light_desc& light) { remake(cells_near(grid_.view, light), &light); }

  // Those of the doors that have moved since the last update.
  PK_COLD void remake_opened() {
    bool has_any = false;
    for (const changes::Of of : {changes::Of::light, changes::Of::shadowmask, changes::Of::sun}) {
      for (ChangeTables table = tables_of(of); table.next();) {
        for (std::uint32_t i = 0; table.opening.changed_at == set_.update_count && i < table.head.count;
             ++i) {
          record::Light none;
          if (table.key(i) < baked_.info.probe_count) remake_probe(table.key(i), none, false);
          has_any = true;
        }
      }
    }
    for (const SetLight& light : set_.lights) {
      if (has_any) remake_near(light.shown);
    }
  }

 private:
  void remake(const CellRange& range, const pk_light_desc* within) {
    const pk_grid_info& info = grid_.view.info;
    for (std::int64_t k = range.low[2]; k <= range.high[2]; ++k) {
      for (std::int64_t j = range.low[1]; j <= range.high[1]; ++j) {
        for (std::int64_t i = range.low[0]; i <= range.high[0]; ++i) {
          const Cell cell = {static_cast<std::uint32_t>(i), static_cast<std::uint32_t>(j),
                             static_cast<std::uint32_t>(k)};
          const std::uint32_t probe = probe_in(baked_, cell);
          if (probe == no_probe) continue;
          const pk_vec3 position = cell_position(info, cell);
          if (within && !(length(within->position - position) < within->range)) continue;
          record::Light light;
          bool is_lit = false;
          for (const SetLight& lamp : set_.lights) is_lit |= add_lamp(lamp.shown, cell, position, light);
          remake_probe(probe, light, is_lit);
        }
      }
    }
  }

  [[nodiscard]] ChangeTables tables_of(changes::Of of) const {
    return {set_, bake_, {changes::In::grid, of, grid_.number, changes::no_primitive}};
  }

  // `light` is that of the moving lights, if `is_lit`.
  PK_NOT_INLINE void remake_probe(std::uint32_t probe, record::Light& light, bool is_lit) {
    for (ChangeTables table = tables_of(changes::Of::light); table.next();) {
      const std::uint8_t* found = table.opening.amount > 0 ? table.find(probe) : nullptr;
      if (!found) continue;
      const auto change = element<changes::ProbeLight>(found, 0);
      const auto tint = same_bits<std::array<float, 3>>(tints_[table.head.layer]);
      const float scale = change.scale / INT16_MAX * table.opening.amount;
      for (std::size_t i = 0; i < 3 * sh::count; ++i)
        light.at(i / 3, i % 3) += static_cast<float>(change.values[i]) * scale * tint[i % 3];
      is_lit = true;
    }
    with_record_type(baked_, [&](auto type) {
      using Record = decltype(type);
      auto stored = element<Record>(baked_.records, probe);
      if (is_lit || is_tinted_) {
        for (std::size_t i = 0; i < (is_tinted_ ? std::max(baked_.layer_count, 1U) : 1); ++i)
          record::add_light(element<Record>(is_tinted_ ? layers_[i].records : baked_.records, probe),
                            {tints_[i].r, tints_[i].g, tints_[i].b}, light);
        stored = record::quantise<Record>(light, (stored.head().flags & record::is_valid) != 0);
      }
      store(probe, grid_.view.records, &stored, sizeof stored);
    });
    if (baked_.sun.shares) remake_share(probe, changes::Of::sun, grid_.view.sun.shares);
    if (grid_.view.shadowmask) remake_share(probe, changes::Of::shadowmask, grid_.view.shadowmask);
  }

  PK_NOT_INLINE PK_COLD void remake_share(std::uint32_t probe, changes::Of of, const std::uint8_t* live) {
    std::array<float, 4> sums;
    for (std::size_t c = 0; c < 4; ++c)
      sums[c] = of == changes::Of::sun ? static_cast<float>(baked_.sun.shares[std::size_t{probe} * 4 + c])
                                       : record::SunShare::no_exposure;
    for (ChangeTables table = tables_of(of); table.next();) {
      const std::uint8_t* found = table.find(probe);
      for (std::size_t c = 0; found && c < 4; ++c)
        sums[c] += static_cast<float>(element<std::int16_t>(found, c)) * table.opening.amount;
    }
    std::array<std::uint8_t, 4> bytes;
    for (std::size_t c = 0; c < 4; ++c)
      bytes[c] = static_cast<std::uint8_t>(clamp_number(sums[c] + 0.5F, 0, 255));
    store(probe, live, bytes.data(), bytes.size());
  }

  // `array` is a part of the live bytes.
  PK_NOT_INLINE void store(std::uint32_t probe, const std::uint8_t* array, const void* value,
                           std::size_t size) {
    std::uint8_t* live = grid_.live.begin() + (array - grid_.live.begin()) + probe * size;
    if (std::memcmp(live, value, size) == 0) return;
    std::memcpy(live, value, size);
    note_changed_record(set_, grid_, probe);
  }

  PK_NOT_INLINE bool add_lamp(const pk_light_desc& lamp, const Cell& cell, pk_vec3 position,
                              record::Light& light) const {
    const pk_vec3 offset = lamp.position - position;
    const float distance = length(offset);
    if (!(distance < lamp.range)) return false;
    const float seen = sight_of(grid_.view, cell, lamp.position);
    if (seen == 0) return false;
    const float window = 1 - distance / lamp.range * (distance / lamp.range);
    Lobe shape{1 / sh::basis(0, 0, 0)[0]};
    if (lamp.kind == PK_LIGHT_POINT) {
      // A probe stands for its whole cell, so a light within half of one is no brighter, and has less
      // direction.
      const auto spacing = components(baked_.info.spacing);
      const float far = std::max(distance, *std::min_element(spacing.begin(), spacing.end()) / 2);
      shape = blurred_beam(to_local(grid_.axes, unit_or_up(offset)), sh::beam_blur * distance / far);
      for (float& coefficient : shape) coefficient /= far * far;
    }
    const std::array<float, 3> color = {lamp.intensity.r, lamp.intensity.g, lamp.intensity.b};
    for (std::size_t i = 0; i < sh::count; ++i) {
      for (std::size_t c = 0; c < 3; ++c) light.at(i, c) += shape[i] * color[c] * seen * window * window;
    }
    return true;
  }

  pk_set& set_;
  SetGrid& grid_;
  const SetBake& bake_;
  const pk_grid& baked_;
  std::array<Layer, layout::most_groups> layers_{};
  std::array<pk_rgb, layout::most_groups> tints_{};
  bool is_tinted_ = false;
};

}  // namespace

pk_rgb tint_of(const pk_set& set, const char* group) {
  for (const GroupTint& entry : set.tints) {
    if (std::strcmp(entry.group.data(), group) == 0) return entry.tint;
  }
  return {1, 1, 1};
}

PK_COLD bool prepare_lights(pk_set& set) {
  for (SetGrid& grid : set.grids) {
    if (grid.live.size() > 0 || !Relighter(set, grid).needs_own_records()) continue;
    const pk_grid& baked = *grid.baked;
    const std::size_t light = baked.light_bytes(), sun = baked.sun_bytes(),
                      mask = find_id(set.bakes, grid.bake)->bake->has_shadowmask()
                                 ? std::size_t{baked.info.probe_count} * 4
                                 : 0;
    if (!grid.live.reset(set.allocator, light + sun + mask)) return false;
    if (grid.live.size() == 0) continue;
    std::uint8_t* live = grid.live.begin();
    grid.view.records = static_cast<std::uint8_t*>(std::memcpy(live, baked.records, light));
    if (sun > 0)
      grid.view.sun.shares = static_cast<std::uint8_t*>(std::memcpy(live + light, baked.sun.shares, sun));
    if (mask > 0)
      grid.view.shadowmask =
          static_cast<std::uint8_t*>(std::memset(live + light + sun, record::all_exposed, mask));
    grid.is_stale = true;
  }
  return true;
}

PK_COLD void relight(pk_set& set) {
  for (SetLight& light : set.lights) {
    if (!has_changed(light)) continue;
    const pk_light_desc before = std::exchange(light.shown, light.wanted);
    const bool has_moved =
        before.range != light.shown.range || length(before.position - light.shown.position) > 0;
    for (SetGrid& grid : set.grids) {
      if (grid.is_stale || grid.live.size() == 0) continue;
      Relighter relighter(set, grid);
      if (has_moved) relighter.remake_near(before);
      relighter.remake_near(light.shown);
    }
  }
  set.lights.remove_if([](const SetLight& light) { return light.shown.range == 0; });
  for (SetGrid& grid : set.grids) {
    if ((grid.is_stale || set.opened_at == set.update_count) && grid.live.size() > 0) {
      Relighter relighter(set, grid);
      grid.is_stale ? relighter.remake_all() : relighter.remake_opened();
    }
    grid.is_stale = false;
    if (const GridSun& sun = grid.baked->sun; sun.shares)
      grid.view.sun.irradiance = tinted(sun.irradiance, tint_of(set, sun.group));
  }
  for (SetProbe& probe : set.probes) {
    if (std::max(set.tinted_at, set.opened_at) == set.update_count) place_probe(set, probe);
  }
}

}  // namespace probekiln::runtime

using namespace probekiln::runtime;

PK_COLD pk_result pk_set_tint_group(pk_set* set, const char* group, pk_rgb tint) {
  GroupTint entry{{}, tint};
  if (!set || !take_name(group, entry.group) || !is_in_range(tint)) return PK_ERROR_ARGUMENT;
  if (are_equal(tint_of(*set, group), tint)) return PK_OK;
  GroupTint* known = std::find_if(set->tints.begin(), set->tints.end(),
                                  [&](const GroupTint& t) { return t.group == entry.group; });
  const bool is_new = known == set->tints.end();
  if (is_new && !set->tints.reserve(set->allocator, set->tints.size() + 1)) return PK_ERROR_MEMORY;
  (is_new ? set->tints.add() : *known) = entry;
  for (SetGrid& grid : set->grids) grid.is_stale = true;
  set->tinted_at = set->update_count + 1;
  return PK_OK;
}

PK_COLD pk_result pk_set_add_light(pk_set* set, const pk_light_desc* desc, pk_id* id) {
  if (id) *id = 0;
  SetLight light;
  if (!set || !take_light(desc, light.wanted)) return PK_ERROR_ARGUMENT;
  if (!set->lights.reserve(set->allocator, set->lights.size() + 1)) return PK_ERROR_MEMORY;
  light.id = ++set->last_id;
  set->lights.add(light);
  if (id) *id = light.id;
  return PK_OK;
}

PK_COLD pk_result pk_set_change_light(pk_set* set, pk_id light, const pk_light_desc* desc) {
  SetLight* found = set ? find_id(set->lights, light) : nullptr;
  pk_light_desc taken;
  if (!found || found->wanted.range == 0 || !take_light(desc, taken)) return PK_ERROR_ARGUMENT;
  found->wanted = taken;
  return PK_OK;
}

PK_COLD pk_result pk_set_remove_light(pk_set* set, pk_id light) {
  SetLight* found = set ? find_id(set->lights, light) : nullptr;
  if (!found || found->wanted.range == 0) return PK_ERROR_ARGUMENT;
  found->wanted = {};
  return PK_OK;
}
