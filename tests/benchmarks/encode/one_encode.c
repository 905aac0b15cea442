/* A program that encodes one event with either library, or with neither. With an argument it then prints the memory
 * that it has dirtied, in kB. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined(WITH_PMUCAT)
#include <pmucat/pmucat.h>

static int encode(void) {
  struct perf_event_attr attr;
  return pmucat_encode(pmucat_open("skylakex", NULL, NULL), "l2_rqsts.all_demand_miss", &attr, sizeof attr, NULL);
}
#elif defined(WITH_LIBPFM)
#include <perfmon/pfmlib_perf_event.h>

static int encode(void) {
  struct perf_event_attr attr = {0};
  setenv("LIBPFM_FORCE_PMU", "skx", 1);
  return pfm_initialize() || pfm_get_perf_event_encoding("l2_rqsts:all_demand_miss", PFM_PLM3, &attr, NULL, NULL);
}
#else
static int encode(void) { return 0; }
#endif

int main(int argc, char** argv) {
  (void)argv;
  if (encode() != 0) return 1;
  if (argc == 1) return 0;
  FILE* maps = fopen("/proc/self/smaps_rollup", "r");
  char line[256];
  while (maps != NULL && fgets(line, sizeof line, maps) != NULL) {
    if (strncmp(line, "Anonymous:", 10) == 0) printf("%ld\n", strtol(line + 10, NULL, 10));
  }
  return maps == NULL || fclose(maps);
}
