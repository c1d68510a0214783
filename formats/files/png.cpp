// Through libpng's simplified interface.
#include "formats/files/png.h"

#include <png.h>

#include <stdexcept>

namespace probekiln {

Bytes encode_png(std::span<const glm::u8vec3> pixels, int width, PngUse use) {
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(width),
                  .height = static_cast<png_uint_32>(pixels.size() / width),
                  .format = PNG_FORMAT_RGB};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  Bytes file(size);
  if (!png_image_write_to_memory(&image, file.data(), &size, 0, pixels.data(), 0, nullptr))
    throw std::runtime_error(image.message);
  file.resize(size);
  // This interface always puts an sRGB chunk after the header.
  constexpr std::ptrdiff_t after_header = 33, chunk_bytes = 13;
  if (use == PngUse::data && as_text(file).substr(after_header + 4, 4) == "sRGB")
    file.erase(file.begin() + after_header, file.begin() + after_header + chunk_bytes);
  return file;
}

}  // namespace probekiln
