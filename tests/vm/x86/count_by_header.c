/* Counts one unit of work on each PMU that has an event of the generated header, and prints a line for each:
 * the event, the PMU, and the count or the cause of a failure. */
#define _GNU_SOURCE
#include <sched.h>
#include <simpmu.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "vm_events.h"

static void count(const char* name, const struct pmu_encoding* encoding) {
  unsigned long long value = 0;
  cpu_set_t cpu;
  CPU_ZERO(&cpu);
  CPU_SET(strtoul(encoding->cpus, NULL, 10), &cpu);
  sched_setaffinity(0, sizeof cpu, &cpu);
  const int fd = (int)syscall(SYS_perf_event_open, &encoding->attr, 0, -1, -1, 0);
  simpmu(SIMPMU_USER_WORK, 1);
  if (fd < 0 || read(fd, &value, sizeof value) != sizeof value) perror(name);
  printf("%s %s %llu\n", name, encoding->pmu, value);
  close(fd);
}

int main(void) {
  const struct pmu_event* const events[] = {&pmu_event_generic, &pmu_event_portable, &pmu_event_padded};
  simpmu(SIMPMU_CLOCK, 0);
  for (size_t e = 0; e < sizeof events / sizeof events[0]; ++e) {
    struct pmu_encoding found[3];
    const int pmus = pmu_encode_all(events[e], NULL, NULL, found, 3);
    if (pmus < 0) printf("%s: %s\n", events[e]->label, pmu_strerror(pmus));
    for (int i = 0; i < pmus; ++i) count(events[e]->label, &found[i]);
  }
  return 0;
}
