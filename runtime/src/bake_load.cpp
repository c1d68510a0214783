// Reads probes.index and loads the files that it names.
#include <optional>

#include "../conventions/changes.h"
#include "bake.h"
#include "handles.h"
#include "source.h"

namespace probekiln::runtime {
namespace {

PK_COLD pk_result open_index(Reader bytes, Sections& index) {
  return index.open(bytes, layout::index_magic, Checksum::check,
                    {layout::file_tag, layout::grid_tag, layout::probe_tag, layout::sky_tag,
                     layout::sky_group_tag, layout::page_tag, layout::surfaces_tag, layout::surface_group_tag,
                     layout::probe_group_tag, layout::changes_tag, layout::lamp_tag});
}

// Returns whether the runtime needs the file.
PK_COLD bool read_file_entry(Reader& section, FileEntry& entry) {
  entry = {section.name(), section.u64(), section.u64()};
  return section.u32() != 0;
}

void read_grid_entry(Reader& section, NamedGrid& grid) {
  grid.name = section.name();
  grid.file = section.u32();
}

PK_COLD void read_sky_entry(Reader& section, Probe& probe) {
  probe.info.name = section.name();
  probe.file = section.u32();
  probe.info.sh = section.sh9();
}

// A reflection probe's entry starts as the sky's does.
PK_COLD void read_probe_entry(Reader& section, Probe& probe) {
  read_sky_entry(section, probe);
  probe.info.position = section.vec3();
  probe.info.volume = read_volume(section);
  probe.info.box_projection = section.u32() != 0;
  probe.info.projection_box = read_volume(section);
}

pk_result read_source(const pk_load_desc* desc, pk_load_desc& source) {
  source = take_in(desc);
  if (source.failed_file && source.failed_file_capacity > 0) source.failed_file[0] = '\0';
  const bool has_one = !!source.folder + !!source.files + !!source.read == 1;
  return has_one && is_complete(source.allocator) ? PK_OK : PK_ERROR_ARGUMENT;
}

}  // namespace

// The steps are the index, each grid, each probe, each of their parts, each file of changes, each page, its
// slopes, the surfaces, each group's surfaces and pages, and the sky.
class Loader {
 public:
  Loader(const pk_load_desc& source, pk_bake& bake) : source_(source), bake_(bake) {}

  [[nodiscard]] bool is_done() const { return steps_ == step_count(); }
  [[nodiscard]] float progress() const {
    return static_cast<float>(static_cast<double>(steps_) / static_cast<double>(step_count()));
  }

  // After a failure it only repeats the result.
  PK_COLD pk_result step() {
    if (result_ != PK_OK || is_done()) return result_;
    const std::size_t grid = steps_ - 1, probe = grid - bake_.grids.size(),
                      share = probe - bake_.probes.size(), change = share - bake_.probe_parts.size(),
                      page = change - bake_.changes.size(), slopes = page - bake_.pages.size(),
                      surfaces = slopes - slope_steps_;
    if (steps_ == 0) {
      result_ = read_index();
    } else if (grid < bake_.grids.size()) {
      result_ = read_part(bake_.grids[grid].file, bake_.grids[grid].grid,
                          [](pk_grid& part) { return parse_grid(part, Checksum::known); });
    } else if (probe < bake_.probes.size()) {
      result_ = read_cube(bake_.probes[probe]);
    } else if (share < bake_.probe_parts.size()) {
      result_ = read_probe_part(bake_.probe_parts[share]);
    } else if (change < bake_.changes.size()) {
      result_ = read_part(bake_.changes[change].file_number, bake_.changes[change],
                          [this](Changes& part) { return parse_changes(part, bake_); });
    } else if (page < bake_.pages.size()) {
      result_ = read_page(bake_.pages[page].file, bake_.pages[page].image);
    } else if (slopes < slope_steps_) {
      result_ = read_page(bake_.pages[slopes].slopes_file, bake_.pages[slopes].slopes);
    } else if (steps_ + 1 < step_count()) {
      result_ = surfaces == 0 ? read_surfaces(surfaces_file_, bake_.surfaces) : read_group_file(surfaces - 1);
    } else {
      result_ = read_cube(bake_.sky);
      if (result_ == PK_OK) result_ = rank_volumes();
    }
    if (result_ == PK_OK) ++steps_;
    if (result_ != PK_OK) report_file();
    return result_;
  }

  pk_result finish() {
    while (step() == PK_OK && !is_done()) {
    }
    return result_;
  }

 private:
  [[nodiscard]] std::size_t step_count() const {
    return bake_.grids.size() + bake_.probes.size() + bake_.probe_parts.size() + bake_.changes.size() +
           bake_.pages.size() + slope_steps_ + bake_.surface_groups.size() * (1 + bake_.pages.size()) +
           (surfaces_file_ == layout::no_file ? 2 : 3);
  }

  template <typename T, typename Read>
  PK_COLD pk_result read_entries(const Sections& index, std::uint32_t tag, Array<T>& entries, Read read) {
    if (!entries.reset(source_.allocator, index.count(tag))) return PK_ERROR_MEMORY;
    T* next = entries.begin();
    return index.each(tag, [&](Reader& section) { read(section, *next++); }) ? PK_OK : PK_ERROR_DAMAGED;
  }

  PK_COLD pk_result read_index() {
    Sections index;
    pk_result result = read_file(source_, current_file_, bake_.index);
    if (result == PK_OK) result = open_index(Reader(bake_.index), index);
    if (result == PK_OK) result = read_entries(index, layout::file_tag, files_, read_file_entry);
    if (result == PK_OK) result = read_entries(index, layout::grid_tag, bake_.grids, read_grid_entry);
    if (result == PK_OK) result = read_entries(index, layout::probe_tag, bake_.probes, read_probe_entry);
    if (result == PK_OK)
      result = read_entries(index, layout::probe_group_tag, bake_.probe_parts,
                            [](Reader& section, ProbePart& part) {
                              part.probe = section.u32();
                              part.group = section.name();
                              part.file = section.u32();
                              part.sh = section.sh9();
                            });
    if (result == PK_OK)
      result = read_entries(index, layout::page_tag, bake_.pages, [this](Reader& section, Page& page) {
        page.file = section.u32();
        if (section.left() == 0) return;
        page.slopes_file = section.u32();
        ++slope_steps_;
      });
    if (result == PK_OK)
      result = read_entries(index, layout::surface_group_tag, bake_.surface_groups,
                            [](Reader& section, SurfaceGroup& group) {
                              group.name = section.name();
                              group.files = section;
                            });
    if (result == PK_OK)
      result =
          read_entries(index, layout::changes_tag, bake_.changes, [this](Reader& section, Changes& changes) {
            changes.info = {0, section.label(), section.u32()};
            changes.file_number = section.u32();
            if (changes.info.node != changes::no_door) ++bake_.door_count;
          });
    if (result == PK_OK)
      result = read_entries(index, layout::lamp_tag, bake_.lamps, [](Reader& section, Reader& lamp) {
        lamp = section;
        read_lamp(section);
      });
    if (result != PK_OK) return result;
    if (!index.each(layout::surfaces_tag, [this](Reader& section) { surfaces_file_ = section.u32(); }) ||
        (surfaces_file_ == layout::no_file && bake_.surface_groups.size() > 0))
      return PK_ERROR_DAMAGED;
    Reader sky = index.only(layout::sky_tag);
    read_sky_entry(sky, bake_.sky);
    if (sky.left() > 0) bake_.sky_sun = read_sun(sky);
    const bool has_group =
        index.each(layout::sky_group_tag, [this](Reader& group) { bake_.sky_group = group.name(); });
    return has_group ? sky.result() : PK_ERROR_DAMAGED;
  }

  template <typename Part, typename Parse>
  PK_COLD pk_result read_part(std::uint32_t file, Part& part, Parse parse) {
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

  // A probe's parts follow one another, and have the shape of its cube.
  PK_COLD pk_result read_probe_part(ProbePart& part) {
    current_file_ = layout::index_name.data();
    if (part.probe >= bake_.probes.size()) return PK_ERROR_DAMAGED;
    Probe& probe = bake_.probes[part.probe];
    if (!probe.parts) probe.parts = &part;
    if (&part != probe.parts + probe.part_count || probe.part_count == layout::most_groups)
      return PK_ERROR_DAMAGED;
    ++probe.part_count;
    const pk_result result = read_part(part.file, part.cube, parse_cube);
    return result != PK_OK || has_shape_of(part.cube, probe.cube) ? result : PK_ERROR_DAMAGED;
  }

  PK_COLD pk_result read_page(std::uint32_t file, pk_cube& page) {
    page.faces = 1;
    const pk_result result = read_part(file, page, parse_cube);
    return result != PK_OK || page.info.resolution % changes::tile_side == 0 ? result : PK_ERROR_DAMAGED;
  }

  PK_COLD pk_result read_surfaces(std::uint32_t file, Surfaces& surfaces) {
    return read_part(file, surfaces, [this](Surfaces& part) {
      return parse_surfaces(part, source_.allocator, bake_.pages.size());
    });
  }

  PK_COLD pk_result read_group_file(std::size_t number) {
    const std::size_t pages = bake_.pages.size(), own = number % (1 + pages);
    SurfaceGroup& group = bake_.surface_groups[number / (1 + pages)];
    const std::uint32_t file = group.files.u32();
    if (group.files.result() != PK_OK) return group.files.result();
    if (own > 0) return read_page(file, group.pages[own - 1]);
    return group.pages.reset(source_.allocator, pages) ? read_surfaces(file, group.surfaces)
                                                       : PK_ERROR_MEMORY;
  }

  PK_COLD pk_result rank_volumes() {
    Ranking &grids = bake_.ranked_grids, &probes = bake_.ranked_probes;
    if (!grids.reserve(source_.allocator, bake_.grids.size()) ||
        !probes.reserve(source_.allocator, bake_.probes.size()))
      return PK_ERROR_MEMORY;
    for (std::uint32_t i = 0; i < bake_.grids.size(); ++i) {
      const pk_volume& volume = bake_.grids[i].grid.info.volume;
      grids.add({volume, volume.center, 1, i});
    }
    for (std::uint32_t i = 0; i < bake_.probes.size(); ++i) {
      const pk_probe_info& probe = bake_.probes[i].info;
      if (probe.cube) probes.add({probe.volume, probe.position, 1, i});
    }
    grids.sort();
    probes.sort();
    return grids.index(source_.allocator) && probes.index(source_.allocator) ? PK_OK : PK_ERROR_MEMORY;
  }

  void report_file() const {
    if (!source_.failed_file || source_.failed_file_capacity == 0) return;
    const std::size_t length = std::min(std::strlen(current_file_), source_.failed_file_capacity - 1);
    std::memcpy(source_.failed_file, current_file_, length);
    source_.failed_file[length] = '\0';
  }

  pk_load_desc source_;
  pk_bake& bake_;
  Array<FileEntry> files_;
  const char* current_file_ = layout::index_name.data();
  std::uint32_t surfaces_file_ = layout::no_file;
  std::size_t steps_ = 0, slope_steps_ = 0;
  pk_result result_ = PK_OK;
};

}  // namespace probekiln::runtime

using namespace probekiln::runtime;

struct pk_loader {
  pk_allocator allocator{};
  pk::Bake bake;
  std::optional<Loader> steps;
};

PK_COLD pk_result pk_bake_load(const pk_load_desc* desc, pk_bake** bake) {
  if (!bake) return PK_ERROR_ARGUMENT;
  *bake = nullptr;
  pk_load_desc source;
  if (const pk_result read = read_source(desc, source); read != PK_OK) return read;
  return create_object(source.allocator, bake,
                       [&source](pk_bake& made) { return Loader(source, made).finish(); });
}

PK_COLD pk_result pk_loader_begin(const pk_load_desc* desc, pk_loader** loader) {
  if (!loader) return PK_ERROR_ARGUMENT;
  *loader = nullptr;
  pk_load_desc source;
  if (const pk_result read = read_source(desc, source); read != PK_OK) return read;
  return create_object(source.allocator, loader, [&source](pk_loader& made) {
    pk_bake* bake = nullptr;
    const pk_result result = create_object(source.allocator, &bake, [](pk_bake&) { return PK_OK; });
    made.bake.reset(bake);
    if (bake) made.steps.emplace(source, *bake);
    return result;
  });
}

// NOLINTBEGIN(bugprone-unchecked-optional-access): a loader that was handed out has its steps.
PK_COLD pk_result pk_loader_step(pk_loader* loader, float* progress) {
  if (!loader) return PK_ERROR_ARGUMENT;
  const pk_result result = loader->steps->step();
  if (progress) *progress = loader->steps->progress();
  return result;
}

PK_COLD pk_result pk_loader_finish(pk_loader* loader, pk_bake** bake) {
  const pk_result result = !loader ? PK_ERROR_ARGUMENT : bake ? loader->steps->finish() : PK_OK;
  if (bake) *bake = result == PK_OK ? loader->bake.release() : nullptr;
  destroy_object(loader);
  return result;
}
// NOLINTEND(bugprone-unchecked-optional-access)

PK_COLD pk_result pk_bake_has_changed(const pk_bake* bake, const pk_load_desc* desc, int* changed) {
  pk_load_desc source;
  if (!bake || !changed || read_source(desc, source) != PK_OK) return PK_ERROR_ARGUMENT;
  Buffer index;
  const pk_result result = read_file(source, probekiln::layout::index_name.data(), index);
  *changed =
      result == PK_OK && !std::equal(index.begin(), index.end(), bake->index.begin(), bake->index.end());
  return result;
}

PK_COLD void pk_bake_free(pk_bake* bake) {
  destroy_object(bake);
}

PK_COLD pk_result pk_index_list_files(const void* index, size_t size,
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

PK_COLD const char* pk_result_text(pk_result result) {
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
