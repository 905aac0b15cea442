/* A program for libpfm, to run on both libraries. It answers each line of its input:
 *   ?present   a line for each PMU that is present: its name, number and type, and its first event with a umask
 *   ?NUMBER    the PMU's name, number and type
 *   ??NUMBER   a line for each of its events: the name, the umasks, then each modifier with a `=`
 *   =OS EVENT  its fstr for the pfm_os_t with this number
 *   !OS EVENT  what it encodes to for that one alone
 *   EVENT      what it encodes to for perf_event, then after a `|` the registers */
#include <fcntl.h>
#include <perfmon/pfmlib_perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* libpfm looks for PMUs with `access`. qemu-user redirects `open` to a described machine's files, but not that. */
__attribute__((visibility("default"))) int access(const char* name, int type) {
  (void)type;
  const int file = open(name, O_RDONLY);
  return file < 0 ? -1 : close(file);
}

static pfm_event_info_t event_at(int index) {
  pfm_event_info_t event = {0};
  if (pfm_get_event_info(index, PFM_OS_PERF_EVENT, &event) != PFM_SUCCESS) exit(1);
  return event;
}

static pfm_event_attr_info_t attribute_of(int index, int place) {
  /* libpfm 4.13 reports a larger size for this struct than its header has. */
  pfm_event_attr_info_t room[2] = {{0}};
  if (pfm_get_event_attr_info(index, place, PFM_OS_PERF_EVENT, room) != PFM_SUCCESS) exit(1);
  return room[0];
}

static void print_present(void) {
  pfm_pmu_info_t pmu = {0};
  for (int number = 0, status = 0; (status = pfm_get_pmu_info((pfm_pmu_t)number, &pmu)) != PFM_ERR_INVAL; ++number) {
    if (status != PFM_SUCCESS || !pmu.is_present) continue;
    const pfm_event_info_t event = pmu.first_event != -1 ? event_at(pmu.first_event) : (pfm_event_info_t){.name = "-"};
    printf("%s %d %d %s", pmu.name, number, pmu.type, event.name);
    if (event.nattrs > 0 && attribute_of(event.idx, 0).type == PFM_ATTR_UMASK) {
      printf(":%s", attribute_of(event.idx, 0).name);
    }
    putchar('\n');
  }
}

static pfm_pmu_info_t pmu_numbered(const char* number) {
  pfm_pmu_info_t pmu = {.name = "none", .first_event = -1};
  pfm_get_pmu_info((pfm_pmu_t)strtol(number, NULL, 10), &pmu);
  return pmu;
}

static void print_events(pfm_pmu_info_t pmu) {
  for (int index = pmu.first_event; index != -1; index = pfm_get_event_next(index)) {
    const pfm_event_info_t event = event_at(index);
    printf("%s", event.name);
    for (int i = 0; i < event.nattrs; ++i) {
      const pfm_event_attr_info_t attribute = attribute_of(index, i);
      printf(" %s%s", attribute.name, attribute.type == PFM_ATTR_UMASK ? "" : "=");
    }
    putchar('\n');
  }
}

static void print_encoding(const char* text) {
  struct perf_event_attr attr = {.size = sizeof attr, .pinned = 1};
  pfm_perf_encode_arg_t argument = {.attr = &attr};
  const int status = pfm_get_os_event_encoding(text, PFM_PLM0 | PFM_PLM3, PFM_OS_PERF_EVENT_EXT, &argument);
  if (status != PFM_SUCCESS) {
    printf("refused %d\n", status);
    return;
  }
  printf("%" PRIx64 " %" PRIx64 " %" PRIx64 " ", attr.config, attr.config1, attr.config2);
  printf("type=%u period=%" PRIu64 " cpu=%d ", attr.type, attr.sample_period, argument.cpu);
  printf("freq=%d precise=%d pinned=%d excl=%d ", attr.freq, attr.precise_ip, attr.pinned, attr.exclusive);
  printf("exclude=%d%d%d%d%d |", attr.exclude_user, attr.exclude_kernel, attr.exclude_hv, attr.exclude_host,
         attr.exclude_guest);
  uint64_t* codes = NULL;
  int count = 0;
  if (pfm_get_event_encoding(text, PFM_PLM0 | PFM_PLM3, NULL, NULL, &codes, &count) != PFM_SUCCESS) count = 0;
  /* Whether an unused last register is left out is of no matter. */
  while (count > 1 && codes[count - 1] == 0) --count;
  for (int i = 0; i < count; ++i) printf(" %" PRIx64, codes[i]);
  free(codes);
  putchar('\n');
}

static void print_for_os(pfm_os_t os, const char* text, int as_name) {
  char* name = NULL;
  uint64_t codes[8] = {0};
  struct perf_event_attr attr = {.size = sizeof attr};
  pfm_pmu_encode_arg_t for_none = {.codes = codes, .count = 8, .fstr = as_name ? &name : NULL};
  pfm_perf_encode_arg_t for_perf = {.attr = &attr, .fstr = for_none.fstr};
  void* argument = os == PFM_OS_NONE ? (void*)&for_none : (void*)&for_perf;
  const int status = pfm_get_os_event_encoding(text, PFM_PLM0 | PFM_PLM3, os, argument);
  if (status != PFM_SUCCESS) {
    printf("refused %d\n", status);
  } else if (as_name) {
    puts(name != NULL ? name : "refused");
  } else if (os == PFM_OS_NONE) {
    printf("%" PRIx64 " %" PRIx64 " %" PRIx64 "\n", codes[0], codes[1], codes[2]);
  } else {
    printf("%" PRIx64 " %" PRIx64 " type=%u precise=%d exclude=%d%d%d%d%d\n", attr.config, attr.config1, attr.type,
           attr.precise_ip, attr.exclude_user, attr.exclude_kernel, attr.exclude_hv, attr.exclude_host,
           attr.exclude_guest);
  }
  free(name);
}

int main(void) {
  if (pfm_initialize() != PFM_SUCCESS) return 1;
  for (char line[1024]; fgets(line, sizeof line, stdin) != NULL;) {
    line[strcspn(line, "\n")] = '\0';
    if (strcmp(line, "?present") == 0) {
      print_present();
    } else if (strncmp(line, "??", 2) == 0) {
      print_events(pmu_numbered(line + 2));
    } else if (line[0] == '?') {
      const pfm_pmu_info_t pmu = pmu_numbered(line + 1);
      printf("%s %d %d\n", pmu.name, pmu.pmu, pmu.type);
    } else if ((line[0] == '=' || line[0] == '!') && strlen(line) > 3) {
      print_for_os((pfm_os_t)(line[1] - '0'), line + 3, line[0] == '=');
    } else {
      print_encoding(line);
    }
  }
  pfm_terminate();
  return 0;
}
