// Pictures of a level lit by its bake: as a game would show it, or as clay beside the reference tracer.
#pragma once

#include "baker/model/view.h"
#include "pipeline/request.h"
#include "pipeline/review/bake_state.h"

namespace probekiln {

struct PreviewSettings {
  std::filesystem::path bake;
  std::optional<Camera>
      camera;       // By default the level's own, or else panoramas from a few reflection probes.
  int width = 512;  // Of one picture.
  std::uint32_t samples = 32;
  std::optional<float> exposure;  // By default, each view has its own.
  bool has_reference = false;
  BakeState state;
};

struct PreviewReport {
  struct Row {
    std::string name;
    float exposure;
    float difference;  // The median, over the surfaces in view, relative to the reference.
  };
  std::vector<Row> rows;
  JobReport job;
};

// The request's output is a PNG file.
PreviewReport run_preview(const JobRequest& request, const PreviewSettings& settings,
                          const JobEvents& events);

}  // namespace probekiln
