// Surfaces are shown as white clay, and each pair of pictures has one exposure.
#include "pipeline/review/preview.h"

#include <glm/gtc/color_space.hpp>

#include "baker/baker.h"
#include "baker/preview/trace_view.h"
#include "formats/files/png.h"
#include "pipeline/disk/output_folder.h"
#include "pipeline/level.h"
#include "pipeline/loaded_bake.h"
#include "pipeline/review/baked_request.h"
#include "pipeline/steps.h"
#include "runtime/conventions/file_layout.h"

namespace probekiln {
namespace {

constexpr std::uint32_t most_panoramas = 4;

// What the median surface is exposed to, before bright ones are rolled off.
constexpr float middle_grey = 0.3F;

struct NamedCamera {
  std::string name;
  Camera camera;
};

std::vector<NamedCamera> choose_cameras(const pk::Bake& bake, const PreviewSettings& settings) {
  if (settings.camera) return {{"view", *settings.camera}};
  std::vector<NamedCamera> cameras;
  for (std::uint32_t i = 0; i < pk_bake_probe_count(bake.get()); ++i) {
    const pk_probe_info probe = probe_info(bake, i);
    const auto is_there = [&](const NamedCamera& other) {
      return other.camera.position == glm::dvec3(to_glm(probe.position));
    };
    if (std::ranges::none_of(cameras, is_there)) cameras.push_back({probe.name, {to_glm(probe.position)}});
  }
  // The last automatic probe is the one outdoors.
  if (cameras.size() > most_panoramas) cameras.erase(cameras.begin() + most_panoramas - 1, cameras.end() - 1);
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

float brightness(glm::vec3 color) {
  return color.r + color.g + color.b;
}

float median(std::vector<float> values) {
  if (values.empty()) return 0;
  std::ranges::nth_element(values, values.begin() + std::ssize(values) / 2);
  return values[values.size() / 2];
}

// Adds a row of two pictures, and returns their difference.
float draw_pair(const pk::Bake& bake, const View& view, std::vector<glm::u8vec3>& picture) {
  std::vector<glm::vec3> baked;
  std::vector<float> lights, differences;
  for (const ViewPixel& pixel : view.pixels) {
    baked.push_back(pixel.irradiance);
    if (!pixel.is_surface) continue;
    const pk_rgb light = pk_bake_shaded_irradiance(bake.get(), to_pk(pixel.position),
                                                   to_pk(pixel.face_normal), to_pk(pixel.normal));
    baked.back() = {light.r, light.g, light.b};
    const float truth = brightness(pixel.irradiance);
    if (!(truth > 0)) continue;
    lights.push_back(truth / 3);
    differences.push_back(std::abs(brightness(baked.back()) / truth - 1));
  }
  const float exposure = lights.empty() ? 1 : middle_grey / median(lights);
  const auto draw = [&](glm::vec3 irradiance) {
    const glm::vec3 shown = 1.0F - 1.0F / (1.0F + glm::max(irradiance, 0.0F) * exposure);
    picture.emplace_back(glm::round(glm::convertLinearToSRGB(shown) * 255.0F));
  };
  for (std::size_t row = 0; row < baked.size(); row += view.width) {
    for (int x = 0; x < view.width; ++x) draw(baked[row + x]);
    for (int x = 0; x < view.width; ++x) draw(view.pixels[row + x].irradiance);
  }
  return median(differences);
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
  const BakeConfig config = read_config(request, warnings, disk);
  if (std::error_code unreadable; !std::filesystem::exists(settings.bake / layout::index_name, unreadable))
    fail("there is no bake in {}; bake the level first, or name its folder with --bake",
         to_utf8(settings.bake));
  const pk::Bake bake = load_bake(settings.bake);
  const std::vector<NamedCamera> cameras = choose_cameras(bake, settings);
  const Scene scene = load_level(config, request.input, warnings, disk).scene;
  protect_bake(settings.bake, disk);
  disk.check(request.output);
  warn_of_other_sky(bake, scene, warnings);

  steps.start("tracing");
  const TracedScene level(scene);
  const Progress each = events.progress.part(1 / static_cast<double>(cameras.size()));
  std::vector<glm::u8vec3> picture;
  for (const auto& [name, camera] : cameras)
    report.rows.push_back(
        {name, draw_pair(bake, trace_view(level, camera, settings.width, settings.samples, each), picture)});
  steps.start("writing");
  disk.replace(request.output, encode_png(picture, 2 * settings.width));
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
