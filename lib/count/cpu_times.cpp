#include "lib/count/cpu_times.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <map>

#include "lib/os/files.hpp"

namespace pmucat::count {
namespace {

struct TaskState {
  bool running = false;
  std::optional<CpuTimes> used;
  pid_t parent = 0;
};

std::string task_folder(pid_t process, pid_t thread) {
  return "/proc/" + std::to_string(process) + "/task/" + std::to_string(thread);
}

TaskState state_of(pid_t id, bool is_process) {
  const auto text = os::read_text((is_process ? "/proc/" + std::to_string(id) : task_folder(id, id)) + "/stat");
  // Any other failure to read the file says nothing of the task.
  if (!text) return {.running = text.error().system_error != ENOENT && text.error().system_error != ESRCH};
  // These are fields 3, 4, 14 to 17 and 20 of proc(5). The second is a name in brackets, which may hold anything.
  char state = 'X';
  pid_t parent = 0;
  long user = 0, system = 0, childrens_user = 0, childrens_system = 0, threads = 0;
  if (std::sscanf(text->c_str() + text->rfind(')') + 1,
                  " %c %d %*s %*s %*s %*s %*s %*s %*s %*s %*s %ld %ld %ld %ld %*s %*s %ld", &state, &parent, &user,
                  &system, &childrens_user, &childrens_system, &threads) != 7 ||
      state == 'X') {
    return {};
  }
  const auto nanoseconds = [&](long own, long childrens) {
    return static_cast<double>(own + (is_process ? childrens : 0)) * 1e9 / static_cast<double>(sysconf(_SC_CLK_TCK));
  };
  // A process whose first thread has ended shows as a zombie while the others run.
  return {state != 'Z' || (is_process && threads > 1),
          CpuTimes{nanoseconds(user, childrens_user), nanoseconds(system, childrens_system)}, parent};
}

CpuTimes own_times(int who) {
  rusage usage{};
  getrusage(who, &usage);
  return times_of(usage);
}

TaskState own_state() {
  const CpuTimes own = own_times(RUSAGE_SELF);
  const CpuTimes children = own_times(RUSAGE_CHILDREN);
  return {true, CpuTimes{own.user + children.user, own.system + children.system}};
}

std::set<pid_t> processes_of(const CountersOptions& ids) {
  std::set<pid_t> processes;
  for (const pid_t id : ids.processes) processes.insert(id != 0 ? id : getpid());
  if (ids.command != 0) processes.insert(ids.command);
  if (processes.empty() && ids.threads.empty()) processes.insert(getpid());
  return processes;
}

std::vector<TaskState> states_of(const CountersOptions& ids) {
  const std::set<pid_t> processes = processes_of(ids);
  std::vector<TaskState> states;
  states.reserve(processes.size() + ids.threads.size());
  for (const pid_t id : processes) states.push_back(id == getpid() ? own_state() : state_of(id, true));
  for (const pid_t id : std::set(ids.threads.begin(), ids.threads.end())) {
    // The time of a process has that of its threads.
    const auto has_it = [&](pid_t process) { return access(task_folder(process, id).c_str(), F_OK) == 0; };
    if (std::ranges::none_of(processes, has_it)) states.push_back(state_of(id, false));
  }
  return states;
}

std::optional<CpuTimes> sum_of(const std::vector<TaskState>& states) {
  CpuTimes sum;
  for (const TaskState& state : states) {
    if (!state.used) return std::nullopt;
    sum.user += state.used->user;
    sum.system += state.used->system;
  }
  return sum;
}

/// Not every kernel lists a process's children, so they are sought among all.
std::optional<std::set<pid_t>> all_processes() {
  std::set<pid_t> ids;
  const auto names = os::list_folder("/proc");
  if (!names) return std::nullopt;
  for (const std::string& name : *names) {
    if (const int id = std::atoi(name.c_str()); id > 0) ids.insert(id);
  }
  return ids;
}

/// Takes the descendants of `family` out of `others`.
std::map<pid_t, TaskState> take_descendants(const std::set<pid_t>& family, std::map<pid_t, TaskState>& others) {
  std::map<pid_t, TaskState> found;
  for (std::size_t before = SIZE_MAX; before != found.size();) {
    before = found.size();
    for (auto other = others.begin(); other != others.end();) {
      const auto one = other++;
      if (family.contains(one->second.parent) || found.contains(one->second.parent)) found.insert(others.extract(one));
    }
  }
  return found;
}

}  // namespace

CpuClock::CpuClock(const CountersOptions& ids) : ids_(ids) {
  // A command has started nothing yet.
  if (!ids.cpus.empty() || (ids.processes.empty() && (ids.command != 0 || !ids.threads.empty()))) return;
  const std::set<pid_t> processes = processes_of(ids);
  for (const pid_t id : all_processes().value_or(std::set<pid_t>())) {
    strangers_.insert(id);
    if (processes.contains(state_of(id, true).parent) && !processes.contains(id)) older_children_.insert(id);
  }
}

std::optional<CpuTimes> CpuClock::read() {
  const std::set<pid_t> processes = processes_of(ids_);
  // A process's time holds that of its new threads and children.
  if (!ids_.cpus.empty() || (ids_.no_inherit && !processes.empty())) return std::nullopt;
  const auto is_gone = [](pid_t id) { return !state_of(id, true).used; };
  // A child that is waited for meanwhile would be in the sum twice, or not at all.
  constexpr int most_tries = 20;
  for (int tries = 0; tries < most_tries; ++tries) {
    const auto all = processes.empty() ? std::optional(processes) : all_processes();
    if (!all) return std::nullopt;
    std::erase_if(strangers_, [&](pid_t id) { return !all->contains(id); });
    std::map<pid_t, TaskState> others;
    for (const pid_t id : *all) {
      if (!strangers_.contains(id) && !processes.contains(id)) others[id] = state_of(id, true);
    }
    std::vector<TaskState> states = states_of(ids_);
    const std::map<pid_t, TaskState> descendants = take_descendants(processes, others);
    for (const auto& [id, state] : descendants) states.push_back(state_of(id, true));
    if (std::ranges::any_of(descendants, [&](const auto& one) { return is_gone(one.first); })) continue;
    bool lost_an_orphan = false;
    for (const auto& [id, state] : others) {
      if (!state.used) continue;
      strangers_.insert(id);
      lost_an_orphan = lost_an_orphan || descendants_.contains(id);
    }
    descendants_.clear();
    for (const auto& [id, state] : descendants) descendants_.insert(id);
    if (std::erase_if(older_children_, is_gone) != 0 || lost_an_orphan) return std::nullopt;
    return sum_of(states);
  }
  return std::nullopt;
}

bool any_is_running(const CountersOptions& ids) { return std::ranges::any_of(states_of(ids), &TaskState::running); }

}  // namespace pmucat::count
