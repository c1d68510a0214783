// Looks for each part of a missing path among the names in its folder.
#include "scenes/input/near_names.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <vector>

#include "scenes/input/files.h"

namespace probekiln {
namespace {

namespace fs = std::filesystem;

// Accents, Hangul vowels and finals, and kana voicing marks: what Unicode's form NFD splits from a letter.
bool is_mark(char32_t c) {
  return (c >= 0x300 && c <= 0x36f) || (c >= 0x1160 && c <= 0x11ff) || c == 0x3099 || c == 0x309a;
}

// Each letter with its marks.
std::vector<std::u32string> letters_of(std::string_view name) {
  std::vector<std::u32string> letters;
  for (std::size_t at = 0; at < name.size();) {
    const auto lead = static_cast<std::uint8_t>(name[at++]);
    const int length = std::countl_one(lead);
    char32_t c = lead & (0x7fU >> length);
    for (int i = 1; i < length && at < name.size(); ++i) c = c << 6 | (name[at++] & 0x3fU);
    if (letters.empty() || !is_mark(c)) letters.emplace_back();
    letters.back() += c;
  }
  return letters;
}

// Without Unicode's tables, a letter with marks matches any one character beyond ASCII. That is enough for
// a hint.
bool same_but_for_form(std::string_view a, std::string_view b) {
  const auto composes = [](const std::u32string& whole, const std::u32string& parts) {
    return whole.size() == 1 && whole[0] > 0x7f && parts.size() > 1 && whole[0] != parts[0];
  };
  return std::ranges::equal(letters_of(a), letters_of(b), [&](const auto& x, const auto& y) {
    return x == y || composes(x, y) || composes(y, x);
  });
}

// The first in order of name, so that the message does not depend on the file system. Empty for none.
std::string near_name_in(const fs::path& folder, const std::string& wanted) {
  const std::string lower = ascii_lower(wanted);
  std::string found;
  std::error_code error;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = to_utf8(entry->path().filename());
    if ((found.empty() || name < found) && same_but_for_form(ascii_lower(name), lower)) found = name;
  }
  return found;
}

}  // namespace

std::string explain_near_name(const fs::path& missing) {
  fs::path found;
  bool in_case = false, in_form = false;
  for (const fs::path& part : missing) {
    if (std::error_code error; fs::exists(found / part, error)) {
      found /= part;
      continue;
    }
    const std::string wanted = to_utf8(part), name = near_name_in(found, wanted);
    if (name.empty()) return "";
    in_case = in_case || !same_but_for_form(name, wanted);
    in_form = in_form || ascii_lower(name) != ascii_lower(wanted);
    found /= path_from_utf8(name);
  }
  if (!in_case && !in_form) return "";
  return fmt::format("there is {}, which differs in {}{}{}; rename it to match",
                     printable_text(to_utf8(found)), in_case ? "upper and lower case" : "",
                     in_case && in_form ? " and in " : "",
                     in_form ? "how its accents are encoded (Unicode NFC or NFD)" : "");
}

}  // namespace probekiln
