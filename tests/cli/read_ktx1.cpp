// Prints a KTX 1 cube as JSON, as Filament's KtxBundle reads it.
#include <image/KtxBundle.h>

#include <cstdio>
#include <fstream>
#include <iterator>
#include <sstream>
#include <vector>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  std::ifstream file(argv[1], std::ios::binary);
  const std::vector<std::uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
  const image::KtxBundle bundle(bytes.data(), static_cast<std::uint32_t>(bytes.size()));
  const image::KtxInfo& info = bundle.getInfo();
  const char* settings = bundle.getMetadata("probekiln.cube");
  if (!bundle.isCubemap()) return 1;
  const char* harmonics = bundle.getMetadata("sh");
  std::istringstream numbers(harmonics ? harmonics : "");
  std::string sh;
  for (double number = 0; numbers >> number;) sh += (sh.empty() ? "" : ", ") + std::to_string(number);

  std::printf(
      R"({"format": [%u, %u, %u, %u], "shape": [%u, %u, %u], "settings": "%s", "sh": [%s], "levels": [)",
      info.glType, info.glTypeSize, info.glFormat, info.glInternalFormat, info.pixelWidth, info.pixelHeight,
      info.pixelDepth, settings ? settings : "", sh.c_str());
  for (std::uint32_t level = 0; level < bundle.getNumMipLevels(); ++level) {
    std::printf("%s\"", level > 0 ? ", " : "");
    for (std::uint32_t face = 0; face < 6; ++face) {
      std::uint8_t* data = nullptr;
      std::uint32_t size = 0;
      if (!bundle.getBlob({level, 0, face}, &data, &size)) return 1;
      for (std::uint32_t i = 0; i < size; ++i) std::printf("%02x", data[i]);
    }
    std::printf("\"");
  }
  std::puts("]}");
  return 0;
}
