#include "tools/stat/measurement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "tools/stat/report.hpp"

namespace pmucat::stat_tool {
namespace {

constexpr int count_grew = 3;

}  // namespace

Result<Ending> Measurement::make() {
  for (const PlacedNote& note : passes_.notes) report_.add_note(note);
  if (auto ready = try_later_passes(); !ready) return std::move(ready).error();
  if (options_.repeat != 1 || passes_.runs.size() > 1) input_.emplace();
  do {
    Summary summary;
    if (auto counted = count_rounds(std::max(options_.repeat, 1U), summary); !counted)
      return std::move(counted).error();
    conclude(summary);
  } while (options_.repeat == 0 && !ending_->stop);
  return *ending_;
}

/// An event that will not open is found before anything has run.
Result<void> Measurement::try_later_passes() {
  for (const Events& pass : std::span(passes_.runs).subspan(1)) {
    auto rows = try_open({options_, pass});
    if (!rows) return std::move(rows).error();
    later_rows_.insert(later_rows_.end(), rows->begin(), rows->end());
  }
  later_rows_.insert(later_rows_.end(), passes_.unplanned.begin(), passes_.unplanned.end());
  if (passes_.drift_check) passes_.drift_check->take_from(later_rows_);
  return {};
}

/// `rows` are those of the first pass.
Result<void> Measurement::check_anything_counts(std::vector<Row> rows) const {
  rows.insert(rows.end(), later_rows_.begin(), later_rows_.end());
  if (metrics_ != nullptr && options_.events.empty()) return metrics_->check_any_countable(rows);
  if (rows.empty() || std::ranges::any_of(rows, &Row::supported)) return {};
  return Error{Code::unsupported, "cannot count '" + rows.front().name + "': " + rows.front().reason};
}

/// The passes take turns, so that a slow drift of the machine touches all alike.
Result<void> Measurement::count_rounds(std::uint32_t rounds, Summary& summary) {
  const auto opened = [&](const std::vector<Row>& rows) {
    Result<void> checked = ending_ ? Result<void>() : check_anything_counts(rows);
    if (checked) output_.open();
    return checked;
  };
  const RunHooks hooks{
      opened, [&](Results results, const std::optional<Ending>& ending) { take(std::move(results), ending, summary); }};
  for (std::uint32_t round = 0; round < rounds; ++round) {
    for (const Events& pass : passes_.runs) {
      if (auto rewound = input_ ? input_->rewind() : Result<void>(); !rewound) return rewound;
      const auto ending = count_run({options_, pass}, hooks);
      if (!ending && ending_ && ending.error().system_error == ESRCH) {
        report_.add_note({{"target_ended", "no more runs were made, since " + ending.error().message}});
        ending_->stop = true;
        return {};
      }
      if (!ending) return ending.error();
      ending_ = *ending;
      ending_->stop = ending->stop || ending->status != 0;
      if (ending_->stop) return {};
    }
  }
  return {};
}

/// `ending` is empty for an interval before the last.
void Measurement::take(Results results, const std::optional<Ending>& ending, Summary& summary) {
  // A signal by which the user asked for an end is no news.
  if (ending && ending->killed_by != 0 && !ending->stop) {
    report_.add_note({{"command_killed", fmt::format("the command died of signal {} ({})", ending->killed_by,
                                                     strsignal(ending->killed_by))}});
  }
  const bool failed = ending && input_ && !ending->stop && ending->status != 0;
  if (failed) {
    report_.add_note({{"run_failed", fmt::format("a run ended with status {}, so no more were made{}", ending->status,
                                                 summary.empty() ? "" : ", and it is left out")}});
  }
  // A part of a run is better than nothing, but would spoil a mean.
  if (ending && !summary.empty()) {
    if (failed) return;
    if (ending->stop || (options_.names_threads() && !count::any_is_running(options_.counters))) {
      report_.add_note({{"run_cut_short", "the last run was cut short, and is left out"}});
      return;
    }
  }
  reported_ending_ = ending;
  if (passes_.drift_check) passes_.drift_check->take_from(results.rows);
  options_.interval ? present(std::move(results)) : summary.add(results);
}

void Measurement::conclude(Summary& summary) {
  summary.expect(later_rows_);
  Results results = summary.results();
  if (results.runs == 0) return;
  const auto drift = passes_.drift_check ? passes_.drift_check->verdict() : std::nullopt;
  if (drift && !std::exchange(has_noted_drift_, true)) report_.add_note({*drift});
  present(std::move(results));
}

/// Every report passes through here: that of an interval, and that of all runs.
void Measurement::present(Results results) {
  if (reported_ending_ && !options_.command.empty()) {
    results.status = reported_ending_->status;
    results.killed_by = reported_ending_->killed_by;
  }
  add_remarks(results);
  if (metrics_ != nullptr) metrics_->evaluate(results);
  if (baseline_ != nullptr) baseline_->compare(results);
  auto failures = options_.fail_above ? gate_failures(results, *options_.fail_above) : std::vector<std::string>();
  if (const auto note = baseline_ != nullptr ? baseline_->note_on_status(results) : std::nullopt) {
    options_.fail_above ? failures.push_back(note->message) : report_.add_note({*note});
  }
  if (options_.format == Format::text) report_.print(results);
  for (const std::string& failure : failures) report_.add_note({{"fail_above", failure}});
  if (options_.format != Format::text) report_.print(results);
  if (!failures.empty() && ending_->status == 0) ending_->status = count_grew;
}

}  // namespace pmucat::stat_tool
