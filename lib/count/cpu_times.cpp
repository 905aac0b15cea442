#include "lib/count/cpu_times.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <set>

#include "lib/os/files.hpp"

namespace pmucat::count {
namespace {

struct TaskState {
  bool running = false;
  std::optional<CpuTimes> used;
};

std::string task_folder(pid_t process, pid_t thread) {
  return "/proc/" + std::to_string(process) + "/task/" + std::to_string(thread);
}

TaskState state_of(pid_t id, bool is_process) {
  const auto text = os::read_text((is_process ? "/proc/" + std::to_string(id) : task_folder(id, id)) + "/stat");
  // Any other failure to read the file says nothing of the task.
  if (!text) return {.running = text.error().system_error != ENOENT && text.error().system_error != ESRCH};
  // These are fields 3, 14 to 17 and 20 of proc(5). The second is a name in brackets, which may hold anything.
  char state = 'X';
  long user = 0, system = 0, childrens_user = 0, childrens_system = 0, threads = 0;
  if (std::sscanf(text->c_str() + text->rfind(')') + 1,
                  " %c %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %ld %ld %ld %ld %*s %*s %ld", &state, &user, &system,
                  &childrens_user, &childrens_system, &threads) != 6) {
    return {};
  }
  const auto nanoseconds = [&](long own, long childrens) {
    return static_cast<double>(own + (is_process ? childrens : 0)) * 1e9 / static_cast<double>(sysconf(_SC_CLK_TCK));
  };
  // A process whose first thread has ended shows as a zombie while the others run.
  return {(state != 'Z' && state != 'X') || (is_process && threads > 1),
          CpuTimes{nanoseconds(user, childrens_user), nanoseconds(system, childrens_system)}};
}

TaskState own_state() {
  const auto nanoseconds = [](timeval time) {
    return static_cast<double>(time.tv_sec * 1'000'000 + time.tv_usec) * 1e3;
  };
  rusage own{};
  rusage children{};
  getrusage(RUSAGE_SELF, &own);
  getrusage(RUSAGE_CHILDREN, &children);
  return {true, CpuTimes{nanoseconds(own.ru_utime) + nanoseconds(children.ru_utime),
                         nanoseconds(own.ru_stime) + nanoseconds(children.ru_stime)}};
}

std::vector<TaskState> states_of(const CountersOptions& ids) {
  std::set<pid_t> processes;
  for (const pid_t id : ids.processes) processes.insert(id != 0 ? id : getpid());
  if (ids.command != 0) processes.insert(ids.command);
  if (processes.empty() && ids.threads.empty()) processes.insert(getpid());

  std::vector<TaskState> states;
  for (const pid_t id : processes) states.push_back(id == getpid() ? own_state() : state_of(id, true));
  for (const pid_t id : std::set(ids.threads.begin(), ids.threads.end())) {
    // The time of a process has that of its threads.
    const auto has_it = [&](pid_t process) { return access(task_folder(process, id).c_str(), F_OK) == 0; };
    if (std::ranges::none_of(processes, has_it)) states.push_back(state_of(id, false));
  }
  return states;
}

}  // namespace

std::optional<CpuTimes> cpu_times_of(const CountersOptions& ids) {
  if (!ids.cpus.empty()) return std::nullopt;
  CpuTimes sum;
  for (const TaskState& state : states_of(ids)) {
    if (!state.used) return std::nullopt;
    sum.user += state.used->user;
    sum.system += state.used->system;
  }
  return sum;
}

bool any_is_running(const CountersOptions& ids) { return std::ranges::any_of(states_of(ids), &TaskState::running); }

}  // namespace pmucat::count
