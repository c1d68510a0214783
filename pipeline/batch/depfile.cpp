// The dialect that GCC writes, which both read.
#include "pipeline/batch/depfile.h"

#include "pipeline/output_folder.h"
#include "scenes/input/errors.h"

namespace probekiln {
namespace {

std::string escaped(const std::filesystem::path& path) {
  const std::u8string plain = path.generic_u8string();
  std::string text;
  for (const char8_t c : plain) {
    if (c < ' ' || std::u8string_view(u8";|\\").find(c) != std::u8string_view::npos)
      fail("{}: a depfile cannot name a file that has '{}' in its path", to_utf8(path), static_cast<char>(c));
    const bool is_drive = c == ':' && text.size() == 1;
    if (c == ' ' || c == '#' || (c == ':' && !is_drive)) text += '\\';
    if (c == '$') text += '$';
    text += static_cast<char>(c);
  }
  return text;
}

// Ninja drops a ".." with the name before it, which is wrong after a link. Other links stay, since they may
// be pointed elsewhere.
std::filesystem::path without_steps_up(const std::filesystem::path& path) {
  std::filesystem::path result;
  for (const std::filesystem::path& part : path)
    result = part == ".." ? std::filesystem::weakly_canonical(result).parent_path() : result / part;
  return result;
}

}  // namespace

std::string depfile_rule(const std::filesystem::path& target, const JobReport& report) {
  std::string rule = escaped(target.lexically_normal()) + ":", empty_rules;
  std::vector<std::string> inputs = report.inputs;
  inputs.insert(inputs.end(), report.missing_inputs.begin(), report.missing_inputs.end());
  for (const std::string& input : inputs) {
    const std::string name = escaped(without_steps_up(path_from_utf8(input)));
    rule += " \\\n  " + name;
    // Without these, Make stops when a texture that is no longer used has been deleted.
    empty_rules += name + ":\n";
  }
  return rule + "\n" + empty_rules;
}

void write_depfile(const std::filesystem::path& path, const std::string& rules) {
  if (!has_bytes(path, as_bytes(rules))) replace_file(path, as_bytes(rules));
}

}  // namespace probekiln
