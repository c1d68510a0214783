// The "grids", "reflections" and "reach" entries of a bake file.
#include "formats/bake_file/placements.h"

#include <bit>
#include <map>
#include <nlohmann/json.hpp>

#include "formats/bake_file/names.h"
#include "scenes/input/errors.h"
#include "scenes/input/unicode.h"
#include "scenes/model/limits.h"

namespace probekiln {
namespace {

std::string read_name(const Field& field) {
  std::string name = field.text();
  const std::string problem = name_problem(name);
  if (!problem.empty()) field.reject(fmt::format("{} cannot name a file: {}", describe(name), problem));
  return name;
}

std::array<double, 6> read_margin(const Field& field) {
  std::array<double, 6> margin{};
  if (field.is_number()) {
    margin.fill(field.number(0, limits::coordinate));
  } else {
    std::copy_n(field.numbers(6, 0, limits::coordinate).begin(), 6, margin.begin());
  }
  return margin;
}

int read_priority(const Field& entry) {
  const auto field = entry.find("priority");
  return field ? static_cast<int>(field->integer(-1'000'000, 1'000'000)) : 0;
}

Box read_box(const Field& field, Box box, double least_half_size = least_size) {
  field.allow_keys({"center", "half_size", "rotation"});
  if (const auto center = field.find("center")) box.center = center->point();
  box.half_size = field["half_size"].vec3(least_half_size, limits::coordinate);
  if (const auto rotation = field.find("rotation")) box.rotation = rotation->rotation();
  return box;
}

// The rotation that stands beside "box" rather than in it.
glm::dquat read_outer_rotation(const Field& entry) {
  const auto rotation = entry.find("rotation"), box = entry.find("box");
  if (!rotation) return {1, 0, 0, 0};
  if (box && box->find("rotation")) entry.reject(R"("rotation" is given both here and in "box"; remove one)");
  return rotation->rotation();
}

glm::dvec3 read_spacing(const Field& field) {
  return field.is_number() ? glm::dvec3(field.number(least_size, limits::coordinate))
                           : field.vec3(least_size, limits::coordinate);
}

glm::ivec3 within_probe_limit(const Field& cause, glm::dvec3 counts) {
  if (const double total = counts.x * counts.y * counts.z; total > limits::grid_probes) {
    cause.reject(fmt::format("that is {:.0f} probes, and the limit is {}", total, limits::grid_probes));
  }
  return counts;
}

glm::ivec3 read_counts(const Field& field) {
  const glm::dvec3 counts = field.vec3(1, limits::grid_probes);
  if (counts != glm::floor(counts)) field.must_be("whole numbers");
  return within_probe_limit(field, counts);
}

void read_plain_lattice(const Field& entry, GridSpec& grid) {
  if (!entry.find("origin")) entry.reject(R"(give either "box" or "origin")");
  grid.origin = entry["origin"].point();
  grid.spacing = read_spacing(entry["spacing"]);
  grid.counts = read_counts(entry["counts"]);
  grid.rotation = read_outer_rotation(entry);
  if (glm::length(grid.spacing * glm::dvec3(grid.counts - 1)) > 4 * limits::coordinate) {
    entry.reject(fmt::format("the grid reaches beyond the limit of {:g} on coordinates", limits::coordinate));
  }
}

glm::dvec3 counts_across(glm::dvec3 size, glm::dvec3 spacing) {
  return glm::round(size / spacing) + 1.0;
}

// From the box's proportions alone, since a level need not be in metres.
double default_spacing(glm::dvec3 size) {
  constexpr double probe_budget = 1000, most_cells = 32;
  for (double spacing = std::max({size.x, size.y, size.z}) / most_cells;; spacing *= 1.02) {
    const glm::dvec3 counts = counts_across(size, glm::dvec3(spacing));
    if (counts.x * counts.y * counts.z <= probe_budget) return std::max(spacing, least_size);
  }
}

// The outer probes stand on the box's faces, because a grid has its full weight only between its probes.
void read_box_lattice(const Field& entry, GridSpec& grid) {
  const auto spacing = entry.find("spacing"), counts = entry.find("counts");
  if (entry.find("origin")) entry.reject(R"(give either "box" or "origin")");
  if (spacing && counts) entry.reject(R"(with a box, give "spacing" or "counts", not both)");
  const Box box = read_box(entry["box"], {entry["box"]["center"].point(), {}, read_outer_rotation(entry)}, 0);
  const glm::dvec3 size = 2.0 * box.half_size;
  const double longest = std::max({size.x, size.y, size.z});
  if (longest < least_size) entry.reject("the box has no size");

  if (counts) {
    grid.counts = read_counts(*counts);
    const glm::dvec3 cell = size / glm::dvec3(glm::max(grid.counts - 1, 1));
    grid.spacing = glm::dvec3(std::max({cell.x, cell.y, cell.z}));
  } else {
    grid.spacing = spacing ? read_spacing(*spacing) : glm::dvec3(default_spacing(size));
    grid.counts = within_probe_limit(spacing.value_or(entry), counts_across(size, grid.spacing));
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (grid.counts[axis] == 1) continue;
    grid.spacing[axis] = size[axis] / (grid.counts[axis] - 1);
    if (grid.spacing[axis] < least_size / 2)
      entry.reject(fmt::format("the box is too thin along {} for {} probes", "XYZ"[axis], grid.counts[axis]));
  }
  grid.rotation = box.rotation;
  grid.origin = box.center - box.rotation * (grid.spacing * glm::dvec3(grid.counts - 1) / 2.0);
  grid.keep = counts ? Keep::all : Keep::open;
}

std::vector<std::string> read_layer_names(const Field& field) {
  std::vector<std::string> names;
  for (const Field& name : field.is_text() ? std::vector{field} : field.items()) names.push_back(name.text());
  return names;
}

Volume read_volume(const Field& entry, glm::dvec3 position) {
  const auto box = entry.find("box"), radius = entry.find("radius");
  if (box.has_value() == radius.has_value()) entry.reject(R"(give either "box" or "radius")");
  Volume volume{{position, {}, read_outer_rotation(entry)}, radius.has_value()};
  if (box) volume.box = read_box(*box, volume.box);
  if (radius) volume.box.half_size = glm::dvec3(radius->number(least_size, limits::coordinate));
  const glm::dvec3 half = volume.box.half_size;
  volume.margin.fill(std::min({half.x, half.y, half.z}) / 10);
  if (const auto margin = entry.find("margin")) {
    if (radius && !margin->is_number()) margin->must_be("one number, for a sphere");
    volume.margin = read_margin(*margin);
  }
  volume.priority = read_priority(entry);
  return volume;
}

template <typename Spec>
void check_names(std::span<const Spec> specs, const char* kind) {
  if (specs.size() > limits::named_entries)
    fail("there are {} {}, and the limit is {}", specs.size(), kind, limits::named_entries);
  std::map<std::string, std::string> seen;
  for (const Spec& spec : specs) {
    const auto [other, is_new] = seen.emplace(fold_case_and_form(spec.name), spec.name);
    if (is_new) continue;
    fail("two {} are named {} and {}; names must differ by more than their case", kind,
         describe(other->second), describe(spec.name));
  }
}

}  // namespace

GridSpec read_grid(const Field& entry) {
  entry.allow_keys(grid_keys);
  GridSpec grid;
  grid.name = read_name(entry["name"]);
  if (entry.find("box")) {
    read_box_lattice(entry, grid);
  } else {
    read_plain_lattice(entry, grid);
  }
  if (const auto margin = entry.find("margin")) grid.margin = read_margin(*margin);
  grid.priority = read_priority(entry);
  if (const auto relocate = entry.find("relocate")) grid.relocate = relocate->boolean();
  if (const auto dering = entry.find("dering")) grid.dering = dering->boolean();
  if (const auto keep = entry.find("keep")) grid.keep = static_cast<Keep>(keep->choice(keep_names));
  if (const auto largest = entry.find("largest_space")) {
    if (grid.keep != Keep::reachable) largest->reject(R"(it needs "keep": "reachable")");
    grid.largest_space = largest->number(least_size, limits::coordinate);
  }
  return grid;
}

ReachHints read_reach(const Field& field) {
  field.allow_keys({"player_height", "starts", "include", "exclude"});
  ReachHints hints;
  if (const auto height = field.find("player_height"))
    hints.player_height = height->number(least_size, limits::coordinate);
  const auto each = [&](const char* key, auto read) {
    const auto list = field.find(key);
    if (!list) return;
    const std::vector<Field> items = list->is_object() ? std::vector{*list} : list->items();
    if (items.size() > limits::named_entries)
      list->reject(fmt::format("the limit is {} entries", limits::named_entries));
    std::ranges::for_each(items, read);
  };
  each("starts", [&](const Field& start) { hints.starts.push_back(start.point()); });
  each("include",
       [&](const Field& box) { hints.included.push_back(read_box(box, {box["center"].point()})); });
  each("exclude",
       [&](const Field& box) { hints.excluded.push_back(read_box(box, {box["center"].point()})); });
  return hints;
}

ReflectionSpec read_reflection(const Field& entry, const CubeSettings& defaults, Warnings& warnings) {
  entry.allow_keys(reflection_keys);
  ReflectionSpec probe;
  probe.name = read_name(entry["name"]);
  const auto box = entry.find("box");
  const bool at_center = !entry.find("position") && box && box->is_object() && box->find("center");
  probe.position = at_center ? (*box)["center"].point() : entry["position"].point();
  probe.volume = read_volume(entry, probe.position);

  const auto projection_box = entry.find("projection_box"), box_projection = entry.find("box_projection");
  if (projection_box) {
    probe.projection = read_box(*projection_box, probe.volume.box);
  } else if (!probe.volume.is_sphere) {
    probe.projection = probe.volume.box;
  }
  if (box_projection && !box_projection->boolean()) {
    probe.projection.reset();
  } else if (box_projection && !probe.projection) {
    box_projection->reject(R"(a sphere has no box to project onto; add a "projection_box")");
  }

  probe.cube = defaults;
  if (const auto resolution = entry.find("resolution"))
    probe.cube.resolution = read_resolution(*resolution, warnings);
  if (const auto shown = entry.find("layers")) probe.shown_layers = read_layer_names(*shown);
  if (const auto hidden = entry.find("exclude_layers")) probe.hidden_layers = read_layer_names(*hidden);
  return probe;
}

void check_layers(const ReflectionSpec& probe, std::span<const std::string> layers) {
  const auto check = [&](const char* key, const std::vector<std::string>& names) {
    for (const std::string& name : names) {
      if (std::find(layers.begin(), layers.end(), name) != layers.end()) continue;
      std::string known;
      for (const std::string& layer : layers) known += (known.empty() ? "" : ", ") + describe(layer);
      fail("\"{}\" names {}, but no node is on that layer; the level has {}", key, describe(name), known);
    }
  };
  if (probe.shown_layers) check("layers", *probe.shown_layers);
  check("exclude_layers", probe.hidden_layers);
}

int read_resolution(const Field& field, Warnings& warnings) {
  return round_resolution(static_cast<int>(field.integer(8, limits::resolution)), field.place(), warnings);
}

int round_resolution(int resolution, const std::string& place, Warnings& warnings) {
  const auto rounded = static_cast<int>(std::bit_ceil(static_cast<unsigned>(resolution)));
  if (rounded != resolution) {
    warnings.push_back(
        {"resolution-rounded",
         fmt::format("{}: {} is not a power of two, and is rounded up to {}", place, resolution, rounded)});
  }
  return rounded;
}

void check_placements(std::span<const GridSpec> grids, std::span<const ReflectionSpec> reflections) {
  check_names(grids, "grids");
  check_names(reflections, "reflection probes");
  std::uint64_t probes = 0, texels = 0;
  for (const GridSpec& grid : grids) probes += grid.cell_count();
  for (const ReflectionSpec& probe : reflections)
    texels += cube::texel_index(cube::face_count, 0, 0, probe.cube.resolution);
  if (probes > limits::grid_probes)
    fail("the grids have {} probes, and the limit is {}", probes, limits::grid_probes);
  if (texels > limits::cube_texels) {
    fail("the reflection probes have {} texels, and the limit is {}; lower the resolution", texels,
         limits::cube_texels);
  }
}

}  // namespace probekiln
