// Views lie one under another.
#include "pipeline/review/preview.h"

#include <glm/gtc/color_space.hpp>

#include "baker/baker.h"
#include "baker/preview/exposure.h"
#include "baker/preview/shade_view.h"
#include "baker/preview/trace_view.h"
#include "formats/files/png.h"
#include "pipeline/blend/blend_level.h"
#include "pipeline/disk/output_folder.h"
#include "pipeline/lit_scene.h"
#include "pipeline/loaded_bake.h"
#include "pipeline/review/baked_request.h"
#include "pipeline/steps.h"
#include "runtime/conventions/file_layout.h"

namespace probekiln {
namespace {

constexpr std::uint32_t most_views = 4;

struct NamedCamera {
  std::string name;
  Camera camera;
};

std::vector<NamedCamera> choose_cameras(const Scene& scene, const pk::Bake& bake,
                                        const PreviewSettings& settings) {
  if (settings.camera) return {{"view", *settings.camera}};
  std::vector<NamedCamera> cameras;
  for (const Node& node : scene.nodes) {
    const glm::dvec3 position = node.transform[3], back = node.transform[2];
    if (node.camera_angle > 0 && !node.is_context && glm::length(back) > 0 && cameras.size() < most_views)
      cameras.push_back(
          {node.label(), {position, position - glm::normalize(back), 2 * std::tan(node.camera_angle / 2)}});
  }
  if (!cameras.empty()) return cameras;
  for (std::uint32_t i = 0; i < pk_bake_probe_count(bake.get()); ++i) {
    const pk_probe_info probe = probe_info(bake, i);
    const auto is_there = [&](const NamedCamera& other) {
      return other.camera.position == glm::dvec3(to_glm(probe.position));
    };
    if (std::ranges::none_of(cameras, is_there)) cameras.push_back({probe.name, {to_glm(probe.position)}});
  }
  // The last automatic probe is the one outdoors.
  if (cameras.size() > most_views) cameras.erase(cameras.begin() + most_views - 1, cameras.end() - 1);
  if (!cameras.empty()) return cameras;
  pk_grid_info grid{.struct_size = sizeof grid};
  if (pk_grid_get_info(pk_bake_grid(bake.get(), 0), &grid) != PK_OK)
    fail("{} has no grids or probes to look from; give a place with --from", to_utf8(settings.bake));
  const glm::dvec3 center = to_glm(grid.volume.center);
  const double radius = glm::length(to_glm(grid.volume.half_size) + to_glm(grid.spacing));
  return {{"overview", {center + radius * glm::dvec3(0.5, 0.6, 1), center}}};
}

void warn_of_other_sky(const pk::Bake& bake, const Scene& scene, Warnings& warnings) {
  const pk_rgb stored = probe_info(bake, PK_SKY).sh.coefficients[0];
  const glm::vec3 baked(stored.r, stored.g, stored.b),
      now = bake_sky(scene.sky, {.resolution = 16}).sh.coefficients[0];
  if (glm::distance(baked, now) <= 0.02F * glm::length(baked + now)) return;
  warnings.push_back(
      {"other-sky", "the bake has another sky; give preview the same --sky and --sun as bake"});
}

// A surface's own light if it has any, and else that of the probes.
glm::vec3 baked_irradiance(const StatedBake& bake, const Scene& scene, std::span<const OwnLight> lights,
                           const ViewPixel& pixel) {
  const OwnLight& own = lights[pixel.instance];
  const Mesh& mesh = scene.meshes[scene.instances[pixel.instance].mesh];
  if ((own.info.flags & (PK_SURFACE_IRRADIANCE | PK_SURFACE_USE_PROBES)) != PK_SURFACE_IRRADIANCE ||
      (!own.is_mapped() && own.vertices.empty()))
    return to_glm(pk_set_shaded_irradiance(bake.set.get(), to_pk(pixel.position), to_pk(pixel.face_normal),
                                           to_pk(pixel.normal)));
  const MeshPoint point(scene, mesh, pixel.triangle, pixel.weights);
  if (own.is_mapped()) {
    const glm::vec2 uv = point.interpolate(mesh.lightmap_uvs);
    return to_glm(pk_set_lightmap(bake.set.get(), bake.id, own.surface, uv.x, uv.y, to_pk(pixel.normal)));
  }
  const auto at = [&](int corner) {
    return glm::vec3(own.vertices[std::min<std::size_t>(mesh.file_vertex(point.corners()[corner]),
                                                        own.vertices.size() - 1)]);
  };
  return at(0) + (at(1) - at(0)) * pixel.weights.x + (at(2) - at(0)) * pixel.weights.y;
}

// The lights then point into what is returned.
std::vector<std::vector<glm::vec4>> mix_vertex_light(const StatedBake& bake, const Scene& scene,
                                                     std::span<OwnLight> lights) {
  std::vector<std::vector<glm::vec4>> mixed(lights.size());
  for (std::size_t i = 0; i < mixed.size(); ++i) {
    mixed[i].resize(lights[i].vertices.size());
    pk_set_mix_vertices(bake.set.get(), bake.id, lights[i].surface,
                        scene.meshes[scene.instances[i].mesh].primitive, PK_MIX_LIGHT,
                        reinterpret_cast<float*>(mixed[i].data()), mixed[i].size());
    lights[i].vertices = mixed[i];
  }
  return mixed;
}

struct Row {
  std::vector<glm::vec3> pixels;
  std::vector<float> levels, differences;  // The first are what it is exposed for.
};

Row draw_alone(const std::vector<glm::vec3>& pixels) {
  Row row{pixels};
  for (const glm::vec3& pixel : pixels) row.levels.push_back(mean_component(pixel));
  return row;
}

// As white clay.
Row draw_pair(const BakedShading& baked, const View& view) {
  Row row;
  for (auto first = view.pixels.begin(); first != view.pixels.end(); first += view.width) {
    for (const ViewPixel& pixel : std::span(first, view.width)) {
      row.pixels.push_back((pixel.is_surface ? baked.irradiance(pixel) : pixel.irradiance) / pi);
      const float truth = mean_component(pixel.irradiance) / pi;
      if (!pixel.is_surface || !(truth > 0)) continue;
      row.levels.push_back(truth);
      row.differences.push_back(std::abs(mean_component(row.pixels.back()) / truth - 1));
    }
    for (const ViewPixel& pixel : std::span(first, view.width)) row.pixels.push_back(pixel.irradiance / pi);
  }
  return row;
}

// The bake's settings apply if the input is the one that was baked, or that one's level.
JobRequest with_settings_of(const std::filesystem::path& bake, const JobRequest& request) {
  const std::optional<LastBake> last = find_last_bake(bake);
  const auto is_input = [&](const std::string& path) {
    std::error_code missing;
    return std::filesystem::equivalent(request.input, path_from_utf8(path), missing);
  };
  if (!last) return request;
  const Origin& origin = last->recipe.origin;
  const bool can_be_read = origin.input_text || std::filesystem::exists(path_from_utf8(origin.input));
  return can_be_read && (is_input(origin.input) || is_input(origin.level)) ? as_baked(request, origin)
                                                                           : request;
}

void preview(const JobRequest& request, const PreviewSettings& settings, const JobEvents& events,
             PreviewReport& report) {
  Warnings& warnings = report.job.warnings;
  Steps steps(events, report.job);
  steps.start("loading");
  Disk disk;
  JobRequest of_bake = request;
  of_bake.output = settings.bake;
  BakeConfig config = resolve_config(of_bake, warnings, disk, {events.progress});
  if (std::error_code unreadable; !std::filesystem::exists(settings.bake / layout::index_name, unreadable))
    fail("there is no bake in {}; bake the level first, or name its folder with --bake",
         to_utf8(settings.bake));
  const pk::Bake bake = load_bake(settings.bake);
  if (const std::vector<int> sets = own_uv_sets(bake.get()); !sets.empty() && !config.lightmaps)
    config.lightmaps.emplace().uv_set = sets[0];
  Scene scene = load_level(config, request.input, warnings, disk).scene;
  std::vector<OwnLight> lights = attach_lightmaps(bake.get(), scene);
  const std::vector<NamedCamera> cameras = choose_cameras(scene, bake, settings);
  protect_bake(settings.bake, disk);
  disk.check(request.output);
  warn_of_other_sky(bake, scene, warnings);
  const StatedBake stated(bake, settings.state);
  put_level_in(settings.state, scene);
  const auto vertex_light = mix_vertex_light(stated, scene, lights);

  steps.start("tracing");
  const TracedScene level(scene);
  const Progress each = events.progress.part(1 / static_cast<double>(cameras.size()));
  const BakedShading baked{
      [&](const ViewPixel& pixel) { return baked_irradiance(stated, scene, lights, pixel); },
      [&](const ViewPixel& pixel, glm::vec3 to_viewer, float roughness) {
        return to_glm(pk_set_reflection(stated.set.get(), to_pk(pixel.position), to_pk(pixel.normal),
                                        to_pk(to_viewer), roughness, 1));
      }};
  std::vector<glm::u8vec3> picture;
  for (const auto& [name, camera] : cameras) {
    const Row row =
        settings.has_reference
            ? draw_pair(baked, trace_view(level, camera, settings.width, settings.samples, each))
            : draw_alone(shade_view(level, camera, settings.width, settings.samples, baked, each));
    const float exposure = settings.exposure ? *settings.exposure : choose_exposure(row.levels);
    for (const glm::vec3& pixel : row.pixels)
      picture.emplace_back(glm::round(glm::convertLinearToSRGB(roll_off(pixel * exposure)) * 255.0F));
    report.rows.push_back({name, exposure, row.differences.empty() ? 0 : quantile(row.differences, 0.5F)});
  }
  steps.start("writing");
  disk.replace(request.output, encode_png(picture, (settings.has_reference ? 2 : 1) * settings.width));
  steps.end();
}

}  // namespace

PreviewReport run_preview(const JobRequest& request, const PreviewSettings& settings,
                          const JobEvents& events) {
  PreviewReport report;
  with_threads(request.threads,
               [&] { preview(with_settings_of(settings.bake, request), settings, events, report); });
  return report;
}

}  // namespace probekiln
