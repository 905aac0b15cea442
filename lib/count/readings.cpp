#include "lib/count/readings.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "lib/count/group_failure.hpp"

namespace pmucat::count {
namespace {

/// One member of one group.
struct Part {
  const KernelGroup* group;
  std::size_t member;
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
      // A software event in braces is repeated for each uncore instance, and must count once.
      const bool is_new = encoding.per_package && !group.follows_threads
                              ? seen.emplace(event, encoding.pmu, encoding.name, -1, *group.package, 0).second
                              : seen.emplace(event, encoding.pmu, encoding.name, group.cpu, Package(), reach).second;
      if (is_new) parts[event].push_back({&group, i});
    }
  }
  return parts;
}

/// The CPU or socket whose Reading a group belongs to, or -1.
int place_of(const KernelGroup& group, Per per) {
  if (group.follows_threads || per == Per::event) return -1;
  return per == Per::cpu ? group.cpu : group.package->socket;
}

Reading blank_reading(const ReportedEvent& event) {
  return {.name = event.name,
          .unit = std::string(event.first.unit),
          .scale = event.first.scale,
          .event_index = event.first.event_index};
}

std::string offline_reason(int cpu) { return "CPU " + std::to_string(cpu) + " went offline, which ends its counters"; }

std::string why_not_counted(const Request& request, const Parts& parts, bool lost, bool some_cpus) {
  const auto waited = [](const Part& part) { return part.group->sample(part.member).waited != 0; };
  if (some_cpus && !lost && std::ranges::none_of(parts, waited)) {
    return "it counts on some CPUs only, and did not run on any of them; bind the command to them with taskset";
  }
  const KernelGroup& group = *std::ranges::find_if(parts, [&](const Part& part) {
                                const Sample sample = part.group->sample(part.member);
                                return lost ? sample.lost : sample.running == 0;
                              })->group;
  if (lost && !group.pinned()) return offline_reason(group.cpu);
  return explain_group_failure(events_of(group.members, request.events),
                               lost ? Failure::lost : Failure::never_ran);
}

std::string why_short(const Attached& attached, const Parts& parts, const Circumstances& circumstances) {
  // The kernel's clock and ours differ a little.
  constexpr std::uint64_t slack = 10'000'000;
  for (const auto& [group, member] : parts) {
    if (group->follows_threads && attached.may_miss_threads) {
      return "threads kept starting while it was opened, and some may be left out";
    }
    if (!group->follows_threads && group->now.enabled + group->now.enabled / 50 + slack < circumstances.least_enabled) {
      return offline_reason(group->cpu);
    }
  }
  return "";
}

/// The aliases of a wildcard run side by side on their PMU, so each has a share of the PMU's time.
Sample sample_of(const Part& part, const Parts& parts) {
  Sample sample = part.group->sample(part.member);
  if (!sample.follows_threads) return sample;
  const Encoding& own = part.group->members[part.member].encoding;
  std::set<std::string_view> aliases;
  for (const auto& [group, member] : parts) {
    const Encoding& other = group->members[member].encoding;
    if (other.pmu == own.pmu) aliases.insert(other.name);
  }
  sample.running = (sample.running + aliases.size() - 1) / aliases.size();
  sample.waited /= aliases.size();
  return sample;
}

Reading sum_of(const Request& request, const Attached& attached, const ReportedEvent& event, const Parts& parts,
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
  if (follows_threads && circumstances.missed_command) {
    reading.reason =
        "the kernel takes counters off a program that gains privileges or is unreadable; run as its owner, or count "
        "CPUs";
  } else if (!sum.total) {
    reading.reason = why_not_counted(request, parts, sum.lost, some_cpus);
  } else {
    reading.value = *sum.total * reading.scale;
    reading.scaled = sum.scaled;
    reading.reason = why_short(attached, parts, circumstances);
    if (some_cpus && attached.lacks_cpu_clocks && sum.running < sum.enabled) {
      reading.reason =
          "it may have been multiplexed; to tell takes a descriptor for each thread and CPU, so raise 'ulimit -n'";
    }
  }
  return reading;
}

Reading time_reading(const ReportedEvent& event, const Elapsed& elapsed) {
  Reading reading = blank_reading(event);
  if (event.kind == Event::Kind::duration_time) {
    reading.value = elapsed.duration;
  } else if (elapsed.used) {
    reading.value = event.kind == Event::Kind::user_time ? elapsed.used->user : elapsed.used->system;
  } else {
    reading.reason = "it is known only of processes and threads that still exist, and not of CPUs";
  }
  reading.count = reading.enabled = reading.running = static_cast<std::uint64_t>(reading.value.value_or(0));
  return reading;
}

}  // namespace

Result<void> locate(std::vector<KernelGroup>& groups, Per per) {
  std::map<int, Package> packages;
  for (KernelGroup& group : groups) {
    const bool needed =
        per == Per::socket || std::ranges::any_of(group.members, &Encoding::per_package, &Member::encoding);
    if (!needed || group.follows_threads || group.package) continue;
    if (!packages.contains(group.cpu)) {
      const auto package = package_of(group.cpu);
      if (!package) return package.error();
      packages[group.cpu] = *package;
    }
    group.package = packages[group.cpu];
  }
  return {};
}

std::vector<Reading> readings_of(const Request& request, const Attached& attached, Per per,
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
    if (event.kind != Event::Kind::counter) readings.push_back(time_reading(event, circumstances.elapsed));
    std::map<int, Parts> places;
    for (const Part& part : parts[i]) places[place_of(*part.group, per)].push_back(part);
    for (const auto& [place, parts_there] : places) {
      Reading& reading = readings.emplace_back(sum_of(request, attached, event, parts_there, circumstances));
      (per == Per::socket ? reading.socket : reading.cpu) = place;
    }
  }
  return readings;
}

}  // namespace pmucat::count
