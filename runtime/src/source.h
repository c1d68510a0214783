// Where a bake's files come from: a folder, memory, or the game's callback.
#pragma once

#include "memory.h"

namespace probekiln::runtime {

// A file as the index describes it.
struct FileEntry {
  const char* name;
  std::uint64_t size;
  std::uint64_t checksum;
};

pk_result read_file(const pk_load_desc& source, const char* name, Buffer& bytes);

// Finds the file under its final or its staged name, and checks that it is the one that the index means.
pk_result read_listed_file(const pk_load_desc& source, const FileEntry& entry, Buffer& bytes);

}  // namespace probekiln::runtime
