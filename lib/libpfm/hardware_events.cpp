// pmucat has a flat list of names. libpfm has events, each with its umasks.
#include <pmucat/list.hpp>

#include <algorithm>
#include <map>

#include "catalog/libpfm_pmus.hpp"
#include "lib/encode/emit.hpp"
#include "lib/libpfm/events.hpp"
#include "lib/os/files.hpp"

namespace pmucat::libpfm {
namespace {

/// By umask, so a member with the family's own name is first.
using Family = std::map<std::string, const EventInfo*>;

std::uint64_t field_value(const Encoding& encoding, std::string_view name) {
  const machine::NamedField* named = encoding.source.pmu->layout().find(name);
  return named != nullptr ? detail::extract(named->field, encoding.config) : 0;
}

/// Without the vendor's prose, the fields have to do.
std::string description_of(const EventInfo& info) {
  if (info.description.empty()) return canonical(*info.encoding);
  return std::string(info.description.substr(0, info.description.find('\n')));
}

bool is_precise(const EventInfo& info) { return info.precise == "possible" || info.precise == "required"; }

/// Vendors describe only umasks, so an event has the text of the umask that it stands for, or else of its first.
std::string description_of(const Family& members) {
  const auto& [first_umask, first] = *members.begin();
  if (!first_umask.empty()) return "for example " + first_umask + ": " + description_of(*first);
  for (const auto& [umask, member] : members) {
    if (!member->description.empty() && member->encoding->config == first->encoding->config) {
      return description_of(*member);
    }
  }
  return description_of(*first);
}

Event event_of(const std::string& name, const Family& members) {
  const EventInfo& first = *members.begin()->second;
  const bool stands_alone = members.begin()->first.empty();
  Event event{.name = name, .description = description_of(members), .code = field_value(*first.encoding, "event")};
  bool needs_default = stands_alone;
  for (const auto& [umask, member] : members) {
    event.precise = event.precise || is_precise(*member);
    event.encoded_names.push_back(member->encoding->name.data());
    if (umask.empty()) continue;
    const Encoding& encoding = *member->encoding;
    const bool is_default = needs_default && encoding.config == first.encoding->config;
    needs_default = needs_default && !is_default;
    const bool in_register = encoding.core && encoding.config[1] != 0;
    event.umasks.push_back({umask, description_of(*member),
                            in_register ? encoding.config[1] : field_value(encoding, "umask"), is_default,
                            is_precise(*member)});
  }
  // A member that uses an extra register or a filter takes the most modifiers.
  const auto extra = [](const auto& member) { return member.second->encoding->config[1]; };
  const std::string& umask = std::ranges::max_element(members, {}, extra)->first;
  event.example = umask.empty() ? name : name + ':' + umask;
  return event;
}

/// Whether the tables keep the names of one of libpfm's PMUs under this family.
bool is_name_of_pmu(std::string_view family) {
  const catalog::LibpfmPmus all = catalog::builtin_libpfm_pmus();
  return std::ranges::any_of(
      all.pmus, [&](const catalog::LibpfmPmu& row) { return row.own_names && all.text(row.name) == family; });
}

}  // namespace

std::vector<Event> hardware_events(const Machine& machine, const machine::Pmu& pmu, std::string_view family) {
  const std::string pattern = family.empty() ? "" : std::string(family) + ".*";
  auto all = search_events(machine, {.pattern = pattern, .pmu = pmu.name, .libpfm_names = true});
  if (!all) throw os::ReadFailure(all.error());
  std::map<std::string, Family> families;
  for (EventInfo& info : *all) {
    // An event that needs a filter is listed too.
    const catalog::Name* row = info.encoding ? nullptr : pmu.catalog.find(info.name);
    if (row != nullptr && pmu.find(*row) != nullptr) info.encoding = encode::encoding_of(in_table(pmu, *row));
    const bool generic = info.model.empty() && info.topic != "alias";
    if (generic || !info.encoding) continue;
    const std::string_view name = info.encoding->name.substr(family.empty() ? 0 : family.size() + 1);
    const std::string_view event = family_of(name);
    if (is_name_of_pmu(event)) continue;
    families[upper_case(event)].emplace(upper_case(name.substr(std::min(event.size() + 1, name.size()))), &info);
  }
  std::vector<Event> events;
  events.reserve(families.size());
  for (const auto& [name, members] : families) events.push_back(event_of(name, members));
  return events;
}

}  // namespace pmucat::libpfm
