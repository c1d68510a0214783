// Something that the user should know, and that did not stop the work.
#pragma once

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace probekiln {

// Stable, for scripts. docs/command-line.md says what each means.
constexpr auto warning_codes = std::to_array<std::string_view>({"blender-units",
                                                                "buried-grid",
                                                                "buried-probe",
                                                                "cache-not-written",
                                                                "dark-probe",
                                                                "empty-grid",
                                                                "ignored-extension",
                                                                "instances-not-occluded",
                                                                "lamp-approximated",
                                                                "lamp-property",
                                                                "left-out",
                                                                "lightmap-clamped",
                                                                "lightmap-dark",
                                                                "lightmap-uvs-missing",
                                                                "lightmap-uvs-overlap",
                                                                "lightmap-uvs-tight",
                                                                "marker-property",
                                                                "marker-renamed",
                                                                "material-approximated",
                                                                "missed-target",
                                                                "missing-file",
                                                                "missing-texture",
                                                                "no-geometry",
                                                                "no-lamps",
                                                                "no-light",
                                                                "no-runtime-cubes",
                                                                "no-sun",
                                                                "not-a-marker",
                                                                "occlusion-replaced",
                                                                "other-sky",
                                                                "ray-visibility",
                                                                "resolution-rounded",
                                                                "sample-cap",
                                                                "scripts-disabled",
                                                                "shadowmask-full",
                                                                "sky-not-finite",
                                                                "sky-shape",
                                                                "too-many-layers",
                                                                "unsupported-texture"});

// A code that is not in the list does not compile.
struct WarningCode {
  const char* text;

  consteval WarningCode(const char* code) : text(code) {
    if (std::ranges::count(warning_codes, std::string_view(code)) == 0)
      throw std::logic_error("unlisted code");
  }
};

struct Warning {
  std::string code, message;

  Warning() = default;
  Warning(WarningCode kind, std::string words) : code(kind.text), message(std::move(words)) {}
};

using Warnings = std::vector<Warning>;

}  // namespace probekiln
