// A set's reflection probes and skies.
#include "handles.h"
#include "set.h"

namespace probekiln::runtime {
namespace {

using VolumeWords = std::array<std::uint32_t, sizeof(pk_volume) / 4>;

PK_COLD bool take_volume(pk_volume& volume) {
  const float* m = volume.margin;
  if (volume.shape == PK_SHAPE_SPHERE) {
    volume.half_size.y = volume.half_size.z = volume.half_size.x;
    std::fill(volume.margin + 1, volume.margin + 6, m[0]);
  }
  return volume.shape <= PK_SHAPE_SPHERE && is_in_range(volume.center) && is_in_range(volume.half_size, 0) &&
         is_in_range({m[0], m[1], m[2]}, 0) && is_in_range({m[3], m[4], m[5]}, 0) &&
         take_rotation(volume.rotation);
}

PK_COLD bool take_probe_desc(const pk_probe_desc* given, pk_probe_desc& desc) {
  desc = take_in(given);
  return given && is_sized(given) && is_in_range(desc.position) && take_volume(desc.volume) &&
         take_volume(desc.projection_box);
}

const SetProbe* sky_or_earliest(const pk_set& set, pk_id id) {
  const SetProbe* chosen = find_id(set.probes, id);
  if (chosen && (chosen->is_baked() || chosen->has_sh())) return chosen;
  const SetProbe* first = std::find_if(set.probes.begin(), set.probes.end(), [](const SetProbe& probe) {
    return probe.is_sky() && probe.bake != 0;
  });
  return first != set.probes.end() ? first : nullptr;
}

PK_NOT_INLINE pk_volume placed(const pk_placement& placement, pk_volume volume) {
  volume.center = placement.position + rotate(placement.rotation, volume.center);
  volume.rotation = combine(placement.rotation, volume.rotation);
  return volume;
}

PK_COLD void find_skies(pk_set& set) {
  set.skies = {{{sky_or_earliest(set, set.chosen_skies[0]), 1 - set.sky_mix},
                {sky_or_earliest(set, set.chosen_skies[1]), set.sky_mix}}};
}

}  // namespace

PK_COLD bool make_room_for_probes(pk_set& set, std::size_t more) {
  const std::size_t count = set.probes.size() + more;
  const bool has_room = set.probes.reserve(set.allocator, count) &&
                        set.ranked_probes.reserve(set.allocator, count) &&
                        set.claims.reserve(set.allocator, count);
  find_skies(set);  // The list may have moved.
  return has_room;
}

PK_NOT_INLINE PK_COLD CubeTerms::CubeTerms(const pk_set& set, const SetProbe& probe) {
  const Probe& baked = *probe.baked;
  std::array<pk_rgb, layout::most_groups> tints;
  terms[0] = {&baked.cube, &baked.info.sh, tints[0] = {1, 1, 1}};
  for (std::size_t i = 0; i < baked.part_count; ++i) {
    terms[i] = {&baked.parts[i].cube, &baked.parts[i].sh, tints[i] = tint_of(set, baked.parts[i].group)};
    is_plain &= are_equal(tints[i], {1, 1, 1});
  }
  count = std::max<std::size_t>(baked.part_count, 1);
  const SetBake& bake = *find_id(set.bakes, probe.bake);
  for (const Opening& opening : set.openings) {
    const Changes* door = door_of(bake, opening);
    if (!door || opening.amount == 0) continue;
    for (const ProbePart& opened : door->cubes) {
      if (&bake.bake->probes[opened.probe] != &baked || count == terms.size()) continue;
      terms[count] = {&opened.cube, &opened.sh, {}};
      add_weighted(terms[count++].weight, tints[opened.layer], opening.amount);
      add_weighted(terms[opened.layer].weight, tints[opened.layer], -opening.amount);
      is_plain = false;
    }
  }
}

PK_COLD void place_probe(const pk_set& set, SetProbe& probe) {
  const SetBake alone;
  const SetBake* owner = find_id(set.bakes, probe.bake);
  const SetBake& bake = owner ? *owner : alone;
  const pk_placement& placement = bake.placement;
  const pk_probe_desc& desc = probe.desc;
  probe.position = placement.position + rotate(placement.rotation, desc.position);
  probe.volume = placed(placement, desc.volume);
  probe.projection_box =
      length(desc.projection_box.half_size) > 0 ? placed(placement, desc.projection_box) : probe.volume;
  probe.weight = bake.weight;

  const bool is_captured = probe.own_cube || probe.gpu_levels > 0;
  probe.cube = is_captured || !probe.baked ? probe.own_cube : probe.baked->info.cube;
  probe.cube_axes = is_captured ? no_turn : placement.rotation;
  const pk_sh9 whole = probe.baked ? probe.baked->info.sh : pk_sh9{};
  pk_sh9 summed{};
  probe.is_mixed = false;
  if (probe.baked && !is_captured) {
    const CubeTerms terms(set, probe);
    probe.is_mixed = !terms.is_plain;
    for (const CubeTerms::Term& term : terms) {
      for (std::size_t k = 0; k < sh::count; ++k)
        add_weighted(summed.coefficients[k], tinted(term.sh->coefficients[k], term.weight), 1);
    }
  }
  probe.mix_mean = summed.coefficients[0];
  if (!probe.has_own_sh) probe.sh = bake.turn.apply(probe.is_mixed ? summed : whole);
  const bool is_baked_sky = probe.is_sky() && bake.bake && !is_captured;
  probe.sun = probe.is_sky() && bake.bake && !probe.has_own_sh ? bake.bake->sky_sun : Sun{};
  probe.sun.toward = rotate(placement.rotation, probe.sun.toward);
  probe.tint = is_baked_sky ? tint_of(set, bake.bake->sky_group) : pk_rgb{1, 1, 1};
}

PK_COLD void rank_probes(pk_set& set) {
  set.ranked_probes.clear();
  for (std::uint32_t i = 0; i < set.probes.size(); ++i) {
    const SetProbe& probe = set.probes[i];
    if (probe.is_baked() && probe.weight > 0 && (probe.desc.flags & (PK_PROBE_OFF | PK_PROBE_SKY)) == 0)
      set.ranked_probes.add({probe.volume, probe.position, probe.weight, i});
  }
  set.ranked_probes.sort();
  find_skies(set);
}

}  // namespace probekiln::runtime

using namespace probekiln::runtime;

PK_COLD pk_result pk_set_choose_sky(pk_set* set, pk_id first, pk_id second, float mix) {
  if (!set || !(mix >= 0 && mix <= 1)) return PK_ERROR_ARGUMENT;
  for (const pk_id id : {first, second}) {
    const SetProbe* probe = find_id(set->probes, id);
    if (id != 0 && (!probe || !probe->is_sky())) return PK_ERROR_ARGUMENT;
  }
  set->chosen_skies = {first, second};
  set->sky_mix = mix;
  find_skies(*set);
  return PK_OK;
}

PK_COLD pk_result pk_set_add_probe(pk_set* set, const char* name, const pk_probe_desc* desc, pk_id* id) {
  if (id) *id = 0;
  SetProbe probe;
  if (!set || !take_name(name, probe.name) || !take_probe_desc(desc, probe.desc)) return PK_ERROR_ARGUMENT;
  if (!make_room_for_probes(*set, 1)) return PK_ERROR_MEMORY;
  probe.id = ++set->last_id;
  probe.desc.flags |= PK_PROBE_DIRTY;
  place_probe(*set, set->probes.add(probe));
  if (id) *id = probe.id;
  return PK_OK;
}

PK_COLD pk_result pk_set_remove_probe(pk_set* set, pk_id probe) {
  if (!set || !find_id(set->probes, probe)) return PK_ERROR_ARGUMENT;
  set->probes.remove_if([probe](const SetProbe& entry) { return entry.id == probe; });
  rank_probes(*set);
  return PK_OK;
}

PK_COLD pk_result pk_set_get_probe_desc(const pk_set* set, pk_id probe, pk_probe_desc* desc) {
  const SetProbe* found = set ? find_id(set->probes, probe) : nullptr;
  return found ? hand_out(found->desc, desc) : PK_ERROR_ARGUMENT;
}

PK_COLD pk_result pk_set_change_probe(pk_set* set, pk_id probe, const pk_probe_desc* desc) {
  SetProbe* found = set ? find_id(set->probes, probe) : nullptr;
  pk_probe_desc taken;
  if (!found || !take_probe_desc(desc, taken) || ((taken.flags ^ found->desc.flags) & PK_PROBE_SKY))
    return PK_ERROR_ARGUMENT;
  const bool is_same_to_blending =
      ((taken.flags ^ found->desc.flags) & PK_PROBE_OFF) == 0 &&
      length(taken.position - found->desc.position) == 0 &&
      same_bits<VolumeWords>(taken.volume) == same_bits<VolumeWords>(found->desc.volume);
  found->desc = taken;
  place_probe(*set, *found);
  if (!is_same_to_blending) rank_probes(*set);
  return PK_OK;
}

PK_COLD pk_id pk_set_find_probe(const pk_set* set, pk_id bake, const char* name) {
  if (!set || !name) return 0;
  for (const SetProbe& probe : set->probes) {
    if ((bake == 0 || probe.bake == bake) && std::strcmp(probe.name.data(), name) == 0) return probe.id;
  }
  return 0;
}

PK_COLD size_t pk_set_list_probes(const pk_set* set, uint32_t flags, pk_id* probes, size_t capacity) {
  if (!set) return 0;
  size_t count = 0;
  for (const SetProbe& probe : set->probes) {
    if (flags != 0 && (probe.desc.flags & flags) == 0) continue;
    if (probes && count < capacity) probes[count] = probe.id;
    ++count;
  }
  return count;
}

PK_COLD pk_result pk_set_get_probe_state(const pk_set* set, pk_id probe, pk_probe_state* state) {
  const SetProbe* p = set ? find_id(set->probes, probe) : nullptr;
  if (!p) return PK_ERROR_ARGUMENT;
  const pk_cube* cube = p->cube;
  for (const SlotContent& content : set->contents) {
    if (content.slot.id == probe && content.mixed_at > 0 && p->is_mixed) cube = &content.mix;
  }
  return hand_out<pk_probe_state>(
      {0, p->name.data(), p->bake, p->is_baked(), p->position, p->volume, p->sh, cube}, state);
}

PK_COLD pk_result pk_set_capture(pk_set* set, pk_id probe, const pk_capture* capture) {
  SetProbe* found = set ? find_id(set->probes, probe) : nullptr;
  const pk_capture taken = take_in(capture);
  if (!found || !is_sized(capture) || taken.gpu_levels > PK_MAX_LEVELS ||
      (taken.cube && taken.gpu_levels > 0))
    return PK_ERROR_ARGUMENT;
  const bool was_baked = found->is_baked();
  if (taken.sh) {
    for (const pk_rgb& c : taken.sh->coefficients) {
      if (!is_in_range(pk_vec3{c.r, c.g, c.b})) return PK_ERROR_ARGUMENT;
    }
    found->sh = *taken.sh;
  }
  found->has_own_sh = capture && (found->has_own_sh || taken.sh);
  if (!capture || taken.cube || taken.gpu_levels > 0) {
    found->own_cube = taken.cube;
    found->gpu_levels = taken.gpu_levels;
    ++found->revision;
  }
  if (capture) found->desc.flags &= ~uint32_t{PK_PROBE_DIRTY};
  place_probe(*set, *found);
  found->is_baked() != was_baked ? rank_probes(*set) : find_skies(*set);
  return PK_OK;
}
