// Reading a register that may be gone after the thread is next scheduled.
//
// The inline read takes a counter's number from its page, and then reads that register. If the thread is preempted in
// between, it reads a register that may no longer be its own, sees that the page has changed, and starts again. That
// is harmless where every CPU lets it read every register. Elsewhere the instruction faults:
//
//   x86 with several core types    SIGSEGV, if the new core has no counter of that number
//   Arm with several core types    SIGILL, since access is off on a PMU where the thread has no event
//   RISC-V                         SIGILL, since access is given for each counter, and the event may get another
//
// There a Group leaves the inline read's slots empty, so that every program, of whatever release, calls the library.
// The library reads the register in a restartable sequence (rseq), which the kernel abandons if it preempts the thread.
#pragma once

#include <linux/perf_event.h>

#include <cstdint>

struct rseq;

namespace pmucat::reading {

/// Whether this machine is one of those above, or might be.
[[nodiscard]] bool reads_need_guard();

/// The calling thread's rseq area; null if it has none, or if this architecture has no guarded read.
[[nodiscard]] volatile struct rseq* rseq_of_this_thread();

/// False once the thread has given the area up.
[[nodiscard]] bool is_registered(const volatile struct rseq& area);

/// Whether the page says that its counter is in a register that the thread may read.
[[nodiscard]] bool is_in_register(const volatile perf_event_mmap_page& page);

/// Makes one attempt, and gives false if the read needs the kernel. A debugger that steps would fail every attempt.
/// `area` and `page` must be the calling thread's.
[[nodiscard]] bool read_guarded(volatile struct rseq& area, const volatile perf_event_mmap_page& page,
                                std::uint64_t& value);

}  // namespace pmucat::reading
