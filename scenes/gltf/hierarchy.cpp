// Walks the node tree without recursion, so that its depth does not matter.
#include "scenes/gltf/hierarchy.h"

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <optional>

#include "scenes/gltf/accessor.h"
#include "scenes/input/errors.h"

namespace probekiln::gltf {
namespace {

glm::dmat4 local_transform(const tinygltf::Node& node) {
  if (!node.matrix.empty()) return glm::dmat4x3(glm::make_mat4(node.matrix.data()));
  return compose(node.translation.empty() ? glm::dvec3(0) : glm::make_vec3(node.translation.data()),
                 node.rotation.empty() ? glm::dvec4(0, 0, 0, 1) : glm::make_vec4(node.rotation.data()),
                 node.scale.empty() ? glm::dvec3(1) : glm::make_vec3(node.scale.data()));
}

std::vector<int> find_parents(const Document& document) {
  const auto& nodes = document.model().nodes;
  std::vector<int> parents(nodes.size(), -1);
  for (int node = 0; node < std::ssize(nodes); ++node) {
    for (const int child : nodes[node].children) {
      if (parents[child] == node) {
        fail("{} is listed twice among the children of nodes[{}]", label(document.json(), "nodes", child),
             node);
      }
      if (parents[child] >= 0) {
        fail("{} is a child of both nodes[{}] and nodes[{}]; nodes must form a tree, with no cycle",
             label(document.json(), "nodes", child), parents[child], node);
      }
      parents[child] = node;
    }
  }
  return parents;
}

std::vector<int> parents_first(const Document& document, const std::vector<int>& parents) {
  std::vector<int> order;
  std::vector<bool> reached(parents.size());
  for (int node = 0; node < std::ssize(parents); ++node) {
    if (parents[node] < 0) order.push_back(node);
  }
  for (std::size_t i = 0; i < order.size(); ++i) {
    reached[order[i]] = true;
    const std::vector<int>& children = document.model().nodes[order[i]].children;
    order.insert(order.end(), children.begin(), children.end());
  }
  if (order.size() == parents.size()) return order;
  auto node = std::find(reached.begin(), reached.end(), false) - reached.begin();
  for (; !reached[node]; node = parents[node]) reached[node] = true;
  fail("{} is its own ancestor; nodes must form a tree, with no cycle",
       label(document.json(), "nodes", node));
}

// Nothing when the file has no scenes, in which case every node is shown.
std::optional<std::size_t> choose_scene(const Json& root, const std::string& wanted) {
  const Json& scenes = member(root, "scenes");
  if (wanted.empty())
    return scenes.empty() ? std::nullopt : std::optional(root.value("scene", std::size_t{0}));
  for (std::size_t i = 0; i < scenes.size(); ++i) {
    if (scenes[i].value("name", "") == wanted) return i;
  }
  std::string known;
  for (std::size_t i = 0; i < scenes.size(); ++i) {
    if (std::to_string(i) == wanted) return i;
    if (i < 20) known += (i > 0 ? ", " : "") + label(root, "scenes", i);
  }
  fail("it has no scene {}; it has {}", describe(wanted), known.empty() ? "none" : known);
}

// MSFT_lod: a node names those that stand in for it from afar.
std::vector<bool> find_coarser_levels(const Json& nodes) {
  std::vector<bool> is_coarser(nodes.size());
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    for (const Json& other : member(nodes[node], "extensions/MSFT_lod/ids")) {
      if (other != node) is_coarser[other.get<std::size_t>()] = true;
    }
  }
  return is_coarser;
}

const Json& instancing_attributes(const Document& document, int node) {
  return member(document.json()["nodes"][node], "extensions/EXT_mesh_gpu_instancing/attributes");
}

}  // namespace

glm::dmat4 compose(glm::dvec3 translation, glm::dvec4 rotation, glm::dvec3 scale) {
  const glm::dquat turn = glm::normalize(glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z));
  return glm::scale(glm::translate(glm::dmat4(1), translation) * glm::mat4_cast(turn), scale);
}

bool fits_floats(const glm::dmat4& transform) {
  const double* values = glm::value_ptr(transform);
  return std::all_of(values, values + 16, [](double value) { return std::abs(value) < 1e38; });
}

Hierarchy read_hierarchy(const Document& document, const std::string& scene) {
  Hierarchy hierarchy;
  hierarchy.parents = find_parents(document);
  hierarchy.world.resize(hierarchy.parents.size());
  const std::optional<std::size_t> chosen = choose_scene(document.json(), scene);
  std::vector<bool> in_scene(hierarchy.parents.size(), !chosen);
  std::vector<bool> hidden = find_coarser_levels(member(document.json(), "nodes"));
  if (chosen) {
    for (const int root : document.model().scenes[*chosen].nodes) in_scene[root] = true;
  }
  for (const int node : parents_first(document, hierarchy.parents)) {
    hierarchy.world[node] = local_transform(document.model().nodes[node]);
    hidden[node] =
        hidden[node] ||
        !member(document.json()["nodes"][node], "extensions/KHR_node_visibility").value("visible", true);
    if (const int parent = hierarchy.parents[node]; parent >= 0) {
      hierarchy.world[node] = hierarchy.world[parent] * hierarchy.world[node];
      in_scene[node] = in_scene[node] || in_scene[parent];
      hidden[node] = hidden[node] || hidden[parent];
    }
    if (!in_scene[node] || hidden[node]) continue;
    if (!fits_floats(hierarchy.world[node])) {
      fail("{} has a transform that overflows; check its scale and its ancestors'",
           label(document.json(), "nodes", node));
    }
    hierarchy.shown.push_back(node);
  }
  return hierarchy;
}

std::uint64_t count_copies(const Document& document, int node) {
  const Json& attributes = instancing_attributes(document, node);
  return attributes.empty() ? 1 : document.model().accessors[attributes.front().get<std::size_t>()].count;
}

std::vector<glm::dmat4> read_copies(Document& document, int node) {
  const Json& attributes = instancing_attributes(document, node);
  const auto open = [&](const char* name, int components) -> std::optional<Accessor> {
    if (!attributes.contains(name)) return std::nullopt;
    return Accessor(document, attributes[name], components, components);
  };
  const auto translation = open("TRANSLATION", 3), rotation = open("ROTATION", 4), scale = open("SCALE", 3);
  std::vector<glm::dmat4> copies(count_copies(document, node));
  for (std::size_t i = 0; i < copies.size(); ++i) {
    copies[i] = compose(translation ? translation->vector(i) : glm::vec4(0),
                        rotation ? rotation->vector(i) : glm::vec4(0, 0, 0, 1),
                        scale ? scale->vector(i) : glm::vec4(1));
  }
  return copies;
}

std::vector<glm::dmat4> read_joints(Document& document, const Hierarchy& hierarchy, int skin,
                                    glm::dvec3 origin) {
  const tinygltf::Skin& source = document.model().skins[skin];
  std::vector<glm::dmat4> joints;
  joints.reserve(source.joints.size());
  for (const int node : source.joints)
    joints.push_back(glm::translate(glm::dmat4(1), -origin) * hierarchy.world[node]);
  if (source.inverseBindMatrices < 0) return joints;
  const Accessor inverse_binds(document, source.inverseBindMatrices, 16, 16);
  for (std::size_t i = 0; i < joints.size(); ++i) {
    glm::dmat4 inverse_bind;
    for (int column = 0; column < 4; ++column) inverse_bind[column] = inverse_binds.vector(i, 4 * column);
    joints[i] *= inverse_bind;
  }
  return joints;
}

}  // namespace probekiln::gltf
