// Evaluates metrics on a file of counts.
#include <algorithm>
#include <cmath>

#include "catalog/name.hpp"
#include "lib/metric/compiler.hpp"
#include "lib/metric/count_rows.hpp"
#include "lib/metric/events.hpp"
#include "lib/os/files.hpp"

namespace pmucat {
namespace metric {
namespace {

/// The limit on rows times metrics.
constexpr std::size_t max_values = 10'000'000;

using Lines = std::span<const CountLine* const>;

/// A file of counts, with the number of each line's event.
struct File {
  CountLines counts;
  FileEvents events;
  std::vector<EventId> event_of_line;
};

/// What a raw count was multiplied by to show it in the line's unit; empty if that is not known.
std::optional<double> scale_of(const CountLine& line, std::span<const Encoding> encodings) {
  const auto has_unit = [&](std::string_view unit) { return catalog::same_name(line.unit, unit); };
  if (!encodings.empty() && has_unit(encodings.front().unit)) return encodings.front().scale;
  if (line.unit.empty() || has_unit("ns")) return 1;
  if (has_unit("msec")) return 1e-6;
  // The RAPL driver gives every energy event this scale.
  if (has_unit("Joules") && line.event.starts_with("power")) return 0x1p-32;
  return std::nullopt;
}

/// The values of a program's inputs in one row.
class RowSource final : public Source {
 public:
  RowSource(const Program& program, const File& file, std::span<const Match> matches, const CountRows& rows,
            const CountRow& row)
      : program_(program), file_(file), matches_(matches), rows_(rows), row_(row) {}

  [[nodiscard]] Value value(Index part, Index input) const override {
    const auto [known, is_new] = values_.try_emplace({part, input});
    if (is_new) known->second = look_up(input, anchor(part));
    return known->second;
  }

 private:
  [[nodiscard]] Value look_up(Index index, const CountLine* anchor) const {
    const Input& input = program_.inputs[index];
    const bool is_time = input.is_time();
    if (is_time && input.fallback) return {*input.fallback};  // The user set it
    if (input.kind == Input::Kind::duration) return duration(index, anchor);
    if (matches_[index].events.empty()) return program_.absent(index);
    Value sum;
    for (const EventId event : matches_[index].events) {
      const CountLine* line = nearest(lines_of(event), anchor);
      // Another run's times say nothing of this one.
      if (line == nullptr || (is_time && anchor != nullptr && anchor->run != line->run)) return program_.absent(index);
      const auto scale = is_time ? std::optional(1e9) : scale_of(*line, file_.events.encodings(event));
      if (!scale) return Value::unknown("a count is in a unit whose scale only the machine's sysfs has");
      sum = calculate(Op::add, sum, {.number = *line->count / *scale, .multiplexed = line->multiplexed});
    }
    return sum;
  }

  [[nodiscard]] Value duration(Index input, const CountLine* anchor) const {
    const Lines lines = matches_[input].events.empty() ? Lines() : lines_of(matches_[input].events.front());
    const CountLine* own = anchor != nullptr ? anchor : lines.empty() ? any_line() : lines.front();
    if (own == nullptr) return program_.absent(input);
    // perf repeats one run's duration for each group, and its text has the elapsed time too. Those nearly agree.
    if (const Lines same_run = in_run(lines, own->run); !same_run.empty()) {
      const auto [least, most] = std::ranges::minmax(same_run, {}, [](const CountLine* line) { return *line->count; });
      if (*most->count <= *least->count * same_duration) return {*nearest(same_run, own)->count / 1e9};
      return Value::unknown("there are several duration_time, and no telling where a run ends; give each run a file");
    }
    if (const auto found = rows_.seconds.find({own->run, row_.time}); found != rows_.seconds.end())
      return {found->second};
    return row_.time ? Value::unknown("lines seem to be missing before this interval, so its length is not known")
                     : program_.absent(input);
  }

  [[nodiscard]] const CountLine* any_line() const {
    return row_.lines.empty() ? nullptr : row_.lines.begin()->second.front();
  }

  [[nodiscard]] Lines lines_of(EventId event) const {
    const auto found = row_.lines.find(event);
    return found != row_.lines.end() ? Lines(found->second) : Lines();
  }

  [[nodiscard]] static Lines in_run(Lines lines, std::size_t run) {
    return std::ranges::equal_range(lines, run, {}, &CountLine::run);
  }

  [[nodiscard]] const CountLine* anchor(Index part) const {
    const auto [known, is_new] = anchors_.try_emplace(part);
    if (is_new) known->second = find_anchor(part);
    return known->second;
  }

  /// perf writes a line for an event in each group that has it. The anchor is a line that is surely in the formula's
  /// own group: that of its rarest event, in a run that has all its events if there is one.
  [[nodiscard]] const CountLine* find_anchor(Index part) const {
    std::vector<Lines> events;
    for (const Index input : program_.parts[part].inputs) {
      if (program_.inputs[input].kind != Input::Kind::event || matches_[input].events.empty()) continue;
      if (const Lines lines = lines_of(matches_[input].events.front()); !lines.empty()) events.push_back(lines);
    }
    if (events.empty()) return nullptr;
    const Lines rarest = std::ranges::min(events, {}, [](Lines lines) { return lines.size(); });
    const auto with_all = std::ranges::find_if(rarest, [&](const CountLine* line) {
      return std::ranges::none_of(events, [&](Lines lines) { return in_run(lines, line->run).empty(); });
    });
    return with_all != rarest.end() ? *with_all : rarest.front();
  }

  /// The line closest to the anchor. Best is one that ran exactly as long, as the events of one group do.
  [[nodiscard]] static const CountLine* nearest(Lines lines, const CountLine* anchor) {
    if (lines.empty() || anchor == nullptr) return lines.empty() ? nullptr : lines.front();
    return *std::ranges::min_element(lines, {}, [&](const CountLine* line) {
      return std::tuple(line->run != anchor->run, line->running != anchor->running, line->percent != anchor->percent,
                        std::abs(line - anchor));
    });
  }

  const Program& program_;
  const File& file_;
  std::span<const Match> matches_;
  const CountRows& rows_;
  const CountRow& row_;
  mutable std::map<std::pair<Index, Index>, Value> values_;
  mutable std::map<Index, const CountLine*> anchors_;
};

/// In Hz, from the ticks that `msr/tsc/` counted and the time that it counted for.
std::optional<double> tsc_frequency_in(const File& file) {
  const std::vector<CountLine>& lines = file.counts.lines;
  const auto beside = [](const CountLine& a, const CountLine& b) {
    return a.run == b.run && a.time == b.time && a.place == b.place;
  };
  const auto ticks = std::ranges::find_if(lines, [](const CountLine& line) {
    return line.count > 0.0 && !line.multiplexed && line.event.starts_with("msr/tsc");
  });
  if (ticks == lines.end()) return std::nullopt;
  double nanoseconds = ticks->running;
  for (const CountLine& line : lines) {
    const bool is_clock = (line.event == "task-clock" || line.event == "cpu-clock") && line.unit == "msec";
    if (nanoseconds == 0 && is_clock && ticks->event == "msr/tsc/" && beside(line, *ticks)) {
      nanoseconds = line.count.value_or(0) * 1e6;
    }
  }
  // A file that was written by hand may have any number for the time.
  const double gigahertz = nanoseconds > 0 ? *ticks->count / nanoseconds : 0;
  return gigahertz > 0.1 && gigahertz < 10 ? std::optional(std::round(gigahertz * 1e3) * 1e6) : std::nullopt;
}

/// What the file says about its machine, and then what the user set, which wins.
MetricOptions with_facts_of(const File& file, MetricOptions options) {
  std::string facts;
  if (const auto hertz = tsc_frequency_in(file)) facts += "system_tsc_freq=" + std::to_string(*hertz) + ",";
  if (file.counts.lines.front().place.starts_with("CPU")) facts += "target_cpu=1,aggr_nr=1,";
  facts += file.counts.facts + ",";
  if (options.fit.smt) facts += *options.fit.smt ? "smt_on=1," : "smt_on=0,";
  options.set.insert(0, facts);
  return options;
}

/// Finds each input in the file, and words the reason for one that is not there.
std::vector<Match> match_inputs(Program& program, const FileEvents& events) {
  std::vector<Match> matches;
  for (Input& input : program.inputs) {
    const Match& match = matches.emplace_back(events.find(input));
    input.user_mode = input.user_mode || match.user_mode;
    if (match.events.size() > input.encodings.size() && match.events.size() > 1) {
      input.notes.push_back({"summed_instances", "summing the " + std::to_string(match.events.size()) +
                                                     " instances of " + std::string(input.encodings.front().pmu) +
                                                     " that have counts"});
    }
    if (!match.reason.empty()) {
      input.missing = match.reason;
    } else if (!match.events.empty() && input.kind == Input::Kind::event) {
      input.missing = input.text + " was not counted";
    } else if (match.events.empty() && input.error) {
      input.missing += ", and " + input.error->message;
    }
  }
  return matches;
}

void add_notes(Program& program, const CountLines& counts, const CountRows& rows) {
  const bool joins_runs = std::ranges::any_of(rows.rows, &CountRow::joins_runs);
  for (std::size_t i = 0; i < program.metrics.size(); ++i) {
    Metric& metric = program.metrics[i];
    program.add_notes_of_inputs(i);
    if (joins_runs) {
      metric.notes.push_back(
          {"several_runs", "joining the counts of several runs, which must have done the same work"});
    }
    if (counts.skipped == 0) continue;
    metric.notes.push_back({"skipped_lines", "skipping " + std::to_string(counts.skipped) +
                                                 " line(s) with no count, from line " +
                                                 std::to_string(counts.first_skipped)});
  }
}

Result<MetricReport> evaluate_file(const Machine& machine, std::string_view names, CountLines counts,
                                   const MetricOptions& options) {
  File file{std::move(counts), FileEvents(machine)};
  for (const CountLine& line : file.counts.lines) {
    auto event = file.events.add(line);
    if (!event) return std::move(event).error();
    file.event_of_line.push_back(*event);
  }
  const auto is_counted = [&](const Input& input) { return !file.events.find(input).events.empty(); };
  auto compiled = compile_metrics(machine, names, with_facts_of(file, options), is_counted);
  if (!compiled) return std::move(compiled).error();
  const auto program = std::make_shared<Program>(*std::move(compiled));

  const std::vector<Match> matches = match_inputs(*program, file.events);
  std::set<EventId> needed;
  for (const Match& match : matches) needed.insert(match.events.begin(), match.events.end());
  const CountRows rows = rows_of(file.counts.lines, file.event_of_line, needed);
  if (rows.rows.size() * program->metrics.size() > max_values) {
    return Error{Code::too_long, "that is more than " + std::to_string(max_values) + " values; name fewer metrics"};
  }
  add_notes(*program, file.counts, rows);

  MetricReport report{.metrics = program->metrics, .reasons = program};
  const bool repeats = rows.rows.back().measurement != 0;
  for (const CountRow& row : rows.rows) {
    const RowSource source(*program, file, matches, rows, row);
    MetricRow& result = report.rows.emplace_back(MetricRow{row.time, row.place, {}, repeats ? row.measurement + 1 : 0});
    for (std::size_t i = 0; i < report.metrics.size(); ++i) result.values.push_back(program->evaluate(i, source));
  }
  return report;
}

}  // namespace

Result<MetricReport> evaluate_counts(const Machine& machine, std::string_view names, CountLines counts,
                                     const MetricOptions& options) {
  return os::catch_read_failure([&] { return evaluate_file(machine, names, std::move(counts), options); });
}

}  // namespace metric

Result<MetricReport> evaluate_metrics(const Machine& machine, std::string_view names, std::string_view counts,
                                      const MetricOptions& options) {
  auto file = metric::parse_counts(counts);
  if (!file) return std::move(file).error();
  MachineOptions wanted = machine::System::of(machine).options();
  if (file->cpu_id.empty() || file->cpu_id == machine.cpu() || !wanted.cpu.empty() || !wanted.sysfs.empty()) {
    return metric::evaluate_counts(machine, names, *std::move(file), options);
  }
  wanted.cpu = file->cpu_id;
  const auto counted_on = Machine::open(wanted);
  if (!counted_on) return Error{Code::bad_file, "the cpu_id of the counts: " + counted_on.error().message};
  return metric::evaluate_counts(*counted_on, names, *std::move(file), options);
}

}  // namespace pmucat
