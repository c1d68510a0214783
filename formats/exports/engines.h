// What each engine takes. docs/engines.md lists the files.
#pragma once

#include <memory>

#include "formats/exports/volumes.h"
#include "formats/files/bake_files.h"

namespace probekiln {

enum class Engine { three, filament, bevy, khronos, babylon, godot, unity, unreal, panorama, sh };
constexpr std::array<const char*, 10> engine_names = {"three", "filament", "bevy",   "khronos",  "babylon",
                                                      "godot", "unity",    "unreal", "panorama", "sh"};

// An engine takes prefiltered cubes, or a panorama that it filters itself.
struct EnginePreset {
  std::optional<CubeSettings> cube;  // But for the resolution.
  const char* panorama_extension = nullptr;
  float panorama_degrees = 0;
  bool turns_cubes = false;  // It samples a probe's cube in the axes of its box.
};

EnginePreset preset_for(Engine engine);

struct ExportedProbe {
  BakedCube cube;     // With the preset's settings. It has no levels if the engine takes none.
  Panorama panorama;  // Likewise.
};

// A node on a page.
struct ExportedSurface {
  SurfaceLabel label;
  std::uint32_t page;
  bool is_unwrapped;
  glm::vec2 scale, offset;
};

// Takes the parts one at a time.
class Exporter {
 public:
  static constexpr const char* listing_name = "probes.json";
  // With the listing itself. None if these bytes are no listing.
  static std::set<std::string> files_in_listing(ByteSpan bytes);

  Exporter(Engine engine, FileSink sink);
  Exporter(const Exporter&) = delete;
  Exporter& operator=(const Exporter&) = delete;
  ~Exporter();

  void add(const ExportedProbe& probe);  // The sky is named "sky".
  void add(const ExportedGrid& grid);
  void add(const PageImage& page);
  void add(const ExportedSurface& surface);
  void finish(glm::quat panorama_rotation);  // That which the user asked for.

 private:
  struct Listing;

  Engine engine_;
  FileSink sink_;
  std::unique_ptr<Listing> listing_;
};

}  // namespace probekiln
