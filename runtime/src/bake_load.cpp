// Reads probes.index and loads the files that it names.
#include "bake.h"
#include "sections.h"
#include "source.h"

namespace probekiln::runtime {
namespace {

pk_result open_index(Reader bytes, Sections& index) {
  return index.open(bytes, layout::index_magic,
                    {layout::file_tag, layout::grid_tag, layout::probe_tag, layout::sky_tag});
}

// Returns whether the runtime needs the file.
bool read_file_entry(Reader& section, FileEntry& entry) {
  entry = {section.name(), section.u64(), section.u64()};
  return section.u32() != 0;
}

void read_grid_entry(Reader& section, NamedGrid& grid) {
  grid.name = section.name();
  grid.file = section.u32();
}

void read_sky_entry(Reader& section, Probe& probe) {
  probe.info.name = section.name();
  probe.file = section.u32();
  probe.info.sh = section.sh9();
}

// A reflection probe's entry starts as the sky's does.
void read_probe_entry(Reader& section, Probe& probe) {
  read_sky_entry(section, probe);
  probe.info.position = section.vec3();
  probe.info.volume = read_volume(section);
  probe.info.box_projection = section.u32() != 0;
  probe.info.projection_box = read_volume(section);
}

class Loader {
 public:
  Loader(const pk_load_desc& source, pk_bake& bake) : source_(source), bake_(bake) {}

  pk_result load() {
    pk_result result = read_index();
    for (NamedGrid& grid : bake_.grids) {
      if (result == PK_OK) result = read_part(grid.file, grid.grid, parse_grid);
    }
    for (Probe& probe : bake_.probes) {
      if (result == PK_OK) result = read_cube(probe);
    }
    if (result == PK_OK) result = read_cube(bake_.sky);
    if (result == PK_OK) result = rank_volumes();
    if (result != PK_OK) report_file();
    return result;
  }

 private:
  template <typename T, typename Read>
  pk_result read_entries(const Sections& index, std::uint32_t tag, Array<T>& entries, Read read) {
    if (!entries.reset(source_.allocator, index.count(tag))) return PK_ERROR_MEMORY;
    T* next = entries.begin();
    return index.each(tag, [&](Reader& section) { read(section, *next++); }) ? PK_OK : PK_ERROR_DAMAGED;
  }

  pk_result read_index() {
    Sections index;
    pk_result result = read_file(source_, current_file_, bake_.index);
    if (result == PK_OK) result = open_index(Reader(bake_.index), index);
    if (result == PK_OK) result = read_entries(index, layout::file_tag, files_, read_file_entry);
    if (result == PK_OK) result = read_entries(index, layout::grid_tag, bake_.grids, read_grid_entry);
    if (result == PK_OK) result = read_entries(index, layout::probe_tag, bake_.probes, read_probe_entry);
    if (result != PK_OK) return result;
    Reader sky = index.only(layout::sky_tag);
    read_sky_entry(sky, bake_.sky);
    return sky.result();
  }

  template <typename Part>
  pk_result read_part(std::uint32_t file, Part& part, pk_result (*parse)(Part&)) {
    current_file_ = layout::index_name.data();
    if (file >= files_.size() || !files_[file].name) return PK_ERROR_DAMAGED;
    current_file_ = files_[file].name;
    const pk_result read = read_listed_file(source_, files_[file], part.file);
    files_[file].name = nullptr;  // Each file loads once, so memory stays in step with the bytes given.
    return read == PK_OK ? parse(part) : read;
  }

  pk_result read_cube(Probe& probe) {
    if (probe.file == layout::no_file) return PK_OK;
    probe.info.cube = &probe.cube;
    return read_part(probe.file, probe.cube, parse_cube);
  }

  pk_result rank_volumes() {
    const auto has_cube = [](const Probe& probe) { return probe.info.cube != nullptr; };
    const auto cube_count = std::count_if(bake_.probes.begin(), bake_.probes.end(), has_cube);
    if (!bake_.ranked_grids.reset(source_.allocator, bake_.grids.size()) ||
        !bake_.ranked_probes.reset(source_.allocator, static_cast<std::size_t>(cube_count))) {
      return PK_ERROR_MEMORY;
    }
    for (std::uint32_t i = 0; i < bake_.grids.size(); ++i) {
      const pk_volume& volume = bake_.grids[i].grid.info.volume;
      bake_.ranked_grids[i] = {volume, volume.center, i};
    }
    Influence* next = bake_.ranked_probes.begin();
    for (std::uint32_t i = 0; i < bake_.probes.size(); ++i) {
      const Probe& probe = bake_.probes[i];
      if (has_cube(probe)) *next++ = {probe.info.volume, probe.info.position, i};
    }
    sort_by_rank(bake_.ranked_grids);
    sort_by_rank(bake_.ranked_probes);
    return PK_OK;
  }

  void report_file() const {
    if (!source_.failed_file || source_.failed_file_capacity == 0) return;
    const std::size_t length = std::min(std::strlen(current_file_), source_.failed_file_capacity - 1);
    std::memcpy(source_.failed_file, current_file_, length);
    source_.failed_file[length] = '\0';
  }

  const pk_load_desc& source_;
  pk_bake& bake_;
  Array<FileEntry> files_;
  const char* current_file_ = layout::index_name.data();
};

}  // namespace
}  // namespace probekiln::runtime

using namespace probekiln::runtime;

pk_result pk_bake_load(const pk_load_desc* desc, pk_bake** bake) {
  if (!bake) return PK_ERROR_ARGUMENT;
  *bake = nullptr;
  if (!desc) return PK_ERROR_ARGUMENT;
  pk_load_desc source{};
  std::memcpy(&source, desc, std::min(desc->struct_size, sizeof source));
  if (source.failed_file && source.failed_file_capacity > 0) source.failed_file[0] = '\0';
  if (!!source.folder + !!source.files + !!source.read != 1) return PK_ERROR_ARGUMENT;
  return create_object(source.allocator, bake,
                       [&source](pk_bake& made) { return Loader(source, made).load(); });
}

void pk_bake_free(pk_bake* bake) {
  destroy_object(bake);
}

pk_result pk_index_list_files(const void* index, size_t size,
                              void (*visit)(void* user, const char* name, int needed), void* user) {
  if (!index || !visit) return PK_ERROR_ARGUMENT;
  Sections sections;
  if (const pk_result opened = open_index(Reader(index, size), sections); opened != PK_OK) return opened;
  const bool whole = sections.each(probekiln::layout::file_tag, [&](Reader& section) {
    FileEntry entry{};
    const bool needed = read_file_entry(section, entry);
    if (section.ok()) visit(user, entry.name, needed ? 1 : 0);
  });
  return whole ? PK_OK : PK_ERROR_DAMAGED;
}

const char* pk_result_text(pk_result result) {
  switch (result) {
    case PK_OK: return "no error";
    case PK_ERROR_ARGUMENT: return "an argument is not valid";
    case PK_ERROR_MEMORY: return "out of memory";
    case PK_ERROR_NOT_FOUND: return "the file is missing";
    case PK_ERROR_READ: return "the file cannot be read";
    case PK_ERROR_DAMAGED: return "the file is damaged, or is not part of this bake";
    case PK_ERROR_NEWER_FORMAT: return "the file was written by a newer probekiln";
    default: return "unknown result";
  }
}
