#include "tools/stat/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tools/cli/diagnostic.hpp"
#include "tools/cli/json_line.hpp"
#include "tools/cli/terminal.hpp"
#include "tools/metric/values.hpp"
#include "tools/stat/baseline.hpp"
#include "tools/stat/summary.hpp"

namespace pmucat::stat_tool {
namespace {

void add_row(cli::JsonLine& line, const Row& row, const Results& results, const Options& options) {
  line.text("event", row.name);
  if (!row.value) {
    line.null("value").text("reason", row.reason);
  } else if (row.scale == 1 && (options.repeat <= 1 || row.scaled || *row.value == std::floor(*row.value))) {
    line.integer("value", whole_value(row));
  } else {
    line.number("value", *row.value);
  }
  line.text("unit", row.unit).integer("count", row.count).boolean("scaled", row.scaled);
  line.integer("enabled", row.enabled).integer("running", row.running).number("time", results.time);
  line.boolean("supported", row.supported);
  if (options.interval) line.number("interval", results.time);
  if (row.cpu >= 0) line.integer("cpu", row.cpu);
  if (row.socket >= 0) line.integer("socket", row.socket).integer("cpus", row.cpus);
  if (row.core >= 0) line.integer("die", row.die).integer("core", row.core);
  if (row.thread >= 0) line.integer("thread", row.thread);
  if (options.per != Per::event) line.text("place", place_name(row));
  if (!options.counters.cgroup.empty()) line.text("cgroup", options.counters.cgroup);
  if (row.spread) {
    line.number("spread", *row.spread).number("median", median_of(row.runs)).begin_array("runs");
    for (const double run : row.runs) line.number({}, run);
    line.end_array();
  }
  add_change(line, row.change);
}

/// What the row itself has to say, beside the notes on its event.
std::vector<Note> notes_of(const Row& row) {
  std::vector<Note> notes;
  if (row.value && !row.reason.empty()) notes.push_back({"partial_count", row.name + " may fall short: " + row.reason});
  if (row.value && row.includes_kernel) {
    notes.push_back({"includes_kernel", row.name + " includes the time in the kernel; user_time does not"});
  }
  return notes;
}

}  // namespace

void Report::add_note(PlacedNote note) {
  if (!output_.is_standard_error() || options_.format != Format::json) {
    // Readers of perf's CSV skip comments.
    const bool among_csv = output_.is_standard_error() && options_.format == Format::csv;
    cli::print_notes(std::string(among_csv ? "# " : "") + tool, {&note.note, 1});
  }
  notes_.push_back(std::move(note));
}

void Report::print(const Results& results) {
  if (options_.format == Format::json) print_json(results);
  if (options_.format == Format::csv) print_csv(results);
  if (options_.format == Format::text) {
    std::FILE* file = output_.file();
    std::fputs(text_report(results, options_, passes_, cli::terminal_width(file), told_).c_str(), file);
    if (!options_.baseline.empty())
      std::fputs(changes_text(results, options_.baseline, cli::terminal_width(file)).c_str(), file);
  }
  output_.flush();
}

void Report::print_json(const Results& results) {
  for (const Row& row : results.rows) {
    cli::JsonLine line;
    add_row(line, row, results, options_);
    line.text("target", target_of(options_));
    if (results.status) line.integer("status", *results.status);
    if (results.killed_by != 0) line.integer("signal", results.killed_by);
    line.text("cpu_id", origin_.cpu_id)
        .text("model", origin_.model)
        .text("facts", origin_.facts)
        .begin_array("command");
    for (const std::string& word : options_.command) line.text({}, word);
    std::vector<Note> notes = notes_of(row);
    for (const auto& [note, event_index] : notes_) {
      if (event_index.value_or(row.event_index) == row.event_index) notes.push_back(note);
    }
    line.end_array().notes(notes).print(output_.file());
  }
  for (const MetricLine& metric : results.metrics) {
    cli::JsonLine line;
    metric_tool::add_metric(line, *metric.metric);
    if (!metric.metric->error) metric_tool::add_value(line, metric.value);
    if (options_.per != Per::event) line.text("place", place_name(metric.place));
    if (metric.spread) line.number("spread", *metric.spread);
    add_change(line, metric.change);
    line.number("time", results.time).print(output_.file());
  }
}

void Report::print_csv(const Results& results) {
  for (const Row& row : results.rows) {
    for (const Note& note : notes_of(row)) {
      if (told_.insert(note.message).second) add_note({note});
    }
  }
  std::fputs(csv_report(results, options_).c_str(), output_.file());
}

std::string place_name(const Row& row) {
  if (row.thread >= 0) return fmt::format("{}-{}", row.thread_name, row.thread);
  if (row.core >= 0) return fmt::format("S{}-D{}-C{}", row.socket, row.die, row.core);
  if (row.socket >= 0) return fmt::format("S{}", row.socket);
  return row.cpu >= 0 ? fmt::format("CPU{}", row.cpu) : "";
}

std::uint64_t whole_value(const Row& row) {
  return row.scaled ? static_cast<std::uint64_t>(std::min(std::round(*row.value), 1.8e19)) : row.count;
}

const char* missing_text(const Row& row) { return row.supported ? "<not counted>" : "<not supported>"; }

double running_share(const Row& row) {
  return row.running == row.enabled ? 100 : 100 * static_cast<double>(row.running) / static_cast<double>(row.enabled);
}

}  // namespace pmucat::stat_tool
