#include "tools/stat/summary.hpp"

#include <algorithm>
#include <cmath>

namespace pmucat::stat_tool {

void Mean::add(long double value) {
  const long double step = value - mean_;
  mean_ += step / static_cast<long double>(++size_);
  squares_ += step * (value - mean_);
}

double Mean::spread() const {
  if (size_ < 2 || mean_ == 0) return 0;
  const auto size = static_cast<long double>(size_);
  return static_cast<double>(100 * std::sqrt(squares_ / (size - 1) / size) / std::abs(mean_));
}

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

Summary::Entry& Summary::entry_of(const Row& row) {
  return entries_.try_emplace({row.event_index, row.name, place_of(row)}, Entry{row}).first->second;
}

void Summary::expect(const std::vector<Row>& rows) {
  for (const Row& row : rows) entry_of(row);
}

void Summary::add(const Results& run) {
  elapsed_.add(run.elapsed);
  if (run.cpu_times) {
    user_.add(run.cpu_times->user);
    system_.add(run.cpu_times->system);
  }
  for (const Row& row : run.rows) {
    Entry& entry = entry_of(row);
    if (entry.count.size() == 0 || (entry.row.value && !row.value)) entry.row = row;
    if (entry.row.reason.empty()) entry.row.reason = row.reason;
    entry.row.scaled = entry.row.value && (entry.row.scaled || row.scaled);
    entry.value.add(row.value.value_or(0));
    entry.runs.push_back(row.value.value_or(0));
    entry.count.add(row.count);
    entry.enabled.add(row.enabled);
    entry.running.add(row.running);
  }
}

Results Summary::results() const {
  const auto real = [](const Mean& mean) { return static_cast<double>(mean.value()); };
  const auto whole = [](const Mean& mean) { return static_cast<std::uint64_t>(std::round(mean.value())); };
  Results results{
      .time = real(elapsed_), .elapsed = real(elapsed_), .elapsed_spread = elapsed_.spread(), .runs = elapsed_.size()};
  if (user_.size() == elapsed_.size()) results.cpu_times = {real(user_), real(system_)};
  for (const auto& [key, entry] : entries_) {
    Row& row = results.rows.emplace_back(entry.row);
    row.count = whole(entry.count);
    row.enabled = whole(entry.enabled);
    row.running = whole(entry.running);
    if (!row.value) continue;
    row.value = real(entry.value);
    if (entry.runs.size() < 2) continue;
    row.spread = entry.value.spread();
    row.runs = entry.runs;
  }
  return results;
}

}  // namespace pmucat::stat_tool
