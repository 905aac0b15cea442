#include "tools/stat/known_loops.hpp"

namespace pmucat::stat_tool {

// A round has 7 loads, 5 stores, 3 additions, two conditional branches that are never taken, a jump, and the
// subtraction and branch that close the loop. Each load and store has a cache line of its own, so that no CPU can pair
// two or forward one to another. The jump passes over a trap, which keeps it from being a jump to the next instruction.
void run_fixed_loop(std::uint64_t rounds) {
  alignas(64) static char memory[12 * 64];
#if !PMUCAT_FIXED_LOOP_IS_KNOWN
  volatile char* bytes = memory;
  for (; rounds != 0; --rounds) bytes[64] = bytes[0];
#elif defined(__x86_64__)
  asm volatile(
      "   xor %%edx, %%edx\n"
      "   .p2align 6\n"
      "1: .irp line, 0,1,2,3,4,5,6\n mov 64 * \\line(%[memory]), %%rax\n .endr\n"
      "   .irp line, 7,8,9,10,11\n mov %[rounds], 64 * \\line(%[memory])\n .endr\n"
      "   add $1, %%rdx\n jz 3f\n"
      "   add $1, %%rdx\n jz 3f\n"
      "   add $1, %%rdx\n jmp 2f\n"
      "   ud2\n"
      "2: sub $1, %[rounds]\n jnz 1b\n"
      "3:"
      : [rounds] "+&r"(rounds)
      : [memory] "r"(memory)
      : "rax", "rdx", "cc", "memory");
#elif defined(__aarch64__)
  asm volatile(
      "   mov x10, 0\n"
      "1: .irp line, 0,1,2,3,4,5,6\n ldr x9, [%[memory], 64 * \\line]\n .endr\n"
      "   .irp line, 7,8,9,10,11\n str %[rounds], [%[memory], 64 * \\line]\n .endr\n"
      "   add x10, x10, 1\n cbz x10, 3f\n"
      "   add x10, x10, 1\n cbz x10, 3f\n"
      "   add x10, x10, 1\n b 2f\n"
      "   brk 0\n"
      "2: sub %[rounds], %[rounds], 1\n cbnz %[rounds], 1b\n"
      "3:"
      : [rounds] "+&r"(rounds)
      : [memory] "r"(memory)
      : "x9", "x10", "memory");
#else
  asm volatile(
      "   li t1, 0\n"
      "1: .irp line, 0,1,2,3,4,5,6\n ld t0, 64 * \\line(%[memory])\n .endr\n"
      "   .irp line, 7,8,9,10,11\n sd %[rounds], 64 * \\line(%[memory])\n .endr\n"
      "   addi t1, t1, 1\n beqz t1, 3f\n"
      "   addi t1, t1, 1\n beqz t1, 3f\n"
      "   addi t1, t1, 1\n j 2f\n"
      "   ebreak\n"
      "2: addi %[rounds], %[rounds], -1\n bnez %[rounds], 1b\n"
      "3:"
      : [rounds] "+&r"(rounds)
      : [memory] "r"(memory)
      : "t0", "t1", "memory");
#endif
}

void run_random_branches(std::uint64_t rounds) {
  // Marsaglia's xorshift. It goes on from the last call, so that no predictor can learn the bits.
  static std::uint64_t last = 0x9e37'79b9'7f4a'7c15;
  std::uint64_t bits = last;
  for (; rounds != 0; --rounds) {
    bits ^= bits << 13;
    bits ^= bits >> 7;
    bits ^= bits << 17;
    // Neither a compiler nor a CPU can turn these into conditional moves.
    if (bits >> 63 != 0) asm volatile(".rept 8\n nop\n .endr");
  }
  last = bits;
}

}  // namespace pmucat::stat_tool
