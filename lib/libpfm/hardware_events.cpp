// pmucat has a flat list of names. libpfm has events, each with its umasks.
#include <algorithm>
#include <deque>
#include <span>

#include "catalog/libpfm_pmus.hpp"
#include "lib/encode/table_events.hpp"
#include "lib/explore/list.hpp"
#include "lib/libpfm/events.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::libpfm {
namespace {

/// One of pmucat's names, cut into an event and a umask, which may be empty.
struct Member {
  std::string_view event;
  std::string_view umask;
  machine::PmuEvent meaning;
  const char* encoded_name = nullptr;
  detail::Config config{};
  std::uint64_t fields = 0;  ///< As `Encoding::Source::fields`
  std::string_view prose;
  bool precise = false;
};

/// By umask, so a member with the family's own name is first.
using Family = std::span<const Member>;

/// Without the vendor's prose, the fields have to do: "event=0xd0,umask=0x81".
std::string description_of(const Member& member) {
  if (!member.prose.empty()) return std::string(member.prose.substr(0, member.prose.find('\n')));
  const machine::Layout& layout = member.meaning.pmu->layout();
  std::string text;
  for (const machine::NamedField& named : layout.fields) {
    if ((member.fields & layout.bit_of(named)) == 0) continue;
    const std::uint64_t value = detail::extract(named.field, member.config);
    if (value != 0) text.append(text.empty() ? "" : ",").append(named.name).append("=").append(syntax::hex(value));
  }
  return text.empty() ? "config=" + syntax::hex(member.config[0]) : text;
}

/// Vendors describe only umasks. So an event has the text of its default umask or of its first, and says which.
std::string description_of(const std::vector<Umask>& umasks) {
  const auto usual = std::ranges::find_if(umasks, &Umask::is_default);
  if (usual != umasks.end()) return "with its default umask " + usual->name + ": " + usual->description;
  const char* which = umasks.size() == 1 ? "with its only umask " : "depends on the umask; with ";
  return which + umasks.front().name + ": " + umasks.front().description;
}

Event event_of(Family members) {
  const machine::Pmu& pmu = *members.front().meaning.pmu;
  const machine::Layout& layout = pmu.layout();
  const auto value_in = [](const machine::NamedField* named, const Member& member) {
    return named != nullptr ? detail::extract(named->field, member.config) : 0;
  };
  const machine::NamedField* umask_field = layout.find("umask");
  const Member& first = members.front();
  const bool stands_alone = first.umask.empty();
  Event event{.name = upper_case(first.event), .code = value_in(layout.find("event"), first)};
  event.umasks.reserve(members.size() - (stands_alone ? 1 : 0));
  event.encoded_names.reserve(members.size());
  bool has_default = false;
  for (const Member& member : members) {
    event.precise = event.precise || member.precise;
    event.encoded_names.push_back(member.encoded_name);
    if (member.umask.empty()) continue;
    const bool is_default = stands_alone && !has_default && member.config == first.config;
    has_default = has_default || is_default;
    const bool in_register = pmu.core && member.config[1] != 0;
    event.umasks.push_back({upper_case(member.umask), description_of(member),
                            in_register ? member.config[1] : value_in(umask_field, member), is_default,
                            member.precise});
  }
  const bool has_own_text = stands_alone && (!first.prose.empty() || !has_default);
  event.description = has_own_text ? description_of(first) : description_of(event.umasks);
  // A member that uses an extra register or a filter takes the most modifiers.
  const auto extra = [](const Member& member) { return member.config[1]; };
  event.example = std::ranges::max_element(members, {}, extra)->meaning;
  return event;
}

/// Whether the tables keep the names of one of libpfm's PMUs under this family.
bool is_name_of_pmu(std::string_view family) {
  const catalog::LibpfmPmus all = catalog::builtin_libpfm_pmus();
  return std::ranges::any_of(
      all.pmus, [&](const catalog::LibpfmPmu& row) { return row.own_names && all.text(row.name) == family; });
}

/// `folded` keeps the names that the members have views of, where a driver writes its aliases in capitals.
void add_members(const machine::Pmu& pmu, std::string_view family, std::deque<std::string>& folded,
                 std::vector<Member>& members) {
  std::vector<machine::PmuEvent> all = encode::table_events(pmu, true);
  std::ranges::copy(encode::alias_events(pmu), std::back_inserter(all));
  members.reserve(members.size() + all.size());
  for (const machine::PmuEvent& meaning : all) {
    // This takes an event that needs a filter too.
    const std::optional<Encoding> encoding = encode::encoding_of(meaning);
    if (!encoding) continue;
    std::string_view name =
        meaning.alias != nullptr ? folded.emplace_back(catalog::folded(encoding->name)) : encoding->name;
    if (pmu.core && meaning.is_alias() && machine::find_generic(name)) continue;
    if (!family.empty()) {
      if (family_of(name) != family) continue;
      name.remove_prefix(family.size() + 1);
    }
    const std::string_view event = family_of(name);
    Member& member = members.emplace_back(Member{event, name.substr(std::min(event.size() + 1, name.size())), meaning,
                                                 encoding->name.data(), encoding->config, encoding->source.fields});
    if (meaning.entry == nullptr) continue;
    member.prose = explore::description_of(meaning);
    member.precise = pmu.catalog.traits_of(*meaning.entry).precise >= catalog::Precise::possible;
  }
}

}  // namespace

std::vector<Event> hardware_events(std::span<const machine::Pmu* const> pmus, std::string_view family) {
  std::deque<std::string> folded;
  std::vector<Member> members;
  for (const machine::Pmu* pmu : pmus) add_members(*pmu, family, folded, members);
  const auto names = [](const Member& member) { return std::pair(member.event, member.umask); };
  std::ranges::stable_sort(members, {}, names);
  members.erase(std::ranges::unique(members, {}, names).begin(), members.end());
  std::vector<Event> events;
  for (auto first = members.begin(); first != members.end();) {
    const auto end = std::find_if(first, members.end(), [&](const Member& next) { return next.event != first->event; });
    if (!is_name_of_pmu(first->event)) events.push_back(event_of({first, end}));
    first = end;
  }
  return events;
}

}  // namespace pmucat::libpfm
