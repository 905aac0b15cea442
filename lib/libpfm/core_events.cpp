// pmucat has a flat list of names. libpfm has events, each with its umasks.
#include <pmucat/list.hpp>

#include <algorithm>
#include <map>
#include <set>

#include "lib/libpfm/pmu.hpp"

namespace pmucat::libpfm {
namespace {

struct ByName {
  bool operator()(const EventInfo* left, const EventInfo* right) const { return left->name < right->name; }
};
/// A member with the family's own name is first.
using Family = std::set<const EventInfo*, ByName>;

std::uint64_t field_value(const Encoding& encoding, std::string_view name) {
  const std::vector<FieldValue> terms = list_terms(encoding);
  const auto term = std::ranges::find(terms, name, &FieldValue::name);
  return term != terms.end() ? term->value : 0;
}

/// Without the vendor's prose, the fields have to do.
std::string description_of(const EventInfo& info) {
  if (info.description.empty()) return canonical(*info.encoding);
  return std::string(info.description.substr(0, info.description.find('\n')));
}

bool is_precise(const EventInfo* info) { return info->precise == "possible" || info->precise == "required"; }

Event event_of(const Machine& machine, const std::string& name, const Family& members) {
  const EventInfo& first = **members.begin();
  const bool stands_alone = first.name.size() == name.size();
  Event event{.name = name,
              .description = stands_alone ? description_of(first) : "needs one of its umasks",
              .code = field_value(*first.encoding, "event"),
              .precise = std::ranges::any_of(members, is_precise)};
  bool needs_default = stands_alone;
  for (const EventInfo* member : members) {
    if (member->name.size() == name.size()) continue;
    const Encoding& encoding = *member->encoding;
    const bool is_default = needs_default && encoding.config == first.encoding->config;
    needs_default = needs_default && !is_default;
    event.umasks.push_back({upper_case(member->name.substr(name.size() + 1)), description_of(*member),
                            encoding.config[1] != 0 ? encoding.config[1] : field_value(encoding, "umask"), is_default,
                            is_precise(member)});
  }
  // A member that uses an extra register takes the most modifiers.
  const auto extra = [](const EventInfo* member) { return member->encoding->config[1]; };
  event.modifiers = modifiers_of(machine, std::ranges::max(members, {}, extra)->name);
  return event;
}

}  // namespace

EventTable core_events(const Machine& machine) {
  const std::string_view pmu = machine.encode_all("cycles").value().front().pmu;
  const std::vector<EventInfo> all = search_events(machine, {.pmu = pmu, .libpfm_names = true}).value();
  std::map<std::string, Family> families;
  for (const EventInfo& info : all) {
    const bool generic = info.model.empty() && info.topic != "alias";
    if (!generic && info.encoding) families[upper_case(info.name.substr(0, info.name.find('.')))].insert(&info);
  }
  EventTable table;
  for (const auto& [name, members] : families) table.events.push_back(event_of(machine, name, members));

  const std::vector<ModelInfo> models = list_models(machine).value();
  if (const auto model = std::ranges::find(models, machine.model(), &ModelInfo::name); model != models.end()) {
    table.general_counters = static_cast<int>(model->general_counters);
    table.fixed_counters = static_cast<int>(model->fixed_counters);
    table.x86 = model->arch == "x86";
  }
  return table;
}

}  // namespace pmucat::libpfm
