// The rules are the union of what Linux, macOS and Windows need.
#include "formats/bake_file/names.h"

#include <algorithm>
#include <set>

#include "scenes/input/files.h"

namespace probekiln {
namespace {

bool is_windows_device(const std::string& lower) {
  static const std::set<std::string> devices = {"con", "prn", "aux", "nul", "conin$", "conout$"};
  std::string stem = lower.substr(0, lower.find('.'));
  stem.erase(stem.find_last_not_of(' ') + 1);
  static const std::set<std::string> digits = {"0", "1", "2", "3", "4", "5", "6",
                                               "7", "8", "9", "¹", "²", "³"};
  const bool numbered =
      (stem.starts_with("com") || stem.starts_with("lpt")) && digits.contains(stem.substr(3));
  return numbered || devices.contains(stem);
}

// For the Latin, Greek and Cyrillic alphabets.
char32_t to_lower(char32_t c) {
  const auto in = [c](char32_t low, char32_t high) { return c >= low && c <= high; };
  if (in('A', 'Z') || (in(0xc0, 0xde) && c != 0xd7) || in(0x391, 0x3ab) || in(0x410, 0x42f)) return c + 32;
  if (in(0x400, 0x40f)) return c + 80;
  if (in(0x100, 0x12f) || in(0x14a, 0x177) || in(0x1e00, 0x1e95) || in(0x1ea0, 0x1eff)) return c | 1;
  return in(0x139, 0x148) || in(0x179, 0x17e) ? c + (c & 1) : c;
}

}  // namespace

std::string name_problem(const std::string& name) {
  const std::string lower = ascii_lower(name);
  if (name.empty() || name.size() > 100) return "it must have from 1 to 100 bytes";
  const bool control =
      std::any_of(name.begin(), name.end(), [](unsigned char c) { return c < 32 || c == 127; });
  if (control || name.find_first_of("/\\:*?\"<>|") != std::string::npos) {
    return "it must not hold a control character or any of / \\ : * ? \" < > |";
  }
  if (name.front() == '.' || name.front() == ' ' || name.back() == '.' || name.back() == ' ') {
    return "it must not start or end with a dot or a space";
  }
  if (lower == "sky" || lower.ends_with(".panorama")) return "probekiln reserves it";
  return is_windows_device(lower) ? "Windows reserves it" : "";
}

std::u32string fold_case(const std::string& name) {
  std::u32string folded = path_from_utf8(name).u32string();
  std::transform(folded.begin(), folded.end(), folded.begin(), to_lower);
  return folded;
}

}  // namespace probekiln
