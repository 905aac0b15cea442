// A PMU as libpfm's clients see it: a number, a name, and a list of events with their attributes.
#pragma once

#include <pmucat/machine.hpp>

#include <cstdint>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pmucat::libpfm {

struct Modifier {
  char name[10];
  char description[48];
  bool takes_number;
  bool of_hardware;  ///< A field of the PMU, and not of perf_event_attr
  bool extended;     ///< Shown only for PFM_OS_PERF_EVENT_EXT
};

struct Umask {
  std::string name;
  std::string description;
  std::uint64_t code = 0;
  bool is_default = false;
  bool precise = false;
};

struct Event {
  std::string name;  ///< In upper case, but for the raw PMU's
  std::string description;
  std::string equivalent;
  std::string spelling;  ///< pmucat's name for it, where that is another
  std::uint64_t code = 0;
  bool precise = false;
  std::vector<Umask> umasks;
  std::vector<const Modifier*> modifiers;
};

struct EventTable {
  std::vector<Event> events;
  int general_counters = 0;
  int fixed_counters = 0;
  bool x86 = false;
};

enum class PmuKind { core, generic, raw };

struct PmuFacts {
  int number = 0;
  std::string name;
  PmuKind kind = PmuKind::core;
  bool present = false;
  bool has_hypervisor_level = true;  ///< If not, `exclude_hv` stays 0
};

class Pmu : public PmuFacts {
 public:
  Pmu(PmuFacts facts, Machine on);

  /// Listed when first asked for.
  [[nodiscard]] const EventTable& table() const;

  /// The event's place in the table, in any case; -1 if there is none. Every `rHEX` is the raw PMU's one event.
  [[nodiscard]] int find(std::string_view event) const;

  const Machine machine;
  const std::string description;

 private:
  mutable std::once_flag listed_;
  mutable EventTable table_;
};

/// The vendor's and libpfm's names for the machine's first core PMU, as events with umasks.
[[nodiscard]] EventTable core_events(const Machine& machine);

/// The kernel's generic events, under the names of libpfm's `perf` PMU.
[[nodiscard]] EventTable generic_events(const Machine& machine);

/// The modifiers that the event `text` takes on `machine`.
[[nodiscard]] std::vector<const Modifier*> modifiers_of(const Machine& machine, const std::string& text);

[[nodiscard]] std::string upper_case(std::string_view text);

}  // namespace pmucat::libpfm
