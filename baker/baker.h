// The baker's front door: a scene and settings in, lighting out.
#pragma once

#include "baker/grid/bake_grid.h"
#include "baker/lightmap/bake_surface.h"

namespace probekiln {

// A level in one light: all of it, or one light group's. Each result depends only on the scene, the settings
// and its own description. Work runs on the current TBB arena, and the scene must outlive this.
class Baker {
 public:
  // This solves the radiance cache, which is most of a small bake's time.
  Baker(const TracedScene& scene, const TraceSettings& settings, const std::optional<std::string>& group = {},
        const Progress& progress = {});

  // `solved` is what solved_light() gave for the same arguments.
  Baker(const TracedScene& scene, const TraceSettings& settings, const std::optional<std::string>& group,
        std::span<const std::uint8_t> solved);

  [[nodiscard]] std::vector<std::uint8_t> solved_light() const;

  // After this, blocks and parts of surfaces also have what each door changes, and these lamps' shadows.
  void add_changes(std::span<const MaskedLamp> masked, const Progress& progress = {});

  [[nodiscard]] BlockLight bake_block(const GridSpec& spec, const GridLayout& layout, std::size_t block,
                                      const Progress& progress = {}) const;
  [[nodiscard]] SurfacePart bake_surface_part(const SurfaceJob& job, std::size_t part,
                                              const Progress& progress = {}) const;
  [[nodiscard]] BakedCube bake_reflection(const ReflectionSpec& spec, const Progress& progress = {}) const;

  // The same, and again for each door that shows in it.
  [[nodiscard]] CubeStates bake_reflection_states(const ReflectionSpec& spec,
                                                  const Progress& progress = {}) const;

  // Roughly what each of those will take, in a probe's paths. Blocks and cubes are rehearsed, at about a
  // fiftieth of that.
  [[nodiscard]] double block_cost(const GridSpec& spec, const GridLayout& layout, std::size_t block,
                                  const Progress& progress = {}) const;
  [[nodiscard]] double surface_part_cost(const SurfaceSpec& spec, std::size_t part) const;
  [[nodiscard]] double reflection_cost(const ReflectionSpec& spec, const Progress& progress = {}) const;

 private:
  [[nodiscard]] PathTracer tracer() const;
  [[nodiscard]] PathTracer cube_tracer() const;

  [[nodiscard]] BakedCube capture(const PathTracer& tracer, const ReflectionSpec& spec,
                                  const Progress& progress) const;

  TraceSettings settings_;
  const TracedScene& whole_;
  std::unique_ptr<const TracedScene> group_scene_;
  const TracedScene& scene_;
  std::optional<RadianceCache> cache_;  // For the fast method.
  CausticGuide caustics_{scene_};       // For the reference method, and the check.
  mutable SurfaceMeshes surface_meshes_;
  std::vector<OpenDoor> doors_;
  Shadowmask shadowmask_;
};

BakedCube bake_sky(const Sky& sky, const CubeSettings& settings, const Progress& progress = {});

}  // namespace probekiln
