// Writes each marker as a bake-file entry, so that one reader gives both their defaults and their checks.
#include "formats/markers/markers.h"

#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "formats/bake_file/names.h"
#include "formats/bake_file/placements.h"
#include "formats/markers/marker_box.h"
#include "formats/markers/properties.h"
#include "scenes/input/errors.h"
#include "scenes/input/files.h"
#include "scenes/input/unicode.h"
#include "scenes/model/limits.h"

namespace probekiln {
namespace {

struct Marker {
  std::string place;  // The node, for messages.
  MarkerBox shape;
  Json entry;

  [[nodiscard]] Field field() const { return {entry, place}; }
  [[nodiscard]] std::string name() const { return field()["name"].text(); }
};

std::string trimmed(std::string text) {
  text.erase(text.find_last_not_of(' ') + 1);
  return text.erase(0, text.find_first_not_of(' '));
}

// For each node, whether it or one below it has a mesh, a lamp or a camera.
std::vector<bool> find_holders(const Scene& scene) {
  std::vector<bool> holds(scene.nodes.size());
  for (std::size_t i = holds.size(); i-- > 0;) {
    const Node& node = scene.nodes[i];
    if (!node.is_empty) holds[i] = true;
    if (holds[i] && node.parent >= 0) holds[node.parent] = true;
  }
  return holds;
}

std::vector<Marker> find_markers(const Scene& scene, std::string_view prefix,
                                 std::span<const std::string_view> keys, Warnings& warnings) {
  const std::vector<bool> holds = find_holders(scene);
  std::vector<Marker> markers;
  std::vector<std::string> namesakes;
  for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
    const Node& node = scene.nodes[i];
    if (node.is_context || ascii_lower(node.name.substr(0, prefix.size())) != prefix) continue;
    const std::string place = "node " + describe(node.name);
    Json entry = node.is_empty ? read_marker_properties(node.extras, keys, place, warnings) : Json::object();
    // three.js copies every node's name into its extras.
    if (entry.contains("name") && entry["name"] == node.name) entry.erase("name");
    // Exporters wrap meshes in empties that take their names, so such an empty has to show that it is ours.
    if (holds[i] && entry.empty()) {
      namesakes.push_back(place);
      continue;
    }
    entry.emplace("name", trimmed(node.name.substr(prefix.size())));
    markers.push_back({place, box_of_marker(node.transform), std::move(entry)});
  }
  if (!namesakes.empty()) {
    const std::string others =
        namesakes.size() > 1 ? fmt::format(" (and {} more like it)", namesakes.size() - 1) : "";
    warnings.push_back({"not-a-marker", fmt::format("{}{} is named like a marker, but holds a mesh, a lamp "
                                                    "or a camera, so it places nothing; a marker is an empty",
                                                    namesakes.front(), others)});
  }
  return markers;
}

// Copies of a prefab bring markers of one name, which the artist cannot rename one by one.
void number_repeated_names(std::vector<Marker>& markers, std::set<std::string> taken, Warnings& warnings) {
  for (const Marker& marker : markers) taken.insert(fold_case_and_form(marker.name()));
  std::map<std::string, int> last_numbers;
  for (Marker& marker : markers) {
    const std::string name = marker.name();
    int& number = last_numbers[fold_case_and_form(name)];
    if (++number == 1) continue;
    while (!taken.insert(fold_case_and_form(fmt::format("{}-{}", name, number))).second) ++number;
    marker.entry["name"] = fmt::format("{}-{}", name, number);
    warnings.push_back(
        {"marker-renamed", fmt::format("{}: an earlier marker has the name {}, so this one is baked as {}",
                                       marker.place, describe(name), describe(marker.entry["name"]))});
  }
}

template <typename Spec>
std::vector<Marker> unlisted(std::vector<Marker> markers, const std::vector<Spec>& listed,
                             Warnings& warnings) {
  std::set<std::string> names;
  for (const Spec& spec : listed) names.insert(fold_case_and_form(spec.name));
  std::erase_if(markers,
                [&](const Marker& marker) { return names.contains(fold_case_and_form(marker.name())); });
  number_repeated_names(markers, std::move(names), warnings);
  return markers;
}

Json to_json(glm::dvec3 v) {
  return {v.x, v.y, v.z};
}

Json to_json(glm::dquat q) {
  return {q.x, q.y, q.z, q.w};
}

// Takes from the transform whatever the properties leave out of "box". At least `axes` must have a length.
void complete_box(Marker& marker, int axes) {
  Json& box = *marker.entry.emplace("box", Json::object()).first;
  if (!box.is_object()) return;
  const Box& shape = marker.shape.box;
  box.emplace("center", to_json(shape.center));
  if (box.emplace("half_size", to_json(shape.half_size)).second) {
    for (int axis = 0; axis < 3; ++axis) axes -= shape.half_size[axis] >= least_size ? 1 : 0;
    if (axes > 0)
      marker.field().reject(
          "its scale, or a parent's, is zero; scale it to half the size of the space it covers");
  }
  if (!marker.entry.contains("rotation")) box.emplace("rotation", to_json(shape.rotation));
}

// A mirrored copy of a room keeps each margin at the same wall.
void mirror_margin(const Marker& marker, std::array<double, 6>& margin) {
  if (marker.shape.mirrored_axis < 0) return;
  const std::size_t low_face = 2 * static_cast<std::size_t>(marker.shape.mirrored_axis);
  std::swap(margin[low_face], margin[low_face + 1]);
}

// Blender's panel for custom properties has no list of strings.
void split_at_commas(Json& entry, const char* key) {
  if (!entry.contains(key) || !entry[key].is_string()) return;
  const std::string text = entry[key];
  entry[key] = Json::array();
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find(',', start), text.size());
    if (const std::string name = trimmed(text.substr(start, end - start)); !name.empty())
      entry[key].push_back(name);
  }
  if (entry[key].empty()) entry.erase(key);
}

GridSpec grid_of(Marker& marker) {
  if (marker.entry.contains("origin")) {
    marker.entry.emplace("rotation", to_json(marker.shape.box.rotation));
  } else {
    complete_box(marker, 1);
  }
  GridSpec grid = read_grid(marker.field());
  if (grid.margin) mirror_margin(marker, *grid.margin);
  return grid;
}

ReflectionSpec reflection_of(Marker& marker, const CubeSettings& cube, Warnings& warnings) {
  marker.entry.emplace("position", to_json(marker.shape.box.center));
  if (marker.entry.contains("radius")) {
    marker.entry.emplace("rotation", to_json(marker.shape.box.rotation));
  } else {
    complete_box(marker, 3);
  }
  split_at_commas(marker.entry, "layers");
  split_at_commas(marker.entry, "exclude_layers");
  ReflectionSpec probe = read_reflection(marker.field(), cube, warnings);
  mirror_margin(marker, probe.volume.margin);
  return probe;
}

}  // namespace

void add_grid_markers(const Scene& scene, std::vector<GridSpec>& grids, Warnings& warnings) {
  for (Marker& marker : unlisted(find_markers(scene, "grid_", grid_keys, warnings), grids, warnings)) {
    grids.push_back(grid_of(marker));
  }
}

void add_reflection_markers(const Scene& scene, const CubeSettings& cube,
                            std::vector<ReflectionSpec>& reflections, Warnings& warnings) {
  for (Marker& marker :
       unlisted(find_markers(scene, "probe_", reflection_keys, warnings), reflections, warnings)) {
    reflections.push_back(reflection_of(marker, cube, warnings));
    within(marker.place, [&] { check_layers(reflections.back(), scene.layers); });
  }
}

void add_reach_markers(const Scene& scene, ReachHints& hints, Warnings& warnings) {
  constexpr std::array<std::string_view, 1> start_keys = {"player_height"};
  for (const Marker& marker : find_markers(scene, "reach_start", start_keys, warnings)) {
    hints.starts.push_back(marker.shape.box.center);
    if (const auto height = marker.field().find("player_height"); height && !hints.player_height)
      hints.player_height = height->number(least_size, limits::coordinate);
  }
  for (const auto& [prefix, boxes] :
       {std::pair("reach_include", &hints.included), {"reach_exclude", &hints.excluded}}) {
    for (Marker& marker : find_markers(scene, prefix, {}, warnings)) {
      complete_box(marker, 3);
      boxes->push_back(marker.shape.box);
    }
  }
}

}  // namespace probekiln
