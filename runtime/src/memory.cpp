// The game's allocator, or else the C library's.
#include "memory.h"

#include <cstdlib>

namespace probekiln::runtime {

PK_NOT_INLINE void* allocate(const pk_allocator& allocator, std::size_t size) {
  return allocator.allocate ? allocator.allocate(allocator.user, size) : std::malloc(size);
}

PK_NOT_INLINE void release(const pk_allocator& allocator, void* block) {
  if (!block) return;
  allocator.release ? allocator.release(allocator.user, block) : std::free(block);
}

}  // namespace probekiln::runtime
