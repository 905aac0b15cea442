// Options, then events, then passes; each run gives results, which are summed up, remarked on and reported.
#include <fmt/format.h>
#include <pmucat/group.hpp>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "tools/cli/command_line.hpp"
#include "tools/cli/diagnostic.hpp"
#include "tools/cli/machine_flags.hpp"
#include "tools/stat/check.hpp"
#include "tools/stat/metrics.hpp"
#include "tools/stat/passes.hpp"
#include "tools/stat/remarks.hpp"
#include "tools/stat/report.hpp"
#include "tools/stat/run.hpp"
#include "tools/stat/summary.hpp"

namespace pmucat::stat_tool {
namespace {

constexpr int counting_failed = 125;

int failed(const Error& error, std::string_view events = {}) {
  cli::print_error(tool, error, error.span == Span{} && error.code != Code::syntax ? "" : events);
  return error.code == Code::invalid_argument ? cli::wrong_call : counting_failed;
}

/// All the runs of one call, and their report.
class Measurement {
 public:
  Measurement(const Options& options, Passes passes, const Metrics* metrics, Output& output)
      : options_(options),
        passes_(std::move(passes)),
        metrics_(metrics),
        output_(output),
        report_(options, output, passes_.runs.size()) {}

  /// Gives how the last run ended, with the first status that was not 0.
  Result<Ending> make() {
    for (const PlacedNote& note : passes_.notes) report_.add_note(note);
    if (auto ready = try_later_passes(); !ready) return std::move(ready).error();
    do {
      Summary summary;
      if (auto counted = count_rounds(std::max(options_.repeat, 1U), summary); !counted) {
        return std::move(counted).error();
      }
      conclude(summary);
    } while (options_.repeat == 0 && !ending_->stop);
    return *ending_;
  }

 private:
  /// An event that will not open is found before anything has run.
  Result<void> try_later_passes() {
    for (const auto& pass : std::span(passes_.runs).subspan(1)) {
      auto rows = try_open({options_, pass});
      if (!rows) return std::move(rows).error();
      later_rows_.insert(later_rows_.end(), rows->begin(), rows->end());
    }
    if (passes_.drift_check) passes_.drift_check->take_from(later_rows_);
    return {};
  }

  /// The passes take turns, so that a slow drift of the machine touches all alike.
  Result<void> count_rounds(std::uint32_t rounds, Summary& summary) {
    const auto counted = [&](Results results, const std::optional<Ending>& ending) {
      if (ending) note_fatal_signal(*ending);
      // A part of a run is better than nothing, but would spoil a mean.
      if (ending && !summary.empty() && was_cut_short(*ending)) {
        report_.add_note({{"run_cut_short", "the last run was cut short, and is left out"}});
        return;
      }
      if (passes_.drift_check) passes_.drift_check->take_from(results.rows);
      options_.interval ? present(std::move(results)) : summary.add(results);
    };
    // The output opens only after the counters, so that a bad event does not cost an earlier report.
    const RunHooks hooks{[&] { output_.file(); }, counted};
    for (std::uint32_t round = 0; round < rounds; ++round) {
      for (const auto& pass : passes_.runs) {
        const auto ending = count_run({options_, pass}, hooks);
        if (!ending && ending_ && ending.error().system_error == ESRCH) {
          report_.add_note({{"target_ended", "no more runs were made, since " + ending.error().message}});
          ending_->stop = true;
          return {};
        }
        if (!ending) return ending.error();
        keep(*ending);
        if (ending->stop) return {};
      }
    }
    return {};
  }

  [[nodiscard]] bool was_cut_short(const Ending& ending) const {
    return ending.stop || (options_.names_threads() && !count::any_is_running(options_.counters));
  }

  void keep(Ending ending) {
    if (ending_) {
      const bool is_left_out = ending.stop && options_.repeat != 0;
      statuses_differ_ = statuses_differ_ || (!is_left_out && ending_->status != ending.status);
      if (ending_->status != 0) ending.status = ending_->status;
    }
    ending_ = ending;
  }

  /// Once, and not for a signal by which the user asked for an end.
  void note_fatal_signal(const Ending& ending) {
    if (ending.killed_by == 0 || ending.stop || std::exchange(has_noted_signal_, true)) return;
    report_.add_note({{"command_killed", fmt::format("the command died of signal {} ({})", ending.killed_by,
                                                     strsignal(ending.killed_by))}});
  }

  void conclude(Summary& summary) {
    summary.expect(later_rows_);
    summary.expect(passes_.unplanned);
    Results results = summary.results();
    if (results.runs == 0) return;
    if (!has_warned_) {
      auto note = passes_.drift_check ? passes_.drift_check->verdict() : std::nullopt;
      if (statuses_differ_) note = {"runs_differ", "the runs differed: the command did not always end with one status"};
      if (note) report_.add_note({*note});
      has_warned_ = note.has_value();
    }
    present(std::move(results));
  }

  /// Every report passes through here: that of an interval, and that of all runs.
  void present(Results results) {
    add_remarks(results);
    report_.print(results);
    if (metrics_ != nullptr) metrics_->print(results, output_);
  }

  const Options& options_;
  Passes passes_;
  const Metrics* metrics_;  ///< Null without -M
  Output& output_;
  Report report_;
  std::vector<Row> later_rows_;
  std::optional<Ending> ending_;
  bool statuses_differ_ = false;
  bool has_warned_ = false;
  bool has_noted_signal_ = false;
};

/// What is counted without -e and -M: in user mode only, if this user may count no more.
std::string default_events(const Machine& machine, bool counts_cpus) {
  const bool user_only = !counts_cpus && !Group::open(machine, "dummy");
  // Switches and migrations happen in the kernel. With :u they would count 0, and without it they are marked.
  return fmt::format(
      "{1}{0},context-switches,cpu-migrations,page-faults{0},cycles{0},instructions{0},branches{0},branch-misses{0}",
      user_only ? ":u" : "", counts_cpus ? "cpu-clock" : "task-clock");
}

int measure(const Machine& machine, const Options& options) {
  const bool counts_cpus = !options.counters.cpus.empty();
  std::optional<Metrics> metrics;
  if (!options.metrics.empty()) {
    auto planned = Metrics::plan(machine, options);
    if (!planned) return failed(planned.error());
    metrics.emplace(*std::move(planned));
  }
  std::string text = options.events;
  if (text.empty() && !metrics) text = default_events(machine, counts_cpus);
  if (text.empty() && !metrics->has_events()) text = "duration_time";
  auto events = text.empty() ? Events() : Events::parse(machine, text, {options.counters.skip_unsupported});
  if (!events) return failed(events.error(), text);
  if (metrics) events = metrics->events_with(*events);
  if (options.per != Per::event && !counts_cpus && !std::ranges::all_of(*events, &Encoding::cpu_wide)) {
    return failed({Code::invalid_argument, "-A and --per-socket report on CPUs; add -a or -C"});
  }
  auto passes = plan_passes(*events, metrics ? metrics->sets() : Sets(), options);
  if (!passes) return failed(passes.error(), events->text());

  Output output(options.output, stderr);
  const auto ending = Measurement(options, *std::move(passes), metrics ? &*metrics : nullptr, output).make();
  if (!ending) return failed(ending.error(), events->text());
  output.close();
  if (ending->signal != 0) cli::end_by_signal(ending->signal);
  return ending->status;
}

int run_stat(int argc, char** argv) {
  Options options;
  if (const auto status = parse_options(argc, argv, options)) return *status;
  const auto machine_options = cli::MachineFlags{.model = options.model, .tables = options.tables}.options();
  if (!machine_options) return failed(machine_options.error());
  const auto machine = Machine::open(*machine_options);
  if (!machine) return failed(machine.error());
  if (!options.check) return measure(*machine, options);
  Output output(options.output, stdout);
  cli::print_notes(tool, notes(*machine));
  print_checks(*machine, options.format == Format::json, output.file());
  output.close();
  return 0;
}

}  // namespace
}  // namespace pmucat::stat_tool

int main(int argc, char** argv) {
  using namespace pmucat;
  return cli::run_tool(stat_tool::tool, stat_tool::counting_failed, [&] { return stat_tool::run_stat(argc, argv); });
}
