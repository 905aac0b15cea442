/* A selftest in the manner of resctrl's, which links nothing: walking a large buffer must miss L2, and read memory.
 *   pmu-encode --format header portable::l2_demand_misses:u 'uncore_imc/cas_count_read*,name=reads/' > memory_events.h
 */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include "memory_events.h"

#include <sys/syscall.h>
#include <unistd.h>

#include "kselftest_memory.h"

enum { MOST_COUNTERS = 256, MOST_CPUS = 8192 };

struct counter {
  int fd;
  double scale;
};

/* Opens the event for this thread, or once on each CPU that stands for a package. Returns 0 or errno. */
static int open_counters(const struct pmu_encoding* encoding, struct counter* counters, int* count) {
  const int cpus = encoding->cpu_wide ? MOST_CPUS : 1;
  for (int cpu = 0; cpu < cpus; ++cpu) {
    if (encoding->cpu_wide && !pmu_has_cpu(encoding, cpu)) continue;
    if (*count == MOST_COUNTERS) return EMFILE;
    const long fd = encoding->cpu_wide ? syscall(SYS_perf_event_open, &encoding->attr, -1, cpu, -1, 0UL)
                                       : syscall(SYS_perf_event_open, &encoding->attr, 0, -1, -1, 0UL);
    if (fd < 0) return errno;
    counters[(*count)++] = (struct counter){(int)fd, encoding->scale};
  }
  return 0;
}

static int check(int number, const struct pmu_event* event) {
  static struct pmu_encoding found[MOST_COUNTERS];
  const int count = pmu_encode_all(event, NULL, NULL, found, MOST_COUNTERS);
  if (count < 0)
    return report(number, event->label, pmu_should_skip(count) ? KSFT_SKIP : KSFT_FAIL, pmu_strerror(count));

  struct counter counters[MOST_COUNTERS];
  int opened = 0, error = 0;
  for (int i = 0; i < count && error == 0; ++i) error = open_counters(&found[i], counters, &opened);
  if (error == 0) walk_buffer();
  double total = 0;
  for (int i = 0; i < opened; ++i) {
    unsigned long long value = 0;
    if (read(counters[i].fd, &value, sizeof value) == sizeof value) total += (double)value * counters[i].scale;
    close(counters[i].fd);
  }
  /* A kernel with no PMU, or one that forbids counting, is no fault of what is tested. */
  if (error != 0) return report(number, event->label, error == EINVAL ? KSFT_FAIL : KSFT_SKIP, strerror(error));
  return report_total(number, event->label, total, found[0].unit);
}

int main(void) {
  printf("TAP version 13\n1..2\n");
  const int misses = check(1, &pmu_event_portable_l2_demand_misses_u);
  return exit_status(misses, check(2, &pmu_event_reads));
}
