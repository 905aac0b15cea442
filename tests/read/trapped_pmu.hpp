// A signal handler as the PMU. With no access, `rdpmc` and `mrs` trap, and the handler supplies their result.
#pragma once

#include <ucontext.h>

#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <functional>

namespace pmucat::test {

class TrappedPmu {
 public:
  /// Gives the value of the counter with this number.
  std::function<std::uint64_t(std::uint32_t)> counter;
  int reads = 0;

  TrappedPmu() {
    current = this;
    struct sigaction action{};
    action.sa_sigaction = [](int, siginfo_t*, void* context) {
      ++current->reads;
      current->emulate(static_cast<ucontext_t*>(context)->uc_mcontext);
    };
    action.sa_flags = SA_SIGINFO;
    sigaction(trap, &action, &old_);
  }
  ~TrappedPmu() { sigaction(trap, &old_, nullptr); }

 private:
#ifdef __x86_64__
  static constexpr int trap = SIGSEGV;

  void emulate(mcontext_t& cpu) const {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    if (std::memcmp(reinterpret_cast<const void*>(cpu.gregs[REG_RIP]), "\x0f\x33", 2) != 0) std::abort();
    const std::uint64_t value = counter(static_cast<std::uint32_t>(cpu.gregs[REG_RCX]));
    cpu.gregs[REG_RAX] = static_cast<greg_t>(value & 0xffff'ffff);
    cpu.gregs[REG_RDX] = static_cast<greg_t>(value >> 32);
    cpu.gregs[REG_RIP] += 2;
  }
#else
  static constexpr int trap = SIGILL;

  void emulate(mcontext_t& cpu) const {
    constexpr std::uint32_t mrs_pmccntr = 0xd53b'9d00;
    constexpr std::uint32_t mrs_pmevcntr0 = 0xd53b'e800;  // The counter's number is in bits 5 to 9.
    const std::uint32_t instruction = *reinterpret_cast<const std::uint32_t*>(cpu.pc);
    const bool cycles = instruction >> 5 == mrs_pmccntr >> 5;
    if (!cycles && instruction >> 10 != mrs_pmevcntr0 >> 10) std::abort();
    cpu.regs[instruction & 31] = counter(cycles ? 31 : instruction >> 5 & 31);
    cpu.pc += 4;
  }
#endif

  static inline TrappedPmu* current = nullptr;
  struct sigaction old_{};
};

}  // namespace pmucat::test
