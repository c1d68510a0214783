// Checks JSON text in one streaming pass before any of it is built in memory.
#include "scenes/input/json_text.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <vector>

#include "scenes/input/errors.h"
#include "scenes/input/files.h"
#include "scenes/input/unicode.h"
#include "scenes/model/limits.h"

namespace probekiln {
namespace {

// The library's account of a syntax error quotes raw bytes, which may be part of a character or no text.
std::string printable(std::string_view message) {
  std::string text(message.substr(0, 300));
  std::replace_if(
      text.begin(), text.end(), [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
  return text;
}

// The likely cause of a syntax error, or nothing. The parser stopped at byte `at`.
std::string_view advice(std::string_view message, std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(std::min(at, text.size()));
  const auto says = [message](std::string_view words) {
    return message.find(words) != std::string_view::npos;
  };
  if (rest.empty()) return "the file is truncated, or a bracket or a quote is not closed";
  if (says("ill-formed UTF-8") || text.find('\0') != std::string_view::npos)
    return "the file is in another encoding; save it as UTF-8";
  if (says("after backslash") || says("must be followed by 4 hex"))
    return R"(write a backslash as \\ or as /)";
  if (says("unexpected '}'; expected string") || says("unexpected ']'; expected '['")) {
    return "remove the comma after the last item";
  }
  if (rest.starts_with('\'') || rest.starts_with("\xe2\x80\x9c")) return "put text in straight double quotes";
  return "";
}

class Checker : public nlohmann::detail::json_sax_acceptor<Json> {
 public:
  Checker(std::string_view text, JsonStyle style) : text_(text), style_(style) {}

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

  bool parse_error(std::size_t bytes_read, const std::string& /*token*/, const Json::exception& error) {
    std::string_view message = error.what();
    message.remove_prefix(message.find("] ") + 2);  // The library's own number for the error.
    const std::string_view cause = advice(message, text_, bytes_read - 1);
    fail("not valid JSON: {}{}", printable(message), cause.empty() ? "" : fmt::format(" ({})", cause));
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

  std::string_view text_;
  JsonStyle style_;
  std::vector<std::set<std::string>> keys_;
};

// Blanks each comma that stands between a value and a closing bracket, so that errors keep their columns.
void blank_trailing_commas(std::string& text) {
  using Lexer = nlohmann::detail::lexer<Json, decltype(nlohmann::detail::input_adapter(text))>;
  using Token = Lexer::token_type;
  Lexer lexer(nlohmann::detail::input_adapter(text), true);
  std::size_t comma = 0;  // Where the last token is, if that is a comma after a value.
  for (auto last = Token::begin_array, token = lexer.scan();
       token != Token::end_of_input && token != Token::parse_error;
       last = std::exchange(token, lexer.scan())) {
    if (comma > 0 && (token == Token::end_array || token == Token::end_object)) text[comma] = ' ';
    const bool follows_value =
        last != Token::begin_array && last != Token::begin_object && last != Token::value_separator;
    comma = token == Token::value_separator && follows_value ? lexer.get_position().chars_read_total - 1 : 0;
  }
}

}  // namespace

Json parse_json(std::string_view bytes, JsonStyle style) {
  std::string text = as_utf8(bytes);
  if (text.find_first_not_of(" \t\r\n") == std::string::npos) fail("the file is empty");
  const bool is_typed = style == JsonStyle::typed;
  if (is_typed) blank_trailing_commas(text);
  Checker checker(text, style);
  Json::sax_parse(text, &checker, Json::input_format_t::json, true, is_typed);
  return Json::parse(text, nullptr, true, is_typed);
}

std::string describe(const Json& value) {
  std::string text = value.dump(-1, ' ', false, Json::error_handler_t::replace);
  if (text.size() <= 80) return text;
  return value.dump(-1, ' ', true, Json::error_handler_t::replace).substr(0, 76) + "...";
}

std::optional<bool> flag_of(const Json& value) {
  if (value.is_boolean()) return value.get<bool>();
  const std::string word = value.is_string() ? ascii_lower(value) : "";
  if (value == 1 || word == "true" || word == "1") return true;
  if (value == 0 || word == "false" || word == "0") return false;
  return std::nullopt;
}

}  // namespace probekiln
