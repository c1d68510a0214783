// Writes a texture's RGBA bytes, as the loader decodes them, in hexadecimal.
#include <fmt/format.h>

#include "scenes/images/decode.h"

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  for (const glm::u8vec4 texel : probekiln::decode_texture(probekiln::read_file(argv[1])).texels)
    fmt::print("{:02x}{:02x}{:02x}{:02x}", texel.r, texel.g, texel.b, texel.a);
}
