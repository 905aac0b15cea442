#include "lib/metric/counts.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <span>
#include <tuple>
#include <utility>

#include "lib/metric/count_formats.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::metric {
namespace {

constexpr std::string_view report_heading = "Performance counter stats for";

bool holds(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

/// With -A or --no-merge, perf writes "cycles [cpu]".
void take_pmu(CountLine& line) {
  const std::size_t opening = line.event.rfind(" [");
  if (opening == std::string::npos || !line.event.ends_with(']')) return;
  line.pmu = line.event.substr(opening + 2, line.event.size() - opening - 3);
  line.event.resize(opening);
}

/// On a hybrid CPU, perf writes "cpu_core/cycles:u/" for what it reads as "cpu_core/cycles/u".
void move_modifiers_out(std::string& event) {
  const std::size_t colon = event.find(':', event.find('/'));
  if (colon == std::string::npos || !event.ends_with('/') || event.find('=') != std::string::npos) return;
  event[colon] = '/';
  event.pop_back();
}

/// Whether a line with no count is an empty row, or has only a comment or a metric.
bool is_expected(std::string_view line) {
  const bool is_empty = line.find_first_not_of(",;|\t\" []") == std::string_view::npos;
  return is_empty || holds(line, "#") || holds(line, ",,,") || holds(line, ";;;") || holds(line, "|||") ||
         holds(line, "\t\t\t");
}

/// Where a file has headings or times, those tell its runs apart. The groups of a multiplexed run repeat events.
bool may_begin_a_run(const CountLine& line) { return !line.headed && !line.time && !line.multiplexed; }

bool ran_together(const CountLine& a, const CountLine& b) { return a.running != 0 && a.running == b.running; }

/// The number of lines after which the same events come again in the same order; all of them if they never do.
std::size_t period_of(std::span<const CountLine> lines) {
  const auto same = [&](std::size_t a, std::size_t b) {
    return lines[a].event == lines[b].event && lines[a].pmu == lines[b].pmu && lines[a].place == lines[b].place &&
           lines[a].time == lines[b].time;
  };
  // Knuth, Morris and Pratt's table: the most lines that both start and end the first `i + 1`.
  std::vector<std::size_t> overlap(lines.size());
  for (std::size_t i = 1; i < lines.size(); ++i) {
    std::size_t length = overlap[i - 1];
    while (length > 0 && !same(i, length)) length = overlap[length - 1];
    overlap[i] = same(i, length) ? length + 1 : 0;
  }
  const std::size_t period = lines.size() - overlap.back();
  if (lines.size() >= 2 * period) return period;
  // A second run that was cut short has to show two events, and a time of its own.
  const std::span<const CountLine> again = lines.subspan(period);
  const auto is_other_event = [&](const CountLine& line) { return line.event != lines.front().event; };
  const bool is_a_run = std::ranges::any_of(again, is_other_event) && std::ranges::all_of(again, may_begin_a_run) &&
                        !ran_together(lines[period - 1], again.front());
  return is_a_run ? period : lines.size();
}

/// Whether two lines of one event cannot be of one run. perf writes an event again for each group that has it, but
/// unless they are multiplexed those count the same for the same time.
bool are_of_two_runs(const CountLine& earlier, const CountLine& later) {
  if (!may_begin_a_run(earlier) || !may_begin_a_run(later) || !earlier.count || !later.count) return false;
  const auto differ = [](double a, double b) { return std::max(a, b) > 1.05 * std::min(a, b); };
  const bool has_two_times = earlier.running != 0 && later.running != 0 && earlier.running != later.running;
  return has_two_times ? differ(earlier.running, later.running) : differ(*earlier.count, *later.count);
}

/// Where the runs after the first begin, in lines that do not simply repeat.
std::vector<std::size_t> starts_of_runs(std::span<const CountLine> lines) {
  std::vector<std::size_t> starts;
  std::map<std::tuple<std::string_view, std::string_view, std::string_view>, std::size_t> latest;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const auto [known, is_new] = latest.try_emplace({lines[i].event, lines[i].pmu, lines[i].place}, i);
    const std::size_t earlier = std::exchange(known->second, i);
    if (is_new || (!starts.empty() && earlier < starts.back()) || !are_of_two_runs(lines[earlier], lines[i])) continue;
    std::size_t start = i;
    while (!ran_together(lines[earlier], lines[i]) && ran_together(lines[start - 1], lines[i])) --start;
    starts.push_back(start);
  }
  return starts;
}

class Reader {
 public:
  explicit Reader(std::string_view text) : rest_(text), has_heading_(holds(text, report_heading)) {}

  Result<CountLines> read() && {
    while (!rest_.empty()) {
      const std::size_t number = line_number_;
      if (auto done = read_next(); !done) {
        return Error{done.error().code, "line " + std::to_string(number) + ": " + done.error().message};
      }
    }
    end_run();
    return std::move(counts_);
  }

 private:
  /// Takes the text up to `length`, and the line end after it, which is LF, CRLF or CR.
  std::string_view take(std::size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    const std::size_t end = rest_.starts_with("\r\n") ? 2 : rest_.starts_with('\n') || rest_.starts_with('\r') ? 1 : 0;
    rest_.remove_prefix(end);
    line_number_ += static_cast<std::size_t>(std::ranges::count(taken, '\n')) + (end != 0 ? 1 : 0);
    return syntax::trimmed(taken);
  }

  Result<void> read_next() {
    if (rest_.starts_with("\xef\xbb\xbf")) rest_.remove_prefix(3);
    // An object of JSON may be an item of a list.
    if (const std::size_t start = rest_.find_first_not_of(" \t[,"); start < rest_.size() && rest_[start] == '{') {
      if (const std::size_t length = json_object_length(rest_.substr(start))) return read_object(take(start + length));
    }
    const std::size_t number = line_number_;
    const std::string_view line = take(rest_.find_first_of("\r\n"));
    if (line.starts_with("Counts for ")) {
      return Error{Code::bad_file, "pmu-stat's text has rounded numbers; save its counts with --format json or -x,"};
    }
    const bool is_heading = line.starts_with(report_heading);
    if (is_heading || line.starts_with("# started on")) {
      end_run();
      in_report_ = is_heading;
    }
    // `perf stat -I` starts its text with the names of the columns.
    headed_ = headed_ || is_heading || (line.starts_with('#') && !holds(line, "next file"));
    if (is_heading || line.starts_with('#')) return {};
    auto count = line.size() <= max_line_length ? read_line(line) : LineResult(std::nullopt);
    if (!count) return std::move(count).error();
    if (holds(line, "seconds time elapsed")) in_report_ = false;
    if (*count) return add(**std::move(count));
    if (!is_expected(line) && counts_.skipped++ == 0) counts_.first_skipped = number;
    return {};
  }

  /// The commas in a line of text would pass for those of CSV, and the tabs of CSV for the spaces of text.
  [[nodiscard]] LineResult read_line(std::string_view line) const {
    const bool csv_first = !in_report_ && holds(line, "\t");
    auto first = csv_first ? read_csv_line(line) : read_text(line);
    if (!first || *first) return first;
    return csv_first ? read_text(line) : read_csv_line(line);
  }

  /// Before a report's heading and after its times is the program's own output, whose "42 cycles" is no count.
  [[nodiscard]] LineResult read_text(std::string_view line) const {
    const bool is_outside = has_heading_ && !in_report_ && !holds(line, " seconds ");
    auto count = read_text_line(line, in_report_);
    if (is_outside && (!count || !*count || !(*count)->of_interval)) return {std::nullopt};
    return count;
  }

  Result<void> read_object(std::string_view object) {
    auto count = read_json_object(object);
    if (!count) return {};
    if (const auto cpu_id = json_member(object, "cpu_id")) {
      const std::string_view facts = json_member(object, "facts").value_or("");
      if (!counts_.cpu_id.empty() && (counts_.cpu_id != *cpu_id || counts_.facts != facts)) {
        return Error{Code::bad_file,
                     "these counts are from another machine than those before, or were taken in "
                     "another way; evaluate each file alone"};
      }
      counts_.cpu_id = *cpu_id;
      counts_.facts = facts;
    }
    return add(*std::move(count));
  }

  Result<void> add(CountLine line) {
    if (counts_.lines.size() == max_count_lines) {
      return Error{Code::too_long, "there are more than " + std::to_string(max_count_lines) + " counts"};
    }
    take_pmu(line);
    move_modifiers_out(line.event);
    if (counts_.lines.size() > run_start_ && begins_run(line, counts_.lines.back())) end_run();
    if (line.event == "duration_time" && line.count == 0.0) line.count.reset();  // As some versions of perf write it
    line.headed = headed_;
    counts_.lines.push_back(std::move(line));
    return {};
  }

  /// The intervals of a run go forward in time, and may be followed by a summary that has no time.
  static bool begins_run(const CountLine& line, const CountLine& last) {
    if (line.of_interval) return !last.of_interval || line.time < last.time;
    return !last.of_interval && line.time != last.time;
  }

  /// Numbers the lines since the last call. Where they repeat, they are several runs with nothing between them.
  void end_run() {
    const std::span<CountLine> lines = std::span(counts_.lines).subspan(run_start_);
    if (lines.empty()) return;
    const std::size_t period = period_of(lines);
    const std::vector<std::size_t> starts = starts_of_runs(lines.first(period));
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const auto within = static_cast<std::size_t>(std::ranges::upper_bound(starts, i % period) - starts.begin());
      lines[i].run = run_count_ + (i / period * (starts.size() + 1)) + within;
    }
    run_count_ = lines.back().run + 1;
    run_start_ = counts_.lines.size();
    headed_ = false;
  }

  std::string_view rest_;
  bool has_heading_;
  std::size_t line_number_ = 1;
  CountLines counts_;
  std::size_t run_start_ = 0;
  std::size_t run_count_ = 0;
  bool in_report_ = false;
  bool headed_ = false;
};

}  // namespace

bool is_whole_number(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

std::optional<double> decimal_in(std::string_view text) {
  std::string digits(text);
  std::ranges::replace(digits, ',', '.');
  double number = 0;
  const auto [end, failure] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  const bool whole = failure == std::errc() && end == digits.data() + digits.size();
  return whole && std::isfinite(number) && number >= 0 ? std::optional(number) : std::nullopt;
}

bool is_set_of_cpus(std::string_view place) {
  return (place.starts_with('S') || place.starts_with('N')) && is_whole_number(place.substr(1, 1)) &&
         place.find_first_not_of("0123456789-CDILNS") == std::string_view::npos;
}

void add_place(CountLine& line, std::string_view place) {
  line.place.append(line.place.empty() || place.empty() ? "" : " ").append(place);
}

Result<CountLines> parse_counts(std::string_view text) {
  if (text.size() > max_counts_length) {
    return Error{Code::too_long, "counts have at most " + std::to_string(max_counts_length >> 20) + " MiB"};
  }
  if (text.substr(0, 4).find('\0') != std::string_view::npos) {
    return Error{Code::bad_file, "the counts are in UTF-16, or are no text; save them as UTF-8"};
  }
  auto counts = Reader(text).read();
  if (!counts || !counts->lines.empty()) return counts;
  return Error{Code::bad_file,
               "there are no counts here: save what perf stat prints, without --metric-only, or what pmu-stat prints "
               "with -x, or --format json"};
}

}  // namespace pmucat::metric
