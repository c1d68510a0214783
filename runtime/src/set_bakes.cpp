// A set's life, and the bakes in it.
#include "handles.h"
#include "set.h"

namespace probekiln::runtime {
namespace {

PK_COLD bool take_placement(const pk_placement* given, pk_placement& placement) {
  placement = given ? *given : pk_placement{};
  return is_in_range(placement.position) && take_rotation(placement.rotation);
}

// A doorway's grid fades in as its door opens.
PK_NOT_INLINE PK_COLD float weight_of(const pk_set& set, const SetGrid& grid) {
  const SetBake& bake = *find_id(set.bakes, grid.bake);
  float amount = grid.number < bake.bake->grids.size() ? 1 : 0;
  for (const Opening& opening : set.openings) {
    if (opening.bake == bake.id && bake.bake->grids.size() + opening.door == grid.number)
      amount = opening.amount;
  }
  return bake.weight * amount;
}

PK_COLD void rank_grids(pk_set& set) {
  set.ranked_grids.clear();
  for (std::uint32_t i = 0; i < set.grids.size(); ++i) {
    const pk_volume& volume = set.grids[i].view.info.volume;
    const float weight = weight_of(set, set.grids[i]);
    if (weight > 0) set.ranked_grids.add({volume, volume.center, weight, i});
  }
  set.ranked_grids.sort();
}

PK_COLD void place_parts(pk_set& set, const SetBake& bake) {
  const auto [position, rotation] = bake.placement;
  for (SetGrid& grid : set.grids) {
    if (grid.bake != bake.id) continue;
    pk_grid_info& info = grid.view.info = grid.baked->info;
    info.origin = position + rotate(rotation, info.origin);
    info.volume.center = position + rotate(rotation, info.volume.center);
    info.volume.rotation = combine(rotation, info.volume.rotation);
    grid.axes = rotation;
    grid.turn = bake.turn;
  }
  for (SetProbe& probe : set.probes) {
    if (probe.bake == bake.id) place_probe(set, probe);
  }
  rank_grids(set);
  rank_probes(set);
}

PK_COLD bool make_room_for(pk_set& set, const pk_bake& bake) {
  const std::size_t grids = set.grids.size() + bake.grids.size() + bake.door_count;
  return set.grids.reserve(set.allocator, grids) && set.ranked_grids.reserve(set.allocator, grids) &&
         make_room_for_probes(set, bake.probes.size() + 1);
}

// The probes of the bake that it replaces are the first `old_count` of the set's, and are marked as not
// baked.
PK_COLD void take_probe(pk_set& set, pk_id bake, const Probe& baked, std::uint32_t flags,
                        std::size_t old_count) {
  const pk_probe_info& info = baked.info;
  SetProbe fresh;
  take_name(info.name, fresh.name);
  SetProbe* old =
      std::find_if(set.probes.begin(), set.probes.begin() + old_count, [&](const SetProbe& probe) {
        return probe.bake == bake && !probe.baked && probe.name == fresh.name &&
               (probe.desc.flags & PK_PROBE_SKY) == flags;
      });
  const bool is_new = old == set.probes.begin() + old_count;
  if (!is_new) flags = old->desc.flags & ~std::uint32_t{PK_PROBE_BOX_PROJECTION};
  fresh.id = is_new ? ++set.last_id : old->id;
  fresh.revision = is_new ? 0 : old->revision + 1;
  fresh.bake = bake;
  fresh.baked = &baked;
  fresh.desc = {0, flags | (info.box_projection ? std::uint32_t{PK_PROBE_BOX_PROJECTION} : 0), info.position,
                info.volume, info.projection_box};
  (is_new ? set.probes.add() : *old) = fresh;
}

PK_NOT_INLINE PK_COLD void reweigh_grids(pk_set& set) {
  set.ranked_grids.reweigh([&set](std::uint32_t i) { return weight_of(set, set.grids[i]); });
}

// There must be room.
PK_COLD void take_parts(pk_set& set, const SetBake& bake, bool is_replacing) {
  set.grids.remove_if([&](const SetGrid& grid) { return grid.bake == bake.id; });
  const std::size_t own_grids = bake.bake->grids.size();
  for (std::uint32_t i = 0; i < own_grids + bake.bake->door_count; ++i) {
    const pk_grid& baked =
        i < own_grids ? bake.bake->grids[i].grid : bake.bake->changes[i - own_grids].doorway;
    if (!baked.records) continue;
    SetGrid& grid = set.grids.add();
    grid.bake = bake.id;
    grid.number = i;
    grid.baked = &baked;
    grid.view = static_cast<const GridView&>(baked);
  }
  for (SetProbe& probe : set.probes) {
    if (probe.bake == bake.id) probe.baked = nullptr;
  }
  const std::size_t old_count = is_replacing ? set.probes.size() : 0;
  for (const Probe& probe : bake.bake->probes) take_probe(set, bake.id, probe, 0, old_count);
  take_probe(set, bake.id, bake.bake->sky, PK_PROBE_SKY, old_count);
  set.probes.remove_if([&](const SetProbe& probe) { return probe.bake == bake.id && !probe.baked; });
  place_parts(set, bake);
}

}  // namespace

PK_COLD bool take_name(const char* text, Name& name) {
  if (!text || std::strlen(text) >= name.size()) return false;
  name = {};
  std::memcpy(name.data(), text, std::strlen(text));
  return true;
}

PK_COLD bool take_rotation(pk_quat& rotation) {
  const auto [x, y, z, w] = rotation;
  const float size = std::sqrt(x * x + y * y + z * z + w * w);
  rotation = size == 0 ? no_turn : pk_quat{x / size, y / size, z / size, w / size};
  return size == 0 || std::abs(size - 1) < 0.1F;
}

bool is_in_range(pk_vec3 vector, float low) {
  const auto values = components(vector);
  return std::all_of(values.begin(), values.end(),
                     [low](float value) { return value >= low && value <= 1e15F; });
}

}  // namespace probekiln::runtime

using namespace probekiln::runtime;

PK_COLD pk_result pk_set_create(const pk_set_desc* desc, pk_set** set) {
  if (!set) return PK_ERROR_ARGUMENT;
  *set = nullptr;
  if (!is_sized(desc)) return PK_ERROR_ARGUMENT;
  const pk_set_desc settings = take_in(desc);
  return create_object(settings.allocator, set, [&](pk_set& made) {
    const pk_result started = start_slots(settings, made.slots);
    if (started != PK_OK) return started;
    const size_t count = made.slots.slots.size();
    return made.contents.reset(made.allocator, count + 2) &&
                   made.ranked_slots.reserve(made.allocator, count) &&
                   made.ranked_slots.reserve_index(made.allocator, count)
               ? PK_OK
               : PK_ERROR_MEMORY;
  });
}

PK_COLD void pk_set_free(pk_set* set) {
  destroy_object(set);
}

PK_COLD pk_result pk_set_add_bake(pk_set* set, const pk_bake* bake, const pk_placement* placement,
                                  pk_id* id) {
  if (id) *id = 0;
  SetBake added;
  if (!set || !bake || !take_placement(placement, added.placement)) return PK_ERROR_ARGUMENT;
  if (!set->bakes.reserve(set->allocator, set->bakes.size() + 1) || !make_room_for(*set, *bake))
    return PK_ERROR_MEMORY;
  added.id = ++set->last_id;
  added.bake = bake;
  added.turn = ShTurn(added.placement.rotation);
  take_parts(*set, set->bakes.add(added), false);
  if (id) *id = added.id;
  return PK_OK;
}

PK_COLD pk_result pk_set_remove_bake(pk_set* set, pk_id bake) {
  if (!set || !find_id(set->bakes, bake)) return PK_ERROR_ARGUMENT;
  set->grids.remove_if([bake](const SetGrid& grid) { return grid.bake == bake; });
  set->probes.remove_if([bake](const SetProbe& probe) { return probe.bake == bake; });
  set->openings.remove_if([bake](const Opening& opening) { return opening.bake == bake; });
  set->bakes.remove_if([bake](const SetBake& entry) { return entry.id == bake; });
  rank_grids(*set);
  rank_probes(*set);
  return PK_OK;
}

PK_COLD pk_result pk_set_place_bake(pk_set* set, pk_id bake, const pk_placement* placement) {
  SetBake* found = set ? find_id(set->bakes, bake) : nullptr;
  pk_placement taken;
  if (!found || !take_placement(placement, taken)) return PK_ERROR_ARGUMENT;
  found->placement = taken;
  found->turn = ShTurn(taken.rotation);
  for (SetGrid& grid : set->grids) grid.is_stale |= grid.bake == bake && set->lights.size() > 0;
  place_parts(*set, *found);
  return PK_OK;
}

PK_COLD pk_result pk_set_weigh_bake(pk_set* set, pk_id bake, float weight) {
  SetBake* found = set ? find_id(set->bakes, bake) : nullptr;
  if (!found || !(weight >= 0 && weight <= 1)) return PK_ERROR_ARGUMENT;
  if ((std::exchange(found->weight, weight) > 0) != (weight > 0)) place_parts(*set, *found);
  for (SetProbe& probe : set->probes) {
    if (probe.bake == bake) probe.weight = weight;
  }
  set->ranked_probes.reweigh([set](uint32_t i) { return set->probes[i].weight; });
  reweigh_grids(*set);
  return PK_OK;
}

PK_COLD pk_result pk_set_open_door(pk_set* set, pk_id bake, uint32_t door, float opening) {
  const SetBake* found = set ? find_id(set->bakes, bake) : nullptr;
  if (!found || door >= found->bake->door_count || !(opening >= 0 && opening <= 1)) return PK_ERROR_ARGUMENT;
  Opening* known = set->openings.begin();
  while (known != set->openings.end() && (known->bake != bake || known->door != door)) ++known;
  const bool is_new = known == set->openings.end();
  const float before = is_new ? 0 : known->amount;
  if (opening == before) return PK_OK;
  if (is_new && !set->openings.reserve(set->allocator, set->openings.size() + 1)) return PK_ERROR_MEMORY;
  set->opened_at = set->update_count + 1;
  (is_new ? set->openings.add() : *known) = {bake, door, opening, set->opened_at};
  if ((before > 0) != (opening > 0)) rank_grids(*set);
  reweigh_grids(*set);
  return PK_OK;
}

PK_COLD pk_result pk_set_replace_bake(pk_set* set, pk_id bake, const pk_bake* replacement) {
  SetBake* found = set ? find_id(set->bakes, bake) : nullptr;
  if (!found || !replacement) return PK_ERROR_ARGUMENT;
  if (!make_room_for(*set, *replacement)) return PK_ERROR_MEMORY;
  found->bake = replacement;
  found->replaced_at = set->update_count + 1;
  take_parts(*set, *found, true);
  return PK_OK;
}
