// Works out each node's role from its ancestors, its extras and the rules, and passes it to its meshes.
#include "scenes/edits/node_rules.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <span>

#include "scenes/edits/glob.h"
#include "scenes/edits/moving_nodes.h"
#include "scenes/input/errors.h"
#include "scenes/input/files.h"
#include "scenes/input/json_text.h"

namespace probekiln {
namespace {

struct Role {
  std::optional<bool> contribute;
  bool shadows = true;
  std::string layer = "default";
  bool layer_is_ours = true;  // False if it is from bare extras, which another tool may have written.

  void follow(const NodeRule& rule, bool is_ours) {
    if (rule.contribute) contribute = rule.contribute;
    shadows = rule.shadows.value_or(shadows);
    if (!rule.layer) return;
    layer = *rule.layer;
    layer_is_ours = is_ours;
  }
};

// Passes over whatever it does not understand.
NodeRule read_rule(const Json& object) {
  NodeRule rule;
  if (object.contains("contribute")) rule.contribute = flag_of(object["contribute"]);
  if (object.contains("shadows")) rule.shadows = flag_of(object["shadows"]);
  if (object.contains("layer") && object["layer"].is_string() && !object["layer"].get<std::string>().empty())
    rule.layer = object["layer"].get<std::string>();
  return rule;
}

// A marker's other keys describe its probe or grid, and are checked when that is placed.
bool may_be_marker(const Node& node) {
  const std::string name = ascii_lower(node.name);
  return node.is_empty &&
         (name.starts_with("probe_") || name.starts_with("grid_") || name.starts_with("reach_start"));
}

NodeRule read_own_rule(const Json& object, const Node& node) {
  if (!object.is_object()) fail("extras.probekiln is {}, but must be an object", describe(object));
  NodeRule rule = read_rule(object);
  for (const auto& item : object.items()) {
    const auto require = [&](bool is_read, const char* wanted) {
      if (is_read || item.value().is_null()) return;
      fail("extras.probekiln.{} is {}, but must be {}", item.key(), describe(item.value()), wanted);
    };
    if (item.key() == "contribute") {
      require(rule.contribute.has_value(), "true or false");
    } else if (item.key() == "shadows") {
      require(rule.shadows.has_value(), "true or false");
    } else if (item.key() == "layer") {
      require(rule.layer.has_value(), "a layer's name");
    } else if (item.key() != "door" && !may_be_marker(node) &&
               std::ranges::count(lamp_property_names, item.key()) == 0) {
      fail(
          R"(extras.probekiln has the unknown key {}; it takes "contribute", "shadows", "layer" and "door", and for a lamp "{}")",
          describe(item.key()), fmt::join(lamp_property_names, R"(", ")"));
    }
  }
  return rule;
}

std::vector<Role> roles_from_extras(const std::vector<Node>& nodes) {
  std::vector<Role> roles;
  for (const Node& node : nodes) {
    Role role = node.parent >= 0 ? roles[node.parent] : Role{};
    const Json extras = node.extras.empty() ? Json() : Json::parse(node.extras, nullptr, false);
    role.follow(read_rule(extras), false);
    if (extras.contains("probekiln") && !extras["probekiln"].is_null()) {
      const std::string place =
          fmt::format("{}node {}", node.is_context ? "context " : "", describe(node.name));
      role.follow(within(place, [&] { return read_own_rule(extras["probekiln"], node); }), true);
    }
    roles.push_back(std::move(role));
  }
  return roles;
}

void follow_rules(std::span<const NodeRule> rules, const std::vector<Node>& nodes, std::vector<Role>& roles) {
  for (std::size_t i = 0; i < rules.size(); ++i) {
    std::vector<bool> matched;
    for (const Node& node : nodes) {
      const bool match =
          (node.parent >= 0 && matched[node.parent]) || matches_glob(rules[i].match, node.name);
      if (match) roles[matched.size()].follow(rules[i], true);
      matched.push_back(match);
    }
    if (std::find(matched.begin(), matched.end(), true) == matched.end())
      fail("nodes[{}]: no node's name matches \"{}\"; {}", i, rules[i].match,
           advise_on_pattern(rules[i].match, names_of(nodes)));
  }
}

// Ours are listed first, so that a modelling tool's many layers cannot crowd them out.
void list_layers(const std::vector<Role>& roles, std::vector<std::string>& layers, Warnings& warnings) {
  std::set<std::string> left_over;
  for (const bool ours : {true, false}) {
    for (const Role& role : roles) {
      if (role.layer_is_ours != ours || std::find(layers.begin(), layers.end(), role.layer) != layers.end())
        continue;
      if (layers.size() < limits::layers) {
        layers.push_back(role.layer);
      } else if (ours) {
        fail(R"(the layer {} is past the limit of {} layers, counting "default")", describe(role.layer),
             limits::layers);
      } else {
        left_over.insert(role.layer);
      }
    }
  }
  if (left_over.empty()) return;
  warnings.push_back(
      {"too-many-layers",
       fmt::format(R"(the nodes' extras name {} more layers than the limit of {}, such as {}; their nodes )"
                   R"(are put on "default")",
                   left_over.size(), limits::layers, describe(*left_over.begin()))});
}

// Where nobody said otherwise. Each that takes a mesh or a lamp away is named by its topmost moving ancestor.
std::vector<std::string> leave_out_moving(const Scene& scene, std::vector<Role>& roles) {
  const std::vector<bool> is_moving = find_moving_nodes(scene);
  std::vector<int> movers;
  for (const Node& node : scene.nodes) {
    const int above = node.parent >= 0 ? movers[node.parent] : -1;
    movers.push_back(above < 0 && is_moving[movers.size()] ? static_cast<int>(movers.size()) : above);
  }
  std::set<int> left_out;
  const auto leave_out = [&](const auto& part) {
    if (part.node < 0 || movers[part.node] < 0 || roles[part.node].contribute) return;
    roles[part.node].contribute = false;
    left_out.insert(movers[part.node]);
  };
  std::ranges::for_each(scene.instances, leave_out);
  std::ranges::for_each(scene.lights, leave_out);
  std::vector<std::string> names;
  names.reserve(left_out.size());
  for (const int node : left_out) names.push_back(scene.nodes[node].label());
  return names;
}

}  // namespace

std::vector<std::string> apply_node_rules(const SceneEdits& edits, Scene& scene, Warnings& warnings) {
  std::vector<Role> roles = roles_from_extras(scene.nodes);
  follow_rules(edits.nodes, scene.nodes, roles);
  std::vector<std::string> moving =
      edits.keeps_moving_nodes ? std::vector<std::string>() : leave_out_moving(scene, roles);
  list_layers(roles, scene.layers, warnings);
  for (Instance& instance : scene.instances) {
    if (instance.node < 0) continue;
    const Role& role = roles[instance.node];
    const auto layer = std::find(scene.layers.begin(), scene.layers.end(), role.layer);
    instance.layer =
        layer == scene.layers.end() ? 0 : static_cast<std::uint8_t>(layer - scene.layers.begin());
    instance.casts_shadows = role.shadows;
  }
  const auto is_left_out = [&](const auto& part) {
    return part.node >= 0 && !roles[part.node].contribute.value_or(true);
  };
  std::erase_if(scene.instances, is_left_out);
  std::erase_if(scene.lights, is_left_out);
  return moving;
}

}  // namespace probekiln
