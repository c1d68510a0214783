// A bake as a job: files in, files out. Bad input throws an InputError, and cancelling throws Cancelled;
// either leaves the previous bake whole.
#pragma once

#include "baker/model/progress.h"
#include "baker/model/results.h"
#include "formats/bake_file/bake_config.h"
#include "scenes/model/warning.h"

namespace probekiln {

// What is set here overrides the bake file.
struct JobRequest {
  std::filesystem::path input, output;
  std::optional<float> target_error;
  std::optional<std::uint32_t> seed, probe_budget, reflection_budget;
  std::optional<SkySource> sky;
  std::optional<SunMode> sun;
  std::optional<float> punctual_scale;
  std::optional<int> resolution;
  std::optional<std::string> gltf_scene;
  std::set<CubeFormat> formats;
  bool reference = false, allow_missing_textures = false, force = false;
  int threads = 0;  // 0 for every core.
};

struct JobEvents {
  std::function<void(const std::string&)> on_step;  // Each step's progress runs from 0 to 1.
  std::function<void(const Warning&)> on_warning;
  Progress progress;
};

struct JobReport {
  struct Grid {
    GridSpec spec;
    Accuracy accuracy;
    GridCheck check;
    std::size_t probes = 0, moved = 0, filled = 0;
  };
  struct Reflection {
    ReflectionSpec spec;
    Accuracy accuracy;
  };

  TraceSettings settings;
  std::uint64_t triangles = 0, context_triangles = 0, lights = 0;
  std::set<std::string> groups;  // Of light.
  bool default_sky = false;
  int sky_resolution = 0;
  std::optional<Light> sun;  // The one in the sky image, whatever became of it.
  SunMode sun_mode = SunMode::keep;
  std::vector<Grid> grids;
  std::vector<Reflection> reflections;
  std::vector<std::string> files;
  std::uint64_t bytes = 0;
  std::vector<std::pair<std::string, double>> step_seconds;
  double seconds = 0;
  Warnings warnings;
};

// The input is a .gltf, a .glb or a bake file.
JobReport run_bake(const JobRequest& request, const JobEvents& events);

// The input is a .gltf or a .glb, and the output a bake file with the automatic choices.
JobReport run_init(const JobRequest& request, const JobEvents& events);

// The input is a panorama.
JobReport run_prefilter(const JobRequest& request, const JobEvents& events);

}  // namespace probekiln
