#include "lib/count/attach.hpp"

#include <pmucat/fit.hpp>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <set>
#include <tuple>

#include "lib/count/kernel_group.hpp"
#include "lib/read/open_error.hpp"

namespace pmucat::count {
namespace {

/// An event that counts nothing, and that anyone may open who may count at all. Its times still run.
Encoding dummy_event() {
  return {.type = PERF_TYPE_SOFTWARE, .config = {PERF_COUNT_SW_DUMMY}, .exclude_kernel = true, .exclude_hv = true};
}

bool any_member(const Members& members, bool (*test)(const Encoding&)) {
  return std::ranges::any_of(members, test, &Member::encoding);
}

bool is_cpu_wide(const Encoding& encoding) { return encoding.cpu_wide; }

/// The CPUs on which every member may count. A CPU-wide PMU has its own, which stand for those that were asked for.
CpuSet reach_of(const Members& members, const AttachRequest& request) {
  CpuSet cpus = request.cpus;
  for (const Member& member : members) {
    const auto owners = member.encoding.cpu_wide ? os::parse_cpu_list(member.encoding.cpus) : std::nullopt;
    if (!owners || owners->none()) continue;
    cpus = member.encoding.cpu ? request.online : owners_for(*owners, request.cpus) & request.online;
  }
  const auto keep = [&](std::string_view list) {
    if (!list.empty()) cpus &= os::parse_cpu_list(list).value_or(CpuSet());
  };
  for (const Member& member : members) {
    const Encoding& encoding = member.encoding;
    if (encoding.cpu) keep(std::to_string(*encoding.cpu));
    keep(encoding.cpu_list);
    // An uncore PMU can be opened on any one CPU of its package. On several it would count several times.
    if (!encoding.cpu || !encoding.cpu_wide) keep(encoding.cpus);
  }
  return cpus;
}

/// Whether a group has too many events for the counters that are free. The kernel accepts one that would fit an empty
/// PMU, and then never runs it if the NMI watchdog holds a counter.
bool is_too_large(const AttachRequest& request, Members members) {
  const auto verdict = fit(events_of(members, request.events));
  if (verdict && verdict->fits == Fits::no) return true;

  // The tables may not know this PMU, or what else uses it. A pinned group that cannot run reads as lost.
  const std::vector<int> cpus = numbers_in(reach_of(members, request));
  if (cpus.empty()) return false;
  const bool on_cpu = !request.options.cpus.empty() || any_member(members, is_cpu_wide);
  const CounterTarget target{.pid = on_cpu ? -1 : 0, .cpu = on_cpu ? cpus.front() : -1, .enable_on_exec = true};
  members.front().encoding.pinned = true;
  KernelGroup trial{.members = members};
  const Member* culprit = nullptr;
  if (const auto added = trial.add_copy(target, culprit); !added) return added.error().code == Code::too_many_events;
  return trial.set_enabled(true) && trial.update() && trial.lost;
}

/// The events of the braces with `:W` that are too large on any of their PMUs.
std::set<std::size_t> events_to_count_apart(const AttachRequest& request, const Layout& layout) {
  std::set<std::size_t> apart;
  for (const Members& members : layout.groups) {
    if (!any_member(members, [](const Encoding& member) { return member.weak_group; })) continue;
    if (members.size() == 1 || !is_too_large(request, members)) continue;
    for (const Member& member : members) apart.insert(member.event);
  }
  return apart;
}

/// One try at opening everything on a list of threads.
class Attempt {
 public:
  Attempt(const AttachRequest& request, const Threads& threads) : request_(request), threads_(threads) {}

  Result<Attached> open(const Layout& layout) && {
    result_.events = layout.events;
    const std::set<std::size_t> apart = events_to_count_apart(request_, layout);
    for (const Members& members : layout.groups) {
      auto opened = apart.contains(members.front().event) ? open_each_alone(members) : open_supported(members);
      if (!opened) return std::move(opened).error();
    }
    if (auto opened = open_clock(); !opened) return std::move(opened).error();
    open_cpu_clocks();
    if (auto opened = open_clocks_beside_cgroup(); !opened) return std::move(opened).error();
    if (auto whole = check_nothing_is_left_out(); !whole) return std::move(whole).error();
    return std::move(result_);
  }

 private:
  Result<void> open_each_alone(const Members& members) {
    for (const Member& member : members) {
      // Out of its group, a software event that each core type repeats would count everywhere, several times.
      if (!opened_alone_.emplace(member.event, member.encoding.pmu, member.encoding.name).second) continue;
      if (auto alone = open_supported({leading(member, members.front())}); !alone) return alone;
    }
    return {};
  }

  /// Opens the group without the members that are to be skipped. After a failure, none of it is open.
  Result<void> open_supported(Members members) {
    const Member leader = members.front();
    const std::size_t before = result_.groups.size();
    for (;;) {
      std::erase_if(members, [&](const Member& member) { return result_.events[member.event].skipped.has_value(); });
      if (members.empty()) return {};
      members.front() = leading(members.front(), leader);
      const auto opened = open_group(members);
      if (opened) return {};
      result_.groups.resize(before);
      ReportedEvent& event = result_.events[culprit_];
      if (!request_.options.skip_unsupported || !reading::is_lack_of_machine(opened.error()))
        return about(event, opened.error());
      event.skipped = opened.error();
    }
  }

  Result<void> open_group(const Members& members) {
    const bool follows = !threads_.empty() && !any_member(members, is_cpu_wide);
    const bool names_cpus =
        any_member(members, [](const Encoding& member) { return member.cpu || !member.cpu_list.empty(); });
    const CpuSet reach = reach_of(members, request_);
    for (const int cpu : follows && !names_cpus ? std::vector{-1} : numbers_in(reach)) {
      KernelGroup group{.members = members, .follows_threads = follows, .cpu = cpu};
      group.reach = cpu < 0 ? reach : CpuSet().set(cpu);
      if (auto opened = open_copies(group); !opened) return opened;
      result_.groups.push_back(std::move(group));
    }
    return {};
  }

  Result<void> open_copies(KernelGroup& group) {
    // Arm's driver leaves a disabled leader out when it checks that a group fits, unless exec would enable it.
    // So the flag is set where it means nothing, and threads that must not have it get a trial with it.
    if (!group.follows_threads) {
      group.in_cgroup = request_.cgroup >= 0 && !any_member(group.members, is_cpu_wide);
      const int cgroup = group.in_cgroup ? request_.cgroup : -1;
      return open_copy(group, {.pid = all_threads, .cpu = group.cpu, .enable_on_exec = true, .cgroup = cgroup});
    }
    if (!request_.starts_at_exec() && group.members.size() > 1 && group.members.front().encoding.core) {
      if (auto fits = open_copy(group, {.cpu = group.cpu, .enable_on_exec = true}); !fits) return fits;
      group.copies.clear();
    }
    for (const auto& [thread, id] : threads_) {
      auto opened = open_copy(group, {.pid = thread,
                                      .cpu = group.cpu,
                                      .inherit = !request_.options.no_inherit,
                                      .enable_on_exec = request_.starts_at_exec()});
      if (opened) running_ids_.insert(id);
      // A thread that has ended since it was listed has nothing to count.
      if (!opened && opened.error().system_error != ESRCH) return opened;
    }
    return {};
  }

  Result<void> open_copy(KernelGroup& group, const CounterTarget& target) {
    const Member* culprit = nullptr;
    auto added = group.add_copy(target, culprit);
    if (added) return {};
    culprit_ = culprit->event;
    return explained(std::move(added).error(), group);
  }

  [[nodiscard]] Error explained(Error error, const KernelGroup& group) const {
    if (error.code == Code::too_many_events && error.system_error == EINVAL) {
      error.message = explain_group_failure(events_of(group.members, request_.events), Failure::too_large);
    } else if (error.system_error == EMFILE) {
      const std::size_t each = group.follows_threads ? threads_.size() : request_.cpus.count();
      error.message += " to about " + std::to_string(result_.events.size() * each) + " more than the program needs";
    }
    return error;
  }

  Result<void> open_clock() {
    const auto needs_it = [&](const KernelGroup& group) {
      return group.follows_threads && (group.pinned() || group.reach != request_.cpus);
    };
    if (std::ranges::none_of(result_.groups, needs_it)) return {};
    return open_copies(result_.clock.emplace(KernelGroup{.members = {{dummy_event()}}, .follows_threads = true}));
  }

  void open_cpu_clocks() {
    std::vector<CpuSet> reaches(result_.events.size());
    for (const KernelGroup& group : result_.groups) {
      if (!group.follows_threads || !group.may_be_multiplexed()) continue;
      for (const Member& member : group.members) reaches[member.event] |= group.reach;
    }
    CpuSet cpus;
    for (const CpuSet& reach : reaches) {
      if (reach != request_.cpus) cpus |= reach;
    }
    for (const int cpu : numbers_in(cpus)) {
      KernelGroup clock{.members = {{dummy_event()}}, .follows_threads = true, .cpu = cpu};
      if (!open_copies(clock)) {
        result_.cpu_clocks.clear();
        result_.lacks_cpu_clocks = true;
        return;
      }
      result_.cpu_clocks.push_back(std::move(clock));
    }
  }

  Result<void> open_clocks_beside_cgroup() {
    CpuSet cpus;
    for (const KernelGroup& group : result_.groups) {
      if (group.in_cgroup) cpus.set(group.cpu);
    }
    for (const int cpu : numbers_in(cpus)) {
      KernelGroup& clock = result_.cpu_clocks.emplace_back(KernelGroup{.members = {{dummy_event()}}, .cpu = cpu});
      if (auto opened = open_copy(clock, {.pid = all_threads, .cpu = cpu}); !opened) return opened;
    }
    return {};
  }

  Result<void> check_nothing_is_left_out() {
    std::vector<bool> is_open(result_.events.size());
    for (const KernelGroup& group : result_.groups) {
      for (const Member& member : group.members) is_open[member.event] = true;
    }
    for (std::size_t i = 0; i < is_open.size(); ++i) {
      ReportedEvent& event = result_.events[i];
      if (event.kind != Event::Kind::counter) continue;
      // One core type may have none of the CPUs asked for, as long as another has.
      if (!is_open[i] && !event.skipped) {
        event.skipped = {Code::out_of_range, "none of its CPUs is online and among those to count"};
        if (!request_.options.skip_unsupported) return about(event, *event.skipped);
      }
      if (result_.groups.empty() && event.skipped->code == Code::permission) return about(event, *event.skipped);
    }
    if (std::ranges::none_of(result_.groups, &KernelGroup::follows_threads)) return {};
    for (const auto& [thread, id] : threads_) {
      if (!running_ids_.contains(id)) return no_such_process(id);
    }
    return {};
  }

  const AttachRequest& request_;
  const Threads& threads_;
  Attached result_;
  std::set<std::tuple<std::size_t, std::string_view, std::string_view>> opened_alone_;
  std::set<pid_t> running_ids_;
  std::size_t culprit_ = 0;  ///< The event that failed to open last
};

/// A thread that started meanwhile may have inherited all of the counters, some or none, and nothing tells which.
bool has_new_threads(const AttachRequest& request, const Threads& before) {
  const auto now = threads_of(request.options);
  // A process that has ended has none.
  if (!now) return now.error().system_error != ESRCH;
  return std::ranges::any_of(*now, [&](const auto& thread) { return !before.contains(thread.first); });
}

/// A child that inherited half a group makes it unreadable.
bool is_readable(Attached& attached) {
  return std::ranges::all_of(attached.groups, [](KernelGroup& group) { return group.update(false).has_value(); });
}

}  // namespace

Result<Attached> attach(const AttachRequest& request, const Layout& layout) {
  constexpr int most_tries = 20;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(1);
  const bool can_race = request.options.command == 0 && request.options.cpus.empty();
  for (int tries = 1;; ++tries) {
    const auto threads = threads_of(request.options);
    if (!threads) return threads.error();
    auto attached = Attempt(request, *threads).open(layout);
    if (!can_race) return attached;
    const bool last = tries == most_tries || std::chrono::steady_clock::now() > deadline;
    if (!attached) {
      // A thread may swap counters with a child that it has just started. A member then cannot join its leader.
      if (last || attached.error().code != Code::too_many_events) return attached;
      continue;
    }
    attached->may_miss_threads = has_new_threads(request, *threads) || !is_readable(*attached);
    if (last || !attached->may_miss_threads) return attached;
  }
}

}  // namespace pmucat::count
