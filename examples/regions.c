/* Measures a region of code: regions_c [EVENTS_AND_METRICS] */
#include <pmucat/regions.h>
#include <stdio.h>

int main(int argc, char** argv) {
  enum { steps = 1000000 };
  pmucat_error error;
  pmucat_region_rows* rows = NULL;

  pmucat_regions* regions = pmucat_regions_open(NULL, argc > 1 ? argv[1] : "ipc,page-faults", &error);
  if (regions) {
    pmucat_region_scope scope;
    pmucat_regions_enter(regions, "loop", steps, &scope);
    for (volatile int i = 0; i < steps; ++i) continue;
    pmucat_regions_leave(&scope);
    rows = pmucat_regions_rows(regions, &error);
  }
  const int status = rows ? 0 : 1;
  if (rows) fputs(pmucat_region_rows_table(rows), stdout);
  if (!rows) fprintf(stderr, "%s\n", error.message);
  pmucat_region_rows_free(rows);
  pmucat_regions_close(regions);
  return status;
}
