// Every piece of text goes through text().
#include "formats/report/html.h"

#include <fmt/core.h>

#include "formats/files/base64.h"
#include "formats/files/png.h"

namespace probekiln::html {

std::string text(std::string_view plain) {
  std::string escaped;
  for (const char c : printable_text(std::string(plain)))
    escaped += std::string_view("&<>\"'").find(c) == std::string_view::npos ? std::string(1, c)
                                                                            : fmt::format("&#{};", int{c});
  return escaped;
}

std::string data_url(const Picture& picture) {
  return data_uri("image/png", encode_png(picture.pixels, picture.width));
}

std::string figure(const Picture& picture, std::string_view caption, int shown_width, const char* style) {
  return fmt::format(
      R"(<figure><img class="{}" width="{}" alt="{}" src="{}"><figcaption>{}</figcaption></figure>)", style,
      shown_width, text(caption), data_url(picture), text(caption));
}

std::string table(const std::vector<std::vector<std::string>>& rows) {
  std::string result = "<table>";
  for (const auto& row : rows) {
    result += "<tr>";
    for (const std::string& cell : row)
      result += fmt::format("<{0}>{1}</{0}>", &row == rows.data() ? "th" : "td", text(cell));
    result += "</tr>\n";
  }
  return result + "</table>\n";
}

}  // namespace probekiln::html
