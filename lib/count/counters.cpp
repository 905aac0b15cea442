#include <sys/stat.h>
#include <unistd.h>
#include <pmucat/counters.hpp>

#include <algorithm>
#include <mutex>
#include <tuple>

#include "lib/count/exec_watch.hpp"
#include "lib/count/readings.hpp"

namespace pmucat {

using count::KernelGroup;
using count::Totals;

// The clocks start last, and are paused and read first, so that a group which kept the PMU never has less time.
struct __attribute__((visibility("hidden"))) Counters::State {
  explicit State(count::AttachRequest wanted)
      : request(std::move(wanted)),
        awaits_exec(request.starts_at_exec()),
        stopwatch(std::ranges::any_of(request.events.list(), is_cpu_time) ? &request.options : nullptr) {}

  static bool is_cpu_time(const Event& event) {
    return event.kind == Event::Kind::user_time || event.kind == Event::Kind::system_time;
  }

  ~State() {
    // Closing alone would leave the groups on the PMU for as long as a forked child has the descriptors.
    if (getpid() != owner || !stopwatch.is_running()) return;
    for (const KernelGroup& group : attached.groups) std::ignore = group.set_enabled(false);
  }

  /// Runs `call` under the lock. A forked child shares the parent's counters, and may have the lock as it was held.
  template <typename Call>
  auto locked(const Call& call) -> decltype(call()) {
    if (getpid() != owner) return Error{Code::forked, "the counters belong to the parent process; open new ones"};
    const std::lock_guard lock(mutex);
    return call();
  }

  Result<void> set_clocks_enabled(bool enabled) const {
    for (const KernelGroup& clock : attached.cpu_clocks) {
      if (auto done = clock.set_enabled(enabled); !done) return done;
    }
    return attached.clock ? attached.clock->set_enabled(enabled) : Result<void>();
  }

  /// Adds to the times of a group that follows threads what only the clocks can tell.
  void compare_with_clocks(KernelGroup& group) const {
    const std::uint64_t due = attached.clock->time(&Totals::enabled);
    if (group.pinned() && group.time(&Totals::enabled) < due - due / 1000) group.lost = true;
    if (group.reach == request.cpus) return;
    for (auto& [thread, copy] : group.copies) {
      copy.now.enabled = std::max(copy.now.enabled, attached.clock->time(&Totals::enabled, thread));
      if (!group.may_be_multiplexed()) continue;
      std::uint64_t on_its_cpus = 0;
      for (const KernelGroup& clock : attached.cpu_clocks) {
        if (group.reach[clock.cpu]) on_its_cpus += clock.time(&Totals::running, thread);
      }
      copy.now.waited = std::max(on_its_cpus, copy.now.running) - copy.now.running;
    }
  }

  Result<void> start() {
    if (stopwatch.is_running()) return {};
    for (const KernelGroup& group : attached.groups) {
      if (group.follows_threads && awaits_exec) continue;
      if (auto done = group.set_enabled(true); !done) return done;
    }
    if (!awaits_exec) {
      if (auto done = set_clocks_enabled(true); !done) return done;
    }
    awaits_exec = false;
    was_started = true;
    stopwatch.start();
    return {};
  }

  Result<void> pause() {
    const bool was_running = stopwatch.is_running();
    stopwatch.pause();
    awaits_exec = false;
    if (auto done = set_clocks_enabled(false); !done) return done;
    for (const KernelGroup& group : attached.groups) {
      if (auto done = group.set_enabled(false); !done) return done;
    }
    if (was_running) look_for_changes();
    // The next start would revive a pinned group that lost the PMU, and hide that it did.
    for (KernelGroup& group : attached.groups) {
      if (!group.pinned()) continue;
      if (auto done = group.update(); !done) return done;
    }
    return {};
  }

  /// Looks for what the counters have missed while they ran.
  void look_for_changes() {
    struct stat now{};
    if (!cgroup_folder.empty() && stat(cgroup_folder.c_str(), &now) == 0 && now.st_ino != cgroup_inode)
      cgroup_replaced = true;
    if (!count::means_all_cpus(request.options.cpus)) return;
    if (const auto online = count::online_cpus()) new_cpus |= *online & ~request.online;
  }

  Result<void> update() {
    elapsed = stopwatch.total();
    if (stopwatch.is_running()) look_for_changes();
    if (attached.clock) {
      if (auto done = attached.clock->update(); !done) return done;
    }
    for (KernelGroup& clock : attached.cpu_clocks) {
      if (auto done = clock.update(); !done) return done;
    }
    for (KernelGroup& group : attached.groups) {
      if (auto done = group.update(); !done) return done;
      if (group.follows_threads && attached.clock) compare_with_clocks(group);
    }
    return {};
  }

  void take_as_zero() {
    for (KernelGroup& group : attached.groups) {
      for (auto& [thread, copy] : group.copies) copy.at_reset = copy.now;
    }
    elapsed_at_reset = elapsed;
  }

  Result<std::vector<Reading>> read(Per per) {
    if (auto done = update(); !done) return std::move(done).error();
    if (auto done = count::locate(attached.groups, per); !done) return std::move(done).error();
    return count::readings_of(request, attached, per,
                              {.never_started = !was_started,
                               .missed_command = exec && exec->missed(),
                               .cgroup_replaced = cgroup_replaced,
                               .least_enabled = static_cast<std::uint64_t>(elapsed.duration),
                               .new_cpus = per != Per::cpu ? new_cpus : count::CpuSet(),
                               .elapsed = elapsed - elapsed_at_reset});
  }

  count::AttachRequest request;
  const pid_t owner = getpid();
  std::mutex mutex;
  count::Attached attached;
  std::optional<count::ExecWatch> exec;
  bool awaits_exec;
  bool was_started = false;
  count::CpuSet new_cpus;
  std::string cgroup_folder;
  ino_t cgroup_inode = 0;
  bool cgroup_replaced = false;
  count::Stopwatch stopwatch;
  count::Elapsed elapsed;  ///< At the last update
  count::Elapsed elapsed_at_reset;
};

Result<Counters> Counters::open(std::string_view events, const CountersOptions& options) {
  const auto machine = Machine::open();
  if (!machine) return machine.error();
  return open(*machine, events, options);
}

Result<Counters> Counters::open(const Machine& machine, std::string_view events, const CountersOptions& options) {
  const auto parsed = Events::parse(machine, events, {.skip_unsupported = options.skip_unsupported});
  if (!parsed) return parsed.error();
  return open(*parsed, options);
}

Result<Counters> Counters::open(const Events& events, const CountersOptions& options) {
  if (auto valid = count::check_options(options); !valid) return std::move(valid).error();
  const auto layout = count::layout_of(events);
  if (!layout) return layout.error();
  const auto online = count::online_cpus();
  if (!online) return online.error();
  const auto cpus = count::chosen_cpus(options.cpus, *online);
  if (!cpus) return cpus.error();

  auto state = std::make_unique<State>(count::AttachRequest{events, count::completed(options), *cpus, *online});
  count::Descriptors cgroup;
  if (!options.cgroup.empty()) {
    const auto folder = count::cgroup_folder(options.cgroup);
    if (!folder) return folder.error();
    if (auto opened = cgroup.add_folder(*folder); !opened) return std::move(opened).error();
    if (!count::has_perf_controller(cgroup.leader())) {
      return Error{Code::unsupported,
                   "the cgroup " + *folder +
                       " has no perf_event controller; enable any controller in its parent's cgroup.subtree_control"};
    }
    state->request.cgroup = cgroup.leader();
    state->cgroup_folder = *folder;
    if (struct stat opened{}; fstat(cgroup.leader(), &opened) == 0) state->cgroup_inode = opened.st_ino;
  }
  if (options.command != 0) state->exec.emplace(options.command);
  auto attached = count::attach(state->request, *layout);
  if (!attached) return std::move(attached).error();
  state->attached = *std::move(attached);
  return Counters(std::move(state));
}

Counters::Counters(std::unique_ptr<State> state) : state_(std::move(state)) {}
Counters::Counters(Counters&& other) noexcept = default;
Counters& Counters::operator=(Counters&& other) noexcept = default;
Counters::~Counters() = default;

Result<void> Counters::start() {
  return state_->locked([&] { return state_->start(); });
}

Result<void> Counters::pause() {
  return state_->locked([&] { return state_->pause(); });
}

Result<void> Counters::reset() {
  return state_->locked([&] {
    auto updated = state_->update();
    if (updated) state_->take_as_zero();
    return updated;
  });
}

Result<std::vector<Reading>> Counters::read(Per per) const {
  return state_->locked([&] { return state_->read(per); });
}

Result<std::vector<Reading>> Counters::read_and_reset(Per per) {
  return state_->locked([&] {
    auto readings = state_->read(per);
    if (readings) state_->take_as_zero();
    return readings;
  });
}

}  // namespace pmucat
