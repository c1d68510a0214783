// Each node has a mesh of its own, and meshes share their accessors.
#include "pipeline/view/geometry_file.h"

#include "formats/exports/gltf_editor.h"
#include "scenes/model/bounds.h"

namespace probekiln {
namespace {

template <typename T>
std::vector<T> numbered(const std::vector<T>& values, std::span<const std::uint32_t> numbers) {
  if (numbers.empty()) return values;
  std::vector<T> spread(std::ranges::max(numbers) + std::size_t{1}, values[0]);
  for (std::size_t i = 0; i < numbers.size(); ++i) spread[numbers[i]] = values[i];
  return spread;
}

Json add_primitive(const Mesh& mesh, bool keeps_vertex_numbers, GltfEditor& gltf) {
  const auto numbers =
      keeps_vertex_numbers ? std::span(mesh.file_vertices) : std::span<const std::uint32_t>();
  Json attributes;
  const auto add = [&](const std::string& name, const auto& values) {
    if (!values.empty()) attributes[name] = gltf.add_attribute(numbered(values, numbers));
  };
  add("POSITION", mesh.positions);
  Bounds bounds;
  for (const glm::vec3& position : mesh.positions) bounds.add(position);
  gltf.json["accessors"].back().update({{"min", {bounds.low.x, bounds.low.y, bounds.low.z}},
                                        {"max", {bounds.high.x, bounds.high.y, bounds.high.z}}});
  add("NORMAL", mesh.normals);
  add("TANGENT", mesh.tangents);
  add("COLOR_0", mesh.colors);
  for (std::size_t set = 0; set < mesh.uv_sets.size(); ++set)
    add("TEXCOORD_" + std::to_string(set), mesh.uv_sets[set]);
  add("TEXCOORD_" + std::to_string(mesh.lightmap_uv_set), mesh.lightmap_uvs);
  std::vector<std::uint32_t> indices;
  for (const glm::uvec3& triangle : mesh.triangles) {
    for (const std::uint32_t vertex : {triangle.x, triangle.y, triangle.z})
      indices.push_back(numbers.empty() ? vertex : numbers[vertex]);
  }
  return {{"attributes", attributes}, {"indices", gltf.add_indices(indices)}};
}

using Copies = std::vector<const Instance*>;

// By node, and then by primitive. The nodes of neighbouring levels come after the level's own.
std::map<std::size_t, std::map<std::uint32_t, Copies>> group_copies(const Scene& scene) {
  std::size_t own_nodes = 0;
  for (const Node& node : scene.nodes) own_nodes = std::max<std::size_t>(own_nodes, node.file_index + 1);
  std::map<std::size_t, std::map<std::uint32_t, Copies>> nodes;
  for (const Instance& instance : scene.instances) {
    const Mesh& mesh = scene.meshes[instance.mesh];
    if (mesh.triangles.empty()) continue;
    const std::size_t node =
        is_context(scene, instance) ? own_nodes + instance.node : scene.nodes.at(instance.node).file_index;
    nodes[node][mesh.primitive].push_back(&instance);
  }
  return nodes;
}

std::size_t add_placings(const Copies& copies, GltfEditor& gltf) {
  std::vector<glm::vec4> columns;
  for (const Instance* copy : copies) {
    for (int column = 0; column < 4; ++column) columns.emplace_back(copy->transform[column]);
  }
  return gltf.add_attribute(columns);
}

}  // namespace

Bytes encode_geometry(const Scene& scene, bool keeps_vertex_numbers) {
  GltfEditor gltf({.json = {{"asset", {{"version", "2.0"}}}, {"scene", 0}, {"nodes", Json::array()}}});
  const Json filler = add_primitive({.positions = {glm::vec3(0)}, .triangles = {glm::uvec3(0)}}, false, gltf);
  std::map<std::uint32_t, Json> added;
  Json roots = Json::array();
  for (const auto& [node, parts] : group_copies(scene)) {
    std::vector<Json> primitives(parts.rbegin()->first + std::size_t{1}, filler);
    for (const auto& [number, copies] : parts) {
      const Mesh& mesh = scene.meshes[copies[0]->mesh];
      Json& shared = added[copies[0]->mesh];
      if (shared.is_null()) shared = add_primitive(mesh, keeps_vertex_numbers, gltf);
      primitives[number] = shared;
      primitives[number]["extras"] = {{"material", mesh.material},
                                      {"shadows", copies[0]->casts_shadows},
                                      {"leaf", scene.nodes.at(copies[0]->node).leaf},
                                      {"placings", add_placings(copies, gltf)}};
    }
    while (gltf.json["nodes"].size() < node) gltf.append("nodes", Json::object());
    roots.push_back(gltf.append("nodes", {{"mesh", gltf.append("meshes", {{"primitives", primitives}})}}));
  }
  gltf.append("scenes", {{"nodes", roots}});
  return gltf.finish({.is_binary = true, .way = "."});
}

}  // namespace probekiln
