// libpfm names each generic event after the kernel's constant for it. A cache's operation and result are its umasks.
#include <algorithm>

#include "catalog/cpu.hpp"
#include "lib/encode/resolve.hpp"
#include "lib/syntax/suggest.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::encode {
namespace {

constexpr std::string_view constant_start = "perf_count_";

constexpr Constant constants[] = {
    {"PERF_COUNT_HW_CPU_CYCLES", "cycles"},
    {"PERF_COUNT_HW_INSTRUCTIONS", "instructions"},
    {"PERF_COUNT_HW_CACHE_REFERENCES", "cache-references"},
    {"PERF_COUNT_HW_CACHE_MISSES", "cache-misses"},
    {"PERF_COUNT_HW_BRANCH_INSTRUCTIONS", "branches"},
    {"PERF_COUNT_HW_BRANCH_MISSES", "branch-misses"},
    {"PERF_COUNT_HW_BUS_CYCLES", "bus-cycles"},
    {"PERF_COUNT_HW_STALLED_CYCLES_FRONTEND", "stalled-cycles-frontend"},
    {"PERF_COUNT_HW_STALLED_CYCLES_BACKEND", "stalled-cycles-backend"},
    {"PERF_COUNT_HW_REF_CPU_CYCLES", "ref-cycles"},
    {"PERF_COUNT_SW_CPU_CLOCK", "cpu-clock"},
    {"PERF_COUNT_SW_TASK_CLOCK", "task-clock"},
    {"PERF_COUNT_SW_PAGE_FAULTS", "page-faults"},
    {"PERF_COUNT_SW_CONTEXT_SWITCHES", "context-switches"},
    {"PERF_COUNT_SW_CPU_MIGRATIONS", "cpu-migrations"},
    {"PERF_COUNT_SW_PAGE_FAULTS_MIN", "minor-faults"},
    {"PERF_COUNT_SW_PAGE_FAULTS_MAJ", "major-faults"},
    {"PERF_COUNT_SW_ALIGNMENT_FAULTS", "alignment-faults"},
    {"PERF_COUNT_SW_EMULATION_FAULTS", "emulation-faults"},
    {"PERF_COUNT_SW_DUMMY", "dummy"},
    {"PERF_COUNT_SW_BPF_OUTPUT", "bpf-output"},
    {"PERF_COUNT_SW_CGROUP_SWITCHES", "cgroup-switches"},
    {"PERF_COUNT_HW_CACHE_L1D", "l1d", true},
    {"PERF_COUNT_HW_CACHE_L1I", "l1i", true},
    {"PERF_COUNT_HW_CACHE_LL", "llc", true},
    {"PERF_COUNT_HW_CACHE_DTLB", "dtlb", true},
    {"PERF_COUNT_HW_CACHE_ITLB", "itlb", true},
    {"PERF_COUNT_HW_CACHE_BPU", "bpu", true},
    {"PERF_COUNT_HW_CACHE_NODE", "node", true},
};

Error unknown_constant(const syntax::Word& word) {
  syntax::Suggester suggester(word.key);
  for (const Constant& constant : constants) suggester.consider(constant.name);
  return {Code::unknown_event, "the kernel has no generic event " + syntax::quoted(word.key), word.span(),
          suggester.best()};
}

/// Leaves the other words as modifiers. As in libpfm, a cache alone means its read misses.
Result<machine::Generic> read_cache_umasks(const Constant& cache, Resolved& resolved) {
  std::string_view operation;
  std::string_view result;
  for (const syntax::Word& word : resolved.event.chain.subspan(1)) {
    const bool is_operation = catalog::lists_name("read write prefetch", word.text());
    if (!is_operation && !catalog::lists_name("access miss", word.text())) {
      resolved.modifiers.push_back(&word);
      continue;
    }
    std::string_view& chosen = is_operation ? operation : result;
    if (!chosen.empty() && !catalog::same_name(chosen, word.key)) {
      return Error{
          Code::conflict,
          syntax::quoted(word.key) + " and " + syntax::quoted(chosen) + " cannot be one event; count them apart",
          word.span()};
    }
    chosen = word.key;
  }
  std::string name = cache.generic;
  name.append("-").append(operation.empty() ? "read" : operation).append("-").append(result.empty() ? "miss" : result);
  if (const auto generic = machine::find_generic(name)) return *generic;
  return Error{Code::unknown_event, std::string(cache.name) + " has no umask " + syntax::quoted(operation),
               syntax::span_of(resolved.event.chain)};
}

}  // namespace

std::span<const Constant> generic_constants() { return constants; }

Result<void> resolve_constant(Resolved& resolved) {
  const syntax::Words chain = resolved.event.chain;
  const std::string_view key = chain.front().key;
  if (!catalog::same_name(key.substr(0, constant_start.size()), constant_start)) return {};
  const auto* constant = std::ranges::find_if(
      constants, [&](const Constant& row) { return catalog::same_name(row.name, chain.front().text()); });
  if (constant == std::end(constants)) return unknown_constant(chain.front());

  resolved.name = chain.first(1);
  if (resolved.dialect == Dialect::automatic) resolved.dialect = Dialect::libpfm;
  if (!constant->cache) resolved.leave_modifiers(chain.subspan(1));
  const Result<machine::Generic> generic =
      constant->cache ? read_cache_umasks(*constant, resolved) : machine::find_generic(constant->generic).value();
  if (!generic) return generic.error();
  take_generic(resolved, *generic);
  return {};
}

}  // namespace pmucat::encode
