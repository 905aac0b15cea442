#include "lib/libpfm/pmu.hpp"

#include <algorithm>

namespace pmucat::libpfm {
namespace {

constexpr Modifier all_modifiers[] = {
    {"e", "count rising edges", false, true, false},
    {"i", "invert the counter mask's comparison", false, true, false},
    {"c", "count cycles with at least this many events", true, true, false},
    {"t", "count for all threads of the core", false, true, false},
    {"ldlat", "least load latency, in cycles", true, true, false},
    {"intx", "count only inside transactions", false, true, false},
    {"intxcp", "leave out aborted transactions", false, true, false},
    {"fe_thres", "least length of a front-end bubble, in cycles", true, true, false},
    {"u", "count in user mode", false, false, false},
    {"k", "count in the kernel", false, false, false},
    {"h", "count in the hypervisor", false, false, false},
    {"period", "events between samples", true, false, true},
    {"freq", "samples a second", true, false, true},
    {"precise", "precise_ip, from 0 to 3", true, false, true},
    {"excl", "have the PMU to itself", false, false, true},
    {"mg", "count in guests", false, false, false},
    {"mh", "count in the host", false, false, false},
    {"cpu", "the CPU to count on", true, false, true},
    {"pinned", "stay on the PMU", false, false, true},
};

bool is_raw_event(std::string_view name) {
  const std::size_t digits = name.starts_with("R0X") ? 3 : 1;
  return name.starts_with('R') && name.size() > digits &&
         name.find_first_not_of("0123456789ABCDEF", digits) == std::string_view::npos;
}

std::string describe(const PmuFacts& facts, const Machine& machine) {
  if (facts.kind == PmuKind::core) return std::string(machine.model().empty() ? machine.cpu() : machine.model());
  return facts.kind == PmuKind::raw ? "perf_events raw PMU" : "perf_events generic PMU";
}

EventTable raw_events(const Machine& machine) {
  return {{{.name = "r0000", .description = "rHEX: an event by its config", .modifiers = modifiers_of(machine, "cs")}}};
}

}  // namespace

Pmu::Pmu(PmuFacts facts, Machine on)
    : PmuFacts(std::move(facts)), machine(std::move(on)), description(describe(*this, machine)) {}

const EventTable& Pmu::table() const {
  std::call_once(listed_, [this] {
    table_ = (kind == PmuKind::core ? core_events : kind == PmuKind::generic ? generic_events : raw_events)(machine);
  });
  return table_;
}

int Pmu::find(std::string_view event) const {
  const std::string wanted = upper_case(event);
  if (kind == PmuKind::raw) return is_raw_event(wanted) ? 0 : -1;
  const std::vector<Event>& events = table().events;
  const auto found = std::ranges::find(events, wanted, &Event::name);
  return found != events.end() ? static_cast<int>(found - events.begin()) : -1;
}

std::vector<const Modifier*> modifiers_of(const Machine& machine, const std::string& text) {
  std::vector<const Modifier*> taken;
  const auto plain = machine.encode_all(text);
  const bool has_extra_register = plain && plain->front().config[1] != 0;
  for (const Modifier& modifier : all_modifiers) {
    const std::string_view name = modifier.name;
    if (!has_extra_register && (name == "ldlat" || name == "fe_thres")) continue;
    if (!modifier.of_hardware || machine.encode_all(text + ':' + modifier.name + "=1")) taken.push_back(&modifier);
  }
  return taken;
}

std::string upper_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return result;
}

}  // namespace pmucat::libpfm
