#include <pmucat/cpu_rules.hpp>
#include <pmucat/detail/arm_events.hpp>

#include "lib/machine/pmu.hpp"
#include "lib/machine/tables.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat {
namespace {

std::vector<CpuRule> rules_of(const catalog::Catalog& catalog) {
  std::vector<CpuRule> rules;
  rules.reserve(catalog.cpu_rules.size());
  for (const catalog::CpuRule& row : catalog.cpu_rules) {
    rules.push_back({std::string(catalog.text(catalog.models[row.model].name)), std::string(catalog.text(row.vendor)),
                     row.family, row.first_model, row.last_model, row.steppings, row.midr, row.guess});
  }
  return rules;
}

}  // namespace

Result<std::vector<CpuRule>> cpu_rules(const Tables* tables) {
  if (tables == nullptr) return rules_of(catalog::builtin());
  const auto loaded = tables->load_index(catalog::builtin());
  if (!loaded) return loaded.error();
  return rules_of(**loaded);
}

Result<PmuRule> pmu_rule(const Encoding& encoding) {
  PmuRule rule{{std::string(encoding.pmu)}};
  const auto type = encoding.generic_type ? encoding.generic_type : encoding.type;
  const bool generic = type == PERF_TYPE_HARDWARE || type == PERF_TYPE_HW_CACHE;
  if (encoding.pmu.starts_with("armv") && !generic) rule.alias = detail::arm_event_name(encoding.config[0]);
  const machine::Pmu* pmu = encoding.source.pmu;
  if (pmu == nullptr || pmu->tables.empty()) return rule;
  const catalog::Table& table = *pmu->tables.front();
  if (table.compat != 0) {
    return Error{Code::unsupported, "the event is only for a PMU with a certain identifier", encoding.span};
  }
  // An encoding for one instance is not for the PMU's other names.
  if (pmu->name != pmu->catalog.text(table.pmu)) return rule;
  for (const std::string_view name : syntax::split(pmu->catalog.text(table.other_pmus))) rule.names.emplace_back(name);
  return rule;
}

}  // namespace pmucat
