// Chains loading, baking and writing.
#include "pipeline/job.h"

#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <chrono>

#include "baker/baker.h"
#include "formats/files/bake_files.h"
#include "pipeline/level.h"
#include "pipeline/output_folder.h"
#include "pipeline/placement.h"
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
    step("loading");
    config_ = read_config(request_.input, report_.warnings);
    apply_overrides(request_, config_, report_.warnings);
    const LoadedLevel level = load_level(config_, request_.input, report_.warnings);
    const Scene& scene = level.scene;
    const Plan plan = within(to_utf8(request_.input), [&] {
      return place_probes(config_, scene, request_.resolution.has_value(), report_.warnings);
    });
    OutputFolder output(request_.output, file_names(plan, config_.formats));
    report_.context_triangles = context_triangle_count(scene);
    report_.triangles = triangle_count(scene) - report_.context_triangles;
    report_.lights = scene.lights.size();
    if (!plan.grids.empty() || !plan.reflections.empty()) trace(scene, plan);
    return finish(level, output);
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
  using Clock = std::chrono::steady_clock;

  // Ends the step before, and passes on its warnings.
  void end_step() {
    const double seconds = std::chrono::duration<double>(Clock::now() - start_).count();
    if (!report_.step_seconds.empty()) report_.step_seconds.back().second = seconds - report_.seconds;
    report_.seconds = seconds;
    for (; told_ < report_.warnings.size(); ++told_) {
      if (events_.on_warning) events_.on_warning(report_.warnings[told_]);
    }
  }

  void step(const std::string& name) {
    end_step();
    events_.progress.check();
    report_.step_seconds.emplace_back(name, 0);
    if (events_.on_step) events_.on_step(name);
  }

  void warn_if_capped(const std::string& what, const char* units, const Accuracy& accuracy) {
    if (accuracy.capped == 0) return;
    report_.warnings.push_back(
        {"sample-cap",
         fmt::format("{}: {} {} reached the cap on samples short of the target; the worst error is {:.1f}%",
                     what, accuracy.capped, units, 100 * accuracy.worst)});
  }

  void trace(const Scene& scene, const Plan& plan) {
    step("preparing");
    const Baker baker(scene, config_.trace, events_.progress);
    if (!plan.grids.empty()) step("grids");
    lighting_.grids = baker.bake_grids(plan.grids, events_.progress);
    for (const BakedGrid& grid : lighting_.grids) {
      report_.grids.push_back({grid.spec, grid.accuracy, grid.check});
      if (grid.misses_target) {
        report_.warnings.push_back(
            {"missed-target",
             fmt::format("grid \"{}\": a check against the reference tracer puts the error at {:.1f}%, over "
                         "the target of {:g}%; bake with a lower --error, or with --reference",
                         grid.spec.name, 100 * grid.accuracy.error, 100 * config_.trace.target_error)});
      }
      warn_if_capped(fmt::format("grid \"{}\"", grid.spec.name), "probes", grid.accuracy);
    }
    if (!plan.reflections.empty()) step("reflections");
    const Progress each = events_.progress.part(1 / static_cast<double>(plan.reflections.size()));
    for (const ReflectionSpec& probe : plan.reflections) {
      const BakedCube& cube = lighting_.reflections.emplace_back(baker.bake_reflection(probe, each));
      report_.reflections.push_back({probe, cube.accuracy});
      warn_if_capped(fmt::format("reflection probe \"{}\"", probe.name), "texels", cube.accuracy);
    }
  }

  JobReport finish(const LoadedLevel& level, OutputFolder& output) {
    step("sky");
    lighting_.sky = bake_sky(level.scene.sky, config_.cube, events_.progress);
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
    end_step();
    return std::move(report_);
  }

  const JobRequest& request_;
  const JobEvents& events_;
  Clock::time_point start_ = Clock::now();
  BakeConfig config_;
  Lighting lighting_;
  JobReport report_;
  std::size_t told_ = 0;
};

JobReport run(const JobRequest& request, const JobEvents& events, JobReport (Job::*work)()) {
  const int threads = request.threads > 0 ? request.threads : tbb::this_task_arena::max_concurrency();
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  return tbb::task_arena(threads).execute([&] { return (Job(request, events).*work)(); });
}

}  // namespace

JobReport run_bake(const JobRequest& request, const JobEvents& events) {
  return run(request, events, &Job::bake);
}

JobReport run_prefilter(const JobRequest& request, const JobEvents& events) {
  return run(request, events, &Job::prefilter);
}

}  // namespace probekiln
