// Reads the bake file, the level and the sky.
#include "pipeline/level.h"

#include "formats/bake_file/bake_file.h"
#include "formats/bake_file/placements.h"
#include "scenes/edits/apply_edits.h"
#include "scenes/gltf/load.h"
#include "scenes/images/decode.h"
#include "scenes/input/errors.h"

namespace probekiln {

BakeConfig read_config(const std::filesystem::path& input, Warnings& warnings) {
  const std::string extension = ascii_lower(to_utf8(input.extension()));
  if (extension == ".gltf" || extension == ".glb") return {.scene = input};
  return within(to_utf8(input), [&] {
    static const std::set<std::string> other_models = {".blend", ".dae",  ".fbx", ".obj",
                                                       ".usd",   ".usdc", ".usdz"};
    if (other_models.contains(extension)) fail("probekiln reads glTF; export the level as .glb or .gltf");
    return parse_bake_file(as_text(read_file(input, limits::bake_file_bytes)), input.parent_path(), warnings);
  });
}

void apply_overrides(const JobRequest& request, BakeConfig& config, Warnings& warnings) {
  config.trace.target_error = request.target_error.value_or(config.trace.target_error);
  config.trace.seed = request.seed.value_or(config.trace.seed);
  if (request.reference) config.trace.method = Method::reference;
  if (request.sky) config.sky = request.sky;
  if (!request.formats.empty()) config.formats = request.formats;
  config.gltf_scene = request.gltf_scene.value_or(config.gltf_scene);
  config.allow_missing_textures |= request.allow_missing_textures;
  if (request.resolution) {
    config.cube.resolution = round_resolution(*request.resolution, "--resolution", warnings);
    for (ReflectionSpec& probe : config.reflections.listed) probe.cube.resolution = config.cube.resolution;
  }
  if (config.formats == std::set{CubeFormat::exr}) {
    warnings.push_back(
        {"no-runtime-cubes", "the runtime library reads cubes from KTX files, and only EXR is written"});
  }
}

Scene load_level(const BakeConfig& config, const std::filesystem::path& source, Warnings& warnings) {
  Scene scene = load_gltf(config.scene, {config.gltf_scene, config.allow_missing_textures}, warnings);
  within(to_utf8(source), [&] { apply_edits(config.edits, scene); });
  if (config.sky) scene.sky = load_sky(*config.sky, warnings);
  if (scene.instances.empty()) {
    warnings.push_back({"no-geometry", fmt::format("{} has no triangles to bake", to_utf8(config.scene))});
  }
  return scene;
}

}  // namespace probekiln
