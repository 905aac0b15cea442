#pragma once

#include "tools/cli/child.hpp"
#include "tools/stat/options.hpp"
#include "tools/stat/results.hpp"

namespace pmucat::stat_tool {

/// How a run ended.
struct Ending {
  int status = 0;
  bool stop = false;  ///< No more runs are to be made
  int signal = 0;     ///< That pmu-stat is to end by, once it has reported
  int killed_by = 0;  ///< The signal that ended the command
};

/// What decides how long a run lasts: the command, or else the processes that are counted, or else only a signal.
class Workload {
 public:
  using Clock = cli::Child::Clock;

  explicit Workload(const Options& options);

  [[nodiscard]] CountersOptions counters_options() const;

  /// Lets the command run. Gives an Ending if it cannot, and has then said why.
  [[nodiscard]] std::optional<Ending> release();

  /// Empty if `until` came first.
  std::optional<Ending> wait(std::optional<Clock::time_point> until);

  /// What -p and -t name have used so far, or else the command. Empty if there is neither, or it cannot be told.
  [[nodiscard]] std::optional<CpuTimes> cpu_times();

 private:
  std::optional<Ending> wait_without_command(std::optional<Clock::time_point> until);

  const Options& options_;
  std::optional<cli::Child> command_;
  std::optional<count::CpuClock> cpu_clock_;  ///< Made at the first read
  sigset_t stop_signals_{};
};

}  // namespace pmucat::stat_tool
