#include "tools/stat/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <system_error>

#include "tools/cli/diagnostic.hpp"
#include "tools/cli/json_line.hpp"
#include "tools/cli/terminal.hpp"
#include "tools/stat/text_report.hpp"

namespace pmucat::stat_tool {
namespace {

void print_json_row(const Row& row, const Results& results, const Options& options, std::span<const PlacedNote> notes,
                    std::FILE* file) {
  cli::JsonLine line;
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
  if (options.repeat > 1 && !options.interval && row.value) line.number("spread", row.spread);

  std::vector<Note> own;
  if (row.value && !row.reason.empty()) own.push_back({"partial_count", row.reason});
  for (const auto& [note, event_index] : notes) {
    if (event_index.value_or(row.event_index) == row.event_index) own.push_back(note);
  }
  line.notes(own).print(file);
}

std::string csv_value(const Row& row) {
  if (!row.value) return missing_text(row);
  if (row.kind == Row::Kind::clock) return fmt::format("{:.2f}", *row.value / 1e6);
  if (row.scale == 1) return fmt::to_string(whole_value(row));
  return fmt::format("{:.{}f}", *row.value, row.scale == std::floor(row.scale) ? 0 : 2);
}

/// perf's columns. A row that is of no CPU takes `first_place`, as it does there.
std::string csv_line(const Row& row, const Results& results, const Options& options, int first_place) {
  std::vector<std::string> columns;
  if (options.interval) columns.push_back(fmt::format("{:16.9f}", results.time));
  if (options.per == Per::cpu) columns.push_back(fmt::format("CPU{}", row.cpu >= 0 ? row.cpu : first_place));
  if (options.per == Per::socket) {
    columns.push_back(fmt::format("S{}", row.socket >= 0 ? row.socket : first_place));
    columns.push_back(fmt::to_string(std::max(row.cpus, 1U)));
  }
  columns.insert(columns.end(),
                 {csv_value(row), row.kind == Row::Kind::clock ? "msec" : row.unit, cli::printable(row.name)});
  if (options.repeat > 1) columns.push_back(fmt::format("{:.2f}%", row.spread));
  columns.insert(columns.end(),
                 {fmt::to_string(row.running), fmt::format("{:.2f}", running_share(row)),
                  row.remark ? fmt::format("{:.3f}", row.remark->value) : "", row.remark ? row.remark->unit : ""});
  return fmt::format("{}\n", fmt::join(columns, options.separator));
}

std::string csv_report(const Results& results, const Options& options) {
  const auto placed =
      std::ranges::find_if(results.rows, [](const Row& row) { return row.cpu >= 0 || row.socket >= 0; });
  const int first_place = placed == results.rows.end() ? 0 : std::max(placed->cpu, placed->socket);
  std::string text;
  for (const Row& row : results.rows) text += csv_line(row, results, options, first_place);
  return text;
}

}  // namespace

Output::Output(std::string path, std::FILE* standard) : path_(std::move(path)) {
  if (path_.empty() || path_ == "-") file_ = path_.empty() ? standard : stdout;
}

Output::~Output() {
  if (file_ != nullptr && file_ != stdout && file_ != stderr) std::fclose(file_);
}

std::FILE* Output::file() {
  if (file_ == nullptr) file_ = std::fopen(path_.c_str(), "we");
  if (file_ == nullptr) fail();
  return file_;
}

void Output::flush() {
  if (std::fflush(file()) != 0 || std::ferror(file_) != 0) fail();
}

void Output::close() {
  flush();
  if (file_ != stdout && file_ != stderr && std::fclose(std::exchange(file_, nullptr)) != 0) fail();
}

void Output::fail() const {
  const int number = errno;
  const std::string name = path_.empty() || path_ == "-" ? "the report" : cli::printable(path_);
  throw std::system_error(number, std::generic_category(), "cannot write " + name);
}

void Report::add_note(PlacedNote note) {
  if (!output_.is_standard_error() || options_.format != Format::json) {
    // Readers of perf's CSV skip comments.
    const bool among_csv = output_.is_standard_error() && options_.format == Format::csv;
    cli::print_notes(std::string(among_csv ? "# " : "") + tool, {&note.note, 1});
  }
  notes_.push_back(std::move(note));
}

void Report::print(const Results& results) {
  if (options_.format == Format::json) {
    for (const Row& row : results.rows) print_json_row(row, results, options_, notes_, output_.file());
  } else if (options_.format == Format::csv) {
    for (const Row& row : results.rows) {
      if (!row.value || row.reason.empty() || !told_.insert(row.reason).second) continue;
      add_note({{"partial_count", "counts may fall short: " + row.reason}});
    }
    std::fputs(csv_report(results, options_).c_str(), output_.file());
  } else {
    std::fputs(text_report(results, options_, passes_, cli::terminal_width(output_.file()), told_).c_str(),
               output_.file());
  }
  output_.flush();
}

std::uint64_t whole_value(const Row& row) {
  return row.scaled ? static_cast<std::uint64_t>(std::min(std::round(*row.value), 1.8e19)) : row.count;
}

const char* missing_text(const Row& row) { return row.supported ? "<not counted>" : "<not supported>"; }

double running_share(const Row& row) {
  return row.running == row.enabled ? 100 : 100 * static_cast<double>(row.running) / static_cast<double>(row.enabled);
}

}  // namespace pmucat::stat_tool
