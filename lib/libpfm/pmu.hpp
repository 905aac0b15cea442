// A PMU as libpfm's clients see it: a number, a name, and a list of events.
#pragma once

#include <pmucat/machine.hpp>

#include <optional>
#include <string>
#include <string_view>

#include "lib/libpfm/events.hpp"
#include "lib/libpfm/spellings.hpp"
#include "lib/machine/lazy.hpp"
#include "lib/machine/system.hpp"

namespace pmucat::libpfm {

enum class PmuKind { core, uncore, generic, raw };

/// The privilege levels that libpfm leaves out unless they are asked for.
enum class Levels {
  all,
  user_and_kernel,  ///< Intel's: `exclude_hv` stays 0, and there is no `:h`
  none,             ///< Uncore PMUs' and s390's, which count at every level
};

struct PmuFacts {
  int number = 0;
  std::string name;
  std::string_view spelled_as;  ///< libpfm's name without an instance's number; empty if libpfm lacks the PMU
  std::string description;
  PmuKind kind = PmuKind::core;
  bool present = false;
  Levels levels = Levels::all;
  bool refuses_exclusion = false;  ///< The kernel opens no event of it that leaves out a level, the host or guests
  bool needs_prefix = false;       ///< Only its name before an event leads the encoder to it
  bool own_names = false;          ///< The tables have its events under its name
  bool passes_as_generic = false;  ///< Clients are not told that it is a core PMU
  int general_counters = 0;
  int fixed_counters = 0;
  std::optional<Machine> home;  ///< Where it is; if empty, on a machine of `model` that is opened when first needed
  std::string_view model;
  std::string kernel_name;  ///< Empty for the first core PMU of `model`
};

class Pmu : public PmuFacts {
 public:
  /// `first` is another instance with the same events, or null.
  Pmu(PmuFacts facts, const Pmu* first) : PmuFacts(std::move(facts)), first_(first != nullptr ? *first : *this) {}

  [[nodiscard]] const Machine& machine() const;
  [[nodiscard]] const machine::System& system() const { return machine::System::of(machine()); }

  /// Events are listed when first asked for. Every client asks every PMU for this number when it starts, so an absent
  /// PMU counts only libpfm's events, which needs no listing. Its other events have the places after those.
  [[nodiscard]] int event_count() const;
  /// Null if there is none.
  [[nodiscard]] const Event* event_at(int place) const;
  /// The event's place, for its name in any case; -1 if there is none.
  [[nodiscard]] int find(std::string_view event) const;
  /// `find` for the name in an encoding on this PMU.
  [[nodiscard]] int find_encoded(std::string_view encoded) const;
  /// For an event's name in any case; null if libpfm lacks it.
  [[nodiscard]] const EventSpelling* spelling_of(std::string_view event) const;

 private:
  [[nodiscard]] const EventTable& events() const;
  /// Those of the `perf` PMU, which follow its other events. They are apart because listing them reads much of tracefs.
  [[nodiscard]] const EventTable& tracepoints() const;
  [[nodiscard]] std::vector<Event> list_events() const;
  [[nodiscard]] const Spellings& spellings() const;

  const Pmu& first_;
  machine::Lazy<Machine> machine_;
  machine::Lazy<EventTable> events_;
  machine::Lazy<EventTable> tracepoints_;
  machine::Lazy<Spellings> spellings_;
  machine::Lazy<int> spelling_count_;
  const EventTable no_events_{std::vector<Event>()};
};

/// With libpfm's meaning of modifiers. An empty `cpu` is this host's.
Result<Machine> open_machine(std::string_view cpu);

/// The kernel's PMU that is one of libpfm's, or that stands for all its instances; null if the machine has none.
[[nodiscard]] const machine::Pmu* find_kernel_pmu(const machine::System& system, const PmuFacts& pmu);

/// Null unless sysfs shows a PMU of this name.
[[nodiscard]] const machine::Pmu* find_in_sysfs(const machine::System& system, std::string_view name);

}  // namespace pmucat::libpfm
