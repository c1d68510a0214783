// Chains loading, baking and writing.
#include "pipeline/job.h"

#include "baker/baker.h"
#include "formats/bake_file/placements.h"
#include "formats/bake_file/starter_file.h"
#include "formats/files/bake_files.h"
#include "pipeline/automatic_placement.h"
#include "pipeline/findings.h"
#include "pipeline/level.h"
#include "pipeline/output_folder.h"
#include "pipeline/placement.h"
#include "pipeline/steps.h"
#include "runtime/conventions/file_layout.h"
#include "scenes/edits/context.h"
#include "scenes/input/errors.h"

namespace probekiln {
namespace {

std::vector<std::string> file_names(const Plan& plan, const std::set<CubeFormat>& formats) {
  std::vector<std::string> names = cube_file_names("sky", formats);
  for (const GridSpec& grid : plan.grids) names.push_back(grid_file_name(grid.name));
  for (const ReflectionSpec& probe : plan.reflections) {
    for (std::string& name : cube_file_names(probe.name, formats)) names.push_back(std::move(name));
  }
  names.emplace_back(manifest_name);
  return names;
}

class Job {
 public:
  Job(const JobRequest& request, const JobEvents& events) : request_(request), events_(events) {}

  JobReport bake() {
    const LoadedLevel level = load();
    Plan plan = place_own(level.scene);
    step("placing");
    const TracedLevel traced(level.scene);
    warn_of_buried_probes(traced, plan);
    const std::size_t own_grids = plan.grids.size();
    const Plan chosen = choose_automatically(config_, traced, plan, events_.progress);
    plan.grids.insert(plan.grids.end(), chosen.grids.begin(), chosen.grids.end());
    plan.reflections.insert(plan.reflections.end(), chosen.reflections.begin(), chosen.reflections.end());
    within(to_utf8(request_.input), [&] { check_placements(plan.grids, plan.reflections); });

    OutputFolder output(request_.output, file_names(plan, config_.formats));
    lighting_.settings = config_.trace;
    if (!plan.grids.empty() || !plan.reflections.empty()) trace(traced, plan);
    const bool has_lamps = std::ranges::any_of(
        level.scene.lights, [](const Light& light) { return light.mode != LightMode::off; });
    review_lighting(lighting_, own_grids, has_lamps, report_.warnings);
    return finish(level, output);
  }

  JobReport init() {
    if (!is_level(request_.input)) fail("{}: init takes a .gltf or a .glb", to_utf8(request_.input));
    if (!request_.force && std::filesystem::exists(request_.output))
      fail("{} is already there; give another name with -o, or replace it with --force",
           to_utf8(request_.output));
    const LoadedLevel level = load();
    const Plan own = place_own(level.scene);
    step("placing");
    const Plan chosen = choose_automatically(config_, TracedLevel(level.scene), own, events_.progress);
    config_.grids.listed = chosen.grids;
    config_.reflections.listed = chosen.reflections;
    for (const GridSpec& grid : chosen.grids) report_.grids.push_back({grid});
    for (const ReflectionSpec& probe : chosen.reflections) report_.reflections.push_back({probe});
    step("writing");
    const std::filesystem::path folder = std::filesystem::absolute(request_.output).parent_path();
    replace_file(request_.output, as_bytes(write_starter_file(config_, folder)));
    steps_.end();
    return std::move(report_);
  }

  JobReport prefilter() {
    step("loading");
    apply_overrides(request_, config_, report_.warnings);
    config_.sky = {.image = request_.input};
    const LoadedLevel level = load_sky_only(config_, report_.warnings);
    OutputFolder output(request_.output, file_names({}, config_.formats));
    return finish(level, output);
  }

 private:
  void step(const std::string& name) { steps_.start(name); }

  LoadedLevel load() {
    step("loading");
    config_ = read_config(request_.input, report_.warnings);
    apply_overrides(request_, config_, report_.warnings);
    LoadedLevel level = load_level(config_, request_.input, report_.warnings);
    report_.context_triangles = context_triangle_count(level.scene);
    report_.triangles = triangle_count(level.scene) - report_.context_triangles;
    report_.lights = level.scene.lights.size();
    report_.groups = light_groups(level.scene);
    if (report_.groups == std::set<std::string>{default_group}) report_.groups.clear();
    return level;
  }

  Plan place_own(const Scene& scene) {
    return within(to_utf8(request_.input), [&] {
      return place_probes(config_, scene, request_.resolution.has_value(), report_.warnings);
    });
  }

  void warn_of_buried_probes(const TracedLevel& level, const Plan& plan) {
    for (const ReflectionSpec& probe : plan.reflections) {
      if (!level.is_buried(probe)) continue;
      report_.warnings.push_back(
          {"buried-probe",
           fmt::format(R"(reflection probe "{}" is inside a solid or on a surface; move it into the open)",
                       probe.name)});
    }
  }

  void trace(const TracedLevel& level, const Plan& plan) {
    step("preparing");
    const Baker baker(level, config_.trace, events_.progress, plan.reflections.empty());
    if (!plan.grids.empty()) step("grids");
    lighting_.grids = baker.bake_grids(plan.grids, events_.progress);
    for (const BakedGrid& grid : lighting_.grids) {
      const auto filled = static_cast<std::size_t>(std::ranges::count(grid.valid, 0));
      report_.grids.push_back({grid.spec, grid.accuracy, grid.check, grid.probes.size(), grid.moved, filled});
    }
    if (!plan.reflections.empty()) step("reflections");
    const Progress each = events_.progress.part(1 / static_cast<double>(plan.reflections.size()));
    for (const ReflectionSpec& probe : plan.reflections) {
      const BakedCube& cube = lighting_.reflections.emplace_back(baker.bake_reflection(probe, each));
      report_.reflections.push_back({probe, cube.accuracy});
    }
  }

  JobReport finish(const LoadedLevel& level, OutputFolder& output) {
    step("sky");
    lighting_.sky = bake_sky(level.scene.sky, config_.cube, events_.progress);
    lighting_.sky_group = level.scene.sky.group;
    report_.settings = lighting_.settings = config_.trace;
    report_.default_sky = !config_.sky;
    report_.sky_resolution = config_.cube.resolution;
    report_.sun = level.sun;
    report_.sun_mode = config_.sun;

    step("writing");
    const auto count = [this](std::string_view name, ByteSpan bytes) {
      report_.files.emplace_back(name);
      report_.bytes += bytes.size();
    };
    const Bytes index = encode_bake(lighting_, config_.formats, [&](const std::string& name, ByteSpan bytes) {
      events_.progress.check();
      output.stage(name, bytes);
      count(name, bytes);
    });
    output.commit(index);
    count(layout::index_name, index);
    steps_.end();
    return std::move(report_);
  }

  const JobRequest& request_;
  const JobEvents& events_;

  BakeConfig config_;
  Lighting lighting_;
  JobReport report_;
  Steps steps_{events_, report_};
};

JobReport run(const JobRequest& request, const JobEvents& events, JobReport (Job::*work)()) {
  JobReport report;
  with_threads(request.threads, [&] { report = (Job(request, events).*work)(); });
  return report;
}

}  // namespace

JobReport run_bake(const JobRequest& request, const JobEvents& events) {
  return run(request, events, &Job::bake);
}

JobReport run_init(const JobRequest& request, const JobEvents& events) {
  return run(request, events, &Job::init);
}

JobReport run_prefilter(const JobRequest& request, const JobEvents& events) {
  return run(request, events, &Job::prefilter);
}

}  // namespace probekiln
