// Look-ups all over a large table spend most of their time waiting for memory.
#pragma once

#include <hwy/cache_control.h>

#include <atomic>
#include <cstdint>
#include <span>

#ifdef __linux__
#include <linux/mman.h>
#include <sys/mman.h>
#endif

namespace probekiln {

inline void prefetch_line(const void* address) {
  hwy::Prefetch(address);
  std::atomic_signal_fence(std::memory_order_acq_rel);  // GCC drops calls to a function that only prefetches.
}

void prefetch_object(const auto& object) {
  for (std::size_t offset = 0; offset < sizeof object; offset += 64)
    prefetch_line(reinterpret_cast<const char*>(&object) + offset);
}

// Asks Linux, from version 6.1, to move the tables to 2 MB pages. Their contents and addresses stay.
void prefer_huge_pages([[maybe_unused]] const auto&... tables) {
#ifdef MADV_COLLAPSE
  constexpr std::uintptr_t page = 2 << 20;
  for (const std::span<const std::byte> bytes : {std::as_bytes(std::span(tables))...}) {
    const auto first = reinterpret_cast<std::uintptr_t>(bytes.data());
    for (auto at = first & ~(page - 1); bytes.size() >= page / 2 && at < first + bytes.size(); at += page)
      madvise(reinterpret_cast<void*>(at), page, MADV_COLLAPSE);  // NOLINT(performance-no-int-to-ptr)
  }
#endif
}

}  // namespace probekiln
