// What is reported, whether of one run, one interval or the mean of many runs.
#pragma once

#include <pmucat/counters.hpp>
#include <pmucat/metrics.hpp>
#include <pmucat/notes.hpp>

#include <tuple>

#include "lib/count/cpu_times.hpp"

namespace pmucat::stat_tool {

using count::CpuTimes;

/// A figure that is worked out from a row and others, and stands beside it.
struct Remark {
  double value = 0;
  std::string unit;
};

/// How a figure differs from that of --baseline.
struct Change {
  std::optional<double> before;
  std::optional<double> percent;
  bool within_spread = false;
};

struct Row : Reading {
  enum class Kind {
    count,
    clock,  ///< task-clock or cpu-clock, in nanoseconds
    time,   ///< duration_time, user_time or system_time, in nanoseconds
  } kind = Kind::count;
  std::string thread_name;
  std::vector<double> runs;      ///< The value of each run, if it is a mean
  std::optional<double> spread;  ///< The standard error of a mean, in percent of it
  std::optional<Remark> remark;
  std::optional<Change> change;
};

/// Equal for the rows of one CPU, core, socket or thread, and in their order.
[[nodiscard]] inline auto place_of(const Row& row) {
  return std::tuple(row.socket, row.die, row.core, row.cpu, row.thread);
}

/// As perf names it: "CPU3", "S0", "S0-D0-C1" or "make-1234". Empty for the whole.
[[nodiscard]] std::string place_name(const Row& row);

/// One metric's value for one place.
struct MetricLine {
  const Metric* metric = nullptr;
  MetricValue value;
  Row place;  ///< Any row of that place
  std::optional<double> spread;
  std::optional<Change> change;
};

struct Results {
  std::vector<Row> rows;
  double time = 0;     ///< Seconds from the start of counting to this report
  double elapsed = 0;  ///< Seconds that the rows cover
  double elapsed_spread = 0;
  std::optional<CpuTimes> cpu_times;
  std::size_t runs = 1;
  std::vector<MetricLine> metrics;
  std::optional<int> status;  ///< Of the command, once it has ended
  int killed_by = 0;
};

/// A note on the event with this index, or else on all.
struct PlacedNote {
  Note note;
  std::optional<std::size_t> event_index;
};

}  // namespace pmucat::stat_tool
