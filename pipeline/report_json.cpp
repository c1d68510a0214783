// Keys are only ever added.
#include "pipeline/report_json.h"

namespace probekiln {
namespace {

OutputJson describe_sun(const Light& sun, SunMode mode) {
  return {{"mode", sun_mode_names[static_cast<std::size_t>(mode)]},
          {"direction", json_of(sun.rotation * glm::vec3(0, 0, -1))},
          {"color", json_of(sun.color)},
          {"intensity", sun.intensity},
          {"angle", glm::degrees(2 * sun.angular_radius)}};
}

OutputJson codes_of(const Reasons& reasons) {
  OutputJson codes = OutputJson::array();
  for (const Reason reason : reasons) codes.push_back(reason_texts[static_cast<std::size_t>(reason)].code);
  return codes;
}

OutputJson describe_lightmaps(const LightmapReport& lightmaps) {
  if (lightmaps.empty()) return {};
  return {{"reasons", codes_of(lightmaps.reasons)},
          {"mapped", lightmaps.mapped},
          {"by_vertices", lightmaps.by_vertices},
          {"unwrapped", lightmaps.unwrapped},
          {"pages", lightmaps.pages},
          {"page_size", lightmaps.page_size},
          {"noise", lightmaps.accuracy.error},
          {"capped", lightmaps.accuracy.capped},
          {"paths", lightmaps.accuracy.paths}};
}

}  // namespace

OutputJson json_of(const JobReport& report) {
  OutputJson grids = OutputJson::array(), reflections = grids, warnings = grids, steps = OutputJson::object();
  for (const auto& [grid, accuracy, check, probes, moved, filled, reasons, seen] : report.grids) {
    grids.push_back({{"name", grid.name}, {"reasons", codes_of(reasons)}});
    if (!report.is_whole()) continue;
    grids.back().update({{"probes", probes},
                         {"moved", moved},
                         {"filled", filled},
                         {"error", accuracy.error},
                         {"worst_error", accuracy.worst},
                         {"check", {{"probes", check.probes}, {"bias", check.bias}}},
                         {"seen_error", json_of(seen)},
                         {"capped", accuracy.capped},
                         {"paths", accuracy.paths}});
  }
  for (const auto& [probe, accuracy, reasons] : report.reflections) {
    reflections.push_back(
        {{"name", probe.name}, {"reasons", codes_of(reasons)}, {"resolution", probe.cube.resolution}});
    if (report.is_whole())
      reflections.back().update(
          {{"noise", accuracy.error}, {"capped", accuracy.capped}, {"paths", accuracy.paths}});
  }
  for (const Warning& warning : report.warnings)
    warnings.push_back({{"code", warning.code}, {"message", warning.message}});
  for (const auto& [step, seconds] : report.step_seconds) steps[step] = seconds;
  const LevelFacts& level = report.level;
  return {{"status", status_names[static_cast<std::size_t>(report.status)]},
          {"method", report.settings.method == Method::reference ? "reference" : "fast"},
          {"target_error", report.settings.target_error},
          {"isa", instruction_set_names[static_cast<std::size_t>(report.instruction_set)]},
          {"triangles", level.triangles},
          {"context_triangles", level.context_triangles},
          {"grey_triangles", level.grey_triangles},
          {"lights", level.lights},
          {"groups", level.groups},
          {"default_sky", level.default_sky},
          {"sky_nodes", level.sky_nodes},
          {"moving_nodes", level.moving_nodes},
          {"outline_nodes", level.outline_nodes},
          {"doors", level.doors},
          {"shadowmask_lamps", level.masked_lamps},
          {"player_height", level.player_height ? OutputJson(*level.player_height) : OutputJson()},
          {"sun", level.sun ? describe_sun(*level.sun, level.sun_mode) : OutputJson()},
          {"grids", grids},
          {"reflections", reflections},
          {"sky", {{"resolution", report.sky_resolution}, {"reasons", codes_of(report.sky_reasons)}}},
          {"texel_error", report.texel_error},
          {"lightmaps", describe_lightmaps(report.lightmaps)},
          {"inputs", report.inputs},
          {"files", report.files},
          {"written", report.written},
          {"removed", report.removed},
          {"bytes", report.bytes},
          {"parts", report.parts},
          {"traced_parts", report.traced_parts},
          {"seconds", report.seconds},
          {"step_seconds", steps},
          {"warnings", warnings}};
}

}  // namespace probekiln
