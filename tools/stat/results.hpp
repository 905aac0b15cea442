// What is reported, whether of one run, one interval or the mean of many runs.
#pragma once

#include <pmucat/counters.hpp>
#include <pmucat/notes.hpp>

#include "lib/count/cpu_times.hpp"

namespace pmucat::stat_tool {

using count::CpuTimes;

/// A figure that is worked out from a row and others, and stands beside it.
struct Remark {
  double value = 0;
  std::string unit;
};

struct Row : Reading {
  enum class Kind {
    count,
    clock,       ///< task-clock or cpu-clock, in nanoseconds
    time,  ///< duration_time, user_time or system_time, in nanoseconds
  } kind = Kind::count;
  double spread = 0;  ///< The standard error of a mean, in percent of it
  std::optional<Remark> remark;
};

struct Results {
  std::vector<Row> rows;
  double time = 0;     ///< Seconds from the start of counting to this report
  double elapsed = 0;  ///< Seconds that the rows cover
  double elapsed_spread = 0;
  std::optional<CpuTimes> cpu_times;
  std::size_t runs = 1;
};

/// A note on the event with this index, or else on all.
struct PlacedNote {
  Note note;
  std::optional<std::size_t> event_index;
};

}  // namespace pmucat::stat_tool
