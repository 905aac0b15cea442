// Whether events can count at once, worked out from tables. The events are not opened.
#pragma once

#include <pmucat/machine.hpp>
#include <pmucat/notes.hpp>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pmucat {

/// More events are refused with `Code::too_many_events`.
inline constexpr std::size_t max_fit_events = 256;

enum class Fits { yes, no, unknown };

[[nodiscard]] constexpr std::string_view to_string(Fits fits) {
  return fits == Fits::yes ? "yes" : fits == Fits::no ? "no" : "unknown";
}

/// What is left empty is read from the machine if it can be. Otherwise SMT is taken to be on and the watchdog off,
/// but a plan for another machine leaves room for the watchdog.
struct FitOptions {
  std::optional<bool> smt;
  std::optional<bool> watchdog;  ///< The kernel's NMI watchdog, which pins a cycles event of its own
  unsigned counters = 0;         ///< General counters of each PMU, up to 32; 0 for the host's or the model's
};

struct Placement {
  std::string event;            ///< As it was written
  std::string counter;          ///< "general 2", "fixed 0", "general 0-1" for a pair, or "none"
  std::size_t event_index = 0;  ///< As `Encoding::event_index`
  std::uint32_t general = 0;    ///< Bit N: it takes general counter N
  std::uint32_t fixed = 0;      ///< Bit N: it takes fixed counter N
  std::string pmu;
};

/// The answer for one core type, or for the instances of another PMU.
struct PmuFit {
  std::string pmu;
  Fits fits = Fits::unknown;
  std::string reason;                 ///< Which events compete for what, or what is not known; empty if they fit
  std::vector<Placement> placements;  ///< One way to fit; empty if there is none
};

struct Fit {
  Fits fits = Fits::unknown;  ///< `no` if any PMU says so, else `unknown` if any does
  std::string reason;
  std::vector<PmuFit> pmus;        ///< Empty if no one PMU has all the events
  std::vector<std::string> split;  ///< After a `no`, groups such as "{a,b}" that each fit; empty if an event fits none
  bool smt = true;
  bool watchdog = false;
  std::vector<Note> notes;  ///< What was read or assumed, and where that matters
  /// The groups of `split`, each as the `Encoding::event_index` of its events with the leader first.
  std::vector<std::vector<std::size_t>> split_indices;
};

/// Judges all of `events`, whatever braces they have, as one pinned group that the first leads, on a PMU that nobody
/// but the watchdog uses. Only the PMUs of their encodings are judged, and times take no counter.
PMUCAT_API Result<Fit> fit(const Events& events, const FitOptions& options = {});

/// Parses the events first, and fails as `Events::parse` does.
PMUCAT_API Result<Fit> fit(const Machine& machine, std::string_view events, const FitOptions& options = {});

/// For encodings of `text` that the program has picked or changed itself.
inline Result<Fit> fit(const Machine& machine, std::span<const Encoding> encodings, std::string_view text,
                       const FitOptions& options = {}) {
  return fit(Events(encodings, text, &machine), options);
}

}  // namespace pmucat
