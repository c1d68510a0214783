// The "grids" and "reflections" entries of a bake file.
#include "formats/bake_file/placements.h"

#include <bit>
#include <map>
#include <nlohmann/json.hpp>

#include "formats/bake_file/names.h"
#include "scenes/input/errors.h"
#include "scenes/model/limits.h"

namespace probekiln {
namespace {

constexpr double least_size = 1e-6;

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

Box read_box(const Field& field, Box box) {
  field.allow_keys({"center", "half_size", "rotation"});
  if (const auto center = field.find("center")) box.center = center->point();
  box.half_size = field["half_size"].vec3(least_size, limits::coordinate);
  if (const auto rotation = field.find("rotation")) box.rotation = rotation->rotation();
  return box;
}

Volume read_volume(const Field& entry, glm::dvec3 position) {
  const auto box = entry.find("box"), radius = entry.find("radius");
  if (box.has_value() == radius.has_value()) entry.reject(R"(give either "box" or "radius")");
  Volume volume{{position}, radius.has_value()};
  if (const auto rotation = entry.find("rotation")) {
    if (box && box->find("rotation"))
      entry.reject(R"("rotation" is given both here and in "box"; remove one)");
    volume.box.rotation = rotation->rotation();
  }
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
  std::map<std::u32string, std::string> seen;
  for (const Spec& spec : specs) {
    const auto [other, is_new] = seen.emplace(fold_case(spec.name), spec.name);
    if (is_new) continue;
    fail("two {} are named {} and {}; names must differ by more than their case", kind,
         describe(other->second), describe(spec.name));
  }
}

}  // namespace

GridSpec read_grid(const Field& entry) {
  entry.allow_keys(
      {"name", "origin", "spacing", "counts", "rotation", "margin", "priority", "relocate", "dering"});
  GridSpec grid;
  grid.name = read_name(entry["name"]);
  grid.origin = entry["origin"].point();
  const Field spacing = entry["spacing"], counts = entry["counts"];
  grid.spacing = spacing.is_number() ? glm::dvec3(spacing.number(least_size, limits::coordinate))
                                     : spacing.vec3(least_size, limits::coordinate);
  const glm::dvec3 count = counts.vec3(1, limits::grid_probes);
  if (count != glm::floor(count)) counts.must_be("whole numbers");
  if (const double total = count.x * count.y * count.z; total > limits::grid_probes) {
    counts.reject(fmt::format("that is {:.0f} probes, and the limit is {}", total, limits::grid_probes));
  }
  grid.counts = count;
  if (glm::length(grid.spacing * (count - 1.0)) > 4 * limits::coordinate) {
    entry.reject(fmt::format("the grid reaches beyond the limit of {:g} on coordinates", limits::coordinate));
  }
  if (const auto rotation = entry.find("rotation")) grid.rotation = rotation->rotation();
  if (const auto margin = entry.find("margin")) grid.margin = read_margin(*margin);
  grid.priority = read_priority(entry);
  if (const auto relocate = entry.find("relocate")) grid.relocate = relocate->boolean();
  if (const auto dering = entry.find("dering")) grid.dering = dering->boolean();
  return grid;
}

ReflectionSpec read_reflection(const Field& entry, const CubeSettings& defaults, Warnings& warnings) {
  entry.allow_keys({"name", "position", "box", "radius", "rotation", "margin", "priority", "box_projection",
                    "projection_box", "resolution"});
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
  return probe;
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
  for (const GridSpec& grid : grids) probes += grid.probe_count();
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
