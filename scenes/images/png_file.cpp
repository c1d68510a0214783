// The only file that calls libpng.
#include "scenes/images/png_file.h"

#include <png.h>

#include <array>
#include <csetjmp>
#include <cstdio>
#include <cstring>

#include "scenes/input/errors.h"

namespace probekiln {
namespace {

class PngReader {
 public:
  explicit PngReader(ByteSpan file)
      : rest_(file),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, on_warning)),
        info_(png_create_info_struct(png_)) {}
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  glm::ivec2 read_size() {
    if (!info_) throw std::bad_alloc();
    attempt([this] {
      png_set_read_fn(png_, this, on_read);
      png_set_user_limits(png_, INT32_MAX, INT32_MAX);  // Our own limits have better messages.
      png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
      png_read_info(png_, info_);
    });
    return {png_get_image_width(png_, info_), png_get_image_height(png_, info_)};
  }

  // Samples of 16 bits are big-endian.
  void read_rgba(int bits, std::uint8_t* texels) {
    attempt([this, bits, texels] {
      png_set_expand(png_);
      png_set_gray_to_rgb(png_);
      png_set_add_alpha(png_, 0xffff, PNG_FILLER_AFTER);
      (bits == 16 ? png_set_expand_16 : png_set_scale_16)(png_);
      const int passes = png_set_interlace_handling(png_);
      png_read_update_info(png_, info_);
      const std::size_t rows = png_get_image_height(png_, info_), row_bytes = png_get_rowbytes(png_, info_);
      for (int pass = 0; pass < passes; ++pass) {
        for (std::size_t row = 0; row < rows; ++row) png_read_row(png_, texels + row * row_bytes, nullptr);
      }
      png_read_end(png_, nullptr);
    });
  }

 private:
  // libpng fails by jumping back to here, so `steps` must hold nothing that has a destructor.
  template <typename Steps>
  void attempt(Steps steps) {
    if (setjmp(png_jmpbuf(png_)) != 0) fail("the PNG is damaged or truncated: {}", problem_.data());
    steps();
  }

  static void on_error(png_structp png, png_const_charp message) {
    auto& problem = static_cast<PngReader*>(png_get_error_ptr(png))->problem_;
    std::snprintf(problem.data(), problem.size(), "%s", message);
    png_longjmp(png, 1);
  }

  static void on_warning(png_structp /*png*/, png_const_charp /*message*/) {}

  static void on_read(png_structp png, png_bytep to, std::size_t count) {
    ByteSpan& rest = static_cast<PngReader*>(png_get_io_ptr(png))->rest_;
    if (count > rest.size()) png_error(png, "it ends too soon");
    std::memcpy(to, rest.data(), count);
    rest = rest.subspan(count);
  }

  ByteSpan rest_;
  std::array<char, 200> problem_{};
  png_structp png_;
  png_infop info_;
};

}  // namespace

glm::ivec2 png_size(ByteSpan file) {
  return PngReader(file).read_size();
}

Image decode_png(ByteSpan file) {
  PngReader reader(file);
  const glm::ivec2 size = reader.read_size();
  Image image{size.x, size.y, std::vector<glm::u8vec4>(static_cast<std::size_t>(size.x) * size.y)};
  reader.read_rgba(8, reinterpret_cast<std::uint8_t*>(image.texels.data()));
  return image;
}

Panorama decode_png_panorama(ByteSpan file) {
  PngReader reader(file);
  const glm::ivec2 size = reader.read_size();
  const std::size_t count = static_cast<std::size_t>(size.x) * size.y;
  Bytes samples(count * 8);
  reader.read_rgba(16, samples.data());
  Panorama panorama{size.x, size.y, std::vector<glm::vec3>(count)};
  for (std::size_t i = 0; i < count; ++i) {
    for (int c = 0; c < 3; ++c) {
      const std::uint8_t* sample = &samples[8 * i + 2 * c];
      panorama.texels[i][c] = linear_from_srgb(static_cast<float>(sample[0] << 8 | sample[1]) / 65535);
    }
  }
  return panorama;
}

}  // namespace probekiln
