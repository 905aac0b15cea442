// Usage: spin ROUNDS
// It skips libc's start, which takes a few instructions more in some runs than in others.
#include <unistd.h>

#include "tests/vm/pmu.hpp"

// The stack holds argc, then argv.
asm(".pushsection .text\n .globl _start\n _start: ldr x0, [sp, #16]\n b spin_and_exit\n .popsection");

extern "C" [[noreturn, gnu::used]] void spin_and_exit(const char* digits) {
  std::uint64_t rounds = 0;
  for (; *digits != '\0'; ++digits) rounds = rounds * 10 + (*digits - '0');
  pmucat::test::spin(rounds);
  _exit(0);
}
