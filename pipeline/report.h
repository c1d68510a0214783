// What a job says of itself when it is done.
#pragma once

#include "baker/model/results.h"
#include "formats/bake_file/bake_config.h"
#include "scenes/model/warning.h"

namespace probekiln {

enum class Status { baked, up_to_date, would_bake, prepared, shard };
constexpr std::array<const char*, 5> status_names = {"baked", "up_to_date", "would_bake", "prepared",
                                                     "shard"};

// Why a result is not the previous bake's.
enum class Reason { added, placement, surfaces, lamps, sky, groups, settings, program, forced, cache };
using Reasons = std::set<Reason>;

struct ReasonText {
  const char *code, *words;
};
constexpr std::array<ReasonText, 10> reason_texts = {
    {{"new", "it is new"},
     {"placement", "its own place or settings changed"},
     {"surfaces", "geometry or materials changed"},
     {"lamps", "lamps changed"},
     {"sky", "the sky changed"},
     {"groups", "light groups changed"},
     {"settings", "the quality, method or seed changed"},
     {"program", "the build of probekiln or its instruction set changed"},
     {"forced", "it was forced"},
     {"cache", "its work was not in the cache"}}};

inline std::string in_words(const Reasons& reasons) {
  std::string text;
  for (const Reason reason : reasons)
    text += std::string(text.empty() ? "" : "; ") + reason_texts[static_cast<std::size_t>(reason)].words;
  return text;
}

struct LevelFacts {
  std::uint64_t triangles = 0, context_triangles = 0, lights = 0;
  std::set<std::string> groups;  // Of light.
  bool default_sky = false;
  std::optional<Light> sun;  // The one in the sky image, whatever became of it.
  SunMode sun_mode = SunMode::keep;
  std::vector<std::string> sky_nodes, moving_nodes,
      outline_nodes;                   // Those that became the sky, and those that were left out.
  std::optional<float> player_height;  // If anything was placed automatically.
  std::uint64_t grey_triangles = 0;    // That have no material.
  std::vector<std::string> doors;
  std::uint64_t masked_lamps = 0;  // That the shadowmask has.
};

struct GridReport {
  GridSpec spec;
  Accuracy accuracy;
  GridCheck check;
  std::size_t probes = 0, moved = 0, filled = 0;
  Reasons reasons;
  SeenError seen_error;
};

struct ReflectionReport {
  ReflectionSpec spec;
  Accuracy accuracy;
  Reasons reasons;
};

struct LightmapReport {
  std::size_t mapped = 0, by_vertices = 0, pages = 0;
  int page_size = 0;
  std::size_t unwrapped = 0;
  Accuracy accuracy;
  Reasons reasons;

  [[nodiscard]] bool empty() const { return mapped + by_vertices == 0; }
};

// Errors and counts of probes are known only once a bake is whole.
struct JobReport {
  Status status = Status::baked;
  TraceSettings settings;
  InstructionSet instruction_set{};
  LevelFacts level;
  int sky_resolution = 0;
  Reasons sky_reasons;
  texels::Format texels{};
  float texel_error = 0;  // Of the worst cube.
  std::vector<GridReport> grids;
  std::vector<ReflectionReport> reflections;
  LightmapReport lightmaps;
  std::vector<std::string> files, written, removed;  // Names in the output folder.
  std::vector<std::string> inputs, missing_inputs;   // Absolute paths.
  std::vector<std::string> searched_folders;         // For inputs that were not under their exact names.
  std::uint64_t bytes = 0;
  std::uint64_t parts = 0, traced_parts = 0;  // Of the work that fell to this job. The rest was in the cache.
  std::vector<std::pair<std::string, double>> step_seconds;
  double seconds = 0;
  Warnings warnings;

  [[nodiscard]] bool is_whole() const { return status == Status::baked || status == Status::up_to_date; }
};

}  // namespace probekiln
