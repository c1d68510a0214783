// Everything that a bake file can say.
#pragma once

#include <array>
#include <set>
#include <string_view>

#include "baker/model/settings.h"
#include "scenes/model/edits.h"

namespace probekiln {

enum class CubeFormat { ktx2, ktx, exr };
constexpr std::array<const char*, 3> cube_format_names = {"ktx2", "ktx", "exr"};

constexpr std::array<const char*, 3> quality_names = {"draft", "normal", "high"};
constexpr std::array<float, 3> quality_errors = {0.05F, 0.02F, 0.005F};
constexpr double least_error = 0.001, greatest_error = 0.5;

constexpr int least_probe_budget = 32, greatest_probe_budget = 4'000'000, greatest_reflection_budget = 1024;

// A list of grids or of reflection probes.
template <typename Spec>
struct Placements {
  std::vector<Spec> listed;
  bool markers = true, automatic = true;
};

struct BakeConfig {
  std::filesystem::path scene;
  std::string gltf_scene;
  bool allow_missing_textures = false;
  std::optional<SkySource> sky;  // None for the default.
  SunMode sun = SunMode::keep;
  SceneEdits edits;
  std::vector<ContextLevel> context;
  TraceSettings trace;
  std::set<CubeFormat> formats = {CubeFormat::ktx2, CubeFormat::exr};
  CubeSettings cube;
  Placements<GridSpec> grids;
  Placements<ReflectionSpec> reflections;
  PlacementBudget budget;
};

}  // namespace probekiln
