// Why a counter is read by read(2).
#include <algorithm>
#include <cerrno>
#include <cstring>

#include "lib/os/kernel.hpp"
#include "lib/read/state.hpp"

namespace pmucat {
namespace {

#if defined(__aarch64__) || (defined(__LP64__) && (defined(__x86_64__) || defined(__riscv)))
constexpr bool has_user_reads = true;
#else
constexpr bool has_user_reads = false;
#endif

Error mapping_failure(int number) {
  if (number != EPERM) return {Code::system, std::string("mmap: ") + std::strerror(number), {}, {}, number};
  return {Code::permission,
          "its page would pass the locked-memory limit; raise 'ulimit -l' or kernel.perf_event_mlock_kb",
          {},
          {},
          number};
}

Error why_page_is_unusable([[maybe_unused]] const volatile perf_event_mmap_page& page) {
#if defined(__aarch64__)
  if (os::kernel_setting("perf_user_access") == 0) {
    return {Code::permission, "kernel.perf_user_access is 0; run 'sysctl kernel.perf_user_access=1'"};
  }
  if (!page.cap_user_rdpmc) {
    return {Code::unsupported, "the kernel gives no user access to it; that needs Linux 5.17, a PMUv3 and no 'long'"};
  }
#elif defined(__x86_64__) && defined(__LP64__)
  if (!page.cap_user_rdpmc) {
    return {Code::permission, "rdpmc is off; write 1 to /sys/bus/event_source/devices/cpu*/rdpmc and open it again"};
  }
#elif defined(__riscv)
  if (const auto access = os::kernel_setting("perf_user_access"); access && *access != 1) {
    return {Code::permission, "kernel.perf_user_access is " + std::to_string(*access) +
                                  "; run 'sysctl kernel.perf_user_access=1' and open it again"};
  }
  if (!page.cap_user_rdpmc) return {Code::unsupported, "the kernel gives no user access to it; that needs Linux 6.6"};
#endif
  return {Code::unsupported, "it is not on this CPU's PMU now; bind the thread to CPUs of the event's core type"};
}

bool has_rseq(const reading::State& state) {
  return state.rseq_area != nullptr && reading::is_registered(*state.rseq_area);
}

Error why_slow(const reading::State& state, std::size_t index) {
  const reading::Counter& counter = state.counters[index];
  if (!counter.core) return {Code::unsupported, "only the events of a core PMU have a register to read"};
  if (counter.with_topdown)
    return {Code::unsupported, "its group has topdown metrics, which only the kernel can unpack"};
  if (counter.events > 1) {
    return {Code::unsupported, "it is a sum over core types; name one PMU, as in cpu_core/cycles/"};
  }
  if (!has_user_reads) {
    return {Code::unsupported, "counters are read from userspace on x86-64, arm64 and riscv64 only"};
  }
  if (counter.kernel_only) {
    return {Code::unsupported, "the firmware counts it, or kernel.perf_user_access is not 1"};
  }
  if (counter.map_error != 0) return mapping_failure(counter.map_error);
  if (state.guarded && !has_rseq(state)) {
    return {Code::unsupported,
            "on this CPU a safe read needs restartable sequences (rseq), and this thread has none; use glibc 2.35 or "
            "later, without glibc.pthread.rseq=0"};
  }
  return why_page_is_unusable(*counter.page);
}

}  // namespace

Result<void> Group::fast_path(std::size_t index) const {
  if (const Count count = read(index); !count) return count.error();
  if (std::uint64_t value = 0; pmucat_detail_read_slot(&reader_->slots[index], &value) != 0) return {};
  const volatile perf_event_mmap_page* page = state_->counters[index].page;
  if (has_rseq(*state_) && page != nullptr && reading::is_in_register(*page)) return {};
  Error error = why_slow(*state_, index);
  error.message = "'" + state_->counters[index].name + "' is read by read(2): " + error.message;
  return error;
}

}  // namespace pmucat
