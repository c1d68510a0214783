// Compares each channel's keys with its first, and with the node's own pose. A channel that cannot be read is
// passed over, as a viewer would.
#include "scenes/gltf/animations.h"

#include <glm/gtc/matrix_inverse.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <regex>

#include "scenes/gltf/accessor.h"
#include "scenes/gltf/hierarchy.h"
#include "scenes/input/errors.h"

namespace probekiln::gltf {
namespace {

// Sampled keys differ by their rounding.
constexpr float still_within = 2e-4F;

std::optional<std::size_t> index_into(const Json& list, const Json& index) {
  const bool is_valid = list.is_array() && index.is_number() && index >= 0 && index < list.size();
  return is_valid ? std::optional(index.get<std::size_t>()) : std::nullopt;
}

// The node and its property. KHR_animation_pointer names both in a JSON pointer.
std::pair<Json, Json> target_of(const Json& channel) {
  static const std::regex of_a_node(R"(/nodes/(\d{1,9})/(translation|rotation|scale|weights))");
  const Json& pointer = member(channel, "target/extensions/KHR_animation_pointer/pointer");
  std::smatch found;
  if (pointer.is_string() && std::regex_match(pointer.get_ref<const std::string&>(), found, of_a_node))
    return {std::stoul(found[1]), found[2].str()};
  return {member(channel, "target/node"), member(channel, "target/path")};
}

float distance_between(glm::vec4 a, glm::vec4 b, bool is_turn) {
  return std::min(glm::distance(a, b), is_turn ? glm::distance(a, -b) : INFINITY);
}

// Calls visit(value, that of the first key) for each value of each key.
template <typename Visit>
void each_key(Document& document, const Json& sampler, Visit visit) {
  const Json& accessors = member(document.json(), "accessors");
  const auto input = index_into(accessors, member(sampler, "input")),
             output = index_into(accessors, member(sampler, "output"));
  // With no data, all are zero.
  if (!input || !output ||
      !(accessors[*output].contains("bufferView") || accessors[*output].contains("sparse")))
    return;
  const Accessor values(document, static_cast<int>(*output), 1, 4);
  // A cubic spline has a tangent on each side of a key's values.
  const std::size_t keys = document.model().accessors[*input].count,
                    parts = member(sampler, "interpolation") == "CUBICSPLINE" ? 3 : 1,
                    width = values.size() / std::max<std::size_t>(keys * parts, 1), first = parts / 2 * width;
  for (std::size_t key = 0; key < keys; ++key) {
    for (std::size_t i = first; i < first + width; ++i)
      visit(values.vector(key * parts * width + i), values.vector(i));
  }
}

// The translation or the rotation of a node: at rest, and the key that is furthest from that.
struct Travel {
  glm::vec4 rest, furthest;

  Travel(const std::vector<double>& given, glm::vec4 usual) : rest(usual) {
    for (std::size_t i = 0; i < given.size(); ++i) rest[static_cast<int>(i)] = static_cast<float>(given[i]);
    furthest = rest;
  }

  void reach(glm::vec4 key, bool is_turn) {
    if (!is_turn) key.w = rest.w;
    if (distance_between(key, rest, is_turn) > distance_between(furthest, rest, is_turn) + still_within)
      furthest = key;
  }
};

std::optional<glm::dmat4> swing_of(const tinygltf::Node& node, const Travel& shift, const Travel& turn) {
  if (shift.furthest == shift.rest && turn.furthest == turn.rest) return {};
  const auto pose = [&node](glm::dvec4 translation, glm::dvec4 rotation) {
    return compose(translation, rotation,
                   node.scale.empty() ? glm::dvec3(1) : glm::make_vec3(node.scale.data()));
  };
  return glm::affineInverse(pose(shift.rest, turn.rest)) * pose(shift.furthest, turn.furthest);
}

}  // namespace

std::vector<NodeMotion> find_node_motions(Document& document) {
  const Json& nodes = member(document.json(), "nodes");
  std::vector<NodeMotion> motions(nodes.size());
  std::map<std::size_t, std::pair<Travel, Travel>> travels;
  for (const Json& animation : member(document.json(), "animations")) {
    const Json& samplers = member(animation, "samplers");
    for (const Json& channel : member(animation, "channels")) {
      const std::pair<Json, Json> target = target_of(channel);
      const Json& path = target.second;
      const auto node = index_into(nodes, target.first),
                 sampler = index_into(samplers, member(channel, "sampler"));
      if (!node || !sampler) continue;
      const tinygltf::Node& rest = document.model().nodes[*node];
      auto& both =
          travels
              .try_emplace(*node, Travel(rest.translation, glm::vec4(0)), Travel(rest.rotation, {0, 0, 0, 1}))
              .first->second;
      Travel* travel = path == "translation" ? &both.first : path == "rotation" ? &both.second : nullptr;
      const bool is_turn = path == "rotation";
      try {
        each_key(document, samplers[*sampler], [&](glm::vec4 value, glm::vec4 start) {
          motions[*node].is_animated |=
              distance_between(value, start, is_turn) > still_within + 1e-6F * glm::length(start);
          if (travel) travel->reach(value, is_turn);
        });
      } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
      }
    }
  }
  for (const auto& [node, both] : travels)
    motions[node].swing = swing_of(document.model().nodes[node], both.first, both.second);
  return motions;
}

}  // namespace probekiln::gltf
