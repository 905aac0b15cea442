/* A command to count in x86-vm. It does its arguments in order:
 *   cN  moves to CPU N          uN  does N units of work in user mode      kN  the same in the kernel
 *   sN  spins N million times   tN  stops (0) or starts (1) the clock that advances the counters */
#define _GNU_SOURCE
#include <sched.h>
#include <simpmu.h>
#include <stdlib.h>

static void move_to(unsigned long cpu) {
  cpu_set_t set;
  CPU_ZERO(&set);
  CPU_SET(cpu, &set);
  sched_setaffinity(0, sizeof set, &set);
}

static void spin(unsigned long rounds) {
  while (rounds-- != 0) __asm__ volatile("");
}

int main(int argc, char** argv) {
  for (int i = 1; i < argc; ++i) {
    const char step = argv[i][0];
    const unsigned long number = strtoul(argv[i] + 1, NULL, 0);
    if (step == 'c') move_to(number);
    if (step == 'u') simpmu(SIMPMU_USER_WORK, number);
    if (step == 'k') simpmu(SIMPMU_KERNEL_WORK, number);
    if (step == 't') simpmu(SIMPMU_CLOCK, number);
    if (step == 's') spin(number * 1000000);
  }
  return 0;
}
