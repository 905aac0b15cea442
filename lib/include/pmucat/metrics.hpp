// Metrics: formulas over counts, such as instructions per cycle. Only a program that calls these links their tables.
//
// `names` is a list of metrics and groups of metrics, with commas between them. Case is ignored, unless two names
// differ in nothing else. The prefix of the project's own, `portable::`, may be left out where no vendor has the name.
#pragma once

#include <pmucat/counters.hpp>
#include <pmucat/fit.hpp>
#include <pmucat/machine.hpp>
#include <pmucat/notes.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pmucat {

namespace metric {
struct PlanState;
}

/// One metric on one core type.
struct Metric {
  std::string name;
  std::string pmu;  ///< The core type; empty if the CPU has only one, or the metric counts nothing on a core
  std::string unit;
  double scale = 1;  ///< The formula's value times this is in `unit`
  std::string formula;
  std::string threshold;  ///< A formula that is not 0 where the value deserves a look; may be empty
  std::string description;
  std::vector<std::string> groups;
  unsigned level = 0;  ///< In the top-down tree, from 1; 0 for any other metric
  std::string parent;  ///< The node above it in that tree

  std::vector<std::string> events;  ///< What its value needs, as event strings
  std::optional<Error> error;       ///< Why it cannot be had. A span is in `formula`
  std::vector<Note> notes;          ///< What was assumed, and what to know about its events
};

struct MetricOptions {
  /// Values for the formulas' literals, as "NAME=VALUE": "smt_on=0,num_packages=2". Others are read from the
  /// machine or from the file of counts; a value that depends on one that neither gives is unknown. `core_wide` and
  /// `target_cpu` say how the events are counted, and are 0 unless they are set.
  std::string set;
  bool with_parents = false;  ///< Add the nodes above each node of the top-down tree
  FitOptions fit;             ///< For planning. Its `smt` is the literal `smt_on` too
  bool user_only = false;     ///< Add `:u` to the events of threads, for a user who may not count the kernel
};

struct MetricValue {
  std::optional<double> value;         ///< In the metric's unit; empty if it is unknown
  std::optional<bool> over_threshold;  ///< Empty if there is no threshold, or that is unknown
  bool multiplexed = false;            ///< The value rests on a count that was estimated from part of the time
  /// Why there is no value. It is NUL-terminated, and lives as long as the plan or the report.
  std::string_view reason = "";
  bool impossible = false;  ///< It is a share, and far outside 0 to 100%: do not trust it, or `over_threshold`
  bool user_mode = false;   ///< It rests on counts that leave out the kernel, though its formula does not ask for that
};

/// The machine's metrics that have each of `words` in their name, groups or description, without their events.
PMUCAT_API Result<std::vector<Metric>> list_metrics(const Machine& machine, std::span<const std::string> words = {});

/// The named metrics with their events. One that cannot be had, or a name that is unknown, comes with an `error`.
PMUCAT_API Result<std::vector<Metric>> find_metrics(const Machine& machine, std::string_view names,
                                                    const MetricOptions& options = {});

/// In seconds, for formulas that use `duration_time`, `user_time` or `system_time`.
struct MetricTimes {
  std::optional<double> duration;
  std::optional<double> user;
  std::optional<double> system;
};

/// The events to count for some metrics, and the way back from their counts. Any number of threads may use one.
class PMUCAT_API MetricPlan {
 public:
  /// Fails if a name is unknown or no metric can be counted. Otherwise one that cannot be has an `error`.
  static Result<MetricPlan> make(const Machine& machine, std::string_view names, const MetricOptions& options = {});

  [[nodiscard]] std::span<const Metric> metrics() const noexcept;
  /// The events of all runs: for `Counters`, or for a `Group` if there is one run.
  [[nodiscard]] const Events& encodings() const noexcept;
  /// Those of one run, with the same indices.
  [[nodiscard]] Events encodings(std::size_t run) const;
  /// An event string for each run of a program. Nothing within a run is multiplexed.
  [[nodiscard]] std::span<const std::string> runs() const noexcept;
  /// The text of `encodings()`. It is NUL-terminated.
  [[nodiscard]] std::string_view events() const noexcept;
  /// The number of events in that string.
  [[nodiscard]] std::size_t event_count() const noexcept;

  /// The value of `metrics()[index]`, from a count for each event of `events()`, in order. Counts that are left off the
  /// end are unknown. These allocate nothing.
  [[nodiscard]] MetricValue evaluate(std::size_t index, std::span<const std::uint64_t> counts,
                                     const MetricTimes& times = {}) const noexcept;
  /// A metric's value from what `Counters` read for `events()`. Readings of one event, as for each CPU, are summed.
  /// Readings of other events give no value.
  [[nodiscard]] MetricValue evaluate(std::size_t index, std::span<const Reading> readings,
                                     const MetricTimes& times = {}) const noexcept;

 private:
  friend struct metric::PlanState;
  explicit MetricPlan(std::shared_ptr<const metric::PlanState> state) : state_(std::move(state)) {}

  std::shared_ptr<const metric::PlanState> state_;
};

/// A longer text of counts is refused with `Code::too_long`.
inline constexpr std::size_t max_counts_length = std::size_t{64} << 20;

/// The values for one run or interval, on one CPU or other part of the machine, or on the whole.
struct MetricRow {
  std::optional<double> time;       ///< When the interval ended, in seconds
  std::string place;                ///< Such as "CPU3" or "S0"; empty for the whole
  std::vector<MetricValue> values;  ///< One for each metric
  unsigned run = 0;                 ///< From 1 if the counts repeat a measurement; otherwise 0
};

struct MetricReport {
  std::vector<Metric> metrics;  ///< An event that this machine cannot encode is no `error` here
  std::vector<MetricRow> rows;
  std::shared_ptr<const void> reasons;  ///< For the library's own use
};

/// Evaluates the text, CSV or JSON of `perf stat`, or the CSV or JSON of `pmu-stat`. Several runs may follow one
/// another. If the counts name their CPU and `machine` was opened with no `cpu` and no `sysfs`, that CPU is used.
PMUCAT_API Result<MetricReport> evaluate_metrics(const Machine& machine, std::string_view names,
                                                 std::string_view counts, const MetricOptions& options = {});

}  // namespace pmucat
