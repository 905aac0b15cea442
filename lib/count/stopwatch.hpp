// The times that are counted from clocks: `duration_time`, `user_time` and `system_time`.
#pragma once

#include <chrono>

#include "lib/count/cpu_times.hpp"

namespace pmucat::count {

/// In nanoseconds.
struct Elapsed {
  double duration = 0;
  std::optional<CpuTimes> used = CpuTimes();  ///< Empty if it cannot be told
};

/// Sums the times from each `start` to the next `pause`.
class Stopwatch {
 public:
  /// With a null `whose`, it leaves out user and system time, which take system calls.
  explicit Stopwatch(const CountersOptions* whose) {
    if (whose != nullptr) cpu_clock_.emplace(*whose);
  }

  void start();
  void pause();
  [[nodiscard]] bool is_running() const { return started_.has_value(); }

  /// Since the first start.
  [[nodiscard]] Elapsed total();

 private:
  [[nodiscard]] Elapsed clocks();

  std::optional<CpuClock> cpu_clock_;
  std::optional<Elapsed> started_;  ///< The clocks at the last start; empty while paused
  Elapsed before_;                  ///< The total at the last pause
};

[[nodiscard]] Elapsed operator-(const Elapsed& later, const Elapsed& earlier);

}  // namespace pmucat::count
