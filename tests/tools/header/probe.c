/* Prints what a generated header answers for each of EVENTS, a list of its names.
 * Each line of input is a CPU and a sysfs folder, with - for this host's. */
#include "events.h"

static void print_answer(const struct pmu_event* event, const char* cpu, const char* sysfs) {
  static struct pmu_encoding found[16];
  const int count = pmu_encode_all(event, cpu, sysfs, found, 16);
  printf("%s:", event->name);
  if (count < 0) printf(" %d", count);
  for (int i = 0; i < count; ++i) {
    printf(" %s [%s] %d %g '%s' ", found[i].pmu, found[i].cpus, found[i].cpu_wide, found[i].scale, found[i].unit);
    for (size_t byte = 0; byte < sizeof found[i].attr; ++byte) printf("%x,", ((unsigned char*)&found[i].attr)[byte]);
  }
  printf("\n");
}

int main(void) {
  const struct pmu_event* events[] = {EVENTS};
  char cpu[100], sysfs[1000];
  while (scanf("%99s %999[^\n]", cpu, sysfs) == 2) {
    for (size_t i = 0; i < sizeof events / sizeof events[0]; ++i) {
      print_answer(events[i], strcmp(cpu, "-") != 0 ? cpu : NULL, strcmp(sysfs, "-") != 0 ? sysfs : NULL);
    }
  }
  return 0;
}
