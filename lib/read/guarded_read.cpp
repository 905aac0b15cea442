#include "lib/read/guarded_read.hpp"

#include <pmucat/detail/read.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <string>

#include "lib/os/kernel.hpp"

#if __has_include(<sys/rseq.h>)
#include <sys/rseq.h>
#else
#include <linux/rseq.h>
#endif

namespace pmucat::reading {
namespace {

// A thread has at most one rseq area. glibc registers it from 2.35 on, and then defines RSEQ_SIG.
#if defined(RSEQ_SIG) && defined(__LP64__) && (defined(__x86_64__) || defined(__AARCH64EL__) || defined(__riscv))

constexpr std::uint32_t rseq_signature = RSEQ_SIG;

struct rseq* find_rseq_area() {
  if (__rseq_size == 0) return nullptr;
  return reinterpret_cast<struct rseq*>(static_cast<char*>(__builtin_thread_pointer()) + __rseq_offset);
}

// For RISC-V, Debian 12's glibc does not. No read could do without rseq there, so the library registers an area.
#elif defined(__riscv) && defined(__LP64__)

constexpr std::uint32_t rseq_signature = 0xf1401073;  // csrr zero, mhartid: illegal in user mode

struct rseq* find_rseq_area() {
  constexpr long size = 32;  // The first version of the struct, which every kernel takes
  thread_local struct rseq area = {.cpu_id = static_cast<std::uint32_t>(RSEQ_CPU_ID_UNINITIALIZED)};
  // Until its destructor has run, dlclose leaves the library, and so the area, in memory.
  thread_local struct Registration {
    bool done = syscall(SYS_rseq, &area, size, 0, rseq_signature) == 0;
    ~Registration() {
      if (done) syscall(SYS_rseq, &area, size, RSEQ_FLAG_UNREGISTER, rseq_signature);
    }
  } registration;
  return &area;
}

#else

[[maybe_unused]] constexpr std::uint32_t rseq_signature = 0;

struct rseq* find_rseq_area() { return nullptr; }

#endif

// Each read_register below is one sequence, from label 1 to label 2. It checks that the page's lock is still `lock`,
// reads the register, and sets `done`. If the kernel interrupts it, it goes on at label 2, which must follow the
// signature. The store that announces the sequence comes directly before it: a preemption any earlier would undo it.
// This is its `struct rseq_cs`, at label 3: version and flags, start, length, and where to go on.
#define PMUCAT_RSEQ_CS \
  ".pushsection .data.rel.ro.pmucat_rseq_cs, \"aw\"\n .balign 32\n 3: .quad 0, 1f, 2f - 1f, 2f\n .popsection\n"

#if defined(__x86_64__) && defined(__LP64__)

bool names_register(std::uint32_t index) { return index != 0 && pmucat_detail_is_packed(index) == 0; }

bool read_register(volatile struct rseq& area, const volatile perf_event_mmap_page& page, std::uint32_t lock,
                   std::uint32_t number, std::uint64_t& raw) {
  std::uint64_t low = 0;
  std::uint64_t high = 0;
  int done = 0;
  asm volatile(PMUCAT_RSEQ_CS
               "   lea 3b(%%rip), %%rax\n"
               "   mov %%rax, %[sequence]\n"
               "1: cmp %[lock], %[lock_now]\n"
               "   jne 2f\n"
               "   rdpmc\n"
               "   mov $1, %[done]\n"
               "   jmp 2f\n"
               "   .byte 0x0f, 0xb9, 0x3d\n"  // Makes the signature part of an instruction, ud1
               "   .long %c[signature]\n"
               "2:"
               : "=&a"(low), "=&d"(high), [done] "+&r"(done), [sequence] "=m"(area.rseq_cs)
               : "c"(number), [lock] "r"(lock), [lock_now] "m"(page.lock), [signature] "i"(rseq_signature)
               : "cc", "memory");
  raw = high << 32 | low;
  return done != 0;
}

#elif defined(__aarch64__)

bool names_register(std::uint32_t index) { return index - 1 < 32; }

bool read_register(volatile struct rseq& area, const volatile perf_event_mmap_page& page, std::uint32_t lock,
                   std::uint32_t number, std::uint64_t& raw) {
  int done = 0;
  // The register's number is part of the instruction, so this jumps into a table with three instructions for each.
  asm volatile(PMUCAT_RSEQ_CS
               "   adr x9, 4f\n"
               "   add x9, x9, %[entry]\n"
               "   adrp x10, 3b\n"
               "   add x10, x10, :lo12:3b\n"
               "   str x10, %[sequence]\n"
               "1: ldr w10, %[lock_now]\n"
               "   cmp w10, %w[lock]\n"
               "   b.ne 2f\n"
               "   br x9\n"
               "4: .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30\n"
               "   hint 36\n"  // bti j
               "   mrs %[raw], pmevcntr\\n\\()_el0\n"
               "   b 5f\n"
               "   .endr\n"
               "   hint 36\n"
               "   mrs %[raw], pmccntr_el0\n"
               "5: mov %w[done], 1\n"
               "   b 2f\n"
               "   .inst %c[signature]\n"
               "2:"
               : [raw] "=&r"(raw), [done] "+&r"(done), [sequence] "=Q"(area.rseq_cs)
               : [entry] "r"(std::uint64_t{number} * 12), [lock] "r"(lock), [lock_now] "Q"(page.lock),
                 [signature] "i"(std::uint64_t{rseq_signature})
               : "x9", "x10", "cc", "memory");
  return done != 0;
}

#elif defined(__riscv) && defined(__LP64__)

bool names_register(std::uint32_t index) { return index - 1 < 32; }

bool read_register(volatile struct rseq& area, const volatile perf_event_mmap_page& page, std::uint32_t lock,
                   std::uint32_t number, std::uint64_t& raw) {
  int done = 0;
  // The register's number is part of the instruction, so this jumps into a table with two instructions for each.
  asm volatile(PMUCAT_RSEQ_CS
               "   .option push\n"
               "   .option norvc\n"
               "   .option norelax\n"
               "   lla t2, 4f\n"  // A jump through t2 needs no landing pad
               "   add t2, t2, %[entry]\n"
               "   lla t1, 3b\n"
               "   sd t1, %[sequence]\n"
               "1: lwu t1, %[lock_now]\n"
               "   bne t1, %[lock], 2f\n"
               "   jr t2\n"
               "4: .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
               "   csrr %[raw], 0xc00 + \\n\n"
               "   j 5f\n"
               "   .endr\n"
               "5: li %[done], 1\n"
               "   j 2f\n"
               "   .word %[signature]\n"
               "2: .option pop"
               : [raw] "=&r"(raw), [done] "+&r"(done), [sequence] "=m"(area.rseq_cs)
               : [entry] "r"(std::uint64_t{number} * 8), [lock] "r"(std::uint64_t{lock}), [lock_now] "m"(page.lock),
                 [signature] "i"(rseq_signature)
               : "t1", "t2", "memory");
  return done != 0;
}

#else

bool names_register(std::uint32_t) { return false; }

bool read_register(volatile struct rseq&, const volatile perf_event_mmap_page&, std::uint32_t, std::uint32_t,
                   std::uint64_t&) {
  return false;
}

#endif

}  // namespace

bool reads_need_guard() {
#ifdef __riscv
  return true;
#else
  // Only a CPU with one core type has a PMU named `cpu`.
  if (const auto plain = os::pmu_has_file("cpu", "type"); plain && *plain) return false;
  // CPUs that are offline count too, since they may come back.
  const auto present = os::read_text("/sys/devices/system/cpu/present");
  const auto has_every_cpu = [&](const std::string& pmu) {
    const auto cpus = os::read_text(os::pmu_folder(pmu) + "/cpus");
    return cpus && *cpus == *present;
  };
  const auto pmus = os::core_pmu_names();
  return !present || !pmus || std::ranges::none_of(*pmus, has_every_cpu);
#endif
}

// The kernel keeps a CPU's number there while the area is registered.
bool is_registered(const volatile struct rseq& area) { return static_cast<std::int32_t>(area.cpu_id) >= 0; }

volatile struct rseq* rseq_of_this_thread() {
  volatile struct rseq* area = find_rseq_area();
  return area != nullptr && is_registered(*area) ? area : nullptr;
}

bool is_in_register(const volatile perf_event_mmap_page& page) {
  return page.cap_user_rdpmc && names_register(page.index);
}

bool read_guarded(volatile struct rseq& area, const volatile perf_event_mmap_page& page, std::uint64_t& value) {
  const std::uint32_t lock = page.lock;
  const std::uint32_t index = page.index;
  if (!is_registered(area) || !page.cap_user_rdpmc || !names_register(index)) return false;
  std::uint64_t raw = 0;
  const bool done = read_register(area, page, lock, index - 1, raw);
  // The kernel would follow the pointer at the next preemption, by when dlclose may have unmapped the library.
  *reinterpret_cast<volatile __u64*>(&area.rseq_cs) = 0;  // It is a union in older kernels' headers.
  const unsigned shift = 64U - page.pmc_width;
  const auto offset = static_cast<std::uint64_t>(page.offset);
  if (!done || page.lock != lock) return false;
  value = offset + static_cast<std::uint64_t>(static_cast<std::int64_t>(raw << shift) >> shift);
  return true;
}

}  // namespace pmucat::reading
