// A line of perf's default output is
//
//   [TIME] [PLACE [CPUS]] COUNT [UNIT] EVENT [[PMU]] [CGROUP] [# METRIC] [( +- VARIANCE% )] [(RUNNING%)]
//
// Pasting may change the spaces between the columns, so nothing here depends on their widths.
#include <algorithm>
#include <span>

#include "catalog/cpu.hpp"
#include "lib/metric/count_formats.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::metric {
namespace {

using Words = std::span<const std::string_view>;

constexpr std::size_t npos = std::string_view::npos;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Some locales group digits with a no-break or thin space, or with a typographic apostrophe.
std::string in_ascii(std::string_view line) {
  std::string text(line);
  for (const std::string_view mark : {"\u00a0", "\u202f", "\u2009", "\u2019"}) {
    for (std::size_t at = text.find(mark); at != npos; at = text.find(mark, at)) {
      text.replace(at, mark.size(), mark == "\u2019" ? "'" : " ");
    }
  }
  return text;
}

bool is_number(std::string_view word) {
  return is_digit(word.front()) && is_digit(word.back()) && word.find_first_not_of("0123456789.,'") == npos;
}

/// perf gives the time of an interval nine decimals and a point, in every locale.
bool is_time(std::string_view word) {
  return word.size() > 10 && word[word.size() - 10] == '.' && is_whole_number(word.substr(word.size() - 9)) &&
         is_whole_number(word.substr(0, word.size() - 10));
}

/// The "66.67" of a line that ends in "(66.67%)" or, from older versions of perf, "[66.67%]".
std::optional<double> percent_running(std::string_view line) {
  const std::size_t opening = line.find_last_of("([");
  if (opening == npos || !(line.ends_with("%)") || line.ends_with("%]"))) return std::nullopt;
  return decimal_in(syntax::trimmed(line.substr(opening + 1, line.size() - opening - 3)));
}

/// Takes "CPU3", "S0 4", or a thread such as "Web Content-1234" off the front.
void take_place(Words& words, CountLine& line) {
  if (words.size() < 3) return;
  if (words[0].starts_with("CPU") && is_whole_number(words[0].substr(3))) {
    line.place = words[0];
    words = words.subspan(1);
  } else if (is_set_of_cpus(words[0])) {
    line.place = words[0];
    words = words.subspan(2);
  } else if (!is_number(words[0]) && words[0] != "<not") {
    const auto last = std::ranges::find_if(words, [](std::string_view word) {
      return word.rfind('-') != npos && is_whole_number(word.substr(word.rfind('-') + 1));
    });
    if (last == words.end()) return;
    line.place.assign(words[0].begin(), last->end());
    words = {last + 1, words.end()};
  }
}

/// Takes a count off the front. Where spaces group its digits it is several words, which are joined with apostrophes.
std::string take_count(Words& words) {
  if (words.size() >= 2 && words[0] == "<not") {
    words = words.subspan(2);
    return "<not";
  }
  std::string count;
  for (; !words.empty() && is_number(words[0]); words = words.subspan(1)) {
    if (!count.empty() && std::min(words[0].find_first_of(".,"), words[0].size()) != 3) return "";
    count.append(count.empty() ? "" : "'").append(words[0]);
  }
  return count;
}

/// perf prints a count with 0, 2 or 6 decimals. So a mark with three digits after it groups thousands.
bool has_decimals(std::string_view count) {
  const std::size_t mark = count.find_last_of(".,'");
  return mark != npos && count[mark] != '\'' && count.size() - mark != 4;
}

std::optional<double> value_of(std::string_view count) {
  const std::size_t end = has_decimals(count) ? count.find_last_of(".,") : count.size();
  std::string digits(count.substr(0, end));
  std::erase_if(digits, [](char c) { return !is_digit(c); });
  return decimal_in(digits.append(count.substr(end)));
}

/// The last lines of a report, such as "6.306886961 seconds time elapsed" or "0,0123 +- 0,0001 seconds time elapsed".
std::optional<CountLine> read_seconds(Words words) {
  const auto seconds = decimal_in(words[0]);
  words = words.subspan(words.size() > 3 && words[1] == "+-" ? 3 : 1);
  if (!seconds || *seconds > 1e18 || words.size() < 2 || words[0] != "seconds") return std::nullopt;
  const char* event = words[1] == "time" ? "duration_time" : words[1] == "user" ? "user_time" : "system_time";
  if (!catalog::lists_name("time user sys", words[1])) return std::nullopt;
  return CountLine{.event = event, .count = *seconds * 1e9, .unit = "ns"};
}

}  // namespace

LineResult read_text_line(std::string_view text, bool in_report) {
  const std::string ascii = in_ascii(text);
  const std::string_view columns = std::string_view(ascii).substr(0, std::min(ascii.find('#'), ascii.find(" (")));
  std::vector<std::string_view> all_words = syntax::split(columns, " \t");
  if (!all_words.empty() && all_words.back().ends_with("%]")) all_words.pop_back();
  if (all_words.size() < 2) return {std::nullopt};
  if (auto seconds = read_seconds(all_words)) return {std::move(seconds)};

  CountLine line;
  Words words = all_words;
  line.of_interval = is_time(words[0]);
  if (line.of_interval) line.time = decimal_in(words[0]);
  if (line.of_interval || words[0] == "summary") words = words.subspan(1);
  take_place(words, line);
  const std::string count = take_count(words);
  if (count.empty() || words.empty()) return {std::nullopt};
  const bool unit_is_known = catalog::lists_name("ns msec Joules MiB MB Bytes", words[0]);
  if (words.size() >= 2 && !words[1].starts_with('[') && (unit_is_known || has_decimals(count))) {
    line.unit = words[0];
    words = words.subspan(1);
  }
  line.event = words[0];
  words = words.subspan(1);
  if (ascii.find(" (msec)") != npos) line.unit = "msec";  // Older versions of perf put it after the event
  if (!words.empty() && words[0].starts_with('[') && words[0].ends_with(']')) {
    line.event.append(" ").append(words[0]);
    words = words.subspan(1);
  }
  const bool has_cgroup = words.size() == 1 && (in_report || line.of_interval);
  if (has_cgroup) add_place(line, words[0]);
  const bool looks_like_event = line.event.front() >= 'A' && line.event.front() <= 'z';
  if (!looks_like_event || (!words.empty() && !has_cgroup)) return {std::nullopt};

  const std::size_t mark = count.find_first_of(".,'");
  const bool may_be_fraction = mark != npos && count[mark] != '\'' && count.size() - mark == 4;
  if (may_be_fraction && !line.unit.empty() && line.unit != "ns" && line.unit != "Bytes") {
    return Error{Code::bad_file, "the " + count + " " + line.unit + " of " + line.event +
                                     " may have three decimals or a separator of thousands; write two decimals"};
  }
  if (count != "<not") line.count = value_of(count);
  line.percent = percent_running(ascii).value_or(100);
  line.multiplexed = line.percent < 100;
  return {std::move(line)};
}

}  // namespace pmucat::metric
