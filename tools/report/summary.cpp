#include "tools/report/summary.hpp"

#include <utility>

namespace pmucat::report_tool {
namespace {

constexpr std::size_t stages_in_a_batch = 512;

/// The element at `index`, which is made if it is missing.
template <typename T>
T& grown_to(std::vector<T>& items, std::size_t index) {
  if (index >= items.size()) items.resize(index + 1);
  return items[index];
}

void set_shares(std::span<Stage> table) {
  const auto share_out = [&](auto figures_of) {
    double whole = 0;
    for (Stage& stage : table) whole += static_cast<double>(figures_of(stage).total);
    if (whole == 0) return;
    for (Stage& stage : table) figures_of(stage).share = 100 * static_cast<double>(figures_of(stage).total) / whole;
  };
  share_out([](Stage& stage) -> Figures& { return stage.time; });
  for (std::size_t i = 0; !table.empty() && i < table.front().counters.size(); ++i) {
    share_out([&](Stage& stage) -> Figures& { return stage.counters[i]; });
  }
}

}  // namespace

void Summary::add_thread(const Thread& thread) {
  if (per_thread_) threads_.emplace(thread.number, thread);
}

void Summary::add_step(const Step& step) {
  advance_to(step.time);
  Tally& tally = tally_of(step);
  ++tally.stage.records;
  if (step.read_failed) ++tally.stage.failed_reads;
  if (!step.elapsed) return;
  tally.time.add(*step.elapsed, step.time);
  for (const auto& [counter, count] : step.differences) grown_to(tally.counters, counter).add(count, step.time);
  add_to_sums(step, tally.stage);
}

void Summary::add_loss(const Process& /*process*/, std::uint64_t records, std::uint64_t time) {
  advance_to(time);
  current_.lost_records += records;
}

void Summary::finish() {
  end_interval();
  print_ended();
}

Summary::Tally& Summary::tally_of(const Step& step) {
  std::optional<std::size_t>& rank = grown_to(ranks_, step.tracepoint);
  if (!rank) rank = ranked_++;
  Tally& tally = grown_to(tables_[per_thread_ ? step.thread->number : 0], *rank);
  tally.stage.tracepoint = step.tracepoint;
  return tally;
}

void Summary::add_to_sums(const Step& step, Stage& stage) const {
  const std::size_t setup = step.thread->process->setup;
  if (step.differences.size() != names_.setups[setup].counters.size()) return;
  Sums& sums = grown_to(stage.sums, setup);
  sums.elapsed += *step.elapsed;
  sums.counts.resize(step.differences.size());
  for (std::size_t i = 0; i < sums.counts.size(); ++i) sums.counts[i] += step.differences[i].count;
}

void Summary::advance_to(std::uint64_t time) {
  if (!current_.length || time - current_.start < *current_.length) return;
  end_interval();
  if (ended_stages_ >= stages_in_a_batch) print_ended();
  current_.start = time - time % *current_.length;
}

void Summary::end_interval() {
  for (auto& [thread, tallies] : std::exchange(tables_, {})) {
    const std::size_t first = current_.stages.size();
    for (Tally& tally : tallies) {
      if (tally.stage.records == 0) continue;
      Stage& stage = current_.stages.emplace_back(std::move(tally.stage));
      if (per_thread_) stage.thread = &threads_.at(thread);
      stage.time = tally.time.figures();
      tally.counters.resize(names_.counters.size());
      for (const Histogram& counter : tally.counters) stage.counters.push_back(counter.figures());
    }
    set_shares(std::span(current_.stages).subspan(first));
  }
  if (current_.stages.empty()) return;
  ended_stages_ += current_.stages.size();
  ended_.push_back(std::exchange(current_, {.length = current_.length, .is_first = false}));
}

void Summary::print_ended() {
  print_(ended_);
  ended_.clear();
  ended_stages_ = 0;
}

}  // namespace pmucat::report_tool
