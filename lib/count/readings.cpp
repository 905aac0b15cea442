#include "lib/count/readings.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "lib/count/kernel_group.hpp"
#include "lib/encode/levels.hpp"

namespace pmucat::count {
namespace {

/// One member of one group, in one thread or in all.
struct Part {
  const KernelGroup* group;
  std::size_t member;
  pid_t thread = all_threads;

  [[nodiscard]] Sample sample() const { return group->sample(member, thread); }
  [[nodiscard]] const Encoding& encoding() const { return group->members[member].encoding; }
};

/// What a per-package event counts once: a socket, or one of its dies.
using Package = std::pair<int, int>;

/// The members of a Reading that say what it sums.
struct Place {
  int socket = -1;
  int die = -1;
  int core = -1;
  int cpu = -1;
  pid_t thread = -1;

  friend auto operator<=>(const Place&, const Place&) = default;
};

using Parts = std::vector<Part>;

/// The parts of each event, without those that count what an earlier one does.
std::vector<Parts> parts_of_events(const Attached& attached) {
  std::vector<Parts> parts(attached.events.size());
  std::set<std::tuple<std::size_t, std::string_view, std::string_view, int, Package, std::size_t>> seen;
  std::vector<CpuSet> reaches;  // One for each core type, at most
  const auto number_of = [&](const CpuSet& reach) -> std::size_t {
    if (std::ranges::count(reaches, reach) == 0) reaches.push_back(reach);
    return std::ranges::find(reaches, reach) - reaches.begin();
  };
  for (const KernelGroup& group : attached.groups) {
    const std::size_t reach = group.cpu < 0 ? number_of(group.reach) : 0;
    for (std::size_t i = 0; i < group.members.size(); ++i) {
      const auto& [encoding, event, position] = group.members[i];
      // A software event in braces is repeated for each PMU, and must count once on each CPU.
      const bool is_new = encoding.per_package && !group.follows_threads
                              ? seen.emplace(event, encoding.pmu, encoding.name, -1,
                                             Package(group.location->socket, group.location->die), 0)
                                    .second
                              : seen.emplace(event, encoding.pmu, encoding.name, group.cpu, Package(), reach).second;
      if (is_new) parts[event].push_back({&group, i});
    }
  }
  return parts;
}

std::map<Place, Parts> by_place(const Parts& parts, Per per) {
  std::map<Place, Parts> places;
  for (const Part& part : parts) {
    const KernelGroup& group = *part.group;
    if (per == Per::thread && group.follows_threads) {
      for (const auto& [thread, copy] : group.copies)
        places[{.thread = thread}].push_back({&group, part.member, thread});
      continue;
    }
    Place place;
    if (per == Per::cpu && !group.follows_threads) place.cpu = group.cpu;
    if (per == Per::socket && group.location) place.socket = group.location->socket;
    if (per == Per::core && group.location) place = {group.location->socket, group.location->die, group.location->core};
    places[place].push_back(part);
  }
  return places;
}

Reading blank_reading(const ReportedEvent& event) {
  return {.name = event.name,
          .unit = std::string(event.first.unit),
          .scale = event.first.scale,
          .event_index = event.first.event_index,
          .includes_kernel = event.first.exclude_kernel && encode::is_clock(event.first)};
}

std::string offline_reason(int cpu) { return "CPU " + std::to_string(cpu) + " went offline, which ends its counters"; }

std::string online_reason(const CpuSet& cpus) {
  return "CPU " + os::to_string(cpus) + " came online after the open, and has no counters";
}

std::string why_not_counted(const AttachRequest& request, const Parts& parts, bool lost, bool some_cpus) {
  const auto waited = [](const Part& part) { return part.sample().waited != 0; };
  if (some_cpus && !lost && std::ranges::none_of(parts, waited)) {
    return "it counts on some CPUs only, and did not run on any of them; bind the command to them with taskset";
  }
  const KernelGroup& group = *std::ranges::find_if(parts, [&](const Part& part) {
                                const Sample sample = part.sample();
                                return lost ? sample.lost : sample.running == 0;
                              })->group;
  if (lost && !group.pinned()) return offline_reason(group.cpu);
  return explain_group_failure(events_of(group.members, request.events), lost ? Failure::lost : Failure::never_ran);
}

/// Why the counts lack a part that cannot be estimated; empty if they do not.
std::string why_incomplete(const AttachRequest& request, const Attached& attached, const Parts& parts,
                           const Circumstances& circumstances) {
  // The kernel's clock and ours differ a little.
  constexpr std::uint64_t slack = 10'000'000;
  for (const Part& part : parts) {
    const KernelGroup& group = *part.group;
    const std::uint64_t enabled = group.time(&Totals::enabled);
    // A command's own events start at its exec, with no call of `start`.
    if (circumstances.never_started && enabled == 0 && !(group.follows_threads && request.starts_at_exec())) {
      return "the counters were never started";
    }
    if (group.follows_threads && circumstances.missed_command) {
      return "the kernel takes counters off a program that gains privileges or is unreadable; run as its owner, or "
             "count CPUs or its cgroup";
    }
    if (group.follows_threads && attached.may_miss_threads) {
      return "threads kept starting while it was opened, so some are left out; count the process's cgroup, or open "
             "the counters before it starts threads";
    }
    if (circumstances.new_cpus.any() && !part.encoding().cpu_wide && !part.encoding().cpu) {
      return online_reason(circumstances.new_cpus);
    }
    if (group.in_cgroup && circumstances.cgroup_replaced) {
      return "the cgroup was removed and made anew, and the counters stayed with the old one; open them again";
    }
    if (group.follows_threads) continue;
    // A cgroup's time passes only while its threads run.
    const auto clock = std::ranges::find(attached.cpu_clocks, group.cpu, &KernelGroup::cpu);
    const std::uint64_t online = group.in_cgroup ? clock->time(&Totals::enabled) : enabled;
    if (online + online / 50 + slack < circumstances.least_enabled) return offline_reason(group.cpu);
  }
  return "";
}

/// The aliases of a wildcard run side by side on their PMU, so each has a share of the PMU's time.
Sample sample_of(const Part& part, const Parts& parts) {
  Sample sample = part.sample();
  if (!sample.follows_threads) return sample;
  std::set<std::string_view> aliases;
  for (const Part& other : parts) {
    if (other.encoding().pmu == part.encoding().pmu) aliases.insert(other.encoding().name);
  }
  sample.running = (sample.running + aliases.size() - 1) / aliases.size();
  sample.waited /= aliases.size();
  return sample;
}

Reading sum_of(const AttachRequest& request, const Attached& attached, const ReportedEvent& event, const Parts& parts,
               const Circumstances& circumstances) {
  std::vector<Sample> samples;
  CpuSet reach;
  for (const Part& part : parts) {
    samples.push_back(sample_of(part, parts));
    reach |= part.group->reach;
  }
  const bool follows_threads = samples.front().follows_threads;
  const bool some_cpus = follows_threads && reach != request.cpus;
  const Estimate sum = estimate(samples, some_cpus);

  Reading reading = blank_reading(event);
  reading.count = sum.count;
  reading.enabled = sum.enabled;
  reading.running = sum.running;
  reading.cpus = follows_threads ? 0 : static_cast<unsigned>(reach.count());
  reading.reason = why_incomplete(request, attached, parts, circumstances);
  if (!reading.reason.empty()) return reading;
  if (!sum.total) {
    reading.reason = why_not_counted(request, parts, sum.lost, some_cpus);
  } else {
    reading.value = *sum.total * reading.scale;
    reading.scaled = sum.scaled;
    // A CPU-wide PMU lacks something only if the new CPU brings a core or a package with it.
    if (circumstances.new_cpus.any() && event.first.cpu_wide) reading.reason = online_reason(circumstances.new_cpus);
    if (some_cpus && attached.lacks_cpu_clocks && sum.running < sum.enabled) {
      reading.reason =
          "it may have been multiplexed; to tell takes a descriptor for each thread and CPU, so raise 'ulimit -n'";
    }
  }
  return reading;
}

Reading time_reading(const ReportedEvent& event, const Circumstances& circumstances) {
  const Elapsed& elapsed = circumstances.elapsed;
  Reading reading = blank_reading(event);
  if (circumstances.never_started) {
    reading.reason = "the counters were never started";
  } else if (event.kind == Event::Kind::duration_time) {
    reading.value = elapsed.duration;
  } else if (elapsed.used) {
    reading.value = event.kind == Event::Kind::user_time ? elapsed.used->user : elapsed.used->system;
  } else {
    reading.reason =
        "it is not known of CPUs, cgroups or a process without its children, nor after the end of a process, of a "
        "child that is older than the count, or of a parent before its child; count task-clock";
  }
  reading.count = reading.enabled = reading.running = static_cast<std::uint64_t>(reading.value.value_or(0));
  return reading;
}

}  // namespace

Result<void> locate(std::vector<KernelGroup>& groups, Per per) {
  std::map<int, Location> locations;
  for (KernelGroup& group : groups) {
    const bool needed = per == Per::socket || per == Per::core ||
                        std::ranges::any_of(group.members, &Encoding::per_package, &Member::encoding);
    if (!needed || group.follows_threads || group.location) continue;
    if (!locations.contains(group.cpu)) {
      const auto location = location_of(group.cpu);
      if (!location) return location.error();
      locations[group.cpu] = *location;
    }
    group.location = locations[group.cpu];
  }
  return {};
}

std::vector<Reading> readings_of(const AttachRequest& request, const Attached& attached, Per per,
                                 const Circumstances& circumstances) {
  const std::vector<Parts> parts = parts_of_events(attached);
  std::vector<Reading> readings;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const ReportedEvent& event = attached.events[i];
    if (event.skipped) {
      Reading& reading = readings.emplace_back(blank_reading(event));
      reading.supported = false;
      reading.reason = event.skipped->message;
      continue;
    }
    if (event.kind != Event::Kind::counter) readings.push_back(time_reading(event, circumstances));
    for (const auto& [place, parts_there] : by_place(parts[i], per)) {
      Reading& reading = readings.emplace_back(sum_of(request, attached, event, parts_there, circumstances));
      reading.socket = place.socket;
      reading.die = place.die;
      reading.core = place.core;
      reading.cpu = place.cpu;
      reading.thread = place.thread;
    }
  }
  return readings;
}

}  // namespace pmucat::count
