#include <algorithm>
#include <span>

#include "lib/metric/count_formats.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::metric {
namespace {

using Cells = std::span<const std::string_view>;

/// As a spreadsheet groups thousands: "2,000,000", "2.000.000", "2 000" or "1,234.50".
bool is_grouped_number(std::string_view text) {
  constexpr std::string_view digits_and_marks = "0123456789.,' \u00a0\u202f\u2019";
  const std::size_t mark = text.find_first_not_of("0123456789");
  if (mark == 0 || mark > 3 || text.find_first_not_of(digits_and_marks) != std::string_view::npos) return false;
  return text.size() >= mark + 4 && !decimal_in(text);
}

bool is_count(std::string_view cell) {
  return cell.starts_with("<not ") || decimal_in(cell) || is_grouped_number(cell);
}

/// A cell may be in quotes, which then hide the separator. Two quotes within them stand for one.
std::vector<std::string_view> cells_of(std::string_view line, char separator) {
  std::vector<std::string_view> cells;
  while (true) {
    line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
    std::size_t closing = line.starts_with('"') ? line.find('"', 1) : std::string_view::npos;
    while (closing != std::string_view::npos && line.substr(closing).starts_with("\"\"")) {
      closing = line.find('"', closing + 2);
    }
    const bool quoted = closing != std::string_view::npos;
    const std::size_t end = line.find(separator, quoted ? closing : 0);
    cells.push_back(syntax::trimmed(quoted ? line.substr(1, closing - 1) : line.substr(0, end)));
    if (end == std::string_view::npos) return cells;
    line.remove_prefix(end + 1);
  }
}

/// Before the count may come a time or the word "summary", then a place, and then the number of CPUs in that place.
void read_prefix(Cells cells, CountLine& line) {
  if (!cells.empty() && (decimal_in(cells.front()) || cells.front() == "summary")) {
    line.time = decimal_in(cells.front());
    line.of_interval = line.time.has_value();
    cells = cells.subspan(1);
  }
  if (!cells.empty()) line.place = cells.front();
}

/// After the event may come a cgroup and a variance, and then come the time and the percentage that it ran.
void read_suffix(Cells cells, CountLine& line) {
  for (std::size_t i = 0; i + 1 < cells.size(); ++i) {
    if (i == 0 && !decimal_in(cells[0]) && !cells[0].ends_with('%')) add_place(line, cells[0]);
    const auto percent = decimal_in(cells[i + 1]);
    if (!is_whole_number(cells[i]) || !percent) continue;
    line.running = decimal_in(cells[i]).value_or(0);
    line.percent = *percent;
    line.multiplexed = *percent < 100;
    return;
  }
}

/// Whether the cell before `count` is the start of the same number, as in "1,234,567,,cycles".
bool continues_a_number(Cells prefix, std::string_view count) {
  if (prefix.empty() || !is_whole_number(prefix.back()) || prefix.back().size() > 3) return false;
  const bool is_number_of_cpus = prefix.size() >= 2 && is_set_of_cpus(prefix[prefix.size() - 2]);
  return !is_number_of_cpus && std::min(count.find('.'), count.size()) == 3;
}

/// Reads a line whose count, unit and event are the three cells from `at`.
LineResult read_cells(Cells cells, std::size_t at, char separator) {
  CountLine line{.event = std::string(cells[at + 2]), .unit = std::string(cells[at + 1])};
  std::string count(cells[at]);
  Cells prefix = cells.first(at);
  // A count with a unit has two decimals, which a decimal comma puts in a cell of their own.
  const bool in_two_cells = separator == ',' && !line.unit.empty() && at > 0 && count.size() == 2 &&
                            is_whole_number(count) && is_whole_number(prefix.back()) &&
                            (at < 2 || !is_set_of_cpus(cells[at - 2]));
  if (in_two_cells) {
    count = std::string(prefix.back()) + "." + count;
    prefix = prefix.first(at - 1);
  }
  // perf writes no, two or six decimals. Three are a spreadsheet's thousands, or else cannot be told from them.
  const std::size_t mark = count.find_first_of(".,");
  const bool three_decimals = line.unit.empty() && mark != std::string::npos && count.size() - mark == 4;
  if (three_decimals || is_grouped_number(count) || (separator == ',' && continues_a_number(prefix, count))) {
    return Error{Code::bad_file,
                 "the count of " + line.event + " seems to have a separator of thousands; save the counts without one"};
  }
  line.count = decimal_in(count);
  read_prefix(prefix, line);
  // perf does not quote the commas between an event's slashes.
  std::size_t next = at + 3;
  for (bool open = std::ranges::count(line.event, '/') == 1; open && next < cells.size(); ++next) {
    line.event.append(1, separator).append(cells[next]);
    open = cells[next].find('/') == std::string_view::npos;
  }
  read_suffix(cells.subspan(next), line);
  return {std::move(line)};
}

LineResult read_with(std::string_view text, char separator) {
  const std::vector<std::string_view> cells = cells_of(text, separator);
  constexpr std::size_t longest_prefix = 8;
  for (std::size_t at = 0; at + 2 < cells.size() && at <= longest_prefix; ++at) {
    const std::string_view event = cells[at + 2];
    if (is_count(cells[at]) && !is_count(cells[at + 1]) && !event.empty() && !is_count(event)) {
      return read_cells(cells, at, separator);
    }
  }
  return {std::nullopt};
}

}  // namespace

/// The user chose the separator, so the likely ones are tried, and then whatever follows the first number.
LineResult read_csv_line(std::string_view line) {
  for (const char separator : {';', '\t', '|', ','}) {
    if (line.find(separator) == std::string_view::npos) continue;
    if (auto read = read_with(line, separator); !read || *read) return read;
  }
  const std::size_t after = line.starts_with("<not ") ? line.find('>') + 1 : line.find_first_not_of("0123456789.");
  // A colon could not be told from the one before an event's modifiers.
  if (after == 0 || after >= line.size() || line[after] == ' ' || line[after] == ':') return {std::nullopt};
  return read_with(line, line[after]);
}

}  // namespace pmucat::metric
