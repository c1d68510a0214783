// The occlusion is read back from the finished bake, so one that is up to date serves as well.
#include "pipeline/review/occluded_gltf.h"

#include "formats/exports/gltf_copy.h"
#include "formats/files/png.h"
#include "formats/files/surface_files.h"
#include "pipeline/disk/output_folder.h"
#include "pipeline/findings.h"
#include "pipeline/level.h"
#include "pipeline/loaded_bake.h"
#include "pipeline/review/own_occlusion.h"
#include "scenes/gltf/container.h"
#include "scenes/gltf/load.h"
#include "scenes/images/decode.h"
#include "scenes/input/find_file.h"

namespace probekiln {
namespace {

namespace fs = std::filesystem;

void check_copy_name(const fs::path& level, const fs::path& copy) {
  const std::string extension = ascii_lower(to_utf8(level.extension()));
  if (ascii_lower(to_utf8(copy.extension())) != extension)
    fail("{}: the copy must be a {} like the level", to_utf8(copy), extension);
}

GltfFile read_gltf_file(const fs::path& level) {
  const gltf::Container file{measure_file(level), [&](FileRange range) { return read_range(level, range); }};
  const gltf::Chunks chunks = gltf::find_chunks(file);
  return {parse_json(as_text(file.read(chunks.json)), JsonStyle::exported),
          chunks.json.offset > 0 ? std::optional(file.read(chunks.binary)) : std::nullopt};
}

std::vector<NodeOcclusion> gather_occlusion(const pk::Bake& bake, const Json& gltf, Warnings& warnings) {
  std::vector<NodeOcclusion> nodes;
  for (std::uint32_t i = 0; i < pk_bake_surface_count(bake.get()); ++i) {
    const pk_surface_info surface = surface_info(bake, i);
    if (surface.copy > 0) continue;
    if (surface_info(bake, i + 1).copy > 0) {
      warnings.push_back(
          {"instances-not-occluded",
           fmt::format("node {} draws many copies with one material, so the glTF gives it no occlusion",
                       surface.node)});
      continue;
    }
    nodes.push_back({surface.node, surface.page, surface.uv_set, std::to_array(surface.scale),
                     std::to_array(surface.offset)});
    const Json& mesh = gltf.at("meshes").at(gltf.at("nodes").at(surface.node).at("mesh").get<std::size_t>());
    for (std::uint32_t primitive = 0; primitive < mesh.at("primitives").size(); ++primitive) {
      std::size_t count = 0;
      const float* light = pk_bake_vertex_light(bake.get(), i, primitive, &count);
      std::vector<float>& occlusion = nodes.back().vertices.emplace_back();
      for (std::size_t vertex = 0; light && vertex < count; ++vertex)
        occlusion.push_back(light[4 * vertex + 3]);
    }
  }
  return nodes;
}

// Nothing if no material has any.
std::optional<Scene> load_own_occlusion(const BakeConfig& config, const Json& gltf, Disk& disk) {
  if (std::ranges::none_of(gltf.value("materials", Json::array()),
                           [](const Json& material) { return material.contains("occlusionTexture"); }))
    return {};
  Warnings unheard;
  return load_gltf(config.scene,
                   {.scene = config.gltf_scene,
                    .allow_missing_textures = config.allow_missing_textures,
                    .lightmap_uv_sets = config.lightmaps->uv_sets(),
                    .on_link = [&disk](const fs::path& path) { disk.protect(path); },
                    .with_occlusion = true},
                   unheard);
}

}  // namespace

JobReport run_bake_and_copy(const JobRequest& request, const fs::path& copy, const JobEvents& events) {
  Warnings unheard, warnings;  // The bake gives the first.
  Disk disk;
  const BakeConfig config = read_config(request, unheard, disk);
  const fs::path level = find_file_quietly(config.scene);
  check_copy_name(level, copy);
  disk.protect(level);
  for (const ContextLevel& neighbour : config.context) disk.protect(neighbour.scene);
  disk.check(copy);
  JobReport report = run_bake(request, events);
  for (const std::string& input : report.inputs) disk.protect(path_from_utf8(input));
  protect_bake(request.output, disk);

  GltfFile file = read_gltf_file(level);
  const std::vector<NodeOcclusion> nodes = gather_occlusion(load_bake(request.output), file.json, warnings);
  const std::optional<Scene> occluded = load_own_occlusion(config, file.json, disk);
  const auto read_png = [&](std::uint32_t number) {
    Bytes png =
        read_named_file(request.output / page_file_names(number, {.occlusion_distance = 1}, {}).back());
    if (!occluded) return png;
    Image page = decode_texture(png);
    add_own_occlusion(*occluded, nodes, number, page);
    return encode_png(std::vector<glm::u8vec3>(page.texels.begin(), page.texels.end()), page.width,
                      PngUse::data);
  };
  const fs::path way = fs::proximate(fs::absolute(level).parent_path(), fs::absolute(copy).parent_path());
  const Bytes bytes = encode_occluded_gltf(std::move(file), way, nodes, read_png, warnings);
  for (const Warning& warning : warnings) {
    if (events.on_warning) events.on_warning(warning);
    report.warnings.push_back(warning);
  }
  enforce_strictness(request, warnings);
  disk.replace(copy, bytes);
  return report;
}

}  // namespace probekiln
