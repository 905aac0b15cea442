// The steps of each tracepoint, summed up for the whole trace or for each interval.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "tools/report/histogram.hpp"
#include "tools/report/step.hpp"

namespace pmucat::report_tool {

/// Over the steps that have every counter of one setup, so that a metric's counts are all of the same code.
struct Sums {
  std::uint64_t elapsed = 0;
  std::vector<std::uint64_t> counts;  ///< In the order of the setup; empty if there was no such step
};

struct Stage {
  const Thread* thread = nullptr;  ///< Null for all threads together
  std::size_t tracepoint = 0;
  std::uint64_t records = 0;
  std::uint64_t failed_reads = 0;
  Figures time;
  std::vector<Figures> counters;  ///< By number
  std::vector<Sums> sums;         ///< By setup. Those at the end that had no step are left off
};

struct Interval {
  std::uint64_t start = 0;
  std::optional<std::uint64_t> length;  ///< Empty for the whole trace
  bool is_first = true;
  std::uint64_t lost_records = 0;  ///< Of any tracepoint, in losses that began since the interval before
  std::vector<Stage> stages;       ///< Those with a record: by thread, and then in the order of their first records
};

/// A step belongs to the interval in which it ends. An interval with no step is passed over.
class Summary final : public Listener {
 public:
  /// It gets many intervals at a time, since each call has to compile the metrics' formulas.
  using Print = std::function<void(std::span<const Interval>)>;

  Summary(const Names& names, std::optional<std::uint64_t> interval_length, bool per_thread, Print print)
      : names_(names), per_thread_(per_thread), print_(std::move(print)), current_{.length = interval_length} {}

  void add_thread(const Thread& thread) override;
  void add_step(const Step& step) override;
  void add_loss(const Process& process, std::uint64_t records, std::uint64_t time) override;
  void finish() override;

 private:
  /// A stage of the current interval, whose figures are not known yet.
  struct Tally {
    Stage stage;
    Histogram time;
    std::vector<Histogram> counters;
  };

  Tally& tally_of(const Step& step);
  void add_to_sums(const Step& step, Stage& stage) const;
  void advance_to(std::uint64_t time);
  void end_interval();
  void print_ended();

  const Names& names_;
  bool per_thread_;
  Print print_;
  Interval current_;
  std::map<std::size_t, Thread> threads_;          ///< By number, if `per_thread_`
  std::vector<std::optional<std::size_t>> ranks_;  ///< By tracepoint: how many others had a record before it
  std::size_t ranked_ = 0;
  std::map<std::size_t, std::vector<Tally>> tables_;  ///< By thread, or only 0; each by rank
  std::vector<Interval> ended_;
  std::size_t ended_stages_ = 0;
};

struct StageMetric;

// These print an interval on standard output. `metrics` has those of each stage.
void print_text(const Names& names, const Interval& interval, std::span<const std::vector<StageMetric>> metrics);
void print_json(const Names& names, const Interval& interval, std::span<const std::vector<StageMetric>> metrics);

}  // namespace pmucat::report_tool
