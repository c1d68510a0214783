// Any bytes, as a KTX2 texture, are refused with a message or give an image of the stated size.
#include "scenes/images/basis/ktx2_file.h"
#include "tests/fuzz/libfuzzer.h"
#include "tests/fuzz/verdict.h"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace probekiln;
  test::judge([&](Warnings&) {
    const glm::ivec2 stated = ktx2_size({data, size});
    if (std::max(stated.x, stated.y) > 512) return "";  // A level's loader has its own limits.
    const Image image = decode_ktx2({data, size});
    return image.texels.size() == static_cast<std::size_t>(stated.x) * stated.y
               ? ""
               : "the image has another size";
  });
  return 0;
}
