// Chooses each input's folder, and prints the summaries as text or JSON.
#include "cli/jobs.h"

#include <fmt/format.h>

#include <map>

#include "cli/console.h"
#include "formats/files/json_output.h"
#include "runtime/conventions/file_layout.h"
#include "scenes/input/files.h"

namespace probekiln::cli {
namespace {

std::vector<JobRequest> make_requests(const Options& options) {
  std::vector<JobRequest> requests;
  std::map<std::string, std::string> users;
  for (const std::filesystem::path& input : options.inputs) {
    JobRequest& request = requests.emplace_back(options.request);
    request.input = input;
    if (request.output.empty()) {
      request.output = std::filesystem::path(input).replace_extension(".probes");
    } else if (options.inputs.size() > 1) {
      request.output /= input.stem();
    }
    const auto [other, is_new] =
        users.emplace(ascii_lower(to_utf8(request.output.lexically_normal())), to_utf8(input));
    if (is_new) continue;
    throw UsageError(fmt::format("{} and {} would both be baked into {}", other->second, to_utf8(input),
                                 to_utf8(request.output)));
  }
  return requests;
}

std::string size_text(std::uint64_t bytes) {
  const auto size = static_cast<double>(bytes);
  return size < 1e6 ? fmt::format("{:.0f} kB", size / 1e3) : fmt::format("{:.1f} MB", size / 1e6);
}

glm::vec3 direction_of(const Light& light) {
  return light.rotation * glm::vec3(0, 0, -1);
}

void print_sun(const Light& sun, SunMode mode) {
  constexpr std::array<const char*, 3> fates = {
      "kept in the sky", "cut out of the sky, with only its bounce baked", "removed from the sky"};
  const glm::vec3 direction = direction_of(sun);
  fmt::print("  sun         {}: {:.4g} lux, colour {:.3f}, {:.3f}, {:.3f}\n",
             fates[static_cast<std::size_t>(mode)], sun.intensity, sun.color.r, sun.color.g, sun.color.b);
  fmt::print("              shining along {:.4f}, {:.4f}, {:.4f}; {:.2f} degrees wide\n", direction.x,
             direction.y, direction.z, glm::degrees(2 * sun.angular_radius));
}

OutputJson describe_sun(const Light& sun, SunMode mode) {
  return {{"mode", sun_mode_names[static_cast<std::size_t>(mode)]},
          {"direction", json_of(direction_of(sun))},
          {"color", json_of(sun.color)},
          {"intensity", sun.intensity},
          {"angle", glm::degrees(2 * sun.angular_radius)}};
}

void print_interrupted(const std::filesystem::path& output) {
  std::error_code unreadable;
  print_error(std::filesystem::exists(output / layout::index_name, unreadable)
                  ? fmt::format("interrupted; the previous bake in {} is unchanged", to_utf8(output))
                  : fmt::format("interrupted; no bake was written to {}", to_utf8(output)));
}

void print_summary(const JobRequest& request, const JobReport& report) {
  fmt::print("Baked {} into {}\n", printable(to_utf8(request.input)), printable(to_utf8(request.output)));
  if (report.triangles > 0)
    fmt::print("  level       {}, {}\n", counted(report.triangles, "triangle"),
               counted(report.lights, "lamp"));
  if (!report.groups.empty()) fmt::print("  groups      {}\n", fmt::join(report.groups, ", "));
  if (report.context_triangles > 0)
    fmt::print("  context     {}\n", counted(report.context_triangles, "triangle"));
  for (const auto& [grid, accuracy, check, probes, moved, filled] : report.grids) {
    fmt::print("  grid        {}: {} x {} x {} probes, error {:.2f}% (target {:g}%, worst probe {:.2f}%)\n",
               grid.name, grid.counts.x, grid.counts.y, grid.counts.z, 100 * accuracy.error,
               100 * report.settings.target_error, 100 * accuracy.worst);
    if (probes < grid.cell_count() || moved > 0 || filled > 0) {
      fmt::print("              {} kept: {} moved into the open, {} buried and filled in\n", probes, moved,
                 filled);
    }
    if (check.probes > 0) {
      fmt::print("              {} checked against the reference tracer: {:.2f}% of the error is not noise\n",
                 counted(check.probes, "probe"), 100 * check.bias);
    }
  }
  for (const auto& [probe, accuracy] : report.reflections) {
    fmt::print("  reflection  {}: {} px, noise {:.2f}% (target {:g}%)\n", probe.name, probe.cube.resolution,
               100 * accuracy.error, 100 * report.settings.target_texel_noise());
  }
  fmt::print("  sky         {} px{}\n", report.sky_resolution,
             report.default_sky ? ", the default: white, radiance 1 (set it with --sky)" : "");
  if (report.sun) print_sun(*report.sun, report.sun_mode);
  fmt::print("  {} files, {}, in {}; {}\n", report.files.size(), size_text(report.bytes),
             duration_text(report.seconds), counted(report.warnings.size(), "warning"));
}

OutputJson describe(const JobReport& report) {
  OutputJson grids = OutputJson::array(), reflections = grids, warnings = grids, steps;
  for (const auto& [grid, accuracy, check, probes, moved, filled] : report.grids) {
    grids.push_back({{"name", grid.name},
                     {"probes", probes},
                     {"moved", moved},
                     {"filled", filled},
                     {"error", accuracy.error},
                     {"worst_error", accuracy.worst},
                     {"check", {{"probes", check.probes}, {"bias", check.bias}}},
                     {"capped", accuracy.capped},
                     {"paths", accuracy.paths}});
  }
  for (const auto& [probe, accuracy] : report.reflections) {
    reflections.push_back({{"name", probe.name},
                           {"resolution", probe.cube.resolution},
                           {"noise", accuracy.error},
                           {"capped", accuracy.capped},
                           {"paths", accuracy.paths}});
  }
  for (const Warning& warning : report.warnings)
    warnings.push_back({{"code", warning.code}, {"message", warning.message}});
  for (const auto& [step, seconds] : report.step_seconds) steps[step] = seconds;
  return {{"status", "baked"},
          {"method", report.settings.method == Method::reference ? "reference" : "fast"},
          {"target_error", report.settings.target_error},
          {"triangles", report.triangles},
          {"context_triangles", report.context_triangles},
          {"lights", report.lights},
          {"groups", report.groups},
          {"default_sky", report.default_sky},
          {"sun", report.sun ? describe_sun(*report.sun, report.sun_mode) : OutputJson()},
          {"grids", grids},
          {"reflections", reflections},
          {"files", report.files},
          {"bytes", report.bytes},
          {"seconds", report.seconds},
          {"step_seconds", steps},
          {"warnings", warnings}};
}

}  // namespace

ExitCode run_jobs(const Options& options, JobFunction function) {
  OutputJson levels;
  std::uint64_t triangles = 0, failed = 0;
  for (const JobRequest& request : make_requests(options)) {
    OutputJson level = {{"input", to_utf8(request.input)}, {"output", to_utf8(request.output)}};
    try {
      const JobReport report = function(request, ProgressDisplay(options.quiet).events());
      triangles += report.triangles;
      options.json ? level.update(describe(report)) : print_summary(request, report);
    } catch (const Cancelled&) {
      print_interrupted(request.output);
      return exit_interrupted;
    } catch (const std::exception& error) {
      print_error(message_of(error));
      level.update({{"status", "failed"}, {"message", message_of(error)}});
      ++failed;
    }
    levels.push_back(level);
  }
  if (options.json) {
    fmt::print(
        "{}",
        to_text({{"version", json_version}, {"triangles", triangles}, {"failed", failed}, {"levels", levels}},
                2));
  }
  return failed > 0 ? exit_failed : exit_done;
}

}  // namespace probekiln::cli
