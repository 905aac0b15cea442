#include <pmucat/cpu_rules.hpp>

#include "lib/machine/tables.hpp"

namespace pmucat {
namespace {

std::vector<CpuRule> rules_of(const catalog::Catalog& catalog) {
  std::vector<CpuRule> rules;
  rules.reserve(catalog.cpu_rules.size());
  for (const catalog::CpuRule& row : catalog.cpu_rules) {
    rules.push_back({std::string(catalog.text(catalog.models[row.model].name)), std::string(catalog.text(row.vendor)),
                     row.family, row.first_model, row.last_model, row.steppings, row.midr});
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

}  // namespace pmucat
