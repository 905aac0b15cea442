/* The main job. With TABLES, the machine comes from the library that reads tables at run time. */
#include <pmucat/pmucat.h>
#ifdef TABLES
#include <pmucat/tables.h>
#endif

#include <stdio.h>

int main(void) {
  pmucat_error error;
  struct perf_event_attr attr;
#ifdef TABLES
  pmucat_tables* tables = pmucat_open_tables(NULL, 0, NULL, NULL, &error);
  const pmucat_machine_options options = {.cpu = "skylakex", .tables = tables};
  pmucat_machine* machine = tables ? pmucat_open_with(&options, sizeof options, &error) : NULL;
  pmucat_tables_free(tables);
#else
  pmucat_machine* machine = pmucat_open("skylakex", NULL, &error);
#endif
  if (!machine || pmucat_encode(machine, "l2_rqsts.all_demand_miss:u", &attr, sizeof attr, &error) != 0) {
    puts(error.message);
    return 1;
  }
  /* Links the reader too, whether or not this machine can count. */
  pmucat_group_close(pmucat_group_open_attrs(&attr, 1, sizeof attr, NULL));
  pmucat_close(machine);
  printf("%#llx\n", (unsigned long long)attr.config);
  return 0;
}
