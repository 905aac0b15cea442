#include "lib/libpfm/pmu.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "lib/os/files.hpp"
#include "lib/syntax/number.hpp"

namespace pmucat::libpfm {
namespace {

/// Linux's tables do not say which events are precise from Ice Lake on.
void mark_precise(const EventSpelling& spelling, Event& event) {
  event.precise = event.precise || spelling.precise;
  for (const Spelling& umask : spelling.umasks) {
    if (!umask.precise) continue;
    const auto found = std::ranges::find(event.umasks, upper_case(umask.name), &Umask::name);
    if (found != event.umasks.end()) found->precise = event.precise = true;
  }
}

/// Makes the list start with one event for each of libpfm's.
void put_libpfms_first(const Spellings& spellings, std::vector<Event>& events) {
  const auto others =
      std::ranges::stable_partition(events, [&](const Event& event) { return spellings.contains(event.name); });
  if (std::cmp_equal(others.begin() - events.begin(), spellings.size())) return;
  std::set<std::string> missing;
  for (const auto& [written, spelling] : spellings) missing.insert(upper_case(written));
  for (const Event& event : events) missing.erase(event.name);
  auto place = others.begin();
  for (const std::string& name : missing) {
    place =
        events.insert(place, {.name = name, .description = "libpfm has this name, but it does not encode here"}) + 1;
  }
}

/// With no sysfs, the events that only the first instance has are on a PMU of their own.
std::vector<const machine::Pmu*> kernel_pmus_of(const Pmu& pmu) {
  const machine::Pmu* first = find_kernel_pmu(pmu.system(), pmu);
  if (first == nullptr) return {};
  std::vector<const machine::Pmu*> all{first};
  if (first->core || !first->folder.empty()) return all;
  for (const machine::Pmu& other : pmu.system().others()) {
    if (&other != first && other.name == pmu.kernel_name) all.push_back(&other);
  }
  return all;
}

}  // namespace

const Machine& Pmu::machine() const {
  return home ? *home : first_.machine_.get([this] { return open_machine(model).value(); });
}

std::vector<Event> Pmu::list_events() const {
  if (kind == PmuKind::raw) return {{.name = "r0000", .description = "rHEX: an event by its config"}};
  if (kind == PmuKind::generic) return generic_events();
  std::vector<Event> all = hardware_events(kernel_pmus_of(*this), own_names ? name : "");
  for (Event& event : all) {
    const EventSpelling* spelling = spelling_of(event.name);
    if (spelling == nullptr) continue;
    mark_precise(*spelling, event);
    // A second name of a whole event has that event's umasks.
    if (const EventSpelling* same = spelling_of(spelling->equivalent)) mark_precise(*same, event);
  }
  if (!present) put_libpfms_first(spellings(), all);
  return all;
}

const Spellings& Pmu::spellings() const {
  return first_.spellings_.get([this] { return read_spellings(spelled_as); });
}

const EventSpelling* Pmu::spelling_of(std::string_view event) const {
  const auto found = spellings().find(event);
  return found != spellings().end() ? &found->second : nullptr;
}

const EventTable& Pmu::events() const {
  return first_.events_.get([this] { return EventTable(list_events()); });
}

const EventTable& Pmu::tracepoints() const try {
  return tracepoints_.get(
      [this] { return EventTable(kind == PmuKind::generic ? tracepoint_events(system()) : std::vector<Event>()); });
} catch (const os::ReadFailure& failure) {
  // As in libpfm, a user who may not read tracefs still gets the other events.
  if (failure.error.code != Code::permission) throw;
  return no_events_;
}

int Pmu::event_count() const {
  if (present) return events().size() + tracepoints().size();
  return first_.spelling_count_.get([this] { return count_spellings(spelled_as); });
}

const Event* Pmu::event_at(int place) const {
  if (place < events().size()) return &events()[place];
  return place < event_count() ? &tracepoints()[place - events().size()] : nullptr;
}

int Pmu::find(std::string_view event) const {
  if (const int place = events().find(event); place >= 0) return place;
  if (kind == PmuKind::raw) return syntax::is_raw_code(event) ? 0 : -1;
  const int place = tracepoints().find(event);
  return place >= 0 ? events().size() + place : -1;
}

int Pmu::find_encoded(std::string_view encoded) const {
  const int place = events().find_encoded(encoded);
  return place >= 0 ? place : find(family_of(encoded));
}

Result<Machine> open_machine(std::string_view cpu) {
  auto opened = Machine::open({.cpu = std::string(cpu), .dialect = Dialect::libpfm});
  if (!opened && opened.error().system_error != 0) throw os::ReadFailure(std::move(opened).error());
  return opened;
}

const machine::Pmu* find_in_sysfs(const machine::System& system, std::string_view name) {
  for (const machine::Pmus* pmus : {&system.cores(), &system.others()}) {
    const auto found = std::ranges::find(*pmus, name, &machine::Pmu::name);
    if (found != pmus->end() && !found->folder.empty()) return &*found;
  }
  return nullptr;
}

const machine::Pmu* find_kernel_pmu(const machine::System& system, const PmuFacts& pmu) {
  for (const machine::Pmu& core : system.cores()) {
    if (pmu.kernel_name.empty() ? model_of(core) == pmu.model : core.name == pmu.kernel_name) return &core;
  }
  if (!system.sysfs().empty()) return find_in_sysfs(system, pmu.kernel_name);
  const auto other = std::ranges::find_if(system.others(), [&](const machine::Pmu& builtin) {
    return machine::is_for_pmu(builtin.catalog, *builtin.tables.front(), pmu.kernel_name);
  });
  return other != system.others().end() ? &*other : nullptr;
}

}  // namespace pmucat::libpfm
