/* A program for libpfm, to run on both libraries.
 *   client PMU   prints each event of a PMU on a line: its name, then its umasks
 *   client       prints what each line of its input encodes to */
#include <perfmon/pfmlib_perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_event(int index) {
  pfm_event_info_t event = {0};
  if (pfm_get_event_info(index, PFM_OS_PERF_EVENT, &event) != PFM_SUCCESS) exit(1);
  printf("%s", event.name);
  for (int i = 0; i < event.nattrs; ++i) {
    /* libpfm 4.13 reports a larger size for this struct than its header has. */
    pfm_event_attr_info_t room[2] = {{0}};
    if (pfm_get_event_attr_info(index, i, PFM_OS_PERF_EVENT, room) != PFM_SUCCESS) exit(1);
    if (room->type == PFM_ATTR_UMASK) printf(" %s", room->name);
  }
  putchar('\n');
}

static void print_pmu(const char* name) {
  for (int number = 0; number < PFM_PMU_MAX; ++number) {
    pfm_pmu_info_t pmu = {0};
    if (pfm_get_pmu_info((pfm_pmu_t)number, &pmu) != PFM_SUCCESS || strcmp(pmu.name, name) != 0) continue;
    printf("%d %d\n", pmu.pmu, pmu.type);
    for (int index = pmu.first_event; index != -1; index = pfm_get_event_next(index)) print_event(index);
  }
}

static void print_encoding(const char* text) {
  struct perf_event_attr attr = {.size = sizeof attr};
  pfm_perf_encode_arg_t argument = {.attr = &attr};
  const int status = pfm_get_os_event_encoding(text, PFM_PLM0 | PFM_PLM3, PFM_OS_PERF_EVENT_EXT, &argument);
  if (status != PFM_SUCCESS) {
    printf("refused %d\n", status);
    return;
  }
  printf("%" PRIx64 " %" PRIx64 " type=%u period=%" PRIu64 " cpu=%d ", attr.config, attr.config1, attr.type,
         attr.sample_period, argument.cpu);
  printf("freq=%d precise=%d pinned=%d excl=%d ", attr.freq, attr.precise_ip, attr.pinned, attr.exclusive);
  printf("exclude=%d%d%d%d%d\n", attr.exclude_user, attr.exclude_kernel, attr.exclude_hv, attr.exclude_host,
         attr.exclude_guest);
}

int main(int argc, char** argv) {
  if (pfm_initialize() != PFM_SUCCESS) return 1;
  if (argc > 1) print_pmu(argv[1]);
  for (char line[1024]; argc == 1 && fgets(line, sizeof line, stdin) != NULL;) {
    line[strcspn(line, "\n")] = '\0';
    print_encoding(line);
  }
  pfm_terminate();
  return 0;
}
