#include "lib/count/target.hpp"

#include <mntent.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <cstdlib>
#include <memory>

#include "lib/os/kernel.hpp"

namespace pmucat::count {
namespace {

constexpr char cpu_folder[] = "/sys/devices/system/cpu/";

Result<void> add_threads_of(pid_t process, Threads& threads) {
  const auto names = os::list_folder("/proc/" + (process == 0 ? "self" : std::to_string(process)) + "/task");
  if (!names) return names.error().system_error == ENOENT && process != 0 ? no_such_process(process) : names.error();
  for (const std::string& name : *names) threads.emplace(std::atoi(name.c_str()), process);
  return {};
}

/// In lower case, and with no blanks but those that keep two numbers apart.
std::string folded(std::string_view list) {
  std::string text;
  bool after_blank = false;
  for (const unsigned char c : list) {
    if (after_blank && std::isdigit(c) != 0 && !text.empty() && text.back() >= '0' && text.back() <= '9') text += ' ';
    after_blank = std::isspace(c) != 0;
    if (!after_blank) text += static_cast<char>(std::tolower(c));
  }
  return text;
}

}  // namespace

Result<void> check_options(const CountersOptions& options) {
  const std::size_t ids = options.processes.size() + options.threads.size();
  if (ids > max_counted_ids) {
    return Error{Code::invalid_argument, "more than " + std::to_string(max_counted_ids) + " processes and threads"};
  }
  const auto negative = [](pid_t id) { return id < 0; };
  if (options.command < 0 || std::ranges::any_of(options.processes, negative) ||
      std::ranges::any_of(options.threads, negative)) {
    return Error{Code::invalid_argument, "the id of a process or thread cannot be negative"};
  }
  if (std::ranges::count(std::array{ids != 0, options.command != 0, !options.cpus.empty() || !options.cgroup.empty()},
                         true) > 1) {
    return Error{Code::invalid_argument,
                 "count processes and threads, or a command, or CPUs and a cgroup, but only one of these"};
  }
  return {};
}

CountersOptions completed(CountersOptions options) {
  if (!options.cgroup.empty() && options.cpus.empty()) options.cpus = "all";
  std::ranges::replace(options.threads, 0, static_cast<pid_t>(syscall(SYS_gettid)));
  return options;
}

Result<Threads> threads_of(const CountersOptions& options) {
  if (!options.cpus.empty()) return Threads{};
  if (options.command != 0) return Threads{{options.command, options.command}};
  Threads threads;
  const bool names_none = options.processes.empty() && options.threads.empty();
  for (const pid_t process : names_none ? std::vector<pid_t>{0} : options.processes) {
    if (auto added = add_threads_of(process, threads); !added) return std::move(added).error();
  }
  for (const pid_t thread : options.threads) threads.emplace(thread, thread);
  return threads;
}

Error no_such_process(pid_t id) {
  return {Code::system, "no process or thread with the id " + std::to_string(id) + " is running", {}, {}, ESRCH};
}

Result<CpuSet> online_cpus() {
  const std::string path = std::string(cpu_folder) + "online";
  const auto text = os::read_text(path);
  if (!text) return text.error();
  const auto cpus = os::parse_cpu_list(*text);
  if (!cpus) return os::malformed(path, *text, "it is no list of CPUs");
  return *cpus;
}

bool means_all_cpus(std::string_view list) { return folded(list) == "all"; }

Result<CpuSet> chosen_cpus(std::string_view list, const CpuSet& online) {
  if (list.size() > max_event_length) return Error{Code::too_long, "the list of CPUs is longer than 256 KiB"};
  const std::string compact = folded(list);
  if (list.empty() || compact == "all") return online;
  const auto cpus = os::parse_cpu_list(compact);
  if (!cpus) return Error{Code::invalid_argument, "'" + compact.substr(0, 80) + "' is no list of CPUs such as 0-3,8"};
  if (const CpuSet absent = *cpus & ~online; absent.any()) {
    return Error{Code::out_of_range,
                 "CPU " + os::to_string(absent) + " is not online; these are: " + os::to_string(online)};
  }
  return *cpus;
}

std::vector<int> numbers_in(const CpuSet& cpus) {
  std::vector<int> numbers;
  for (std::size_t cpu = 0, count = cpus.count(); numbers.size() < count; ++cpu) {
    if (cpus[cpu]) numbers.push_back(static_cast<int>(cpu));
  }
  return numbers;
}

Result<std::string> cgroup_folder(const std::string& cgroup) {
  std::string root;
  const std::unique_ptr<FILE, int (*)(FILE*)> mounts(setmntent("/proc/self/mounts", "re"), endmntent);
  mntent mount{};
  for (std::array<char, 4096> text; mounts && getmntent_r(mounts.get(), &mount, text.data(), text.size()) != nullptr;) {
    // Where version 1 has the perf_event controller, version 2 lacks it.
    const std::string_view type = mount.mnt_type;
    if ((type == "cgroup" && hasmntopt(&mount, "perf_event") != nullptr) || (type == "cgroup2" && root.empty())) {
      root = mount.mnt_dir;
    }
  }
  if (root.empty()) return Error{Code::unsupported, "no cgroup file system with the perf_event controller is mounted"};
  return cgroup == root || cgroup.starts_with(root + '/') ? cgroup
                                                          : root + '/' + cgroup.substr(cgroup.starts_with('/') ? 1 : 0);
}

bool has_perf_controller(int cgroup) {
  const perf_event_attr attr{.type = PERF_TYPE_SOFTWARE, .size = sizeof attr, .config = PERF_COUNT_SW_DUMMY};
  const int fd = os::perf_event_open(&attr, cgroup, sched_getcpu(), -1, PERF_FLAG_PID_CGROUP);
  if (fd >= 0) close(fd);
  return fd != -ENOENT;
}

}  // namespace pmucat::count
