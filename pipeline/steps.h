// What every job does alike: it keeps to its threads, and reports its steps and warnings as it goes.
#pragma once

#include <chrono>

#include "pipeline/job.h"

namespace probekiln {

// 0 is every core.
void with_threads(int threads, const std::function<void()>& work);

class Steps {
 public:
  Steps(const JobEvents& events, JobReport& report) : events_(events), report_(report) {}

  void start(const std::string& name);

  // Also passes on the step's warnings.
  void end();

 private:
  using Clock = std::chrono::steady_clock;

  const JobEvents& events_;
  JobReport& report_;
  Clock::time_point start_ = Clock::now();
  std::size_t told_ = 0;
};

}  // namespace probekiln
