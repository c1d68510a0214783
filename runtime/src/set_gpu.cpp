// The rows that the shaders read: a head that describes everything, and then each grid. docs/shaders.md
// specifies the layout.
#include "set.h"

namespace probekiln::runtime {
namespace {

constexpr std::size_t row_words = PK_ROW_BYTES / 4, entry_elements = std::tuple_size_v<GpuEntry> / 4;
constexpr std::uint32_t gpu_layout_version = 4;

// Flags that let the shaders skip what most entries do not need.
constexpr std::uint32_t has_sphere = 1, is_projected = 1, has_rotation = 2;

std::uint32_t rows_for(std::uint64_t bytes) {
  return static_cast<std::uint32_t>((bytes + PK_ROW_BYTES - 1) / PK_ROW_BYTES);
}

std::uint32_t flag_of(pk_quat rotation) {
  return is_turned(rotation) ? has_rotation : 0;
}

class EntryWriter {
 public:
  EntryWriter& word(std::uint32_t value) {
    entry_[next_++] = value;
    return *this;
  }
  EntryWriter& number(float value) { return word(same_bits<std::uint32_t>(value)); }
  PK_NOT_INLINE EntryWriter& vector(pk_vec3 v) { return number(v.x).number(v.y).number(v.z); }
  EntryWriter& rotation(pk_quat q) { return vector({q.x, q.y, q.z}).number(q.w); }

  PK_COLD EntryWriter& influence(const pk_volume& volume, pk_vec3 anchor, float weight) {
    const bool is_round = volume.shape == PK_SHAPE_SPHERE;
    vector(volume.center).number(weight);
    vector(volume.half_size).word(is_round ? has_sphere : flag_of(volume.rotation)).rotation(volume.rotation);
    for (std::size_t side = 0; side < 2; ++side) {
      for (std::size_t axis = 0; axis < 3; ++axis)
        number(1 / std::max(volume.margin[2 * axis + side], 1e-20F));
      word(0);
    }
    return vector(anchor);
  }

  [[nodiscard]] const GpuEntry& entry() const { return entry_; }

 private:
  GpuEntry entry_{};
  std::size_t next_ = 0;
};

// A cube that waits to be mixed is scaled to the mean that it will have.
pk_vec3 gain_of(const SetProbe& probe, const SlotContent& content) {
  if (!probe.is_mixed) return {probe.tint.r, probe.tint.g, probe.tint.b};
  const pk_rgb now = probe.mix_mean,
               then = content.mixed_at > 0 ? content.mixed_mean : probe.baked->info.sh.coefficients[0];
  const auto ratio = [](float a, float b) { return a == b ? 1 : clamp_number(a / b, 0, 1e6F); };
  return {ratio(now.r, then.r), ratio(now.g, then.g), ratio(now.b, then.b)};
}

// Its weight is filled in later.
PK_COLD GpuEntry probe_entry(const SetProbe& probe, std::uint32_t slot, const SlotContent& content) {
  const pk_cube_info cube = content.mixed_at > 0 ? content.mix.info
                            : probe.cube         ? probe.cube->info
                                                 : pk_cube_info{0, 0, probe.gpu_levels, 1, 0, 0};
  const pk_volume& box = probe.projection_box;
  EntryWriter out;
  out.influence(probe.volume, probe.is_sky() ? probe.sun.toward : probe.position, 0).word(slot);
  const bool projects = (probe.desc.flags & PK_PROBE_BOX_PROJECTION) && !probe.is_sky();
  out.vector(box.center).word(projects ? is_projected | flag_of(box.rotation) : 0);
  out.vector(box.half_size).word(cube.level_count).rotation(box.rotation).rotation(probe.cube_axes);
  const bool is_moved = is_turned(probe.cube_axes) || cube.flip != PK_FLIP_NONE;
  out.vector(gain_of(probe, content) * cube.scale)
      .word((cube.curve == PK_CURVE_LINEAR ? 1 : 0) | (is_moved ? has_rotation : 0));
  out.vector({cube.flip == PK_FLIP_X ? -1.0F : 1.0F, 1, cube.flip == PK_FLIP_Z ? -1.0F : 1.0F}).word(0);
  const auto sh = same_bits<ShFloats>(probe.sh);
  const pk_vec3 tint{probe.tint.r, probe.tint.g, probe.tint.b};
  const auto summed = [&](std::size_t i) { return dot({sh[3 * i], sh[3 * i + 1], sh[3 * i + 2]}, tint); };
  out.vector({sh[0] * tint.x, sh[1] * tint.y, sh[2] * tint.z}).number(summed(0));
  for (std::size_t c = 0; c < 3; ++c) {
    for (std::size_t i = 1; i < sh::count; ++i) out.number(sh[3 * i + c] * components(tint)[c]);
  }
  const pk_rgb sun = tinted(probe.sun.irradiance, probe.tint);
  out.vector({sun.r, sun.g, sun.b}).word(0);
  for (std::size_t i = 1; i < sh::count; ++i) out.number(summed(i));
  return out.entry();
}

PK_COLD GpuEntry grid_entry(const SetGrid& grid, float weight) {
  const GridView& view = grid.view;
  const pk_grid_info& info = view.info;
  EntryWriter out;
  out.influence(info.volume, info.volume.center, weight).word(0);
  out.vector(info.origin).number(view.normal_bias);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    std::array<float, 3> step{};
    step[axis] = 1 / components(info.spacing)[axis];
    out.vector(rotate(info.volume.rotation, {step[0], step[1], step[2]})).word(info.counts[axis] - 1);
  }
  out.rotation(grid.axes).vector(view.sun.toward).word(grid.first_row * PK_ROW_TEXELS);
  const pk_rgb sun = view.sun.irradiance;
  return out.vector(pk_vec3{sun.r, sun.g, sun.b} * (1 / record::SunShare::full_tint))
      .word(flag_of(grid.axes))
      .entry();
}

void fill_slot(const SetProbe* probe, pk_slot slot, std::uint32_t number, SlotContent& content) {
  if (probe) {
    const bool is_new = slot.id != content.slot.id || probe->revision != content.revision;
    slot.needs_upload = (std::exchange(content.has_new_cube, false) || is_new) && probe->is_baked();
    content.revision = probe->revision;
    content.entry = probe_entry(*probe, number, content);
    content.weight = probe->is_sky() ? 1 : probe->weight;
    content.volume = probe->volume;
  }
  content.slot = slot;
}

void fill_slots(pk_set& set) {
  const auto count = static_cast<std::uint32_t>(set.slots.slots.size());
  for (std::uint32_t i = 0; i < count; ++i) {
    const pk_slot slot = set.slots.slots[i];
    const SetProbe* probe = find_id(set.probes, slot.id);
    fill_slot(probe && probe->is_baked() ? probe : nullptr, slot, i, set.contents[i]);
  }
  for (std::uint32_t i = 0; i < 2; ++i) {
    const auto [sky, share] = set.skies[i];
    const bool shows = sky && share > 0;
    fill_slot(shows ? sky : nullptr, shows ? pk_slot{sky->id, share, 0} : pk_slot{}, count + i,
              set.contents[count + i]);
  }
}

// The tree is built again only when a slot's volume has changed.
void rank_slots(pk_set& set) {
  const auto shows = [](const SlotContent& content) { return content.slot.fade > 0; };
  const SlotContent *first = set.contents.begin(), *end = set.contents.end() - 2;
  const List<Influence>& known = set.ranked_slots.all();
  const auto is_current = [&](const Influence& slot) {
    using Words = std::array<std::uint32_t, sizeof(pk_volume) / 4>;
    return shows(first[slot.index]) &&
           same_bits<Words>(slot.volume) == same_bits<Words>(first[slot.index].volume);
  };
  if (known.size() != static_cast<std::size_t>(std::count_if(first, end, shows)) ||
      !std::all_of(known.begin(), known.end(), is_current)) {
    set.ranked_slots.clear();
    for (const SlotContent* content = first; content != end; ++content) {
      if (shows(*content))
        set.ranked_slots.add({content->volume, {}, 1, static_cast<std::uint32_t>(content - first)});
    }
    set.ranked_slots.sort();
  }
  static_cast<void>(set.ranked_slots.index(set.allocator));  // Its room was reserved with the set.
}

std::size_t tree_elements(const Ranking& ranking) {
  return std::max<std::size_t>(ranking.nodes().size(), 1) + ranking.members().size();
}

class HeadWriter {
 public:
  explicit HeadWriter(pk_set& set) : set_(set) {}

  [[nodiscard]] std::uint32_t next() const { return next_; }

  PK_NOT_INLINE void put(std::size_t element, const std::uint32_t* words, std::size_t count) {
    for (std::size_t at = 4 * element; at < 4 * element + count; ++at, ++words) {
      if (std::exchange(set_.gpu_head[at], *words) != *words)
        set_.row_updates[at / row_words] = set_.update_count;
    }
  }

  void put(std::size_t element, const std::array<std::uint32_t, 4>& words) { put(element, words.data(), 4); }

  void add(const GpuEntry& entry) {
    put(next_, entry.data(), entry.size());
    next_ += entry_elements;
  }

  PK_NOT_INLINE void add(const SlotContent& content) {
    GpuEntry entry = content.slot.id != 0 ? content.entry : GpuEntry{};
    entry[3] = same_bits<std::uint32_t>(content.weight * content.slot.fade);
    add(entry);
  }

  // Its nodes, and then its members. Returns the element of its root.
  PK_NOT_INLINE std::uint32_t add_tree(const Ranking& ranking, std::uint32_t first_entry) {
    const List<std::uint32_t>& members = ranking.members();
    const Ranking::Node whole{0, 3, 0, static_cast<std::uint32_t>(members.size())};
    const std::uint32_t root = next_,
                        count = std::max(static_cast<std::uint32_t>(ranking.nodes().size()), 1U);
    for (std::uint32_t i = 0; i < count; ++i) {
      const Ranking::Node node = ranking.nodes().size() > 0 ? ranking.nodes()[i] : whole;
      put(root + i, {same_bits<std::uint32_t>(node.split), node.axis,
                     root + node.first + (node.axis == 3 ? count : 0), node.count});
      for (std::uint32_t at = node.first, end = at + node.count; at < end; ++at) {
        const bool ends_rank =
            at + 1 == end || ranking[members[at]].volume.priority != ranking[members[at + 1]].volume.priority;
        put(root + count + at,
            {first_entry + members[at] * std::uint32_t{entry_elements}, ends_rank ? 1U : 0, 0, 0});
      }
    }
    next_ += static_cast<std::uint32_t>(tree_elements(ranking));
    return root;
  }

 private:
  pk_set& set_;
  std::uint32_t next_ = 1;
};

}  // namespace

PK_COLD bool lay_out_rows(pk_set& set) {
  const std::size_t head_bytes =
      16 * (2 + (entry_elements + 2 * Ranking::members_each) * set.contents.size() +
            entry_elements * set.grids.size() + tree_elements(set.ranked_grids));
  const std::uint32_t old_head = rows_for(4 * set.gpu_head.size()),
                      head = std::max(rows_for(head_bytes), old_head);
  std::size_t rows = head;
  for (SetGrid& grid : set.grids) {
    if (!grid.gpu.lay_out(set.allocator, grid.view)) return false;
    rows += rows_for(grid.gpu.size());
  }
  if (rows > UINT32_MAX / PK_ROW_TEXELS || !set.row_updates.reserve(set.allocator, rows)) return false;
  if (head > old_head) {
    Array<std::uint32_t> larger;
    if (!larger.reset(set.allocator, head * row_words)) return false;
    std::fill(larger.begin(), larger.end(), 0);
    set.gpu_head = std::move(larger);
  }

  ++set.update_count;
  set.row_updates.resize(rows);
  if (head > old_head) std::fill_n(set.row_updates.begin(), head, set.update_count);
  std::uint32_t first = head;
  for (SetGrid& grid : set.grids) {
    if (std::exchange(grid.first_row, first) != first)
      std::fill_n(set.row_updates.begin() + first, rows_for(grid.gpu.size()), set.update_count);
    first += rows_for(grid.gpu.size());
  }
  return true;
}

void note_changed_record(pk_set& set, const SetGrid& grid, std::uint32_t probe) {
  for (const std::size_t byte : {std::size_t{0}, GpuGrid::light_bytes - 1})
    set.row_updates[grid.first_row + static_cast<std::size_t>((grid.gpu.place_of(probe) + byte) /
                                                              PK_ROW_BYTES)] = set.update_count;
}

PK_COLD void write_gpu_head(pk_set& set) {
  fill_slots(set);
  rank_slots(set);
  HeadWriter head(set);
  head.add(set.contents.end()[-2]);
  head.add(set.contents.end()[-1]);
  // What changes from frame to frame comes last, so that it moves nothing else.
  const std::uint32_t grids = head.next();
  for (const Influence& grid : set.ranked_grids.all())
    head.add(grid_entry(set.grids[grid.index], grid.weight));
  const std::uint32_t grid_tree = head.add_tree(set.ranked_grids, grids), probes = head.next();
  for (const Influence& slot : set.ranked_slots.all()) head.add(set.contents[slot.index]);
  head.put(0, {gpu_layout_version, head.add_tree(set.ranked_slots, probes), grid_tree, 0});
}

}  // namespace probekiln::runtime

using namespace probekiln::runtime;

uint32_t pk_set_row_count(const pk_set* set) {
  return set ? static_cast<uint32_t>(set->row_updates.size()) : 0;
}

uint32_t pk_set_update_count(const pk_set* set) {
  return set ? set->update_count : 0;
}

pk_rows pk_set_changed_rows_since(const pk_set* set, uint32_t update_count, uint32_t from) {
  const uint32_t count = pk_set_row_count(set);
  pk_rows rows{std::min(from, count), 0};
  if (!set) return rows;
  const auto has_changed = [&](uint32_t row) { return set->row_updates[row] > update_count; };
  while (rows.first < count && !has_changed(rows.first)) ++rows.first;
  while (rows.first + rows.count < count && has_changed(rows.first + rows.count)) ++rows.count;
  return rows;
}

pk_rows pk_set_changed_rows(const pk_set* set, uint32_t from) {
  return pk_set_changed_rows_since(set, pk_set_update_count(set) - 1, from);
}

PK_COLD pk_result pk_set_copy_rows(const pk_set* set, pk_rows rows, void* destination) {
  if (!set || !destination || uint64_t{rows.first} + rows.count > pk_set_row_count(set))
    return PK_ERROR_ARGUMENT;
  const Window window{uint64_t{rows.first} * PK_ROW_BYTES, uint64_t{rows.count} * PK_ROW_BYTES,
                      static_cast<uint8_t*>(destination)};
  std::memset(destination, 0, static_cast<size_t>(window.size));
  window.copy(0, set->gpu_head.begin(), 4 * set->gpu_head.size());
  for (const SetGrid& grid : set->grids) {
    if (grid.first_row != 0) grid.gpu.copy(grid.view, uint64_t{grid.first_row} * PK_ROW_BYTES, window);
  }
  return PK_OK;
}
