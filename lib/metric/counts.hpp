// Reads the counts that `perf stat` and `pmu-stat` write.
#pragma once

#include <pmucat/metrics.hpp>

#include <optional>
#include <string>
#include <vector>

namespace pmucat::metric {

inline constexpr std::size_t max_count_lines = 1'000'000;
inline constexpr std::size_t max_line_length = 4096;

struct CountLine {
  std::string event;
  std::optional<double> count;  ///< In `unit`; empty if it was not counted
  std::string unit;
  std::string pmu;             ///< The PMU that perf names after the event, as in "cycles [cpu]"
  std::string place;           ///< The CPU, core, socket, thread or cgroup, if the counts are not summed over them
  std::optional<double> time;  ///< When its interval or, for pmu-stat's JSON, its whole run ended
  bool of_interval = false;    ///< `time` is an interval's
  double running = 0;          ///< The nanoseconds that it was counted for; 0 if the file does not say
  double percent = 100;        ///< The share of the time that it was counted for
  bool multiplexed = false;
  std::size_t run = 0;  ///< Which run of the program it is from, counting from 0
  bool headed = false;  ///< The run has perf's heading, so its start was not cut off
};

struct CountLines {
  std::vector<CountLine> lines;
  std::string cpu_id;             ///< Of the machine that counted; empty if the file does not say
  std::string facts;              ///< Its literals, in the syntax of `MetricOptions::set`
  std::size_t skipped = 0;        ///< Lines that are no counts, comments or metrics, such as a program's own output
  std::size_t first_skipped = 0;  ///< The number of the first, from 1
};

/// Fails if there are no counts at all, or if one can be read in two ways.
Result<CountLines> parse_counts(std::string_view text);

/// `evaluate_metrics` for counts that are read already. There must be at least one.
PMUCAT_API Result<MetricReport> evaluate_counts(const Machine& machine, std::string_view names, CountLines counts,
                                                const MetricOptions& options);

}  // namespace pmucat::metric
