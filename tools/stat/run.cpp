#include "tools/stat/run.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <fstream>
#include <map>

#include "lib/encode/levels.hpp"

namespace pmucat::stat_tool {
namespace {

using Clock = Workload::Clock;

/// Each event takes a descriptor for each thread or CPU. Commands are forked outside its life, and keep their limit.
class AllDescriptors {
 public:
  AllDescriptors() {
    getrlimit(RLIMIT_NOFILE, &before_);
    const rlimit raised{before_.rlim_max, before_.rlim_max};
    setrlimit(RLIMIT_NOFILE, &raised);
  }
  AllDescriptors(const AllDescriptors&) = delete;
  AllDescriptors& operator=(const AllDescriptors&) = delete;
  ~AllDescriptors() { setrlimit(RLIMIT_NOFILE, &before_); }

 private:
  rlimit before_{};
};

/// Counters cannot see the times of a command that has been waited for, so those are taken from `used`.
std::vector<Row> rows_of(std::vector<Reading> readings, const Events& events, const std::optional<CpuTimes>& used) {
  std::map<std::size_t, const Event*> by_index;
  for (const Event& event : events.list()) by_index.emplace(event.index, &event);
  std::vector<Row> rows;
  for (Reading& reading : readings) {
    if (reading.event_index == added_event) continue;
    const Event& event = *by_index.at(reading.event_index);
    Row& row = rows.emplace_back(Row{std::move(reading)});
    if (event.kind == Event::Kind::counter) {
      if (encode::is_clock(events[event.encodings.front()])) row.kind = Row::Kind::clock;
      continue;
    }
    if (event.kind != Event::Kind::absent) row.kind = Row::Kind::time;
    if (used && (event.kind == Event::Kind::user_time || event.kind == Event::Kind::system_time)) {
      row.value = event.kind == Event::Kind::user_time ? used->user : used->system;
      row.count = row.enabled = row.running = static_cast<std::uint64_t>(*row.value);
      row.reason.clear();
    }
  }
  return rows;
}

void mark_not_counted(std::vector<Row>& rows, const char* reason) {
  for (Row& row : rows) {
    if (!row.supported) continue;
    row.value.reset();
    row.reason = reason;
  }
}

/// The kernel takes counters off a descendant that gains privileges, and off any process before it frees its memory.
/// That time is in the command's, and not in theirs.
void mark_uncounted_time(Results& results) {
  constexpr double slack = 20e6;
  const CpuTimes used = results.cpu_times.value_or(CpuTimes());
  for (Row& row : results.rows) {
    if (!row.value || row.kind == Row::Kind::time || row.cpus != 0) continue;
    if (used.user + used.system <= (2 * static_cast<double>(row.enabled)) + slack) continue;
    row.reason =
        "most of the command's CPU time was not counted. The kernel leaves out the end of each process, and programs "
        "that gain privileges or are unreadable; count CPUs or its cgroup to have those";
  }
}

/// Reads the counts of each interval of a run, or without -I those of the whole run.
class IntervalReader {
 public:
  /// The first starts now.
  IntervalReader(const Run& run, Workload& workload, Counters& counters, std::optional<CpuTimes> used)
      : run_(run), workload_(workload), counters_(counters), used_(used) {
    if (run.options.per != Per::thread) return;
    // A thread that ends takes its name with it.
    for (const Reading& reading : counters.read(Per::thread).value()) {
      std::getline(std::ifstream(fmt::format("/proc/{}/comm", reading.thread)), thread_names_[reading.thread]);
    }
  }

  /// When the next interval ends; empty without -I.
  [[nodiscard]] std::optional<Clock::time_point> next_end() const {
    const auto step = run_.options.interval;
    if (!step) return std::nullopt;
    return start_ + ((Clock::now() - start_) / *step + 1) * *step;
  }

  /// Ends one and starts the next.
  Result<Results> take() {
    using Seconds = std::chrono::duration<double>;
    const Clock::time_point now = Clock::now();
    auto readings = counters_.read_and_reset(run_.options.per);
    if (!readings) return std::move(readings).error();
    Results results{.time = Seconds(now - start_).count(),
                    .elapsed = Seconds(now - std::exchange(last_, now)).count(),
                    .cpu_times = take_cpu_times()};
    results.rows = rows_of(*std::move(readings), run_.events, results.cpu_times);
    for (Row& row : results.rows) row.thread_name = row.thread >= 0 ? thread_names_[row.thread] : "";
    const Options& options = run_.options;
    const bool counts_it_whole =
        options.counts_command() && !options.counters.no_inherit && !options.delay && !options.interval;
    if (counts_it_whole && results.cpu_times) mark_uncounted_time(results);
    return results;
  }

 private:
  std::optional<CpuTimes> take_cpu_times() {
    const std::optional<CpuTimes> before = std::exchange(used_, workload_.cpu_times());
    return count::used_between(before, used_);
  }

  const Run& run_;
  Workload& workload_;
  Counters& counters_;
  std::optional<CpuTimes> used_;
  std::map<pid_t, std::string> thread_names_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_ = start_;
};

Result<Ending> report_until_the_end(Workload& workload, IntervalReader intervals, const RunHooks& hooks) {
  for (;;) {
    const std::optional<Ending> ending = workload.wait(intervals.next_end());
    auto results = intervals.take();
    if (!results) return std::move(results).error();
    hooks.counted(*std::move(results), ending);
    if (ending) return *ending;
  }
}

Result<Ending> count_after_delay(const Run& run, Workload& workload, Counters& counters, const RunHooks& hooks) {
  if (const auto failure = workload.release()) return *failure;
  if (const auto ending = workload.wait(Clock::now() + *run.options.delay)) {
    auto results = IntervalReader(run, workload, counters, std::nullopt).take();
    if (!results) return std::move(results).error();
    mark_not_counted(results->rows, "the run ended before the delay did");
    results->time = results->elapsed = 0;
    hooks.counted(*std::move(results), ending);
    return *ending;
  }
  const std::optional<CpuTimes> used = workload.cpu_times();
  if (auto started = counters.start(); !started) return std::move(started).error();
  return report_until_the_end(workload, {run, workload, counters, used}, hooks);
}

}  // namespace

Result<Ending> count_run(const Run& run, const RunHooks& hooks) {
  Workload workload(run.options);
  const AllDescriptors descriptors;
  auto counters = Counters::open(run.events, workload.counters_options());
  if (!counters) return std::move(counters).error();
  auto readings = counters->read();
  if (!readings) return std::move(readings).error();
  if (auto wanted = hooks.opened(rows_of(*std::move(readings), run.events, std::nullopt)); !wanted) {
    return std::move(wanted).error();
  }
  if (run.options.delay) return count_after_delay(run, workload, *counters, hooks);

  const std::optional<CpuTimes> used = run.options.names_threads() ? workload.cpu_times() : CpuTimes();
  if (auto started = counters->start(); !started) return std::move(started).error();
  const IntervalReader intervals(run, workload, *counters, used);
  if (const auto failure = workload.release()) return *failure;
  return report_until_the_end(workload, intervals, hooks);
}

Result<std::vector<Row>> try_open(const Run& run) {
  const AllDescriptors descriptors;
  // pmu-stat itself stands in for a command.
  const auto counters = Counters::open(run.events, run.options.counters);
  if (!counters) return counters.error();
  auto readings = counters->read(run.options.per);
  if (!readings) return std::move(readings).error();
  std::vector<Row> rows = rows_of(*std::move(readings), run.events, std::nullopt);
  mark_not_counted(rows, "the runs stopped before the end of the pass that has it");
  return rows;
}

}  // namespace pmucat::stat_tool
