#include "codegen/tables/rules.hpp"

#include <algorithm>
#include <iterator>

#include "catalog/cpu.hpp"
#include "codegen/tables/file.hpp"
#include "codegen/tables/json.hpp"
#include "codegen/tables/vendor_text.hpp"

namespace pmucat::codegen {
namespace {

/// The records of the files whose names start with `prefix`.
std::vector<Record> rules_in(std::span<const RuleFile> files, std::string_view prefix) {
  std::vector<Record> rules;
  for (const auto& [name, text] : files) {
    if (name.starts_with(prefix)) std::ranges::move(parse_json(text, name).records, std::back_inserter(rules));
  }
  return rules;
}

}  // namespace

std::vector<RuleFile> read_rule_files(const std::string& data_folder) {
  std::vector<RuleFile> files;
  for (const std::string_view folder : {"rules/", "corrections/"}) {
    for (const std::string& name : list_folder(concat({data_folder, "/", folder}), ".json")) {
      files.push_back({concat({folder, name}), read_file(concat({data_folder, "/", folder, name}))});
    }
  }
  return files;
}

Rules::Rules(std::span<const RuleFile> files)
    : models(rules_in(files, "rules/models.json")),
      cpu_ids(rules_in(files, "rules/cpu-ids.json")),
      cpu_names(rules_in(files, "rules/cpu-names.json")),
      intel_names(rules_in(files, "rules/intel-names.json")),
      units(rules_in(files, "rules/units.json")),
      cores(rules_in(files, "rules/cores.json")),
      generic_events(rules_in(files, "rules/generic-events.json")),
      counters(rules_in(files, "rules/counters.json")),
      raw_types(rules_in(files, "rules/raw-types.json")),
      layouts(rules_in(files, "rules/layouts.json")),
      registers(rules_in(files, "rules/registers.json")),
      fixed_counters(rules_in(files, "rules/fixed-counters.json")),
      free_running(rules_in(files, "rules/free-running.json")),
      driver_aliases(rules_in(files, "rules/driver-aliases.json")),
      event_facts(rules_in(files, "rules/event-facts.json")),
      filters(rules_in(files, "rules/filters.json")),
      refusals(rules_in(files, "rules/refusals.json")),
      corrections(rules_in(files, "corrections/")) {}

Record facts_of(const Model& model) {
  Record facts;
  facts.set("Model", model.name);
  facts.set("Arch", catalog::to_string(model.arch));
  facts.set("Vendor", model.ids.empty() ? "" : std::string_view(model.ids.front().vendor));
  return facts;
}

bool applies(const Record& rule, const Record& facts) {
  return std::ranges::all_of(facts.members, [&](const Record::Member& fact) {
    const Record::Member* condition = rule.find(fact.key);
    return condition == nullptr || matches_any(condition->value, fact.value);
  });
}

const Record& first_rule(std::span<const Record> rules, const Record& facts) {
  static const Record none;
  const auto rule = std::ranges::find_if(rules, [&](const Record& candidate) { return applies(candidate, facts); });
  return rule != rules.end() ? *rule : none;
}

}  // namespace pmucat::codegen
