// A reader for one line of each format of counts, and what the readers share.
#pragma once

#include "lib/metric/counts.hpp"

namespace pmucat::metric {

/// Empty if the line holds no count in that format; an error if it holds one that can be read in two ways.
using LineResult = Result<std::optional<CountLine>>;

/// `perf stat -x` and `pmu-stat -x`, with any separator but a colon or a space.
[[nodiscard]] LineResult read_csv_line(std::string_view line);

/// What `perf stat` prints by default, in any locale. Outside a report, a program's own output could pass for a count
/// with a cgroup, so those are read only if `in_report` is set.
[[nodiscard]] LineResult read_text_line(std::string_view text, bool in_report);

/// `perf stat -j` and `pmu-stat --format json`.
[[nodiscard]] std::optional<CountLine> read_json_object(std::string_view object);

/// The length of the JSON object that `text` starts with, which may take several lines; 0 if it does not end.
[[nodiscard]] std::size_t json_object_length(std::string_view text);

/// The value of a key, without its quotes.
[[nodiscard]] std::optional<std::string_view> json_member(std::string_view object, std::string_view key);

[[nodiscard]] bool is_whole_number(std::string_view text);

/// A number that is not negative, with a decimal point or comma, and no separator of thousands.
[[nodiscard]] std::optional<double> decimal_in(std::string_view text);

/// Whether it is a socket, die, core or node, such as "S0-D0-C3" or "N1". perf writes its number of CPUs after it.
[[nodiscard]] bool is_set_of_cpus(std::string_view place);

void add_place(CountLine& line, std::string_view place);

}  // namespace pmucat::metric
