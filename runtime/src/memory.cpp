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

PK_NOT_INLINE Block::~Block() {
  release(allocator_, data);
}

PK_NOT_INLINE PK_COLD void Block::swap(Block& other) {
  std::swap(data, other.data);
  std::swap(count, other.count);
  std::swap(allocator_, other.allocator_);
}

PK_NOT_INLINE PK_COLD bool Block::replace(const pk_allocator& from, std::size_t wanted, std::size_t each,
                                          std::size_t kept) {
  Block fresh;
  fresh.allocator_ = from;
  fresh.count = wanted;
  if (wanted > 0 && wanted <= SIZE_MAX / each) fresh.data = allocate(from, wanted * each);
  if (wanted > 0 && !fresh.data) return false;
  if (fresh.data && kept > 0) std::memcpy(fresh.data, data, kept * each);
  swap(fresh);
  return true;
}

PK_NOT_INLINE PK_COLD bool Block::grow(const pk_allocator& from, std::size_t wanted, std::size_t each) {
  return wanted <= count || replace(from, std::max(wanted, 2 * count), each, count);
}

PK_NOT_INLINE PK_COLD void Block::borrow(const void* elements, std::size_t size) {
  release(allocator_, data);
  allocator_ = {nullptr, [](void*, void*) {}, nullptr};
  data = const_cast<void*>(elements);
  count = size;
}

}  // namespace probekiln::runtime
