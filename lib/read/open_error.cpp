#include "lib/read/open_error.hpp"

#include <sys/prctl.h>
#include <unistd.h>
#include <pmucat/detail/system_error.hpp>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "lib/encode/levels.hpp"
#include "lib/os/kernel.hpp"

namespace pmucat::reading {
namespace {

/// A kernel that sees the call fails it with EFAULT for a null attr, or at Debian's level of 3 with EACCES.
bool is_stopped_by_seccomp() {
  if (prctl(PR_GET_SECCOMP) <= 0) return false;
  const int number = -os::perf_event_open(nullptr, 0, -1, -1);
  return number != EFAULT && (number != EACCES || os::kernel_setting("perf_event_paranoid").value_or(0) < 3);
}

bool is_kernel_breakpoint(const Encoding& encoding) {
  return encoding.type == PERF_TYPE_BREAKPOINT && static_cast<std::int64_t>(encoding.config[1]) < 0;
}

/// Intel's AnyThread bit, which the driver shows as the field `any`.
bool counts_sibling_thread(const Encoding& encoding) {
  constexpr std::uint64_t any_thread = 1U << 21;
  if (encoding.type != PERF_TYPE_RAW || (encoding.config[0] & any_thread) == 0) return false;
  const auto has_field = os::pmu_has_file("cpu", "format/any");
  return has_field && *has_field;
}

std::string permission_cause(const Encoding& encoding, const CounterTarget& target) {
  if (is_kernel_breakpoint(encoding)) return "a breakpoint on a kernel address needs CAP_SYS_ADMIN; run as root";
  const bool any_thread = counts_sibling_thread(encoding);
  const long needed = target.pid == -1 || any_thread ? 0 : (encoding.exclude_kernel ? 2 : 1);
  const auto level = os::kernel_setting("perf_event_paranoid");
  if (!level) return "permission denied, and kernel.perf_event_paranoid is unreadable; run with CAP_PERFMON";
  const std::string setting = "kernel.perf_event_paranoid is " + std::to_string(*level);
  if (*level <= needed) {
    if (target.pid > 0 && kill(target.pid, 0) != 0 && errno == EPERM) {
      return "process " + std::to_string(target.pid) + " is another user's; run as that user, or with CAP_PERFMON";
    }
    return "permission denied although " + setting + "; the event needs CAP_PERFMON, or a security module forbids it";
  }
  const bool user_mode_would_do = *level == 2 && needed == 1 && encode::counts_in_user_mode(encoding);
  const std::string why = any_thread ? "it counts the core's other thread too (any=1), and " : "";
  return why + setting + "; " + (user_mode_would_do ? "add :u to count user mode only, " : "") +
         "run 'sysctl kernel.perf_event_paranoid=" + std::to_string(needed) + "', or run with " +
         (*level >= 3 ? "CAP_SYS_ADMIN" : "CAP_PERFMON");
}

std::string refusal_cause(const Encoding& encoding, int number) {
  const std::string cause = std::string("the kernel refuses it (") + std::strerror(number) + ")";
  if (encoding.precise_ip != 0) return cause + "; try it without :p, which is for sampling";
  const bool filtered = encoding.exclude_user || encoding.exclude_kernel || encoding.exclude_hv ||
                        encoding.exclude_idle || encoding.exclude_host || encoding.exclude_guest;
  if (encoding.type == PERF_TYPE_BREAKPOINT) return cause + "; check the address, its alignment and the access";
  if (filtered && !encoding.core) return cause + "; try it without modifiers such as :u, which many PMUs lack";
#ifdef __riscv
  if (filtered && number == EINVAL) {
    return cause + "; a core without the Sscofpmf extension counts all modes at once, so try it without modifiers " +
           "such as :u, which needs a kernel.perf_event_paranoid of 1 or less";
  }
#endif
  return cause + "; the PMU lacks this event or one of its settings";
}

Error classify_open_failure(const Encoding& encoding, const CounterTarget& target, int number) {
  const bool refused = number == ENOENT || number == ENODEV || number == EOPNOTSUPP || number == EINVAL;
  const bool denied = number == EACCES || number == EPERM;
  // No setting or permission would help in these two cases, so they come first.
  if ((denied || number == ENOSYS) && is_stopped_by_seccomp()) {
    return {Code::permission,
            "a seccomp filter forbids perf_event_open, as containers do by default; allow that call in the filter "
            "(Docker: --cap-add PERFMON, or --security-opt seccomp=unconfined)"};
  }
  if (encoding.core && (refused || denied)) {
    const auto cores = os::core_pmu_names();
    if (!cores) return cores.error();
    if (cores->empty()) {
      return {Code::pmu_absent,
              "this kernel shows no core PMU, as in most virtual machines; turn on the VM's virtual PMU "
              "(QEMU: -cpu host), or count software events such as task-clock"};
    }
  }
  if (denied) return {Code::permission, permission_cause(encoding, target)};
  if (refused) return {Code::unsupported, refusal_cause(encoding, number)};
  switch (number) {
    case ENOSPC:
      return {Code::too_many_events, "all of the hardware's slots for such events are in use; count fewer at once"};
    case EMFILE:
      return {Code::system, "too many open files, and each counter takes one; raise 'ulimit -n'"};
    case EBUSY:
      return {Code::off_pmu, "another program has the PMU to itself; end that program"};
    case ENOSYS:
      return {Code::unsupported, "this kernel or sandbox has no perf_event_open; it needs CONFIG_PERF_EVENTS"};
    case E2BIG:
      return {Code::unsupported, "the kernel is too old for one of its settings, or the group is too large"};
    default:
      return {detail::code_of_errno(number), std::string("perf_event_open: ") + std::strerror(number)};
  }
}

}  // namespace

Error open_error(const Encoding& encoding, const CounterTarget& target, int number) {
  Error error = classify_open_failure(encoding, target, number);
  error.span = encoding.span;
  if (error.system_error == 0) error.system_error = number;
  return error;
}

bool is_lack_of_machine(const Error& error) {
  // With no errno, `unsupported` is about what the string asks for.
  return error.code == Code::pmu_absent || error.code == Code::not_on_this_cpu || error.code == Code::permission ||
         (error.code == Code::unsupported && error.system_error != 0);
}

Error about(std::string_view name, Error error) {
  error.message = "cannot count '" + std::string(name) + "': " + error.message;
  return error;
}

}  // namespace pmucat::reading
