// A door is its topmost marked node, with all below it. Each node in it that moves starts a leaf.
#include "scenes/edits/doors.h"

#include <glm/gtc/matrix_inverse.hpp>
#include <nlohmann/json.hpp>

#include "scenes/edits/glob.h"
#include "scenes/input/errors.h"
#include "scenes/input/json_text.h"
#include "scenes/model/bounds.h"
#include "scenes/model/limits.h"

namespace probekiln {
namespace {

bool is_given(const DoorMark& mark) {
  return mark.turn || mark.move;
}

// For each node, the door that it is in, as that door's node, or -1.
std::vector<int> find_door_nodes(const Scene& scene) {
  std::vector<int> tops;
  for (const Node& node : scene.nodes) {
    const int above = node.parent >= 0 ? tops[node.parent] : -1;
    tops.push_back(above < 0 && node.door ? static_cast<int>(tops.size()) : above);
  }
  return tops;
}

Leaf turning_leaf(glm::dvec3 hinge, glm::dquat turn, glm::dvec3 shift) {
  const glm::dvec3 across(turn.x, turn.y, turn.z);
  const double sine = glm::length(across);
  return {0, hinge, sine > 0 ? across / sine : glm::dvec3(0, 1, 0), shift, 2 * std::atan2(sine, turn.w)};
}

// `carried` is the motion of its parent. A motion that a stretched parent shears is made rigid.
std::optional<Leaf> animated_leaf(const Node& node, const glm::dmat4& carried) {
  const glm::dmat4 motion = carried * node.transform * *node.swing * glm::affineInverse(node.transform);
  const glm::dvec3 origin = node.transform[3], moved = motion * glm::dvec4(origin, 1);
  const glm::dquat turn = glm::quatLookAtRH(-glm::normalize(glm::dvec3(motion[2])), glm::dvec3(motion[1]));
  if (!(glm::length(moved) < limits::coordinate && glm::length(turn) < 2)) return {};
  return turning_leaf(origin, turn.w < 0 ? -turn : turn, moved - origin);
}

// Exporters that bake transforms into the vertices leave every node's origin at the world's.
void check_hinge(const Node& node, const WorldBounds& box) {
  const glm::dvec3 origin = node.transform[3];
  if (!node.door->turn || node.door->hinge ||
      glm::distance(origin, glm::clamp(origin, box.low, box.high)) <= glm::length(box.size()) / 2)
    return;
  fail(R"(the door {} would turn about its node's origin, which is far from it; give its "hinge")",
       describe(node.label()));
}

}  // namespace

void mark_doors(std::span<const NodeRule> rules, Scene& scene) {
  for (const NodeRule& rule : rules) {
    for (Node& node : scene.nodes) {
      if (rule.door && matches_glob(rule.match, node.name)) node.door = *rule.door;
    }
  }
  std::vector<bool> swings(scene.nodes.size()), has_mesh(scene.nodes.size());
  for (const Instance& instance : scene.instances) {
    if (instance.node >= 0) has_mesh[instance.node] = true;
  }
  for (std::size_t i = swings.size(); i-- > 0;) {
    Node& node = scene.nodes[i];
    if (has_mesh[i] && node.parent >= 0) has_mesh[node.parent] = true;
    if (node.swing && has_mesh[i]) swings[i] = true;
    if (swings[i] && node.parent >= 0) swings[node.parent] = true;
    if (node.door && !node.door->is_sure && !is_given(*node.door) && !swings[i]) node.door.reset();
  }
  const std::vector<int> tops = find_door_nodes(scene);
  for (std::size_t i = 0; i < tops.size(); ++i) scene.nodes[i].is_animated &= tops[i] < 0;
}

void hang_doors(Scene& scene) {
  if (std::ranges::none_of(scene.nodes, [](const Node& node) { return node.door.has_value(); })) return;
  const std::vector<int> tops = find_door_nodes(scene);
  const std::vector<WorldBounds> boxes = instance_bounds(scene);
  std::vector<WorldBounds> held(scene.nodes.size());
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    if (scene.instances[i].node >= 0) held[scene.instances[i].node].add(boxes[i]);
  }
  for (std::size_t i = held.size(); i-- > 0;) {
    if (scene.nodes[i].parent >= 0) held[scene.nodes[i].parent].add(held[i]);
  }

  std::vector<std::uint32_t> numbers(tops.size());
  std::vector<int> unmoved;
  for (int i = 0; i < std::ssize(tops); ++i) {
    Node& node = scene.nodes[i];
    if (tops[i] < 0 || node.is_context || held[i].empty()) continue;
    const DoorMark& mark = *scene.nodes[tops[i]].door;
    std::optional<Leaf> leaf;
    if (tops[i] == i) {
      numbers[i] = static_cast<std::uint32_t>(scene.doors.size());
      scene.doors.push_back({node.label(), node.file_index});
      unmoved.push_back(i);
      check_hinge(node, held[i]);
      if (is_given(mark))
        leaf = turning_leaf(mark.hinge.value_or(glm::dvec3(node.transform[3])),
                            mark.turn.value_or(glm::dquat(1, 0, 0, 0)), mark.move.value_or(glm::dvec3(0)));
    } else {
      node.leaf = scene.nodes[node.parent].leaf;
    }
    if (!is_given(mark) && node.swing)
      leaf = animated_leaf(node, node.leaf < 0 ? glm::dmat4(1) : scene.leaves[node.leaf].motion());
    if (!leaf) continue;
    leaf->door = numbers[tops[i]];
    node.leaf = static_cast<int>(scene.leaves.size());
    scene.leaves.push_back(*leaf);
    std::erase(unmoved, tops[i]);
  }
  if (!unmoved.empty())
    fail(R"(no animation moves or turns the door {}; say how it opens, as in "door": {{"turn": 90}})",
         describe(scene.nodes[unmoved[0]].label()));
  if (scene.doors.size() > limits::doors)
    fail("there are {} doors, and the limit is {}", scene.doors.size(), limits::doors);
}

void open_doors(std::span<const float> openings, Scene& scene) {
  for (Instance& instance : scene.instances) {
    if (const Leaf* leaf = leaf_of(scene, instance))
      instance.transform = leaf->motion(openings[leaf->door]) * instance.transform;
  }
  for (Node& node : scene.nodes) node.leaf = -1;
  scene.leaves.clear();
  scene.doors.clear();
}

}  // namespace probekiln
