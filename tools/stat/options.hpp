#pragma once

#include <pmucat/counters.hpp>

#include <chrono>

namespace pmucat::stat_tool {

inline constexpr const char* tool = "pmu-stat";

enum class Format { text, json, csv };

struct Options {
  std::string events;  ///< Empty for the default ones
  std::string metrics;
  bool skip_other_metrics = false;  ///< --skip-unsupported was given
  std::string set;                  ///< Values for the metrics' literals
  std::vector<std::string> command;
  std::vector<std::string> tables;
  std::string model;
  CountersOptions counters;  ///< If it names nothing to count, the command is counted
  Per per = Per::event;
  std::optional<std::chrono::milliseconds> interval;
  std::optional<std::chrono::milliseconds> delay;
  std::uint32_t repeat = 1;  ///< 0: until a signal comes
  bool passes = false;
  bool check = false;
  std::string baseline;
  std::optional<double> fail_above;  ///< In percent
  std::string output;
  Format format = Format::text;
  std::string separator;  ///< Of CSV

  [[nodiscard]] bool names_threads() const { return !counters.processes.empty() || !counters.threads.empty(); }
  [[nodiscard]] bool counts_command() const { return !names_threads() && counters.cpus.empty(); }
};

/// Gives the exit status if there is nothing more to do.
std::optional<int> parse_options(int argc, char** argv, Options& options);

}  // namespace pmucat::stat_tool
