// Other people's files, which are kept beside the checkout. SOURCES.md there gives their triangle counts.
#include <doctest/doctest.h>

#include <fstream>
#include <map>

#include "scenes/images/decode.h"
#include "tests/scenes/test_level.h"

namespace probekiln::test {
namespace {

namespace fs = std::filesystem;

bool has_corpus() {
  if (fs::exists(PROBEKILN_CORPUS "/SOURCES.md")) return true;
  MESSAGE("skipped: there is no corpus at " PROBEKILN_CORPUS);
  return false;
}

// From rows such as "| `Fox/Fox.glb` | 576 | ...", by folder.
std::map<std::string, std::uint64_t> listed_triangles() {
  std::map<std::string, std::uint64_t> counts;
  std::ifstream sources(PROBEKILN_CORPUS "/SOURCES.md");
  for (std::string line; std::getline(sources, line);) {
    if (!line.starts_with("| `")) continue;
    std::string count = line.substr(line.find('|', 1) + 1);
    std::erase(count, ',');
    counts[line.substr(3, line.find_first_of("/`", 3) - 3)] = std::stoull(count);
  }
  return counts;
}

TEST_CASE("every file of the corpus loads with its listed triangle count") {
  if (!has_corpus()) return;
  const auto listed = listed_triangles();
  auto unseen = listed;
  for (const char* group : {PROBEKILN_CORPUS "/features", PROBEKILN_CORPUS "/levels"}) {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(group)) {
      const fs::path& path = entry.path();
      if (path.extension() != ".gltf" && path.extension() != ".glb") continue;
      INFO(to_utf8(path));
      const std::string folder = to_utf8(path.parent_path().filename());
      unseen.erase(folder);
      Warnings warnings;
      Scene scene;
      CHECK_NOTHROW(scene = load_gltf(path, {}, warnings));
      // The Draco Sponza has another source than the listed one. This is the sum of its index accessors.
      const bool other_sponza = path.filename() == "sponza_no_textures.draco.glb";
      CHECK(triangle_count(scene) == (other_sponza ? 262267 : listed.at(folder)));
      CHECK(broken_promise(std::move(scene)) == "");
    }
  }
  CHECK(unseen.empty());
}

TEST_CASE("the corpus's skies keep their sun and have no negative texel") {
  if (!has_corpus()) return;
  for (const fs::directory_entry& entry : fs::directory_iterator(PROBEKILN_CORPUS "/skies")) {
    const fs::path& path = entry.path();
    INFO(to_utf8(path));
    Warnings warnings;
    float least = 0, most = 0;
    const Sky sky = load_sky({.image = path}, warnings);
    for (const glm::vec3& texel : sky.radiance.texels) {
      least = std::min({least, texel.r, texel.g, texel.b});
      most = std::max({most, texel.r, texel.g, texel.b});
    }
    CHECK(least == 0);
    CHECK(warnings.empty());
    if (path.stem() == "kloppenheim_05_1k") CHECK(most == doctest::Approx(83456).epsilon(0.005));
  }
}

}  // namespace
}  // namespace probekiln::test
