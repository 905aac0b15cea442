#include "lib/machine/generic.hpp"

#include <linux/perf_event.h>

#include <algorithm>
#include <array>
#include <string>

#include "catalog/name.hpp"

namespace pmucat::machine {
namespace {

constexpr GenericName plain_events[] = {
    {"cycles", {PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES}},
    {"instructions", {PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS}},
    {"cache-references", {PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_REFERENCES}},
    {"cache-misses", {PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES}},
    {"branches", {PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS}},
    {"branch-misses", {PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES}},
    {"bus-cycles", {PERF_TYPE_HARDWARE, PERF_COUNT_HW_BUS_CYCLES}},
    {"stalled-cycles-frontend", {PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_FRONTEND}},
    {"stalled-cycles-backend", {PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_BACKEND}},
    {"ref-cycles", {PERF_TYPE_HARDWARE, PERF_COUNT_HW_REF_CPU_CYCLES}},
    {"cpu-cycles", {PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES}},
    {"branch-instructions", {PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS}},
    {"idle-cycles-frontend", {PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_FRONTEND}},
    {"idle-cycles-backend", {PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_BACKEND}},
    {"cpu-clock", {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK}},
    {"task-clock", {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK}},
    {"page-faults", {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS}},
    {"context-switches", {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES}},
    {"cpu-migrations", {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_MIGRATIONS}},
    {"minor-faults", {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MIN}},
    {"major-faults", {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MAJ}},
    {"alignment-faults", {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_ALIGNMENT_FAULTS}},
    {"emulation-faults", {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_EMULATION_FAULTS}},
    {"dummy", {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY}},
    {"bpf-output", {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_BPF_OUTPUT}},
    {"cgroup-switches", {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CGROUP_SWITCHES}},
    {"faults", {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS}},
    {"cs", {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES}},
    {"migrations", {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_MIGRATIONS}},
};

/// A part of a cache event's name, in all its spellings. The first is the usual one.
using Spellings = char[5][20];

// Each in the order of its enum in <linux/perf_event.h>.
constexpr Spellings caches[] = {
    {"L1-dcache", "l1-d", "l1d", "L1-data"},
    {"L1-icache", "l1-i", "l1i", "L1-instruction"},
    {"LLC"},
    {"dTLB", "d-tlb", "Data-TLB"},
    {"iTLB", "i-tlb", "Instruction-TLB"},
    {"branch", "branches", "bpu", "btb", "bpc"},
    {"node"},
};
constexpr Spellings operations[] = {
    {"loads", "load", "read"},
    {"stores", "store", "write"},
    {"prefetches", "prefetch", "speculative-read", "speculative-load"},
};
constexpr Spellings results[] = {{"refs", "reference", "ops", "access"}, {"misses", "miss"}};

constexpr bool exists(std::size_t cache, std::size_t operation) {
  const bool read_only = cache == PERF_COUNT_HW_CACHE_ITLB || cache == PERF_COUNT_HW_CACHE_BPU;
  if (operation == PERF_COUNT_HW_CACHE_OP_WRITE) return !read_only && cache != PERF_COUNT_HW_CACHE_L1I;
  return operation == PERF_COUNT_HW_CACHE_OP_READ || !read_only;
}

constexpr Generic cache_event(std::size_t cache, std::size_t operation, std::size_t result) {
  return {PERF_TYPE_HW_CACHE, cache | operation << 8 | result << 16};
}

constexpr GenericName cache_name(std::size_t cache, std::size_t operation, std::size_t result) {
  GenericName row{{}, cache_event(cache, operation, result)};
  char* end = row.name;
  const bool misses = result == PERF_COUNT_HW_CACHE_RESULT_MISS;
  for (const std::string_view part :
       {+caches[cache][0], "-", +operations[operation][misses ? 1 : 0], misses ? "-misses" : ""}) {
    end = std::ranges::copy(part, end).out;
  }
  return row;
}

constexpr std::size_t cache_event_count = 32;

constexpr auto all_events = [] {
  std::array<GenericName, std::size(plain_events) + cache_event_count> rows{};
  auto* next = std::ranges::copy(plain_events, rows.data()).out;
  for (std::size_t cache = 0; cache < std::size(caches); ++cache) {
    for (std::size_t operation = 0; operation < std::size(operations); ++operation) {
      if (!exists(cache, operation)) continue;
      *next++ = cache_name(cache, operation, PERF_COUNT_HW_CACHE_RESULT_ACCESS);
      *next++ = cache_name(cache, operation, PERF_COUNT_HW_CACHE_RESULT_MISS);
    }
  }
  return rows;
}();
static_assert(all_events.back().event.type == PERF_TYPE_HW_CACHE);

bool may_start(std::string_view text, const char* name) { return catalog::fold(text.front()) == catalog::fold(*name); }

/// Removes one of the `parts`, and the `-` after it, from the start of `text`, and gives its index.
std::optional<std::size_t> take_part(std::string_view& text, std::span<const Spellings> parts) {
  for (std::size_t index = 0; index < parts.size() && !text.empty(); ++index) {
    for (const char* candidate : parts[index]) {
      if (!may_start(text, candidate)) continue;
      const std::string_view spelling = candidate;
      if (!catalog::same_name(text.substr(0, spelling.size()), spelling)) continue;
      const std::string_view rest = text.substr(spelling.size());
      if (!rest.empty() && (rest.front() != '-' || rest.size() == 1)) continue;
      text = rest.substr(rest.empty() ? 0 : 1);
      return index;
    }
  }
  return std::nullopt;
}

std::optional<Generic> find_cache_event(std::string_view name) {
  const auto cache = take_part(name, caches);
  if (!cache) return std::nullopt;
  auto operation = take_part(name, operations);
  const auto result = take_part(name, results);
  if (!operation) operation = take_part(name, operations);
  if (!name.empty() || !exists(*cache, operation.value_or(0))) return std::nullopt;
  return cache_event(*cache, operation.value_or(0), result.value_or(0));
}

}  // namespace

std::span<const GenericName> generic_names() { return all_events; }

std::optional<Generic> find_generic(std::string_view name) {
  // Most vendor names have a `_`, and no generic one has.
  if (name.empty() || name.find('_') != std::string_view::npos) return std::nullopt;
  for (const GenericName& row : std::span(all_events).first<std::size(plain_events)>()) {
    const bool same_size = name.size() < sizeof row.name && row.name[name.size()] == '\0';
    if (same_size && catalog::same_name(name, {row.name, name.size()})) return row.event;
  }
  return find_cache_event(name);
}

std::optional<Generic> find_perfs_l2(std::string_view name) {
  if (!catalog::same_name(name.substr(0, 2), "l2")) return std::nullopt;
  return find_cache_event("LLC" + std::string(name.substr(2)));
}

bool is_in_range(Generic event) {
  if (event.type == PERF_TYPE_HARDWARE) return event.config < PERF_COUNT_HW_MAX;
  return (event.config & 0xff) < std::size(caches) && (event.config >> 8 & 0xff) < std::size(operations) &&
         event.config >> 16 < std::size(results);
}

std::string_view name_of(Generic event) {
  const auto* row = std::ranges::find(all_events, event, &GenericName::event);
  return row == all_events.end() ? "" : row->name;
}

}  // namespace pmucat::machine
