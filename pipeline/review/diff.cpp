// Both bakes are sampled as a game would, so they need not have the same grids or probes.
#include "pipeline/review/diff.h"

#include <map>
#include <numbers>

#include "pipeline/review/bake_state.h"
#include "pipeline/review/surface_samples.h"

namespace probekiln {
namespace {

// A place is a box of this many probes a side. One probe's change would be mostly noise, and a whole grid's
// would hide one room's.
constexpr int place_side = 4;
constexpr std::size_t most_places = 5;

// Light that is this many times darker than the typical counts as that bright.
constexpr double darkest = 64;

// Cubes are compared at a roughness that blurs away their noise.
constexpr float compared_roughness = 0.3F;
constexpr int compared_side = 16;

struct Sample {
  glm::vec3 position;
  double difference, before, after;  // Squared.
  std::uint32_t place = 0;
};

LightChange::Place summarise(std::span<const Sample> samples, double floor) {
  glm::dvec3 center(0);
  double squares = 0, before = 0, after = 0;
  for (const Sample& sample : samples) {
    const double square = sample.difference / std::max({sample.before, sample.after, floor});
    squares += square;
    center += glm::dvec3(sample.position) * square;
    before += std::sqrt(sample.before);
    after += std::sqrt(sample.after);
  }
  return {squares > 0 ? glm::vec3(center / squares) : samples[0].position,
          static_cast<float>(std::sqrt(squares / static_cast<double>(samples.size()))),
          static_cast<float>((after - before) / std::max({before, after, 1e-300}))};
}

// `nodes` name the places, if they are such.
void measure(std::vector<Sample> samples, LightChange& change, std::span<const std::string> nodes = {}) {
  if (samples.empty()) return;
  double typical = 0;
  for (const Sample& sample : samples)
    typical += std::pow(std::max(sample.before, sample.after), 0.25) / static_cast<double>(samples.size());
  const double floor = std::max(std::pow(typical * typical / darkest, 2), 1e-300);
  change.change = summarise(samples, floor).change;
  std::ranges::stable_sort(samples, {}, &Sample::place);
  for (auto first = samples.begin(), end = first; first != samples.end(); first = end) {
    while (end != samples.end() && end->place == first->place) ++end;
    LightChange::Place place = summarise({first, end}, floor);
    if (!nodes.empty()) place.node = nodes[first->place];
    if (place.change > 0) change.places.push_back(place);
  }
  std::ranges::stable_sort(change.places, std::greater(), &LightChange::Place::change);
  change.places.resize(std::min(change.places.size(), most_places));
}

struct Pair {
  pk::Bake before, after;

  [[nodiscard]] auto shut_lights() const {
    return
        [this](pk_vec3 at) { return std::pair(pk_bake_sh9(before.get(), at), pk_bake_sh9(after.get(), at)); };
  }

  // At the open probes of a grid of either. lights(position) gives the old and the new.
  static void sample_grid(const pk_grid* grid, const auto& lights, std::vector<Sample>& samples) {
    const pk_grid_info info = grid_info(grid);
    const GridSpec cells{.counts = {info.counts[0], info.counts[1], info.counts[2]}},
        places{.counts = glm::max(cells.counts / place_side, 1)};
    const std::uint32_t first_place = samples.empty() ? 0 : 1U << 31;
    pk_grid_probe probe{.struct_size = sizeof probe};
    for (std::uint32_t i = 0; pk_grid_get_probe(grid, i, &probe) == PK_OK; ++i) {
      if (!probe.valid) continue;
      const auto [old_sh, new_sh] = lights(probe.position);
      const RadianceSh old_light = to_sh(old_sh), new_light = to_sh(new_sh);
      RadianceSh difference = new_light;
      difference.add(old_light, -1);
      samples.push_back(
          {to_glm(probe.position), difference.irradiance_norm_squared(), old_light.irradiance_norm_squared(),
           new_light.irradiance_norm_squared(),
           first_place + places.number(glm::min(cells.cell(i) / place_side, places.counts - 1))});
    }
  }

  // A probe that one of them lacks is held against what that one reflects in its place.
  [[nodiscard]] std::vector<Sample> sample_cube(const std::string& name, pk_vec3 position) const {
    const auto look = [&](const pk::Bake& bake, std::optional<std::uint32_t> index, pk_vec3 direction) {
      if (!index)
        return glm::dvec3(to_glm(pk_bake_radiance(bake.get(), position, direction, compared_roughness)));
      const pk_probe_info probe = probe_info(bake, *index);
      return glm::dvec3(probe.cube
                            ? to_glm(pk_cube_radiance(probe.cube, direction, compared_roughness))
                            : to_glm(pk_sh9_irradiance(&probe.sh, direction)) / std::numbers::pi_v<float>);
    };
    const auto old_index = find_probe(before, name), new_index = find_probe(after, name);
    std::vector<Sample> samples;
    for (int i = 0; i < cube::face_count * compared_side * compared_side; ++i) {
      const auto [x, y, z] = cube::direction_of_texel(i, compared_side);
      const glm::dvec3 a = look(before, old_index, {x, y, z}), b = look(after, new_index, {x, y, z});
      samples.push_back({to_glm(position), glm::dot(a - b, a - b), glm::dot(a, a), glm::dot(b, b)});
    }
    return samples;
  }
};

template <typename T>
using ByName = std::map<std::string, std::array<std::optional<T>, 2>>;

template <typename T>
Presence presence_of(const std::array<std::optional<T>, 2>& sides) {
  return !sides[0] ? Presence::added : !sides[1] ? Presence::removed : Presence::both;
}

LightChange diff_lightmaps(const Pair& pair) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> old_surfaces;
  for (std::uint32_t i = 0; i < pk_bake_surface_count(pair.before.get()); ++i)
    old_surfaces[{surface_info(pair.before, i).node, surface_info(pair.before, i).copy}] = i;
  std::vector<Sample> samples;
  std::vector<std::string> nodes;
  for (std::uint32_t i = 0; i < pk_bake_surface_count(pair.after.get()); ++i) {
    const pk_surface_info info = surface_info(pair.after, i);
    nodes.push_back(*info.name ? info.name : fmt::format("nodes[{}]", info.node));
    const auto old = old_surfaces.find({info.node, info.copy});
    if (old == old_surfaces.end()) continue;
    for (const auto& [before, after] : sample_surfaces({&pair.before, &pair.after}, {old->second, i})) {
      const glm::dvec3 a = before, b = after;
      samples.push_back({{}, glm::dot(a - b, a - b), glm::dot(a, a), glm::dot(b, b), i});
    }
  }
  LightChange change{"lightmaps", "lightmaps",
                     old_surfaces.empty() ? Presence::added
                     : nodes.empty()      ? Presence::removed
                                          : Presence::both};
  measure(std::move(samples), change, nodes);
  return change;
}

// The new bake's grids, with every door of both open.
void diff_open_grids(const Pair& pair, std::vector<LightChange>& changes) {
  const auto opened = [](const pk::Bake& bake) {
    return StatedBake(bake,
                      pk_bake_door_count(bake.get()) > 0 ? BakeState{.openings = {{"*", 1}}} : BakeState());
  };
  const StatedBake before = opened(pair.before), after = opened(pair.after);
  const auto lights = [&](pk_vec3 at) {
    return std::pair(pk_set_sh9(before.set.get(), at), pk_set_sh9(after.set.get(), at));
  };
  for (std::uint32_t i = 0; i < pk_bake_grid_count(pair.after.get()); ++i) {
    std::vector<Sample> samples;
    Pair::sample_grid(pk_bake_grid(pair.after.get(), i), lights, samples);
    measure(std::move(samples),
            changes.emplace_back(LightChange{"doors", pk_bake_grid_name(pair.after.get(), i)}));
  }
}

bool is_same_lattice(const pk_grid* a, const pk_grid* b) {
  const pk_grid_info x = grid_info(a), y = grid_info(b);
  return to_glm(x.origin) == to_glm(y.origin) && to_glm(x.spacing) == to_glm(y.spacing) &&
         std::ranges::equal(x.counts, y.counts);
}

}  // namespace

std::vector<LightChange> diff_bakes(const std::filesystem::path& old_folder,
                                    const std::filesystem::path& new_folder) {
  const Pair pair{load_bake(old_folder), load_bake(new_folder)};
  ByName<const pk_grid*> grids;
  ByName<pk_vec3> probes;
  for (int side = 0; side < 2; ++side) {
    const pk::Bake& bake = side == 0 ? pair.before : pair.after;
    for (std::uint32_t i = 0; i < pk_bake_grid_count(bake.get()); ++i)
      grids[pk_bake_grid_name(bake.get(), i)][side] = pk_bake_grid(bake.get(), i);
    for (std::uint32_t i = 0; i < pk_bake_probe_count(bake.get()); ++i)
      probes[probe_info(bake, i).name][side] = probe_info(bake, i).position;
  }
  std::vector<LightChange> changes;
  for (const auto& [name, sides] : grids) {
    std::vector<Sample> samples;
    if (sides[1]) Pair::sample_grid(*sides[1], pair.shut_lights(), samples);
    if (sides[0] && !(sides[1] && is_same_lattice(*sides[0], *sides[1])))
      Pair::sample_grid(*sides[0], pair.shut_lights(), samples);
    measure(std::move(samples), changes.emplace_back(LightChange{"grid", name, presence_of(sides)}));
  }
  if (pk_bake_door_count(pair.before.get()) + pk_bake_door_count(pair.after.get()) > 0)
    diff_open_grids(pair, changes);
  for (const auto& [name, sides] : probes) {
    measure(pair.sample_cube(name, sides[1] ? *sides[1] : *sides[0]),
            changes.emplace_back(LightChange{"reflection", name, presence_of(sides)}));
  }
  if (pk_bake_surface_count(pair.before.get()) + pk_bake_surface_count(pair.after.get()) > 0)
    changes.push_back(diff_lightmaps(pair));
  measure(pair.sample_cube("sky", {}), changes.emplace_back(LightChange{"sky", "sky"}));
  return changes;
}

}  // namespace probekiln
