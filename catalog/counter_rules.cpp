#include "catalog/counter_rules.hpp"

#include <algorithm>

#include "catalog/cpu.hpp"
#include "catalog/text.hpp"

namespace pmucat::catalog {

Facts facts_of(const Catalog& catalog, const Table& table) {
  const Model& model = catalog.models[table.model];
  const auto ids = std::ranges::find(catalog.cpu_rules, table.model, &CpuRule::model);
  return {to_string(model.arch), ids != catalog.cpu_rules.end() ? catalog.text(ids->vendor) : "",
          catalog.text(model.name), catalog.text(table.pmu)};
}

std::vector<std::uint16_t> choose_rules(const CounterRules& all, Facts facts, bool core) {
  const auto admits = [&](Text globs, std::string_view fact) {
    return all.text(globs).empty() || matches_any(all.text(globs), fact);
  };
  std::vector<std::uint16_t> chosen;
  const CounterRule* previous = nullptr;
  bool applies = false;
  for (const CounterRule& rule : all.rows) {
    if (rule.kind == RuleKind::core && (!core || !facts.back().empty())) continue;
    // Neighbours mostly have the same globs.
    if (previous == nullptr || previous->facts != rule.facts) applies = std::ranges::equal(rule.facts, facts, admits);
    previous = &rule;
    if (!applies) continue;
    if (rule.kind == RuleKind::core) facts.back() = all.text(rule.text);
    chosen.push_back(static_cast<std::uint16_t>(&rule - all.rows.data()));
  }
  return chosen;
}

}  // namespace pmucat::catalog
