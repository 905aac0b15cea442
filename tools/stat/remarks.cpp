#include "tools/stat/report.hpp"

#include <map>

namespace pmucat::stat_tool {
namespace {

Remark rate_remark(double per_second) {
  for (const auto& [factor, unit] : {std::pair{1e9, "G/sec"}, {1e6, "M/sec"}, {1e3, "K/sec"}}) {
    if (per_second >= factor) return {per_second / factor, unit};
  }
  return {per_second, "/sec"};
}

/// Only counts of the same levels in the same place make a ratio.
void add_instructions_per_cycle(std::vector<Row>& rows) {
  constexpr std::string_view instructions = "instructions";
  std::map<std::pair<std::string, std::string>, double> cycles;
  for (const Row& row : rows) {
    if (row.name.starts_with("cycles") && row.value > 0.0) cycles[{row.name, place_name(row)}] = *row.value;
  }
  for (Row& row : rows) {
    if (!row.name.starts_with(instructions) || !row.value) continue;
    const auto found = cycles.find({"cycles" + row.name.substr(instructions.size()), place_name(row)});
    if (found != cycles.end()) row.remark = {*row.value / found->second, "insn per cycle"};
  }
}

}  // namespace

void add_remarks(Results& results) {
  // A rate needs a clock that counted in the same place: threads, or as many CPUs.
  const auto extent_of = [](const Row& row) { return std::pair(place_name(row), row.cpus); };
  std::map<std::pair<std::string, unsigned>, double> seconds;
  for (Row& row : results.rows) {
    if (row.kind != Row::Kind::clock || row.value.value_or(0) == 0 || results.elapsed == 0) continue;
    row.remark = {*row.value / 1e9 / results.elapsed, "CPUs utilized"};
    if (row.running == row.enabled) seconds.emplace(extent_of(row), *row.value / 1e9);
  }
  for (Row& row : results.rows) {
    const auto clock = seconds.find(extent_of(row));
    if (row.kind != Row::Kind::count || !row.value || !row.unit.empty() || clock == seconds.end()) continue;
    row.remark = rate_remark(*row.value / clock->second);
  }
  add_instructions_per_cycle(results.rows);
}

}  // namespace pmucat::stat_tool
