// What the report shows.
#pragma once

#include "baker/model/results.h"
#include "baker/model/view.h"
#include "scenes/model/warning.h"

namespace probekiln {

struct PageContent {
  struct Probe {
    ReflectionSpec spec;
    float noise = 0;
    std::vector<std::pair<float, Panorama>> levels;  // Each with its roughness.
  };

  enum class Cell : std::uint8_t { absent, buried, open, moved };
  struct Grid {
    GridSpec spec;
    float error = 0, worst_error = 0;
    std::vector<Cell> cells;
    std::vector<glm::vec3> light;  // The mean radiance in each.
    SeenError seen_error;
  };

  struct Lightmap {
    std::string caption;
    Panorama image;  // Radiance off white.
  };

  struct LitNode {
    std::string name;
    std::optional<std::uint32_t> page;  // None if it is lit at its vertices.
    glm::ivec2 size{0};
    bool uses_probes = false;
  };

  std::string title, method;
  float target_error = 0;
  std::vector<std::string> notes;  // What the page lacks, and why.
  Warnings warnings;
  std::vector<LevelSection> plans;
  std::vector<Probe> probes;  // The sky is last.
  std::vector<Grid> grids;
  std::vector<Lightmap> lightmaps;
  std::vector<LitNode> lit_nodes;
  float lightmap_noise = 0;
  std::vector<std::pair<std::string, std::uint64_t>> files;
};

}  // namespace probekiln
