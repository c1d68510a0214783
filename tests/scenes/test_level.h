// Writes small glTF files for tests, and checks the scenes that come of them.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>

#include "scenes/gltf/load.h"
#include "scenes/input/json_text.h"
#include "tests/scenes/promises.h"

namespace probekiln::test {

// Starts as one node that shows the triangle (0, 0, 0), (1, 0, 0), (0, 1, 0), in view and accessor 0.
struct Level {
  Level();

  // Appends a buffer view, and returns its index.
  template <typename T>
  int add_view(const std::vector<T>& values) {
    return add_bytes({reinterpret_cast<const std::uint8_t*>(values.data()), values.size() * sizeof(T)});
  }
  int add_bytes(ByteSpan bytes);

  // Puts JSON text at a JSON pointer. In the pointer, "@" stands for the first primitive.
  Level& set(std::string pointer, std::string_view value);

  [[nodiscard]] Bytes glb() const;
  [[nodiscard]] std::string gltf(const std::string& buffer_uri) const;
  Scene load(const GltfOptions& options = {});

  Json json;
  Bytes binary;
  Warnings warnings;
};

// A folder that is removed with all it holds.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] std::filesystem::path path(std::string_view name) const;
  std::filesystem::path write(std::string_view name, ByteSpan bytes);

 private:
  std::filesystem::path folder_;
};

// An 8-bit PNG of one row, with 1 to 4 channels.
Bytes png_row(int channels, const Bytes& samples);
std::string data_uri(ByteSpan bytes);

// Checks that `action` throws an InputError of one line that holds `words`.
void check_refused(const std::function<void()>& action, const std::string& words);

// The codes of the warnings, with spaces between.
std::string codes(const Warnings& warnings);

inline bool near(glm::dvec3 a, glm::dvec3 b, double tolerance = 1e-6) {
  return glm::distance(a, b) <= tolerance;
}

}  // namespace probekiln::test
