// A bake as a list of results, each with the key of its work. With that work, it makes the files without the
// level.
#pragma once

#include "pipeline/work/fields.h"
#include "pipeline/work/key.h"

namespace probekiln {

// All that a level's light depends on.
struct LightSource {
  InstructionSet instruction_set{};
  Key surfaces{}, lamps{}, sky{};
  TraceSettings settings;
  std::optional<std::string> group;
  std::vector<MaskedLamp>
      masked;  // The first layer bakes the whole shadowmask, and has every lamp in `lamps`.

  [[nodiscard]] Key key() const;
};

// A `kept` result is the previous bake's, and may be of a level that has changed since.
struct GridRecipe {
  GridSpec spec;
  std::vector<LightSource> layers;  // At least one.
  Key level{};  // Of all but the settings. Darkness is a sign of a solid, so even the layout depends on the
                // light.
  bool is_own = true, is_kept = false;

  [[nodiscard]] Key layout_key() const;
  [[nodiscard]] Key block_key(std::size_t layer, const Key& sites, std::size_t block) const;
};

struct CubeRecipe {
  ReflectionSpec spec;
  // At least one. For the sky's own cube, it has only the sky and the instruction set.
  std::vector<LightSource> layers{1};
  bool is_kept = false;

  [[nodiscard]] Key key(std::size_t layer = 0) const;
};

struct SurfaceRecipe {
  SurfaceLabel label;
  SurfaceSpec spec;
  SurfacePlace place;
  Key vertices{};  // Of the lightmap UVs, the order of the vertices, and who sees them.
};

// They are kept or baked as one, by the name "lightmaps".
struct LightmapRecipe {
  std::vector<SurfaceRecipe> surfaces;
  LightSource source;
  std::vector<LightSource> layers;  // What is traced: that, or each of its light groups.
  Audience audience;
  Key unwraps{};  // Of their list, in the store.
  int page_side = 0;
  std::uint32_t page_count = 0;
  bool is_kept = false;

  [[nodiscard]] Key part_key(const LightSource& layer, std::size_t surface, std::size_t part) const;
};

// What blocks depend on in a layout, which a change of light seldom alters.
Key key_of_sites(const GridLayout& layout);

struct InputFile {
  std::string path;            // Absolute, but otherwise as it was written.
  std::optional<Key> content;  // None if it was missing.

  [[nodiscard]] bool is_unchanged() const { return key_of_file(path_from_utf8(path)) == content; }
};

// The parts of a request that say which level is baked, and in what light. Paths are absolute.
struct Origin {
  struct GivenSky {
    glm::vec3 color{};
    std::string image;
    std::optional<Daylight> daylight;
  };

  std::string input, level;
  std::optional<std::string> input_text, gltf_scene;
  std::optional<GivenSky> sky;
  std::optional<SunMode> sun;
  std::optional<float> punctual_scale;
  bool allow_missing_textures = false;
  std::optional<LightmapRequest> lightmaps;
};

struct Recipe {
  Key request{};  // Zero if some results are kept or left out.
  std::vector<InputFile> inputs;
  TraceSettings settings;
  std::set<CubeFormat> formats;
  std::vector<GridRecipe> grids;
  std::vector<CubeRecipe> reflections;
  CubeRecipe sky;
  LightmapRecipe lightmaps;
  std::string sky_group;
  std::vector<LiveLamp> live_lamps;
  std::vector<Door> doors;
  Origin origin;
  std::vector<Key> placements;  // Of the work that chose the grids and probes.
  LevelFacts level;
  bool has_lamps = false;
  Warnings warnings;  // Those from before any tracing.

  // Equal for recipes that give the same files, whether or not any results are kept.
  [[nodiscard]] Key key() const;
};

// What a finished bake leaves for the next.
struct LastBake {
  static constexpr const char* record_name = "last-bake";

  Recipe recipe;
  JobReport report;
  Bytes index;
};

PROBEKILN_FIELDS(LightSource, instruction_set, surfaces, lamps, sky, settings, group, masked)
PROBEKILN_FIELDS(GridRecipe, spec, layers, level, is_own, is_kept)
PROBEKILN_FIELDS(CubeRecipe, spec, layers, is_kept)
PROBEKILN_FIELDS(SurfaceRecipe, label, spec, place, vertices)
PROBEKILN_FIELDS(LightmapRecipe, surfaces, source, layers, audience, unwraps, page_side, page_count, is_kept)
PROBEKILN_FIELDS(InputFile, path, content)
PROBEKILN_FIELDS(Daylight, elevation, azimuth)
PROBEKILN_FIELDS(Origin::GivenSky, color, image, daylight)
PROBEKILN_FIELDS(Origin, input, level, input_text, gltf_scene, sky, sun, punctual_scale,
                 allow_missing_textures, lightmaps)
PROBEKILN_FIELDS(Recipe, request, inputs, settings, formats, grids, reflections, sky, lightmaps, sky_group,
                 live_lamps, doors, origin, placements, level, has_lamps, warnings)
PROBEKILN_FIELDS(LastBake, recipe, report, index)

// Without what only the files record, such as a name or a volume. The baker is given these, so nothing that
// is left out of a key can change its work.
GridSpec traced_part(GridSpec spec);
ReflectionSpec traced_part(ReflectionSpec spec);

// Null if there is none of that name.
template <typename Entry>
const Entry* find_named(const std::vector<Entry>& entries, const std::string& name) {
  const auto found = std::ranges::find(entries, name, [](const Entry& entry) { return entry.spec.name; });
  return found == entries.end() ? nullptr : &*found;
}

// Why the work of one is not that of the other.
Reasons differences(const GridRecipe& before, const GridRecipe& now);
Reasons differences(const CubeRecipe& before, const CubeRecipe& now);
Reasons differences(const LightmapRecipe& before, const LightmapRecipe& now);

}  // namespace probekiln
