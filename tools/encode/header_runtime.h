/* Usage:
 *
 *   struct perf_event_attr attr;
 *   int status = pmu_encode(&EVENT, &attr);
 *   if (pmu_should_skip(status)) skip the test;
 *   else if (status != 0) fail with pmu_strerror(status);
 *
 * Nothing has to be linked, and any number of threads may call. */
#ifndef PMU_HEADER_RUNTIME_1
#define PMU_HEADER_RUNTIME_1

#include <dirent.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define PMU_STATIC static __attribute__((unused))

/* The numbers are those of <pmucat/error.h>. */
enum {
  PMU_NOT_ON_THIS_CPU = -4,
  PMU_UNKNOWN_CPU = -5,
  PMU_ABSENT = -7,
  PMU_SEVERAL_ENCODINGS = -12,
  PMU_BAD_FILE = -14,
  PMU_INVALID_ARGUMENT = -16
};

/* An event on one PMU. */
struct pmu_encoding {
  struct perf_event_attr attr;
  char pmu[256];
  char cpus[1024]; /* A list such as "0-3,8"; "" for all */
  int cpu_wide;    /* The PMU counts for a package or a device: open the attr on each of `cpus`, with pid -1 */
  double scale;    /* A count times this is in `unit` */
  const char* unit;
};

/* The rest, up to pmu_encode_all, is not for direct use. */

/* x86: the key is family << 8 | model. arm64: the vendor is "", and the key is from pmu_detail_midr_model. */
struct pmu_detail_rule {
  const char* vendor;
  unsigned first_key, last_key, steppings;
  const char* model; /* "" for one that the header was not made for */
};

enum {
  PMU_DETAIL_FIXED,   /* The type is the same on every kernel. */
  PMU_DETAIL_CORE,    /* The same, except that Arm's core PMUs are found by their CPUs. */
  PMU_DETAIL_NAMED,   /* The type is read from the PMU of this name. */
  PMU_DETAIL_CPU_WIDE /* The same, for each of its instances. */
};

struct pmu_detail_row {
  const char* models; /* With a space on both sides of each; "*" is any CPU that no rule has */
  const char* pmu;
  int binding;
  __u32 type;
  __u64 config, config1, config2, period;
  unsigned bp_type, precise_ip, flags;
  double scale;
  const char* unit;
};

struct pmu_event {
  const char* name; /* As it was given to pmu-encode */
  const struct pmu_detail_row* rows;
  const struct pmu_detail_rule* rules; /* Both lists end with a null pointer. */
};

struct pmu_detail_search {
  const char* sysfs;
  struct pmu_encoding* out;
  int capacity, count, status;
};

/* Reads the line of sysfs/folder/name/file. Returns 0, with an empty `text`, if there is no such file. */
PMU_STATIC int pmu_detail_read(struct pmu_detail_search* search, const char* folder, const char* name, const char* file,
                               char* text, int size) {
  char path[4096];
  const int length = snprintf(path, sizeof path, "%s/%s%s/%s", search->sysfs, folder, name, file);
  FILE* stream = length < (int)sizeof path ? fopen(path, "re") : NULL;
  text[0] = '\0';
  if (!stream) {
    if (length >= (int)sizeof path || (errno != ENOENT && errno != ENOTDIR)) search->status = PMU_BAD_FILE;
    return 0;
  }
  if (!fgets(text, size, stream)) text[0] = '\0';
  if (ferror(stream) || (int)strlen(text) == size - 1) search->status = PMU_BAD_FILE;
  fclose(stream);
  text[strcspn(text, " \r\n")] = '\0';
  return 1;
}

PMU_STATIC int pmu_detail_read_pmu(struct pmu_detail_search* search, const char* pmu, const char* file, char* text,
                                   int size) {
  return pmu_detail_read(search, "bus/event_source/devices/", pmu, file, text, size);
}

/* Orders PMUs so that uncore_cha_2 comes before uncore_cha_10. */
PMU_STATIC int pmu_detail_before(const char* left, const char* right) {
  return strlen(left) != strlen(right) ? strlen(left) < strlen(right) : strcmp(left, right) < 0;
}

/* Steps `pmu`, which starts as "", to the next PMU whose name starts with `prefix`. Returns 0 after the last. */
PMU_STATIC int pmu_detail_next(struct pmu_detail_search* search, const char* prefix, char pmu[256]) {
  char path[4096], next[256] = "";
  const int length = snprintf(path, sizeof path, "%s/bus/event_source/devices", search->sysfs);
  DIR* folder = length < (int)sizeof path ? opendir(path) : NULL;
  const struct dirent* entry;
  if (!folder && (length >= (int)sizeof path || errno != ENOENT)) search->status = PMU_BAD_FILE;
  if (!folder) return 0;
  while ((entry = readdir(folder)) != NULL) {
    const char* name = entry->d_name;
    if (name[0] == '.' || strncmp(name, prefix, strlen(prefix)) != 0 || strlen(name) >= sizeof next) continue;
    if (pmu_detail_before(pmu, name) && (!next[0] || pmu_detail_before(name, next))) {
      memcpy(next, name, strlen(name) + 1);
    }
  }
  closedir(folder);
  memcpy(pmu, next, sizeof next);
  return pmu[0] != '\0';
}

/* Whether what follows the name of a kind of PMU makes it that of an instance: "", "3", "_3" or "_1f00". */
PMU_STATIC int pmu_detail_is_instance(const char* suffix) {
  if (suffix[0] != '_') return suffix[strspn(suffix, "0123456789")] == '\0';
  return suffix[strspn(suffix + 1, "0123456789abcdef") + 1] == '\0' && strpbrk(suffix, "0123456789") != NULL;
}

PMU_STATIC const char* pmu_detail_match(const struct pmu_detail_rule* rule, const char* vendor, unsigned key,
                                        unsigned stepping) {
  for (; rule->vendor; ++rule) {
    const int in_range = rule->first_key <= key && key <= rule->last_key && (rule->steppings >> stepping & 1);
    if (in_range && strcasecmp(rule->vendor, vendor) == 0) return rule->model;
  }
  return "*";
}

PMU_STATIC const char* pmu_detail_midr_model(const struct pmu_detail_rule* rules, unsigned midr) {
  /* Variant and revision go last, so that the releases of a part are one range. */
  const unsigned key = (midr & 0xff000000) | (midr & 0xffff0) << 4 | (midr >> 16 & 0xf0) | (midr & 0xf);
  return pmu_detail_match(rules, "", key, 0);
}

/* The model of the first of `cpus` that is online; NULL if none shows a MIDR. */
PMU_STATIC const char* pmu_detail_arm_model(struct pmu_detail_search* search, const struct pmu_detail_rule* rules,
                                            const char* cpus) {
  unsigned cpu, last, midr;
  char name[16], text[32];
  for (int parts; cpus && (parts = sscanf(cpus, "%u-%u", &cpu, &last)) > 0; cpus = cpus ? cpus + 1 : NULL) {
    for (last = parts == 2 ? last : cpu; cpu <= last && cpu < 8192; ++cpu) {
      snprintf(name, sizeof name, "%u", cpu);
      if (!pmu_detail_read(search, "devices/system/cpu/cpu", name, "regs/identification/midr_el1", text, 32)) continue;
      if (sscanf(text, "%x", &midr) == 1) return pmu_detail_midr_model(rules, midr);
      search->status = PMU_BAD_FILE;
    }
    cpus = strchr(cpus, ',');
  }
  return NULL;
}

PMU_STATIC const char* pmu_detail_host_model(struct pmu_detail_search* search, const struct pmu_detail_rule* rules) {
  const char* model = pmu_detail_arm_model(search, rules, "0-3");
#if defined(__x86_64__) || defined(__i386__)
  unsigned vendor[4] = {0, 0, 0, 0}, id, unused[3], family;
  if (model) return model;
  __asm__("cpuid" : "=a"(id), "=b"(vendor[0]), "=c"(vendor[2]), "=d"(vendor[1]) : "a"(0), "c"(0));
  __asm__("cpuid" : "=a"(id), "=b"(unused[0]), "=c"(unused[1]), "=d"(unused[2]) : "a"(1), "c"(0));
  family = (id >> 8 & 0xf) == 0xf ? 0xf + (id >> 20 & 0xff) : id >> 8 & 0xf;
  model = pmu_detail_match(rules, (const char*)vendor,
                           family << 8 | (family >= 6 ? id >> 12 & 0xf0 : 0) | (id >> 4 & 0xf), id & 0xf);
#endif
  return model ? model : "*";
}

/* NULL if `cpu` is neither a whole id nor a model of the header. */
PMU_STATIC const char* pmu_detail_given_model(const struct pmu_detail_rule* rules, const char* cpu) {
  char vendor[16], rest;
  unsigned family, number, stepping;
  for (const struct pmu_detail_rule* rule = rules; rule->vendor; ++rule) {
    if (strcasecmp(rule->model, cpu) == 0) return rule->model;
  }
  if (sscanf(cpu, "0x%x%c", &number, &rest) == 1) return pmu_detail_midr_model(rules, number);
  if (sscanf(cpu, "%15[^-]-%3u-%2x-%1x%c", vendor, &family, &number, &stepping, &rest) != 4) return NULL;
  return pmu_detail_match(rules, vendor, family << 8 | number, stepping & 0xf);
}

PMU_STATIC int pmu_detail_has(const struct pmu_detail_row* row, const char* model) {
  char word[256];
  return model[0] && snprintf(word, sizeof word, " %s ", model) < (int)sizeof word && strstr(row->models, word);
}

PMU_STATIC int pmu_detail_is_generic(const struct pmu_detail_row* row) {
  return row->type == PERF_TYPE_HARDWARE || row->type == PERF_TYPE_HW_CACHE;
}

PMU_STATIC void pmu_detail_fill(const struct pmu_detail_row* row, struct perf_event_attr* attr) {
  attr->type = row->type;
  attr->size = sizeof *attr;
  attr->config = row->config;
  attr->config1 = row->config1;
  attr->config2 = row->config2;
  attr->sample_period = row->period;
  attr->bp_type = row->bp_type;
  attr->precise_ip = row->precise_ip & 3;
  attr->pinned = row->flags & 1;
  attr->exclusive = row->flags >> 1 & 1;
  attr->exclude_user = row->flags >> 2 & 1;
  attr->exclude_kernel = row->flags >> 3 & 1;
  attr->exclude_hv = row->flags >> 4 & 1;
  attr->exclude_idle = row->flags >> 5 & 1;
  attr->freq = row->flags >> 6 & 1;
  attr->exclude_host = row->flags >> 7 & 1;
  attr->exclude_guest = row->flags >> 8 & 1;
}

/* Adds the row's encoding: as it stands if `pmu` is NULL, and else with the type and CPUs of that PMU. */
PMU_STATIC void pmu_detail_add(struct pmu_detail_search* search, const struct pmu_detail_row* row, const char* pmu,
                               int hybrid) {
  struct pmu_encoding* out;
  char text[32], rest;
  unsigned type = 0;
  if (search->count++ >= search->capacity) return;
  out = &search->out[search->count - 1];
  memset(out, 0, sizeof *out);
  pmu_detail_fill(row, &out->attr);
  snprintf(out->pmu, sizeof out->pmu, "%s", pmu ? pmu : row->pmu);
  out->cpu_wide = row->binding == PMU_DETAIL_CPU_WIDE;
  out->scale = row->scale;
  out->unit = row->unit;
  if (!pmu) return;
  pmu_detail_read_pmu(search, pmu, "type", text, sizeof text);
  if (sscanf(text, "%u%c", &type, &rest) != 1 || text[0] == '-') search->status = PMU_BAD_FILE;
  if (!pmu_detail_read_pmu(search, pmu, "cpumask", out->cpus, sizeof out->cpus)) {
    pmu_detail_read_pmu(search, pmu, "cpus", out->cpus, sizeof out->cpus);
  }
  if (!pmu_detail_is_generic(row)) {
    out->attr.type = type;
  } else if (hybrid) {
    out->attr.config |= (__u64)type << 32;
  }
}

/* Steps `pmu` to the next core PMU of an Arm machine, and returns its model; NULL after the last. */
PMU_STATIC const char* pmu_detail_next_arm_core(struct pmu_detail_search* search, const struct pmu_detail_rule* rules,
                                                char pmu[256]) {
  char cpus[1024];
  const char* model = NULL;
  if (!pmu_detail_arm_model(search, rules, "0-3")) return NULL;
  while (!model && pmu_detail_next(search, "", pmu)) {
    if (pmu_detail_read_pmu(search, pmu, "cpus", cpus, sizeof cpus)) model = pmu_detail_arm_model(search, rules, cpus);
  }
  return model;
}

/* Adds the event on each core PMU of an Arm machine. Returns how many such PMUs there are. */
PMU_STATIC int pmu_detail_bind_arm_cores(struct pmu_detail_search* search, const struct pmu_event* event,
                                         const char* model) {
  char pmu[256] = "";
  int cores = 0;
  while (pmu_detail_next_arm_core(search, event->rules, pmu)) ++cores;
  for (const char* own; cores > 0 && (own = pmu_detail_next_arm_core(search, event->rules, pmu)) != NULL;) {
    for (const struct pmu_detail_row* row = event->rows; row->models; ++row) {
      if (row->binding != PMU_DETAIL_CORE || !pmu_detail_has(row, cores > 1 ? own : model)) continue;
      pmu_detail_add(search, row, pmu, cores > 1);
    }
  }
  return cores;
}

/* Adds the row on the PMU of its name, or on each instance of that. */
PMU_STATIC void pmu_detail_bind_named(struct pmu_detail_search* search, const struct pmu_detail_row* row) {
  char pmu[256] = "";
  while (pmu_detail_next(search, row->pmu, pmu)) {
    const char* suffix = pmu + strlen(row->pmu);
    const int numbered = suffix[-1] >= '0' && suffix[-1] <= '9' && suffix[0] != '_';
    if (!suffix[0] || (!numbered && pmu_detail_is_instance(suffix))) pmu_detail_add(search, row, pmu, 1);
  }
}

/* Adds the event on each PMU that has it. Returns whether the model has it, even if no PMU for it is shown. */
PMU_STATIC int pmu_detail_bind(struct pmu_detail_search* search, const struct pmu_event* event, const char* model) {
  const int arm_cores = pmu_detail_bind_arm_cores(search, event, model);
  char text[32];
  int has_event = 0;
  for (const struct pmu_detail_row* row = event->rows; row->models; ++row) {
    if (!pmu_detail_has(row, model)) continue;
    has_event = 1;
    if (row->binding == PMU_DETAIL_FIXED || (row->binding == PMU_DETAIL_CORE && arm_cores == 0)) {
      pmu_detail_add(search, row, NULL, 0);
    } else if (row->binding != PMU_DETAIL_CORE) {
      pmu_detail_bind_named(search, row);
    }
    /* A hybrid CPU shows one plain PMU to a guest. Which core type that is, is unknown, but generic events work. */
    if (search->count == 0 && pmu_detail_is_generic(row) && pmu_detail_read_pmu(search, "cpu", "type", text, 32)) {
      pmu_detail_add(search, row, "cpu", 0);
    }
  }
  return has_event;
}

/* Fills `out` with the event on each PMU that has it: the core types of a hybrid CPU, or the instances of an uncore
 * PMU. Returns how many there are, at least 1, or a negative PMU_* code; PMU_SEVERAL_ENCODINGS if there are more than
 * `capacity`. `cpu` and `sysfs` are NULL for this host. A test may give a model or a whole CPU id
 * ("GenuineIntel-6-55-4", "0x00000000410fd0c0"), and a folder that stands for /sys. */
PMU_STATIC int pmu_encode_all(const struct pmu_event* event, const char* cpu, const char* sysfs,
                              struct pmu_encoding* out, int capacity) {
  struct pmu_detail_search search = {sysfs ? sysfs : "/sys", out, capacity, 0, 0};
  const char* model;
  int has_event;
  if (!event || !out || capacity < 1) return PMU_INVALID_ARGUMENT;
  model = cpu ? pmu_detail_given_model(event->rules, cpu) : pmu_detail_host_model(&search, event->rules);
  if (!model) return PMU_UNKNOWN_CPU;
  has_event = pmu_detail_bind(&search, event, model);
  if (search.status != 0) return search.status;
  if (search.count > 0) return search.count <= capacity ? search.count : (int)PMU_SEVERAL_ENCODINGS;
  if (has_event) return PMU_ABSENT;
  return model[0] == '\0' || model[0] == '*' ? PMU_UNKNOWN_CPU : PMU_NOT_ON_THIS_CPU;
}

/* The attr of an event that one PMU of this host has. Returns 0 or a negative PMU_* code. */
PMU_STATIC int pmu_encode(const struct pmu_event* event, struct perf_event_attr* attr) {
  struct pmu_encoding encoding;
  const int count = attr ? pmu_encode_all(event, NULL, NULL, &encoding, 1) : (int)PMU_INVALID_ARGUMENT;
  if (count < 0) return count;
  *attr = encoding.attr;
  return 0;
}

/* Whether a code means that this machine cannot count the event, and not that something is wrong. */
PMU_STATIC int pmu_should_skip(int code) {
  return code == PMU_NOT_ON_THIS_CPU || code == PMU_UNKNOWN_CPU || code == PMU_ABSENT;
}

PMU_STATIC const char* pmu_strerror(int code) {
  if (code == PMU_NOT_ON_THIS_CPU) return "this CPU lacks the event";
  if (code == PMU_UNKNOWN_CPU) return "the header was not made for this CPU";
  if (code == PMU_ABSENT) return "this kernel does not show the event's PMU";
  if (code == PMU_SEVERAL_ENCODINGS) return "several PMUs have the event; give pmu_encode_all room for them";
  if (code == PMU_BAD_FILE) return "a file in sysfs is unreadable or malformed";
  return code < 0 ? "invalid argument" : "success";
}

#endif
