#include <pmucat/cpu_rules.h>
#include <pmucat/cpu_rules.hpp>

#include "lib/c_api/encodings.hpp"

struct pmucat_cpu_rule_list : pmucat::c_api::OwnedList<pmucat_cpu_rule> {};

namespace {

struct OwnedPmuRule : pmucat_pmu_rule {
  explicit OwnedPmuRule(pmucat::PmuRule made)
      : rule(std::move(made)), pointers(pmucat::c_api::pointers_to(rule.names)) {
    names = pointers.data();
    alias = rule.alias.c_str();
  }

  pmucat::PmuRule rule;
  std::vector<const char*> pointers;
};

void fill_cpu_rules(pmucat_cpu_rule_list& list, const std::vector<pmucat::CpuRule>& rules) {
  for (const pmucat::CpuRule& rule : rules) {
    list.add({list.keep(rule.model), list.keep(rule.vendor), rule.family, rule.first_model, rule.last_model,
              rule.steppings, rule.midr, rule.guess});
  }
}

}  // namespace

pmucat_cpu_rule_list* pmucat_cpu_rules(const pmucat_tables* tables, pmucat_error* error) {
  const auto body = [&] { return pmucat::cpu_rules(tables != nullptr ? tables->tables.get() : nullptr); };
  return pmucat::c_api::list_of<pmucat_cpu_rule_list>(error, body, fill_cpu_rules);
}

void pmucat_cpu_rule_list_free(pmucat_cpu_rule_list* list) { delete list; }

size_t pmucat_cpu_rule_list_size(const pmucat_cpu_rule_list* list) { return pmucat::c_api::size_of(list); }

const pmucat_cpu_rule* pmucat_cpu_rule_list_at(const pmucat_cpu_rule_list* list, size_t index) {
  return pmucat::c_api::item_at(list, index);
}

pmucat_pmu_rule* pmucat_encodings_pmu_rule(const pmucat_encodings* encodings, size_t index, pmucat_error* error) {
  return pmucat::c_api::handle_of<OwnedPmuRule>(error, [&]() -> pmucat::Result<pmucat::PmuRule> {
    if (auto checked = pmucat::c_api::check_encoding_index(encodings, index); !checked) return checked.error();
    return pmucat::pmu_rule(encodings->events[index]);
  });
}

void pmucat_pmu_rule_free(pmucat_pmu_rule* rule) { delete static_cast<OwnedPmuRule*>(rule); }
