// libpfm's `perf` PMU has each generic event under the kernel's constant and under perf's names.
#include "lib/libpfm/pmu.hpp"

namespace pmucat::libpfm {
namespace {

struct GenericNames {
  char constant[28];
  char names[48];
};

constexpr GenericNames plain_events[] = {
    {"HW_CPU_CYCLES", "CYCLES CPU-CYCLES"},
    {"HW_INSTRUCTIONS", "INSTRUCTIONS"},
    {"HW_CACHE_REFERENCES", "CACHE-REFERENCES"},
    {"HW_CACHE_MISSES", "CACHE-MISSES"},
    {"HW_BRANCH_INSTRUCTIONS", "BRANCH-INSTRUCTIONS BRANCHES"},
    {"HW_BRANCH_MISSES", "BRANCH-MISSES"},
    {"HW_BUS_CYCLES", "BUS-CYCLES"},
    {"HW_STALLED_CYCLES_FRONTEND", "STALLED-CYCLES-FRONTEND IDLE-CYCLES-FRONTEND"},
    {"HW_STALLED_CYCLES_BACKEND", "STALLED-CYCLES-BACKEND IDLE-CYCLES-BACKEND"},
    {"HW_REF_CPU_CYCLES", "REF-CYCLES"},
    {"SW_CPU_CLOCK", "CPU-CLOCK"},
    {"SW_TASK_CLOCK", "TASK-CLOCK"},
    {"SW_PAGE_FAULTS", "PAGE-FAULTS FAULTS"},
    {"SW_CONTEXT_SWITCHES", "CONTEXT-SWITCHES CS"},
    {"SW_CPU_MIGRATIONS", "CPU-MIGRATIONS MIGRATIONS"},
    {"SW_PAGE_FAULTS_MIN", "MINOR-FAULTS"},
    {"SW_PAGE_FAULTS_MAJ", "MAJOR-FAULTS"},
    {"SW_CGROUP_SWITCHES", "CGROUP-SWITCHES"},
};

constexpr GenericNames caches[] = {
    {"HW_CACHE_L1D", "L1-DCACHE"}, {"HW_CACHE_L1I", "L1-ICACHE"}, {"HW_CACHE_LL", "LLC"},    {"HW_CACHE_DTLB", "DTLB"},
    {"HW_CACHE_ITLB", "ITLB"},     {"HW_CACHE_BPU", "BRANCH"},    {"HW_CACHE_NODE", "NODE"},
};

/// The umask, then the ends of perf's names for accesses and for misses.
constexpr char operations[][3][18] = {
    {"READ", "-LOADS", "-LOAD-MISSES"},
    {"WRITE", "-STORES", "-STORE-MISSES"},
    {"PREFETCH", "-PREFETCHES", "-PREFETCH-MISSES"},
};

Event generic_event(const Machine& machine, std::string name, const std::string& spelling, std::string equivalent) {
  const Encoding encoding = machine.encode_all(spelling).value().front();
  return {.name = std::move(name),
          .description = "the kernel's generic event " + std::string(encoding.name),
          .equivalent = std::move(equivalent),
          .spelling = spelling,
          .code = encoding.config[0] & 0xffff'ffff,
          .modifiers = modifiers_of(machine, "cs")};
}

void add_plain_event(const Machine& machine, const GenericNames& row, std::vector<Event>& events) {
  const std::string constant = std::string("PERF_COUNT_") + row.constant;
  const std::string_view names = row.names;
  const std::string first(names.substr(0, names.find(' ')));
  events.push_back(generic_event(machine, constant, first, ""));
  events.push_back(generic_event(machine, first, first, constant));
  if (names != first) events.push_back(generic_event(machine, row.names + first.size() + 1, first, constant));
}

void add_cache_events(const Machine& machine, const GenericNames& row, std::vector<Event>& events) {
  const std::string cache = row.names;
  Event family = generic_event(machine, std::string("PERF_COUNT_") + row.constant, cache + "-LOADS", "");
  family.spelling = cache;
  family.description = "the kernel's generic events of the " + cache;
  for (std::uint64_t i = 0; i < std::size(operations); ++i) {
    const auto& [umask, accesses, misses] = operations[i];
    if (!machine.encode_all(cache + accesses)) continue;
    family.umasks.push_back({umask, "the operation", i << 8, i == PERF_COUNT_HW_CACHE_OP_READ});
    events.push_back(generic_event(machine, cache + accesses, cache + accesses, family.name + ':' + umask + ":ACCESS"));
    events.push_back(generic_event(machine, cache + misses, cache + misses, family.name + ':' + umask + ":MISS"));
  }
  family.umasks.push_back({"ACCESS", "every access", 0, false});
  family.umasks.push_back({"MISS", "misses only", PERF_COUNT_HW_CACHE_RESULT_MISS << 16, true});
  events.push_back(std::move(family));
}

}  // namespace

EventTable generic_events(const Machine& machine) {
  EventTable table;
  for (const GenericNames& row : plain_events) add_plain_event(machine, row, table.events);
  for (const GenericNames& row : caches) add_cache_events(machine, row, table.events);
  return table;
}

}  // namespace pmucat::libpfm
