// Pieces of HTML.
#pragma once

#include <string>
#include <vector>

#include "scenes/model/image.h"

namespace probekiln::html {

// Safe between tags, and in a quoted attribute.
std::string text(std::string_view plain);

// sRGB pixels in rows from the top.
struct Picture {
  int width = 0;
  std::vector<glm::u8vec3> pixels;
};

std::string data_url(const Picture& picture);

// The caption is plain text. `shown_width` is in CSS pixels.
std::string figure(const Picture& picture, std::string_view caption, int shown_width, const char* style = "");

// The cells are plain text, and the first row is the head.
std::string table(const std::vector<std::vector<std::string>>& rows);

}  // namespace probekiln::html
