// Options, then events, then passes; each run gives results, which are summed up, remarked on and reported.
#include <fmt/format.h>
#include <pmucat/group.hpp>

#include <algorithm>

#include "lib/metric/facts.hpp"
#include "tools/cli/command_line.hpp"
#include "tools/cli/diagnostic.hpp"
#include "tools/cli/machine_flags.hpp"
#include "tools/stat/check.hpp"
#include "tools/stat/measurement.hpp"

namespace pmucat::stat_tool {
namespace {

constexpr int counting_failed = 125;

int failed(const Error& error, std::string_view events = {}) {
  cli::print_error(tool, error, error.span == Span{} && error.code != Code::syntax ? "" : events);
  return error.code == Code::invalid_argument ? cli::wrong_call : counting_failed;
}

/// What is counted without -e and -M: in user mode only, if this user may count no more.
std::string default_events(const Machine& machine, bool counts_cpus) {
  const bool user_only = !counts_cpus && !Group::open(machine, "dummy");
  // Switches and migrations happen in the kernel. With :u they would count 0, and without it they are marked.
  return fmt::format(
      "{1}{0},context-switches,cpu-migrations,page-faults{0},cycles{0},instructions{0},branches{0},branch-misses{0}",
      user_only ? ":u" : "", counts_cpus ? "cpu-clock" : "task-clock");
}

Result<Baseline> read_baseline(const Machine& machine, const Options& options) {
  auto baseline = Baseline::read(options.baseline);
  if (!baseline || !options.fail_above) return baseline;
  if (baseline->is_of_other_model(machine)) {
    return Error{Code::conflict, baseline->note_on_cpu(machine).value_or(Note()).message +
                                     "; --fail-above needs a baseline from this CPU model"};
  }
  if (const auto note = baseline->note_on_run(options)) {
    return Error{Code::conflict, note->message + "; --fail-above needs a whole run that was counted in the same way"};
  }
  return baseline;
}

Result<Origin> origin_of(const Machine& machine, const Options& options) {
  if (options.format != Format::json) return Origin();
  auto facts = metric::facts_of(machine, metric_options_of(options));
  if (!facts) return std::move(facts).error();
  return Origin{std::string(machine.cpu()), std::string(machine.model()), *std::move(facts)};
}

int measure(const Machine& machine, const Options& options) {
  const auto origin = origin_of(machine, options);
  if (!origin) return failed(origin.error());
  std::optional<Baseline> baseline;
  if (!options.baseline.empty()) {
    auto read = read_baseline(machine, options);
    if (!read) return failed(read.error());
    baseline = *std::move(read);
  }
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
  if (options.per != Per::event && options.per != Per::thread && !counts_cpus &&
      !std::ranges::all_of(*events, &Encoding::cpu_wide)) {
    return failed({Code::invalid_argument, "-A, --per-core and --per-socket report on CPUs; add -a or -C"});
  }
  auto passes = plan_passes(*events, metrics ? metrics->sets() : Sets(), options);
  if (!passes) return failed(passes.error(), events->text());

  Output output(options.output, stderr);
  Report report(options, output, passes->runs.size(), *origin);
  if (const auto note = baseline ? baseline->note_on_cpu(machine) : std::nullopt) report.add_note({*note});
  if (const auto note = baseline ? baseline->note_on_run(options) : std::nullopt) report.add_note({*note});
  const auto ending = Measurement(options, *std::move(passes), metrics ? &*metrics : nullptr,
                                  baseline ? &*baseline : nullptr, output, report)
                          .make();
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
  if (!options.metrics.empty() || options.format == Format::json) {
    const auto parts = metric::counted_parts_of(*machine, options.counters.cpus, options.per);
    if (!parts) return failed(parts.error());
    options.set = *parts + "," + options.set;
  }
  options.metrics = metrics_to_count(*machine, options);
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
