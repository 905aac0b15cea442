// Answers questions about libpfm through its public API. probe.py compiles it for each architecture.
//
// A question is a line: `pmus`, `events NUMBER`, `fstr OS EVENT` or an event string.
// An answer is some lines, then an empty one.
#include <fcntl.h>
#include <inttypes.h>
#include <perfmon/pfmlib_perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/// libpfm looks for PMUs with `access`. qemu-user redirects `open` to the described machine's files, but not that.
int access(const char* path, int mode) {
  (void)mode;
  const int file = open(path, O_RDONLY);
  return file < 0 ? -1 : close(file);
}

static void print_pmus(void) {
  for (int number = 0; number < PFM_PMU_MAX; ++number) {
    pfm_pmu_info_t pmu = {.size = sizeof pmu};
    if (pfm_get_pmu_info((pfm_pmu_t)number, &pmu) != PFM_SUCCESS) continue;
    printf("%s %d %s %d %d\n", pmu.name, number, pmu.type == PFM_PMU_TYPE_UNCORE ? "uncore" : "core", pmu.num_cntrs,
           pmu.num_fixed_cntrs);
  }
}

static void print_events(int number) {
  pfm_pmu_info_t pmu = {.size = sizeof pmu};
  if (pfm_get_pmu_info((pfm_pmu_t)number, &pmu) != PFM_SUCCESS) return;
  for (int index = pmu.first_event; index != -1; index = pfm_get_event_next(index)) {
    pfm_event_info_t event = {.size = sizeof event};
    if (pfm_get_event_info(index, PFM_OS_PERF_EVENT, &event) != PFM_SUCCESS) exit(1);
    printf("event %s %" PRIu64 " 0 %d %s\n", event.name, event.code, event.is_precise, event.equiv ? event.equiv : "-");
    for (int i = 0; i < event.nattrs; ++i) {
      pfm_event_attr_info_t room[2] = {0};  // libpfm has been known to write more than its header's struct holds.
      if (pfm_get_event_attr_info(index, i, PFM_OS_PERF_EVENT, room) != PFM_SUCCESS) exit(1);
      printf("%s %s %" PRIu64 " %d %d %s\n", room->type == PFM_ATTR_UMASK ? "umask" : "modifier", room->name,
             room->code, room->is_dfl, room->is_precise, room->equiv ? room->equiv : "-");
    }
  }
}

static void print_encoding(const char* text) {
  struct perf_event_attr attr = {.size = sizeof attr};
  char* qualified = NULL;
  if (pfm_get_perf_event_encoding(text, PFM_PLM0 | PFM_PLM3, &attr, &qualified, NULL) != PFM_SUCCESS) return;
  printf("%" PRIu64 " %" PRIu64 " %" PRIu64 " %s\n", attr.config, attr.config1, attr.config2, qualified);
  free(qualified);
}

static void print_fstr(pfm_os_t os, const char* text) {
  char* qualified = NULL;
  struct perf_event_attr attr = {.size = sizeof attr};
  pfm_perf_encode_arg_t for_perf = {.attr = &attr, .fstr = &qualified};
  pfm_pmu_encode_arg_t for_none = {.fstr = &qualified};
  void* argument = os == PFM_OS_NONE ? (void*)&for_none : (void*)&for_perf;
  const int status = pfm_get_os_event_encoding(text, PFM_PLM0 | PFM_PLM3, os, argument);
  printf("%d %s\n", status, status == PFM_SUCCESS && qualified != NULL ? qualified : "-");
  free(qualified);
  free(for_none.codes);
}

int main(void) {
  if (pfm_initialize() != PFM_SUCCESS) return 1;
  for (char line[1024]; fgets(line, sizeof line, stdin) != NULL; fflush(stdout)) {
    line[strcspn(line, "\n")] = '\0';
    if (strcmp(line, "pmus") == 0) {
      print_pmus();
    } else if (strncmp(line, "events ", 7) == 0) {
      print_events((int)strtol(line + 7, NULL, 10));
    } else if (strncmp(line, "fstr ", 5) == 0) {
      print_fstr((pfm_os_t)(line[5] - '0'), line + 7);
    } else {
      print_encoding(line);
    }
    puts("");
  }
}
