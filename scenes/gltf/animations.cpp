// Compares each channel's keys with its first. A channel that cannot be read is passed over, as a viewer
// would.
#include "scenes/gltf/animations.h"

#include <regex>

#include "scenes/gltf/accessor.h"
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

bool changes(Document& document, const Json& sampler, const Json& path) {
  const Json& accessors = member(document.json(), "accessors");
  const auto input = index_into(accessors, member(sampler, "input")),
             output = index_into(accessors, member(sampler, "output"));
  // With no data, all are zero.
  if (!input || !output ||
      !(accessors[*output].contains("bufferView") || accessors[*output].contains("sparse")))
    return false;
  const Accessor values(document, static_cast<int>(*output), 1, 4);
  // A cubic spline has a tangent on each side of a key's values.
  const std::size_t keys = document.model().accessors[*input].count,
                    parts = member(sampler, "interpolation") == "CUBICSPLINE" ? 3 : 1,
                    width = values.size() / std::max<std::size_t>(keys * parts, 1), first = parts / 2 * width;
  for (std::size_t key = 1; key < keys && width > 0; ++key) {
    for (std::size_t i = first; i < first + width; ++i) {
      const glm::vec4 start = values.vector(i), value = values.vector(key * parts * width + i);
      const float moved =
          std::min(glm::distance(value, start), path == "rotation" ? glm::distance(value, -start) : INFINITY);
      if (moved > still_within + 1e-6F * glm::length(start)) return true;
    }
  }
  return false;
}

}  // namespace

std::vector<bool> find_animated_nodes(Document& document) {
  const Json& nodes = member(document.json(), "nodes");
  std::vector<bool> is_animated(nodes.size());
  for (const Json& animation : member(document.json(), "animations")) {
    const Json& samplers = member(animation, "samplers");
    for (const Json& channel : member(animation, "channels")) {
      const auto [target, path] = target_of(channel);
      const auto node = index_into(nodes, target), sampler = index_into(samplers, member(channel, "sampler"));
      if (!node || !sampler || is_animated[*node]) continue;
      try {
        is_animated[*node] = changes(document, samplers[*sampler], path);
      } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
      }
    }
  }
  return is_animated;
}

}  // namespace probekiln::gltf
