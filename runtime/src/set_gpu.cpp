// The rows that the shaders read: a head that describes everything, and then each grid's sections as its file
// has them. docs/runtime.md specifies the layout.
#include "set.h"

namespace probekiln::runtime {
namespace {

constexpr std::size_t row_words = PK_ROW_BYTES / 4, entry_words = std::tuple_size_v<GpuEntry>;
constexpr std::uint32_t gpu_layout_version = 2;

std::uint32_t rows_for(std::size_t bytes) {
  return static_cast<std::uint32_t>((bytes + PK_ROW_BYTES - 1) / PK_ROW_BYTES);
}

// Each of a grid's four parts starts on a word.
std::size_t visibility_end(const GridView& grid) {
  return grid.light_bytes() + (grid.visibility_bytes + 3) / 4 * 4;
}
std::size_t bricks_end(const GridView& grid) {
  return visibility_end(grid) + grid.brick_bytes;
}
std::uint32_t rows_of(const GridView& grid) {
  return rows_for(bricks_end(grid) + grid.sun_bytes());
}

class EntryWriter {
 public:
  EntryWriter& word(std::uint32_t value) {
    entry_[next_++] = value;
    return *this;
  }
  EntryWriter& number(float value) { return word(same_bits<std::uint32_t>(value)); }
  EntryWriter& vector(pk_vec3 v) { return number(v.x).number(v.y).number(v.z); }
  EntryWriter& rotation(pk_quat q) { return vector({q.x, q.y, q.z}).number(q.w); }

  EntryWriter& influence(const pk_volume& volume, pk_vec3 anchor, float weight) {
    const float* m = volume.margin;
    vector(volume.center)
        .number(weight)
        .vector(volume.half_size)
        .word(static_cast<std::uint32_t>(volume.priority));
    rotation(volume.rotation)
        .vector({m[0], m[2], m[4]})
        .word(volume.shape)
        .vector({m[1], m[3], m[5]})
        .word(0);
    return vector(anchor);
  }

  [[nodiscard]] const GpuEntry& entry() const { return entry_; }

 private:
  GpuEntry entry_{};
  std::size_t next_ = 0;
};

// Its weight is filled in later.
GpuEntry probe_entry(const SetProbe& probe, std::uint32_t slot) {
  const pk_cube_info cube = probe.cube ? probe.cube->info : pk_cube_info{0, 0, probe.gpu_levels, 1, 0, 0};
  const pk_volume& box = probe.projection_box;
  EntryWriter out;
  out.influence(probe.volume, probe.is_sky() ? probe.sun.toward : probe.position, 0).word(slot);
  out.vector(box.center).word((probe.desc.flags & PK_PROBE_BOX_PROJECTION) && !probe.is_sky() ? 1 : 0);
  out.vector(box.half_size).word(cube.level_count).rotation(box.rotation).rotation(probe.cube_axes);
  out.vector(pk_vec3{probe.tint.r, probe.tint.g, probe.tint.b} * cube.scale).word(cube.curve);
  out.vector({cube.flip == PK_FLIP_X ? -1.0F : 1.0F, 1, cube.flip == PK_FLIP_Z ? -1.0F : 1.0F}).word(0);
  const auto sh = same_bits<ShFloats>(probe.sh);
  const std::array<float, 3> tint = {probe.tint.r, probe.tint.g, probe.tint.b};
  out.vector({sh[0] * tint[0], sh[1] * tint[1], sh[2] * tint[2]}).word(0);
  for (std::size_t c = 0; c < 3; ++c) {
    for (std::size_t i = 1; i < sh::count; ++i) out.number(sh[3 * i + c] * tint[c]);
  }
  const pk_rgb sun = tinted(probe.sun.irradiance, probe.tint);
  return out.vector({sun.r, sun.g, sun.b}).entry();
}

GpuEntry grid_entry(const SetGrid& grid, float weight) {
  const GridView& view = grid.view;
  const pk_grid_info& info = view.info;
  const auto word_at = [&](std::size_t bytes) {
    return static_cast<std::uint32_t>(grid.first_row * row_words + bytes / 4);
  };
  EntryWriter out;
  out.influence(info.volume, info.volume.center, weight).word(0);
  out.vector(info.origin).number(view.normal_bias).vector(info.spacing).word(view.record_bytes / 16);
  out.word(info.counts[0]).word(info.counts[1]).word(info.counts[2]).word(word_at(0) / 4);
  out.word(word_at(view.light_bytes())).word(word_at(view.light_bytes()) + info.probe_count);
  out.word(view.brick_table ? word_at(visibility_end(view)) : 0);
  const auto table_bytes = static_cast<std::size_t>(view.brick_table ? view.bricks - view.brick_table : 0);
  out.word(word_at(visibility_end(view) + table_bytes));
  out.rotation(grid.axes).vector(view.sun.toward).word(view.sun.shares ? word_at(bricks_end(view)) : 0);
  return out.vector({view.sun.irradiance.r, view.sun.irradiance.g, view.sun.irradiance.b}).entry();
}

void fill_slot(const SetProbe* probe, pk_slot slot, std::uint32_t number, SlotContent& content) {
  if (probe) {
    const bool is_new = slot.id != content.slot.id || probe->revision != content.revision;
    slot.needs_upload = is_new && probe->is_baked();
    content.revision = probe->revision;
    content.entry = probe_entry(*probe, number);
    content.weight = probe->is_sky() ? 1 : probe->weight;
    content.priority = probe->volume.priority;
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

class HeadWriter {
 public:
  explicit HeadWriter(pk_set& set) : set_(set) {}

  void put(std::size_t at, std::uint32_t word) {
    if (std::exchange(set_.gpu_head[at], word) != word) set_.row_updates[at / row_words] = set_.update_count;
  }

  void add(const GpuEntry& entry) {
    for (const std::uint32_t word : entry) put(next_++, word);
  }

  void add(const SlotContent& content) {
    GpuEntry entry = content.slot.id != 0 ? content.entry : GpuEntry{};
    entry[3] = same_bits<std::uint32_t>(content.weight * content.slot.fade);
    add(entry);
  }

 private:
  pk_set& set_;
  std::size_t next_ = 4;
};

// Copies the part of `bytes`, which belong at `place`, that falls in the window.
struct Window {
  std::uint64_t start, size;
  std::uint8_t* destination;

  void copy(std::uint64_t place, const void* bytes, std::size_t count) const {
    const std::uint64_t from = std::max(place, start), to = std::min(place + count, start + size);
    if (from >= to) return;
    std::memcpy(destination + (from - start), static_cast<const std::uint8_t*>(bytes) + (from - place),
                static_cast<std::size_t>(to - from));
  }
};

}  // namespace

PK_COLD bool lay_out_rows(pk_set& set) {
  const std::size_t head_bytes = 16 + 4 * entry_words * (set.contents.size() + set.grids.size());
  const std::uint32_t old_head = rows_for(4 * set.gpu_head.size()),
                      head = std::max(rows_for(head_bytes), old_head);
  std::size_t rows = head;
  for (const SetGrid& grid : set.grids) rows += rows_of(grid.view);
  if (!set.row_updates.reserve(set.allocator, rows)) return false;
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
      std::fill_n(set.row_updates.begin() + first, rows_of(grid.view), set.update_count);
    first += rows_of(grid.view);
  }
  return true;
}

void note_changed_record(pk_set& set, const SetGrid& grid, std::uint32_t probe) {
  set.row_updates[grid.first_row + std::size_t{probe} * grid.view.record_bytes / PK_ROW_BYTES] =
      set.update_count;
}

void write_gpu_head(pk_set& set) {
  fill_slots(set);
  const std::size_t slot_count = set.slots.slots.size();
  HeadWriter head(set);
  head.add(set.contents[slot_count]);
  head.add(set.contents[slot_count + 1]);

  // The slots' own scratch is free until their next update.
  pk_claim *const order = set.slots.wanted.begin(), *end = order;
  for (std::uint32_t i = 0; i < slot_count; ++i) {
    if (set.contents[i].slot.fade == 0) continue;
    pk_claim* place = end++;
    for (; place != order && set.contents[place[-1].id].priority < set.contents[i].priority; --place)
      *place = place[-1];
    *place = {i, 0};
  }
  for (const pk_claim* slot = order; slot != end; ++slot) head.add(set.contents[slot->id]);
  for (const Influence& grid : set.ranked_grids.all())
    head.add(grid_entry(set.grids[grid.index], grid.weight));
  head.put(0, gpu_layout_version);
  head.put(1, static_cast<std::uint32_t>(end - order));
  head.put(2, static_cast<std::uint32_t>(set.ranked_grids.all().size()));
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

pk_result pk_set_copy_rows(const pk_set* set, pk_rows rows, void* destination) {
  if (!set || !destination || uint64_t{rows.first} + rows.count > pk_set_row_count(set))
    return PK_ERROR_ARGUMENT;
  const Window window{uint64_t{rows.first} * PK_ROW_BYTES, uint64_t{rows.count} * PK_ROW_BYTES,
                      static_cast<uint8_t*>(destination)};
  std::memset(destination, 0, static_cast<size_t>(window.size));
  window.copy(0, set->gpu_head.begin(), 4 * set->gpu_head.size());
  for (const SetGrid& grid : set->grids) {
    if (grid.first_row == 0) continue;
    const GridView& view = grid.view;
    const uint64_t start = uint64_t{grid.first_row} * PK_ROW_BYTES;
    window.copy(start, view.records, view.light_bytes());
    window.copy(start + view.light_bytes(), view.visibility_starts, view.visibility_bytes);
    window.copy(start + visibility_end(view), view.brick_table, view.brick_bytes);
    window.copy(start + bricks_end(view), view.sun.shares, view.sun_bytes());
  }
  return PK_OK;
}
