// Parallel loops on TBB.
#include "baker/cpu/parallel.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_sort.h>
#include <tbb/task_group.h>

#include "baker/model/progress.h"

#if defined(__SSE2__) || defined(_M_X64)
#include <xmmintrin.h>
#define PROBEKILN_HAS_MXCSR
#endif

namespace probekiln {
namespace {

class FlushDenormals {
#ifdef PROBEKILN_HAS_MXCSR
 public:
  FlushDenormals() {
    _mm_setcsr(saved_ | flush_results | flush_inputs);
  }
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;
  ~FlushDenormals() {
    _mm_setcsr(saved_);
  }

 private:
  static constexpr unsigned flush_results = 0x8000, flush_inputs = 0x40;
  unsigned saved_ = _mm_getcsr();
#endif
};

}  // namespace

void parallel_each(std::size_t count, const std::function<void(std::size_t)>& body) {
  // Items differ widely in cost, so they are handed out in small runs.
  const tbb::blocked_range<std::size_t> items(0, count, count / 1024 + 1);
  tbb::parallel_for(
      items,
      [&body](const tbb::blocked_range<std::size_t>& run) {
        [[maybe_unused]] const FlushDenormals flush;
        for (std::size_t i = run.begin(); i < run.end(); ++i) body(i);
      },
      tbb::simple_partitioner());
  // Once a body of an enclosing loop has thrown, TBB skips this loop's work without a word. The caller must
  // not go on as if it were done. The first exception is the one that comes out in the end.
  if (tbb::is_current_task_group_canceling()) throw Cancelled();
}

void parallel_sort(std::span<std::pair<std::uint64_t, std::uint32_t>> items) {
  tbb::parallel_sort(items.begin(), items.end());
  if (tbb::is_current_task_group_canceling()) throw Cancelled();
}

}  // namespace probekiln
