#include "tools/stat/check.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sched.h>
#include <sys/utsname.h>
#include <unistd.h>
#include <pmucat/group.hpp>

#include <filesystem>
#include <set>

#include "lib/os/kernel.hpp"
#include "tools/cli/diagnostic.hpp"
#include "tools/cli/json_line.hpp"
#include "tools/stat/verdict.hpp"

namespace pmucat::stat_tool {
namespace {

/// What works, or why it does not.
using Finding = Result<std::string>;

Finding check_cpu(const Machine& machine) {
  if (!machine.model().empty()) return fmt::format("{} has the events of {}", machine.cpu(), machine.model());
  return Error{Code::unknown_cpu, fmt::format("no table has {}; use generic, sysfs and raw events", machine.cpu())};
}

Finding check_pmus() {
  const auto names = os::pmu_names();
  if (!names) return names.error();
  if (names->empty()) return Error{Code::pmu_absent, "/sys/bus/event_source/devices shows none; is /sys mounted?"};
  return fmt::to_string(fmt::join(*names, " "));
}

Finding check_event(const Machine& machine, const std::string& event) {
  if (const auto group = Group::open(machine, event); !group) return group.error();
  return "such as " + event;
}

Finding check_cpu_wide() {
  const auto fd = open_counter({.type = PERF_TYPE_SOFTWARE}, {.pid = -1, .cpu = sched_getcpu()});
  if (!fd) return fd.error();
  close(*fd);
  return std::string("-a, and uncore and energy PMUs if there are any");
}

Finding check_hardware(const Machine& machine, const std::string& mode) {
  const std::string event = "instructions" + mode;
  if (Finding one = check_event(machine, event); !one) {
    if (!mode.empty() || one.error().code != Code::permission) return one;
    return Error{Code::permission,
                 "this PMU cannot count user mode alone (:u); run 'sysctl kernel.perf_event_paranoid=1'"};
  }
  std::string events = event;
  std::size_t count = 1;
  while (Group::open(machine, events += "," + event)) ++count;
  return fmt::format("up to {} counters of {} at once", count, event);
}

Finding check_fast_path(const Machine& machine, const std::string& mode) {
  const auto encodings = machine.encode_all("instructions" + mode);
  if (!encodings) return encodings.error();
  // On a hybrid CPU, only the core type that this thread is on can show it.
  Error last{Code::unsupported, "it needs hardware events"};
  for (const Encoding& encoding : *encodings) {
    const auto group = Group::open({encoding});
    if (!group) continue;
    const auto fast = group->fast_path(0);
    if (fast) return std::string("a Group reads hardware counters with no system call");
    last = fast.error();
  }
  return last;
}

/// What a report of a wrong count needs beside it.
void print_machine(const Machine& machine, bool json, std::FILE* file) {
  utsname system{};
  uname(&system);
  const std::string detail = fmt::format("{} ({}), Linux {}", machine.cpu(), system.machine, system.release);
  if (!json) {
    print_check("machine", true, detail, json, file);
    return;
  }
  cli::JsonLine line;
  line.text("check", "machine").boolean("ok", true).text("detail", detail).text("cpu", machine.cpu());
  machine.model().empty() ? line.null("model") : line.text("model", machine.model());
  line.text("architecture", system.machine).text("kernel", system.release).print(file);
}

}  // namespace

void print_checks(const Machine& machine, bool json, std::FILE* file) {
  const std::string mode = refuses_user_mode() ? "" : ":u";
  const std::pair<const char*, Finding> findings[] = {
      {"event_table", check_cpu(machine)},
      {"pmus", check_pmus()},
      {"user_mode", check_event(machine, "page-faults:u")},
      {"kernel_mode", check_event(machine, "context-switches")},
      {"cpu_wide", check_cpu_wide()},
      {"hardware_events", check_hardware(machine, mode)},
      {"fast_path", check_fast_path(machine, mode)},
  };
  for (const auto& [name, finding] : findings) {
    print_check(name, finding.has_value(), finding ? *finding : finding.error().message, json, file);
  }
  print_machine(machine, json, file);
  print_count_checks(machine, mode, json, file);
}

}  // namespace pmucat::stat_tool
