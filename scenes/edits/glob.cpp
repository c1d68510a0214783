// Matches a name against a pattern.
#include "scenes/edits/glob.h"

namespace probekiln {

bool matches_glob(std::string_view pattern, std::string_view text) {
  // Only the last * ever needs to take more text, so there is no deeper backtracking.
  std::size_t p = 0, t = 0, after_star = std::string_view::npos, star_end = 0;
  while (t < text.size()) {
    if (p < pattern.size() && pattern[p] == '*') {
      after_star = ++p;
      star_end = t;
    } else if (p < pattern.size() && (pattern[p] == '?' || pattern[p] == text[t])) {
      ++t;
      // A ? takes a whole UTF-8 character.
      while (pattern[p] == '?' && t < text.size() && (text[t] & 0xc0) == 0x80) ++t;
      ++p;
    } else if (after_star != std::string_view::npos) {
      p = after_star;
      t = ++star_end;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', p) == std::string_view::npos;
}

}  // namespace probekiln
