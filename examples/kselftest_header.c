/* A kernel selftest that links nothing: walking a large buffer must fault, and miss L2. Its events come from
 *   pmu-encode --format header page-faults:u l2_rqsts.all_demand_miss:u > events.h */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include "events.h"

#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { KSFT_PASS = 0, KSFT_FAIL = 1, KSFT_SKIP = 4 };

static volatile char buffer[32 << 20];

static int report(int number, const struct pmu_event* event, int result, const char* reason) {
  printf("%s %d %s # %s%s\n", result == KSFT_FAIL ? "not ok" : "ok", number, event->name,
         result == KSFT_SKIP ? "SKIP " : "", reason);
  return result;
}

/* On a hybrid CPU, an attr counts only on the CPUs of one core type. Returns the CPU, or -1. */
static int stay_on_this_cpu(void) {
  const int cpu = sched_getcpu();
  if (cpu < 0) return -1;
  cpu_set_t set;
  CPU_ZERO(&set);
  CPU_SET(cpu, &set);
  return sched_setaffinity(0, sizeof set, &set) == 0 ? cpu : -1;
}

static int check(int number, const struct pmu_event* event) {
  const int cpu = stay_on_this_cpu();
  if (cpu < 0) return report(number, event, KSFT_SKIP, "cannot stay on one CPU");

  struct perf_event_attr attr;
  const int code = pmu_encode_on_cpu(event, cpu, &attr);
  if (code < 0) return report(number, event, pmu_should_skip(code) ? KSFT_SKIP : KSFT_FAIL, pmu_strerror(code));

  const int fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
  if (fd < 0) return report(number, event, errno == EINVAL ? KSFT_FAIL : KSFT_SKIP, strerror(errno));
  for (size_t i = 0; i < sizeof buffer; i += 64) buffer[i] = 1;
  unsigned long long value = 0;
  const int counted = read(fd, &value, sizeof value) == sizeof value && value > 0;
  close(fd);
  return report(number, event, counted ? KSFT_PASS : KSFT_FAIL, counted ? "counted" : "counted nothing");
}

int main(void) {
  printf("TAP version 13\n1..2\n");
  const int faults = check(1, &pmu_event_page_faults_u);
  const int misses = check(2, &pmu_event_l2_rqsts_all_demand_miss_u);
  return faults == KSFT_FAIL || misses == KSFT_FAIL ? KSFT_FAIL : misses;
}
