#include <pmucat/cpu_rules.h>
#include <pmucat/cpu_rules.hpp>

#include "lib/c_api/encodings.hpp"
#include "lib/c_api/views.hpp"

struct pmucat_cpu_rule_list : pmucat::c_api::OwnedList<pmucat_cpu_rule> {};

namespace {

struct OwnedPmuRule : pmucat_pmu_rule {
  explicit OwnedPmuRule(const pmucat::PmuRule& rule) {
    pmucat::c_api::set_member(names, rule.names, storage);
    alias = storage.keep(rule.alias);
  }

  pmucat::c_api::Storage storage;
};

}  // namespace

pmucat_cpu_rule_list* pmucat_cpu_rules(const pmucat_tables* tables, pmucat_error* error) {
  const auto body = [&] { return pmucat::cpu_rules(tables != nullptr ? tables->tables.get() : nullptr); };
  return pmucat::c_api::views_of<pmucat_cpu_rule_list>(error, body);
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
