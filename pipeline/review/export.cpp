// Cubes are filtered again from their sharp level, since each engine has its own roughness for each level.
#include "pipeline/review/export.h"

#include <fmt/format.h>

#include <fstream>

#include "baker/cube/prefilter.h"
#include "pipeline/disk/output_folder.h"
#include "pipeline/loaded_bake.h"
#include "pipeline/review/panorama.h"
#include "pipeline/review/textures.h"
#include "pipeline/steps.h"

namespace probekiln {
namespace {

namespace fs = std::filesystem;

// The name of every file that an export has put in the folder, a line each. The listing has only the last
// export's, and is written last.
constexpr const char* history_name = ".probekiln-exported";

// Fails if the folder has other things and no export.
std::set<std::string> earlier_exports(const fs::path& folder) {
  std::set<std::string> names;
  if (fs::is_regular_file(folder / Exporter::listing_name))
    names = Exporter::files_in_listing(read_named_file(folder / Exporter::listing_name, UINT64_MAX));
  std::ifstream history(folder / history_name, std::ios::binary);
  for (std::string name; std::getline(history, name);) names.insert(name);
  if (names.empty() && !os::list_folder(folder).empty())
    fail("{} holds something other than an export; choose another folder with -o", to_utf8(folder));
  return names;
}

using ExportedFiles = std::vector<std::pair<std::string, Bytes>>;

// Files of an earlier export are replaced, and no others.
void write_export(const fs::path& folder, const ExportedFiles& files, std::set<std::string> ours,
                  const Disk& disk) {
  for (const auto& [name, bytes] : files) {
    const fs::path path = folder / path_from_utf8(name);
    disk.check(path);
    if (ours.insert(name).second && fs::exists(path) && !has_bytes(path, bytes))
      fail(
          "{}: no export wrote this file, so probekiln will not replace it; move it, or choose another "
          "folder with -o",
          to_utf8(path));
  }
  disk.replace(folder / history_name, as_bytes(fmt::format("{}\n", fmt::join(ours, "\n"))));
  for (const auto& [name, bytes] : files) disk.replace(folder / path_from_utf8(name), bytes);
}

// As seen in the axes that `rotation` turns into the world's.
void turn_texels(const pk_cube* cube, glm::quat rotation, CubeImage& sharp) {
  for (int i = 0; i < std::ssize(sharp.texels); ++i) {
    const auto [x, y, z] = cube::direction_of_texel(i, sharp.size);
    sharp.texels[i] = to_glm(pk_cube_radiance(cube, to_pk(rotation * glm::vec3(x, y, z)), 0));
  }
}

ExportedProbe export_probe(const pk_probe_info& probe, const ExportSettings& settings,
                           const Progress& progress) {
  const EnginePreset preset = preset_for(settings.engine);
  ReflectionSpec spec{probe.name, to_glm(probe.position), to_volume(probe.volume)};
  if (probe.box_projection) spec.projection = to_volume(probe.projection_box).box;
  ExportedProbe exported{{spec}};
  if (preset.cube) {
    CubeImage sharp = read_level(probe.cube, 0);
    const glm::quat axes = spec.volume.box.rotation;
    if (preset.turns_cubes && glm::vec3(axes.x, axes.y, axes.z) != glm::vec3(0))
      turn_texels(probe.cube, axes, sharp);
    spec.cube = *preset.cube;
    spec.cube.resolution = sharp.size;
    spec.cube.smallest_level =
        std::min(spec.cube.smallest_level, sharp.size / 2);  // There must be a rough level.
    exported.cube = prefilter({std::move(sharp)}, spec, progress);
  }
  if (preset.panorama_extension) {
    const glm::quat turn = glm::angleAxis(glm::radians(preset.panorama_degrees), glm::vec3(0, 1, 0));
    exported.panorama =
        draw_panorama(probe.cube, {.rotation = turn * settings.rotation.value_or(glm::quat(1, 0, 0, 0))});
    if (!preset.cube) progress.advance(1);
  }
  exported.cube.deringed_sh = to_sh(probe.sh);
  return exported;
}

// three.js has no turned grids.
GridSpec upright(GridSpec spec) {
  const Box box = spec.volume().box;
  glm::dvec3 half(0);
  for (int axis = 0; axis < 3; ++axis)
    half += glm::abs(glm::mat3_cast(box.rotation)[axis]) * box.half_size[axis];
  spec.spacing = glm::dvec3(std::min({spec.spacing.x, spec.spacing.y, spec.spacing.z}));
  do {
    spec.counts = glm::ivec3(glm::round(2.0 * half / spec.spacing)) + 1;
    spec.spacing *= spec.cell_count() > limits::grid_probes ? 2 : 1;
  } while (spec.cell_count() > limits::grid_probes);
  spec.origin = box.center - spec.spacing * glm::dvec3(spec.counts - 1) / 2.0;
  spec.rotation = {1, 0, 0, 0};
  return spec;
}

// A cell that has no probe takes what the whole bake gives there.
ExportedGrid export_grid(const pk::Bake& bake, std::uint32_t index, Engine engine) {
  const pk_grid* grid = pk_bake_grid(bake.get(), index);
  ExportedGrid exported{grid_spec(bake, index)};
  const bool is_resampled = engine == Engine::three && std::abs(exported.spec.rotation.w) != 1;
  if (is_resampled) exported.spec = upright(exported.spec);
  for (std::uint32_t i = 0; i < exported.spec.cell_count(); ++i) {
    pk_grid_probe probe{.struct_size = sizeof probe};
    if (!is_resampled) pk_grid_get_probe(grid, i, &probe);
    const pk_vec3 position = to_pk(exported.spec.position(exported.spec.cell(i)));
    exported.probes.push_back(to_sh(probe.present ? probe.sh : pk_bake_sh9(bake.get(), position)));
    exported.valid.push_back(probe.valid ? 1 : 0);
  }
  return exported;
}

}  // namespace

JobReport run_export(const JobRequest& request, const ExportSettings& settings, const JobEvents& events) {
  return run_steps(request, events, [&](Steps& steps, JobReport& report) {
    const pk::Bake bake = load_bake(request.input);
    Disk disk;
    protect_bake(request.input, disk);
    std::set<std::string> ours = earlier_exports(request.output);
    ExportedFiles files;
    steps.start("exporting");
    Exporter exporter(settings.engine, [&](const std::string& name, ByteSpan bytes) {
      files.emplace_back(name, Bytes(bytes.begin(), bytes.end()));
      report.files.push_back(name);
    });
    const std::uint32_t count = pk_bake_probe_count(bake.get());
    const Progress each = events.progress.part(1.0 / (count + 1));
    for (std::uint32_t i = 0; i <= count; ++i)
      exporter.add(export_probe(probe_info(bake, i < count ? i : PK_SKY), settings, each));
    for (std::uint32_t i = 0; i < pk_bake_grid_count(bake.get()); ++i)
      exporter.add(export_grid(bake, i, settings.engine));
    for (std::uint32_t page = 0; page < pk_bake_page_count(bake.get()); ++page)
      exporter.add(read_page(bake.get(), page));
    for (std::uint32_t i = 0; i < pk_bake_surface_count(bake.get()); ++i) {
      const pk_surface_info info = surface_info(bake, i);
      if (info.page != PK_NO_PAGE)
        exporter.add(ExportedSurface{{info.name, info.node, info.copy, info.uv_set},
                                     info.page,
                                     (info.flags & PK_SURFACE_UNWRAPPED) != 0,
                                     {info.scale[0], info.scale[1]},
                                     {info.offset[0], info.offset[1]}});
    }
    exporter.finish(settings.rotation.value_or(glm::quat(1, 0, 0, 0)));
    write_export(request.output, files, std::move(ours), disk);
  });
}

}  // namespace probekiln
