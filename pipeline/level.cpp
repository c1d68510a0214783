// Reads the bake file, the level, its neighbours and the sky.
#include "pipeline/level.h"

#include <algorithm>
#include <future>

#include "baker/scene/outline_hulls.h"
#include "baker/scene/sky_mesh.h"
#include "formats/bake_file/bake_file.h"
#include "formats/bake_file/placements.h"
#include "formats/markers/door_properties.h"
#include "formats/markers/lamp_properties.h"
#include "scenes/edits/apply_edits.h"
#include "scenes/edits/blender_units.h"
#include "scenes/edits/context.h"
#include "scenes/edits/doors.h"
#include "scenes/edits/sky_sun.h"
#include "scenes/gltf/load.h"
#include "scenes/images/decode.h"
#include "scenes/input/errors.h"

namespace probekiln {
namespace {

bool is_same_source(const ContextLevel& a, const ContextLevel& b) {
  std::error_code unreadable;
  return a.gltf_scene == b.gltf_scene &&
         (a.scene == b.scene ||
          std::filesystem::equivalent(find_file_quietly(a.scene), find_file_quietly(b.scene), unreadable));
}

// A file that is placed several times is read once.
struct Neighbour {
  std::size_t first_entry;
  std::vector<glm::dmat4> placements;
};

std::vector<Neighbour> group_context(const BakeConfig& config) {
  std::vector<Neighbour> neighbours;
  for (std::size_t i = 0; i < config.context.size(); ++i) {
    const ContextLevel& level = config.context[i];
    if (level.placement == glm::dmat4(1) && is_same_source(level, {config.scene, config.gltf_scene}))
      fail(R"(context[{}] is the level itself; remove it, or give the copy a "position")", i);
    auto found = std::ranges::find_if(neighbours, [&](const Neighbour& other) {
      return is_same_source(level, config.context[other.first_entry]);
    });
    if (found == neighbours.end()) found = neighbours.insert(found, {i});
    if (std::ranges::count(found->placements, level.placement) > 0)
      fail("context[{}] repeats an earlier entry; remove one", i);
    found->placements.push_back(level.placement);
  }
  return neighbours;
}

Scene load_part(const ContextLevel& level, const BakeConfig& config, Warnings& warnings, Disk& disk) {
  disk.will_read(level.scene);
  const auto read = [&disk](const std::filesystem::path& path) {
    disk.will_read(path);
    return read_file(find_file(path));
  };
  return load_gltf(level.scene,
                   {.scene = level.gltf_scene,
                    .allow_missing_textures = config.allow_missing_textures,
                    .read_linked_file = read,
                    .lightmap_uv_sets = config.lightmaps ? config.lightmaps->uv_sets() : std::vector<int>(),
                    .on_link = [&disk](const std::filesystem::path& path) { disk.protect(path); }},
                   warnings);
}

void load_context(const BakeConfig& config, Scene& scene, Warnings& warnings, Disk& disk) {
  for (const Neighbour& neighbour : group_context(config)) {
    const ContextLevel& level = config.context[neighbour.first_entry];
    within(fmt::format("context[{}]", neighbour.first_entry),
           [&] { add_context(load_part(level, config, warnings, disk), neighbour.placements, scene); });
  }
}

// A bake always has a sky, so this one gets the least that it can.
void keep_only_occlusion(const OcclusionOnly& request, BakeConfig& config) {
  config.grids = {{}, false, false};
  config.reflections = {{}, false, false};
  config.edits.keeps_moving_nodes = true;
  config.cube = {.resolution = 8};
  config.formats = {CubeFormat::ktx2};
  if (!config.lightmaps) config.lightmaps = LightmapSettings();
  LightmapSettings& settings = *config.lightmaps;
  settings.has_irradiance = false;
  settings.unwrap = false;
  settings.occlusion_distance = request.distance.value_or(settings.occlusion_distance.value_or(0));
  settings.density = request.density.value_or(settings.density);
  if (request.uv_set) settings.uv_set = request.uv_set;
  for (LightmapRule& rule : settings.rules) {
    if (request.by_vertices && rule.lighting != SurfaceLighting::none)
      rule.lighting = SurfaceLighting::vertices;
  }
}

// A sun in the sky behind the mesh still shines. Listed probes are part of the level, so that a room of
// glowing walls around them stays a room.
std::vector<std::string> take_sky_from_mesh(const BakeConfig& config, Scene& scene) {
  WorldBounds listed;
  for (const GridSpec& grid : config.grids.listed) {
    for (int corner = 0; corner < 8; ++corner)
      listed.add(grid.position(WorldBounds{glm::dvec3(0), grid.counts - 1}.corner(corner)));
  }
  for (const ReflectionSpec& probe : config.reflections.listed) listed.add(probe.position);
  const std::optional<SkyMesh> mesh = find_sky_mesh(scene, listed);
  if (!mesh) return {};
  if (std::optional<Light> sun =
          config.sun == SunMode::keep ? extract_sun(scene.sky, SunMode::remove) : std::nullopt) {
    sun->mode = LightMode::baked;
    sun->group = scene.sky.group;
    scene.lights.push_back(*sun);
  }
  return turn_into_sky(*mesh, scene);
}

BakeConfig read_input(const JobRequest& request, Warnings& warnings, Disk& disk) {
  const std::filesystem::path& input = request.input;
  if (!request.input_text && is_any_level(input)) return {.scene = input};
  static const std::set<std::string> other_models = {".dae", ".fbx", ".obj", ".usd", ".usdc", ".usdz"};
  if (!request.input_text && other_models.contains(ascii_lower(to_utf8(input.extension()))))
    fail("probekiln reads glTF; export the level as .glb or .gltf");
  return parse_bake_file(read_whole_bake_file(request, disk).json.dump(), folder_of_input(request), warnings);
}

}  // namespace

std::filesystem::path folder_of_input(const JobRequest& request) {
  return (request.input_text ? request.input : find_file(request.input)).parent_path();
}

WholeBakeFile read_whole_bake_file(const JobRequest& request, Disk& disk) {
  if (!request.input_text && is_any_level(request.input)) return {Json::object()};
  const auto read = [&disk](const std::filesystem::path& path) {
    disk.will_read(path);
    return read_file(find_file(path), limits::bake_file_bytes);
  };
  const std::string text =
      request.input_text ? *request.input_text : std::string(as_text(read(request.input)));
  return follow_extends(text, folder_of_input(request), read);
}

bool is_level(const std::filesystem::path& input) {
  const std::string extension = ascii_lower(to_utf8(input.extension()));
  return extension == ".gltf" || extension == ".glb";
}

BakeConfig read_config(const JobRequest& request, Warnings& warnings, Disk& disk) {
  if (!request.input_text) disk.will_read(request.input);
  BakeConfig config = within(to_utf8(request.input), [&] { return read_input(request, warnings, disk); });
  // A sky that a flag replaces is still the user's.
  if (config.sky) disk.protect(config.sky->image);
  apply_overrides(request, config, warnings);
  return config;
}

void protect_inputs(const JobRequest& request, Disk& disk) {
  Warnings unheard;
  const auto protect_level = [&disk](const std::filesystem::path& level) {
    disk.protect(level);
    if (is_blend(level)) return;
    for (const std::filesystem::path& link : list_gltf_links(level)) disk.protect(link);
  };
  try {
    const BakeConfig config = read_config(request, unheard, disk);
    if (config.sky) disk.protect(config.sky->image);
    for (const LightEdit& light : config.edits.lights) {
      for (const auto& file : {light.cookie, light.ies}) disk.protect(file.value_or(""));
    }
    protect_level(config.scene);
    for (const ContextLevel& level : config.context) protect_level(level.scene);
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
    // The job itself will say what is wrong.
  }
}

void apply_overrides(const Overrides& request, BakeConfig& config, Warnings& warnings) {
  config.trace.target_error = request.target_error.value_or(config.trace.target_error);
  config.trace.seed = request.seed.value_or(config.trace.seed);
  config.budget = {request.probe_budget.value_or(config.budget.probes),
                   request.reflection_budget.value_or(config.budget.reflections)};
  if (request.reference) config.trace.method = Method::reference;
  if (request.sky) {
    const std::string group = config.sky ? config.sky->group : default_group;
    config.sky.emplace(*request.sky).group = group;
  }
  config.sun = request.sun.value_or(config.sun);
  if (request.punctual_scale) config.edits.punctual_scale = request.punctual_scale;
  if (!request.formats.empty()) config.formats = request.formats;
  config.cube.texels = request.texels.value_or(config.cube.texels);
  for (ReflectionSpec& probe : config.reflections.listed) probe.cube.texels = config.cube.texels;
  config.gltf_scene = request.gltf_scene.value_or(config.gltf_scene);
  config.allow_missing_textures |= request.allow_missing_textures;
  if (request.resolution) {
    config.cube.resolution = round_resolution(*request.resolution, "--resolution", warnings);
    for (ReflectionSpec& probe : config.reflections.listed) probe.cube.resolution = config.cube.resolution;
  }
  if (request.lightmaps) {
    LightmapSettings& settings = config.lightmaps ? *config.lightmaps : config.lightmaps.emplace();
    settings.unwrap = settings.unwrap.value_or(true);
    if (request.lightmaps->size) settings.size = request.lightmaps->size;
    settings.is_all_in_maps = request.lightmaps->is_all_in_maps;
  }
  if (request.occlusion_only) keep_only_occlusion(*request.occlusion_only, config);
  if (config.formats == std::set{CubeFormat::exr}) {
    warnings.push_back(
        {"no-runtime-cubes", "the runtime library reads cubes from KTX files, and only EXR is written"});
  }
}

namespace {

void will_read_sky(const BakeConfig& config, Disk& disk) {
  if (config.sky && !config.sky->image.empty()) disk.will_read(config.sky->image);
}

LoadedLevel read_sky(const BakeConfig& config, Warnings& warnings) {
  LoadedLevel level;
  if (config.sky) level.scene.sky = load_sky(*config.sky, warnings);
  level.sun = extract_sun(level.scene.sky, config.sun);
  if (level.sun) level.sun->group = level.scene.sky.group;
  if (level.sun && config.sun == SunMode::indirect) level.scene.lights.push_back(*level.sun);
  if (!level.sun && config.sun != SunMode::keep) {
    const bool has_image = config.sky && !config.sky->image.empty();
    warnings.push_back({"no-sun", fmt::format("{} has no distinct sun to take out, and is left as it is",
                                              has_image ? to_utf8(config.sky->image)
                                              : config.sky && config.sky->daylight ? "the daylight"
                                                                                   : "a sky of one colour")});
  }
  return level;
}

}  // namespace

LoadedLevel load_sky_only(const BakeConfig& config, Warnings& warnings, Disk& disk) {
  will_read_sky(config, disk);
  return read_sky(config, warnings);
}

LoadedLevel load_level(const BakeConfig& config, const std::filesystem::path& source, Warnings& warnings,
                       Disk& disk) {
  for (const LightEdit& light : config.edits.lights) {
    for (const auto& file : {light.cookie, light.ies}) {
      if (file && !file->empty()) disk.will_read(*file);
    }
  }
  will_read_sky(config, disk);
  Warnings of_sky;
  std::future<LoadedLevel> reading = std::async([&] { return read_sky(config, of_sky); });
  Scene scene = load_part({config.scene, config.gltf_scene}, config, warnings, disk);
  LoadedLevel outdoors = reading.get();
  std::ranges::copy(of_sky, std::back_inserter(warnings));
  scene.sky = std::move(outdoors.scene.sky);
  within(to_utf8(source), [&] {
    load_context(config, scene, warnings, disk);
    std::ranges::copy(outdoors.scene.lights, std::back_inserter(scene.lights));
    SceneEdits edits = config.edits;
    if (!edits.punctual_scale) edits.punctual_scale = find_punctual_scale(scene, config.scene, warnings);
    apply_lamp_properties(scene, warnings);
    apply_door_properties(scene);
    if (std::ranges::none_of(edits.lights, [](const LightEdit& edit) { return edit.type.has_value(); }))
      warn_of_lost_lamps(scene, config.scene, config.sky.has_value(), warnings);
    EditsMade made = apply_edits(edits, scene);
    std::ranges::copy(made.warnings, std::back_inserter(warnings));
    outdoors.moving_nodes = std::move(made.moving_nodes);
  });
  outdoors.sky_nodes = take_sky_from_mesh(config, scene);
  outdoors.outline_nodes = remove_outline_hulls(scene);
  if (!config.edits.keeps_moving_nodes) within(to_utf8(source), [&] { hang_doors(scene); });
  for (Light& light : scene.lights) {
    if (light.mode == LightMode::indirect && config.lightmaps && config.lightmaps->is_all_in_maps)
      light.mode = LightMode::baked;
  }

  if (triangle_count(scene) == context_triangle_count(scene)) {
    const std::filesystem::path& named = disk.is_scratch(config.scene) ? source : config.scene;
    warnings.push_back({"no-geometry", fmt::format("{} has no triangles to bake", to_utf8(named))});
  }
  return {std::move(scene), outdoors.sun, outdoors.sky_nodes, outdoors.moving_nodes, outdoors.outline_nodes};
}

LevelFacts describe_level(const BakeConfig& config, const LoadedLevel& level) {
  const Scene& scene = level.scene;
  const std::uint64_t context = context_triangle_count(scene);
  std::uint64_t grey = 0;
  for (const Instance& instance : scene.instances) {
    const Mesh& mesh = scene.meshes[instance.mesh];
    grey += scene.materials[mesh.material].is_stand_in ? mesh.triangles.size() : 0;
  }
  std::vector<std::string> door_names(scene.doors.size());
  std::ranges::transform(scene.doors, door_names.begin(), &Door::name);
  return {triangle_count(scene) - context,
          context,
          scene.lights.size(),
          has_light_groups(scene) ? light_groups(scene) : std::set<std::string>(),
          !config.sky && level.sky_nodes.empty(),
          level.sun,
          config.sun,
          level.sky_nodes,
          level.moving_nodes,
          level.outline_nodes,
          {},
          grey,
          door_names};
}

}  // namespace probekiln
