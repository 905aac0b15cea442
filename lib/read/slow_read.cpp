// The reads that are not inline: guarded ones, and read(2). All but ReadStatus::error is safe in a signal handler.
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstring>

#include "lib/read/state.hpp"

namespace pmucat::reading {
namespace {

// Initial-exec, since the first use of other thread-local storage in a shared library may allocate.
[[gnu::tls_model("initial-exec")]] thread_local std::uint64_t own_serial = 0;

const char* read_failure_text(int code) {
  switch (code) {
    case PMUCAT_OFF_PMU:
      return "the group lost the PMU to other pinned events, such as those of a CPU-wide profiler; "
             "end those or count fewer events, and open the group again";
    case PMUCAT_WRONG_THREAD:
      return "a group counts the thread that opened it, and only that thread can read it; open one in each thread";
    case PMUCAT_FORKED:
      return "the group belongs to the parent of this process; open a new one after fork";
    case PMUCAT_INVALID_ARGUMENT:
      return "a read needs a group, an index below its size, and room for each value";
    default:
      return "cannot read the group's file descriptor; has something else closed it?";
  }
}

/// Sums the kernel's events into the counters from `first` on.
int read_counters(const State& state, std::size_t first, std::span<std::uint64_t> values) {
  const auto wanted = [&](const Member& member) { return member.counter - first < values.size(); };
  std::ranges::fill(values, 0);
  for (const KernelGroup& group : state.groups) {
    if (std::ranges::none_of(group, wanted)) continue;
    GroupValues counts;
    if (const int code = read_group(group, counts); code != PMUCAT_OK) return code;
    for (std::size_t i = 0; i < group.size(); ++i) {
      if (wanted(group[i])) values[group[i].counter - first] += counts.values[i];
    }
  }
  return PMUCAT_OK;
}

/// Reads the values from registers. Gives false if any of the counters needs the kernel.
bool read_registers(const State& state, std::size_t first, std::span<std::uint64_t> values) {
  if (state.rseq_area == nullptr) return false;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const volatile perf_event_mmap_page* page = state.counters[first + i].page;
    if (page == nullptr || !read_guarded(*state.rseq_area, *page, values[i])) return false;
  }
  return true;
}

[[gnu::noinline]] int report_read(int code, int system_error, pmucat_error* error) {
  if (code != PMUCAT_OK && error != nullptr) {
    *error = {.code = static_cast<pmucat_code>(code), .system_error = system_error};
    std::strncpy(error->message, read_failure_text(code), sizeof error->message - 1);
  }
  return code;
}

/// Out of line, so that a guarded read pays for none of it.
[[gnu::noinline]] int ask_kernel(const State& state, std::size_t first, std::span<std::uint64_t> values,
                                 pmucat_error* error) {
  const int callers_errno = std::exchange(errno, 0);
  const int code = read_counters(state, first, values);
  return report_read(code, std::exchange(errno, callers_errno), error);
}

int check_read(const Reader* reader, bool all, std::size_t index) {
  if (reader == nullptr) return PMUCAT_INVALID_ARGUMENT;
  if (const int code = check_caller(*reader); code != PMUCAT_OK) return code;
  return (all ? index < reader->size : index >= reader->size) ? PMUCAT_INVALID_ARGUMENT : PMUCAT_OK;
}

}  // namespace

std::uint64_t thread_serial() {
  static std::atomic<std::uint64_t> last{0};
  if (own_serial == 0) own_serial = ++last;
  return own_serial;
}

int check_caller(const Reader& reader) {
  if (reader.state == nullptr) return PMUCAT_FORKED;
  return reader.state->owner == own_serial ? PMUCAT_OK : PMUCAT_WRONG_THREAD;
}

int read_group(const KernelGroup& group, GroupValues& values) {
  // A pinned leader that lost the PMU reads as end-of-file; its members keep returning stale counts.
  // glibc's read() is a cancellation point, and a thread cannot unwind through a read that does not throw.
  const long got = syscall(SYS_read, group.front().fd.get(), &values, sizeof values);
  if (got == 0) return PMUCAT_OFF_PMU;
  const std::size_t expected = offsetof(GroupValues, values) + group.size() * sizeof(std::uint64_t);
  return got == static_cast<ssize_t>(expected) ? PMUCAT_OK : PMUCAT_SYSTEM;
}

}  // namespace pmucat::reading

pmucat::Error pmucat::ReadStatus::error() const { return {code(), *this ? "" : reading::read_failure_text(code_)}; }

// Flattened, since the compiler inlines next to nothing into a function that is declared cold.
[[gnu::flatten]] int pmucat_detail_read_slowly(const pmucat_detail_reader* reader, int all, size_t index,
                                               uint64_t* values, pmucat_error* error) {
  using namespace pmucat::reading;
  const auto* whole = static_cast<const Reader*>(reader);
  if (const int code = check_read(whole, all != 0, index); code != PMUCAT_OK) return report_read(code, 0, error);
  const std::size_t first = all != 0 ? 0 : index;
  const std::span wanted(values, all != 0 ? reader->size : 1);
  return read_registers(*whole->state, first, wanted) ? PMUCAT_OK : ask_kernel(*whole->state, first, wanted, error);
}
