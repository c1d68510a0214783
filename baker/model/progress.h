// How long work reports its progress, and how it is stopped.
#pragma once

#include <atomic>
#include <exception>
#include <functional>

namespace probekiln {

struct Cancelled : std::exception {
  [[nodiscard]] const char* what() const noexcept override { return "interrupted"; }
};

struct Progress {
  std::function<void(double)> on_advance;  // Gets each share of the work as it ends, from any thread.
  const std::atomic<bool>* cancel = nullptr;

  // Throws Cancelled once `cancel` is set.
  void check() const {
    if (cancel && cancel->load(std::memory_order_relaxed)) throw Cancelled();
  }

  void advance(double share) const {
    check();
    if (on_advance) on_advance(share);
  }

  // For a step that is `share` of this work. It must not outlive this object.
  [[nodiscard]] Progress part(double share) const {
    return {[this, share](double step) { advance(step * share); }, cancel};
  }
};

}  // namespace probekiln
