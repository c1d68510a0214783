// Each entry that is baked again says why. Where all have the same reason, it is said once.
#include "cli/summary.h"

#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>
#include <span>

#include "cli/console.h"
#include "scenes/input/files.h"
#include "scenes/input/json_text.h"

namespace probekiln::cli {
namespace {

std::string size_text(std::uint64_t bytes) {
  const auto size = static_cast<double>(bytes);
  return size < 1e6 ? fmt::format("{:.0f} kB", size / 1e3) : fmt::format("{:.1f} MB", size / 1e6);
}

// The JSON summary has them all.
std::string some_names(const std::vector<std::string>& names) {
  constexpr std::size_t most = 6;
  std::vector<std::string> shown;
  for (const std::string& name : std::span(names).first(std::min(names.size(), most)))
    shown.push_back(describe(name));
  return fmt::format("{}{}", fmt::join(shown, ", "),
                     names.size() > most ? fmt::format(" and {} more", names.size() - most) : "");
}

void print_sun(const Light& sun, SunMode mode) {
  constexpr std::array<const char*, 3> fates = {
      "kept in the sky", "cut out of the sky, with only its bounce baked", "removed from the sky"};
  const glm::vec3 direction = sun.rotation * glm::vec3(0, 0, -1);
  fmt::print("  sun         {}: {:.4g} lux, colour {:.3f}, {:.3f}, {:.3f}\n",
             fates[static_cast<std::size_t>(mode)], sun.intensity, sun.color.r, sun.color.g, sun.color.b);
  fmt::print("              shining along {:.4f}, {:.4f}, {:.4f}; {:.2f} degrees wide\n", direction.x,
             direction.y, direction.z, glm::degrees(2 * sun.angular_radius));
}

void print_surfaces(const char* heading, const LightmapReport& maps) {
  std::vector<std::string> kinds;
  if (maps.mapped > 0)
    kinds.push_back(fmt::format("{}{} on {} of {} px", counted(maps.mapped, "node"),
                                maps.unwrapped > 0 ? fmt::format(" ({} unwrapped)", maps.unwrapped) : "",
                                counted(maps.pages, "page"), maps.page_size));
  if (maps.by_vertices > 0) kinds.push_back(counted(maps.by_vertices, "node") + " by vertices");
  if (!maps.empty())
    fmt::print("  {:<12}{}; noise {:.2f}%\n", heading, fmt::join(kinds, ", and "), 100 * maps.accuracy.error);
}

void print_results(const JobReport& report) {
  for (const auto& [grid, accuracy, check, probes, moved, filled, reasons, seen] : report.grids) {
    fmt::print("  grid        {}: {} x {} x {} probes, error {:.2f}% (target {:g}%, worst probe {:.2f}%)\n",
               grid.name, grid.counts.x, grid.counts.y, grid.counts.z, 100 * accuracy.error,
               100 * report.settings.target_error, 100 * accuracy.worst);
    if (probes < grid.cell_count() || moved > 0 || filled > 0) {
      fmt::print("              {} kept: {} moved into the open, {} buried and filled in\n", probes, moved,
                 filled);
    }
    if (seen.points > 0) {
      fmt::print(
          "              as seen on surfaces: half are within {:.1f}%, and three quarters within {:.1f}%\n",
          100 * seen.median, 100 * seen.upper_quartile);
    }
    if (check.probes > 0) {
      fmt::print("              {} checked against the reference tracer: {:.2f}% of the error is not noise\n",
                 counted(check.probes, "probe"), 100 * check.bias);
    }
  }
  for (const auto& [probe, accuracy, reasons] : report.reflections) {
    fmt::print("  reflection  {}: {} px, noise {:.2f}% (target {:g}%)\n", probe.name, probe.cube.resolution,
               100 * accuracy.error, 100 * report.settings.target_texel_noise());
  }
  print_surfaces("lightmaps", report.lightmaps);
  fmt::print("  sky         {} px{}\n", report.sky_resolution,
             report.level.default_sky ? ", the default: white, radiance 1 (set it with --sky)" : "");
  if (!report.level.sky_nodes.empty())
    fmt::print("              from {}, which only glows and encloses the level\n",
               some_names(report.level.sky_nodes));
  if (report.texels != texels::Format::rgba16f) {
    fmt::print("  texels      {}: adds an error of {:.2f}% to the worst cube\n",
               texels::format_names[static_cast<std::size_t>(report.texels)], 100 * report.texel_error);
  }
  if (report.level.sun) print_sun(*report.level.sun, report.level.sun_mode);
}

void print_reasons(const JobReport& report) {
  std::map<Reasons, std::vector<std::string>> names;
  for (const GridReport& grid : report.grids) names[grid.reasons].push_back(grid.spec.name);
  for (const ReflectionReport& probe : report.reflections) names[probe.reasons].push_back(probe.spec.name);
  if (!report.lightmaps.empty()) names[report.lightmaps.reasons].emplace_back("lightmaps");
  names[report.sky_reasons].emplace_back("sky");
  const bool is_done = report.status == Status::baked;
  if (is_done && names.size() == 1 && names.contains({Reason::added})) return;
  for (const auto& [reasons, some] : names) {
    const char* verb = reasons.empty() ? "kept" : is_done ? "traced" : "to trace";
    fmt::print("  {:<12}{}{}{}\n", verb, fmt::join(some, ", "), reasons.empty() ? "" : ": ",
               in_words(reasons));
  }
  if (!report.removed.empty())
    fmt::print("  {:<12}{}\n", is_done ? "removed" : "to remove", fmt::join(report.removed, ", "));
}

}  // namespace

void print_summary(const JobRequest& request, const JobReport& report) {
  const std::string input = request.input.empty() ? "the shards" : printable(to_utf8(request.input)),
                    output = printable(to_utf8(request.output)),
                    ending = fmt::format("in {}; {}", duration_text(report.seconds),
                                         counted(report.warnings.size(), "warning"));
  switch (report.status) {
    case Status::up_to_date: return fmt::print("{} is up to date\n", output);
    case Status::prepared: return fmt::print("Prepared the shards of {} {}\n", input, ending);
    case Status::shard:
      return fmt::print("Baked shard {}/{} of {} into {}: {} of its {} traced, {}\n", request.shard->index,
                        request.shard->count, input, output, report.traced_parts,
                        counted(report.parts, "part"), ending);
    case Status::would_bake:
      fmt::print("Would bake {} into {}\n", input, output);
      return print_reasons(report);
    case Status::baked: break;
  }
  fmt::print("{} {} into {}\n", request.input.empty() ? "Merged" : "Baked", input, output);
  const LevelFacts& level = report.level;
  if (level.triangles > 0)
    fmt::print("  level       {}, {}\n", counted(level.triangles, "triangle"), counted(level.lights, "lamp"));
  if (level.grey_triangles > 0)
    fmt::print("              {} with no material, baked as matte light grey\n",
               counted(level.grey_triangles, "triangle"));
  if (!level.groups.empty()) fmt::print("  groups      {}\n", fmt::join(level.groups, ", "));
  if (!level.doors.empty()) fmt::print("  doors       {}\n", some_names(level.doors));
  if (level.masked_lamps > 0) fmt::print("  shadowmask  {}\n", counted(level.masked_lamps, "lamp"));
  if (level.context_triangles > 0)
    fmt::print("  context     {}\n", counted(level.context_triangles, "triangle"));
  if (!level.outline_nodes.empty())
    fmt::print("  left out    as outlines: {}\n", some_names(level.outline_nodes));
  if (!level.moving_nodes.empty()) {
    fmt::print("  animated    left out: {} (\"contribute\": true keeps one)\n",
               some_names(level.moving_nodes));
  }
  if (level.player_height) fmt::print("  placed      for a player {:.3g} units tall\n", *level.player_height);
  request.occlusion_only ? print_surfaces("occlusion", report.lightmaps) : print_results(report);
  print_reasons(report);
  const bool wrote_all = report.written.size() == report.files.size();
  fmt::print("  {} files{}, {}, {}\n", report.files.size(),
             wrote_all ? "" : fmt::format(" ({} written)", report.written.size()), size_text(report.bytes),
             ending);
}

}  // namespace probekiln::cli
