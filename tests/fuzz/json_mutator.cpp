// Mutates JSON a value at a time, alone or inside a .glb. Nearly every change to its bytes would only be a
// syntax error.
#include <array>
#include <cstring>
#include <nlohmann/json.hpp>
#include <optional>
#include <random>

#include "scenes/input/errors.h"
#include "scenes/input/files.h"
#include "scenes/input/json_text.h"
#include "tests/fuzz/libfuzzer.h"

namespace probekiln::test {
namespace {

constexpr std::size_t glb_json_start = 20, chunk_header_bytes = 8;

struct Input {
  Json json;
  std::optional<std::string> glb_tail;  // The chunks after the JSON, if it is a .glb.
};

std::optional<Input> split(ByteSpan bytes) {
  std::string_view text = as_text(bytes);
  std::optional<std::string> tail;
  if (text.starts_with("glTF") && text.size() >= glb_json_start) {
    std::uint32_t length = 0;
    std::memcpy(&length, &text[12], sizeof length);
    if (length > text.size() - glb_json_start) return {};
    tail = text.substr(glb_json_start + length);
    text = text.substr(glb_json_start, length);
  }
  try {
    return Input{parse_json(text, JsonStyle::typed), tail};
  } catch (const InputError&) {
    return {};
  }
}

std::size_t join(const Input& input, std::uint8_t* out, std::size_t max_size) {
  std::string text = input.json.dump(-1, ' ', false, Json::error_handler_t::replace);
  if (input.glb_tail) {
    const std::array<std::uint32_t, 3> words = {
        2, static_cast<std::uint32_t>(glb_json_start + text.size() + input.glb_tail->size()),
        static_cast<std::uint32_t>(text.size())};
    text = "glTF" + std::string(reinterpret_cast<const char*>(words.data()), sizeof words) + "JSON" + text +
           *input.glb_tail;
  }
  if (text.size() > max_size) return 0;
  std::copy(text.begin(), text.end(), out);
  return text.size();
}

// A value, and the key of the nearest object member that holds it.
struct Place {
  Json* value;
  std::string_view key;
};

std::vector<Place> places_in(Json& root) {
  std::vector<Place> places = {{&root, ""}};
  for (std::size_t i = 0; i < places.size(); ++i) {
    const Place parent = places[i];
    if (!parent.value->is_structured()) continue;
    for (auto item = parent.value->begin(); item != parent.value->end(); ++item) {
      places.push_back({&*item, parent.value->is_object() ? std::string_view(item.key()) : parent.key});
    }
  }
  return places;
}

class Mutator {
 public:
  explicit Mutator(unsigned seed) : random_(seed) {}

  std::size_t below(std::size_t count) { return random_() % count; }

  // Most changes keep the type, since a wrong one ends the run in validation.
  void change(Json& root) {
    const std::vector<Place> places = places_in(root);
    Json& value = *pick(places).value;
    if (below(12) == 0) {
      value = below(2) == 0 ? pick(odd_values()) : *pick(places).value;
    } else if (value.is_number()) {
      value = changed_number(value.get<double>());
    } else if (value.is_boolean()) {
      value = !value.get<bool>();
    } else if (value.is_string()) {
      value = changed_text(value);
    } else if (value.is_structured() && !value.empty()) {
      change_members(value);
    }
  }

  // Takes a value from where the donor has the same key, so that it is likely to make sense.
  void graft(Json& root, Json& donor) {
    const Place to = pick(places_in(root));
    std::vector<Place> alike = places_in(donor);
    std::erase_if(alike, [&](const Place& from) { return from.key != to.key; });
    if (alike.empty()) return;
    const Json& from = *pick(alike).value;
    if (to.value->is_object() && from.is_object() && !from.empty()) {
      const auto member = std::next(from.begin(), static_cast<std::ptrdiff_t>(below(from.size())));
      (*to.value)[member.key()] = member.value();
    } else if (to.value->is_array() && !from.is_array()) {
      to.value->push_back(from);
    } else {
      *to.value = from;
    }
  }

  // Extreme floats, which random bytes seldom make, or any other change that keeps the size.
  void change_binary(std::string& tail) {
    if (tail.size() < chunk_header_bytes + sizeof(float)) return;
    char* data = &tail[chunk_header_bytes];
    const std::size_t size = tail.size() - chunk_header_bytes;
    if (below(2) == 0) {
      LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(data), size, size);
      return;
    }
    const float value = pick(std::array<float, 7>{NAN, INFINITY, 3e38F, -3e38F, 1e-44F, -1, 0});
    std::memcpy(data + below(size / sizeof value) * sizeof value, &value, sizeof value);
  }

 private:
  template <typename List>
  std::iter_value_t<List> pick(const List& list) {
    return list[below(list.size())];
  }

  static const Json& odd_values() {
    static const Json values = Json::parse(R"([null, true, 0, "", [], [0], [0, 0, 0], [[]], {}, [{}]])");
    return values;
  }

  Json changed_number(double old) {
    static const Json edges = Json::parse(R"([-1, 0.5, 255, 256, 65535, 65536, 2147483647, 2147483648,
        4294967295, 4294967296, 18446744073709551615, -9223372036854775808,
        1e-320, 1e-160, 1e-38, 1e-9, 1e9, -1e9, 1e15, 9e37, -9e37, 1e308])");
    if (below(3) == 0) return pick(edges);
    const double value =
        pick(std::array{0.0, static_cast<double>(below(8)), old + 1, old - 1, old * 2, old / 2, -old});
    const bool is_whole = std::abs(value) < 1e15 && value == std::floor(value);
    return is_whole ? Json(static_cast<std::int64_t>(value)) : Json(value);
  }

  std::string changed_text(std::string text) {
    constexpr std::array pieces = {"\n", "%", "%0a", "%e9", "\\", "/",  "../",
                                   ":",  "*", " ",   ".",   "é",  "語", "CON"};
    if (below(3) == 0) {
      const std::string piece = pick(pieces);
      for (std::size_t n = below(4) == 0 ? 100 : 1; n > 0; --n) text.insert(below(text.size() + 1), piece);
      return text;
    }
    const std::size_t size = text.size();
    text.resize(size + 16);
    text.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(text.data()), size, text.size()));
    return text;
  }

  void change_members(Json& parent) {
    const auto member = std::next(parent.begin(), static_cast<std::ptrdiff_t>(below(parent.size())));
    const Json copy = *member;  // NOLINT(performance-unnecessary-copy-initialization): the parent changes.
    if (below(3) != 0) {
      parent.erase(member);
    } else if (parent.is_array()) {
      parent.push_back(copy);
    } else {
      parent[changed_text(member.key())] = copy;
    }
  }

  std::mt19937 random_;
};

}  // namespace
}  // namespace probekiln::test

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                    unsigned seed) {
  using namespace probekiln::test;
  Mutator mutator(seed);
  std::optional<Input> input = mutator.below(10) == 0 ? std::nullopt : split({data, size});
  if (!input) return LLVMFuzzerMutate(data, size, max_size);
  if (input->glb_tail && mutator.below(4) == 0) {
    mutator.change_binary(*input->glb_tail);
  } else {
    mutator.change(input->json);
  }
  return join(*input, data, max_size);
}

std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* data, std::size_t size, const std::uint8_t* other,
                                      std::size_t other_size, std::uint8_t* out, std::size_t max_size,
                                      unsigned seed) {
  using namespace probekiln::test;
  std::optional<Input> input = split({data, size}), donor = split({other, other_size});
  if (!input || !donor) return 0;
  Mutator(seed).graft(input->json, donor->json);
  return join(*input, out, max_size);
}
