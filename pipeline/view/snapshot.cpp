// `snapshot.json` describes the other files.
#include "pipeline/view/snapshot.h"

#include "formats/files/contents.h"
#include "pipeline/loaded_bake.h"
#include "pipeline/review/baked_request.h"
#include "pipeline/review/panorama.h"
#include "pipeline/view/baked_level.h"
#include "pipeline/view/geometry_file.h"
#include "pipeline/view/live_lamps.h"
#include "pipeline/view/looks.h"
#include "pipeline/view/places.h"
#include "pipeline/view/whole_bake.h"
#include "runtime/conventions/file_layout.h"

namespace probekiln {
namespace {

OutputJson describe_reflections(const pk::Bake& bake) {
  OutputJson list = OutputJson::array();
  for (std::uint32_t i = 0; i < pk_bake_probe_count(bake.get()); ++i) {
    const pk_probe_info probe = probe_info(bake, i);
    const Volume volume = to_volume(probe.volume);
    list.push_back({{"position", json_of(to_glm(probe.position))},
                    {"box", json_of(volume.box)},
                    {"sphere", volume.is_sphere}});
  }
  return list;
}

// Adds `grids/N`, with each probe's position and then 0 if it is as laid out, 1 if moved or 2 if buried.
OutputJson add_grids(const pk::Bake& bake, ServedFiles& files) {
  OutputJson list = OutputJson::array();
  for (std::uint32_t i = 0; i < pk_bake_grid_count(bake.get()); ++i) {
    const pk_grid* grid = pk_bake_grid(bake.get(), i);
    std::vector<glm::vec4> probes;
    pk_grid_probe probe{.struct_size = sizeof probe};
    for (std::uint32_t cell = 0; pk_grid_get_probe(grid, cell, &probe) == PK_OK; ++cell) {
      if (probe.present) probes.emplace_back(to_glm(probe.position), !probe.valid ? 2 : probe.moved);
    }
    files["grids/" + std::to_string(i)] = copy_as_bytes(probes);
    const pk_grid_info info = grid_info(grid);
    list.push_back(
        {{"box", json_of(to_volume(info.volume).box)}, {"spacing", json_of(to_glm(info.spacing))}});
  }
  return list;
}

OutputJson describe_leaves(const Scene& scene) {
  OutputJson list = OutputJson::array();
  for (const auto& [door, hinge, axis, shift, angle] : scene.leaves) {
    list.push_back({{"door", scene.doors[door].node},
                    {"hinge", json_of(glm::vec3(hinge))},
                    {"axis", json_of(glm::vec3(axis))},
                    {"angle", angle},
                    {"shift", json_of(glm::vec3(shift))}});
  }
  return list;
}

OutputJson describe_warnings(const std::optional<LastBake>& last) {
  OutputJson list = OutputJson::array();
  for (const Warning& warning : last ? last->report.warnings : Warnings()) list.push_back(warning.message);
  return list;
}

}  // namespace

Snapshot take_snapshot(const ViewRequest& request, Watcher& watcher) {
  const std::filesystem::path& folder = request.bake;
  // A bake writes its record in the cache last of all.
  for (const std::filesystem::path& path :
       {folder / layout::index_name, folder / manifest_name,
        request.cache.empty() ? folder / JobRequest::cache_name : request.cache})
    watcher.add(path);
  auto [bake, bake_files] = read_whole_bake(folder);
  const pk_cube* sky = probe_info(bake, PK_SKY).cube;
  if (!sky) fail("{} has no KTX cubes; bake it with the format ktx2", to_utf8(folder));
  const std::optional<LastBake> last = find_last_bake(folder, request.cache);
  BakedLevel level = load_baked_level(request, last, bake, watcher);
  Scene& scene = level.scene;
  if (!level.is_as_baked) scene.sky = {draw_panorama(sky, {})};
  const Geometry geometry(scene);
  const Intersector intersector(geometry);

  Snapshot snapshot{.notes = level.notes};
  ServedFiles& files = snapshot.files;
  for (auto& [name, bytes] : bake_files) files["bake/" + name] = std::move(bytes);
  const bool has_lightmaps = pk_bake_surface_count(bake.get()) > 0;
  files["geometry.glb"] = encode_geometry(scene, has_lightmaps);
  const std::string text = to_text({{"name", to_utf8(std::filesystem::weakly_canonical(folder).filename())},
                                    {"notes", level.notes},
                                    {"warnings", describe_warnings(last)},
                                    {"hasLightmaps", has_lightmaps},
                                    {"materials", describe_materials(scene)},
                                    {"images", add_images(scene, files)},
                                    {"sky", add_sky(scene.sky, files)},
                                    {"lamps", describe_live_lamps(folder, bake, geometry, intersector)},
                                    {"profiles", describe_profiles(scene)},
                                    {"leaves", describe_leaves(scene)},
                                    {"places", describe_places(bake, geometry, intersector)},
                                    {"grids", add_grids(bake, files)},
                                    {"reflections", describe_reflections(bake)}});
  files["snapshot.json"] = {text.begin(), text.end()};
  Hasher hasher;
  for (const auto& [name, bytes] : files) hasher.add(name, bytes);
  snapshot.id = to_hex(hasher.key());
  return snapshot;
}

}  // namespace probekiln
