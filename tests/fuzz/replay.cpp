// Stands in for libFuzzer: runs the target once on each file of a folder.
#include <fmt/core.h>

#include "scenes/input/files.h"
#include "tests/fuzz/libfuzzer.h"

std::size_t LLVMFuzzerMutate(std::uint8_t* /*data*/, std::size_t size, std::size_t /*max_size*/) {
  return size;
}

int main(int argc, char** argv) {
  if (argc != 2) {
    fmt::print(stderr, "usage: {} FOLDER\n", argv[0]);
    return 2;
  }
  int replayed = 0;
  for (const auto& entry : std::filesystem::directory_iterator(argv[1])) {
    fmt::print(stderr, "{}\n", probekiln::to_utf8(entry.path()));
    const probekiln::Bytes input = probekiln::read_file(entry.path());
    LLVMFuzzerTestOneInput(input.data(), input.size());
    ++replayed;
  }
  return replayed > 0 ? 0 : 1;
}
