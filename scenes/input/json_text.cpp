// Checks JSON text in one streaming pass before any of it is built in memory.
#include "scenes/input/json_text.h"

#include <nlohmann/json.hpp>
#include <set>
#include <vector>

#include "scenes/input/errors.h"
#include "scenes/model/limits.h"

namespace probekiln {
namespace {

class Checker : public nlohmann::detail::json_sax_acceptor<Json> {
 public:
  explicit Checker(JsonStyle style) : style_(style) {}

  bool start_object(std::size_t /*size*/) { return open(); }
  bool start_array(std::size_t /*size*/) { return open(); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(std::string& name) {
    if (style_ == JsonStyle::typed && !keys_.back().insert(name).second) {
      fail("the key {} is given twice in one object; remove one", describe(name));
    }
    return true;
  }

  static bool parse_error(std::size_t /*offset*/, const std::string& /*token*/,
                          const Json::exception& error) {
    std::string_view message = error.what();
    message.remove_prefix(message.find("] ") + 2);  // The library's own number for the error.
    fail("not valid JSON: {}", message.substr(0, 300));
  }

 private:
  bool open() {
    if (keys_.size() >= limits::json_depth)
      fail("the JSON is nested over {} levels deep", limits::json_depth);
    keys_.emplace_back();
    return true;
  }

  bool close() {
    keys_.pop_back();
    return true;
  }

  JsonStyle style_;
  std::vector<std::set<std::string>> keys_;
};

}  // namespace

Json parse_json(std::string_view text, JsonStyle style) {
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    fail("the file is saved as UTF-16; save it as UTF-8");
  }
  const bool comments = style == JsonStyle::typed;
  Checker checker(style);
  Json::sax_parse(text, &checker, Json::input_format_t::json, true, comments);
  return Json::parse(text, nullptr, true, comments);
}

std::string describe(const Json& value) {
  const std::string text = value.dump(-1, ' ', false, Json::error_handler_t::replace);
  if (text.size() <= 80) return text;
  return value.dump(-1, ' ', true, Json::error_handler_t::replace).substr(0, 76) + "...";
}

}  // namespace probekiln
