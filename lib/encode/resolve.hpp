// The first step: which event the slices name, on which PMUs. It reads no modifier and sets no bit.
#pragma once

#include <boost/container/small_vector.hpp>
#include <optional>

#include "lib/machine/pmu_event.hpp"
#include "lib/machine/system.hpp"
#include "lib/syntax/parse.hpp"

#include <span>

namespace pmucat::encode {

/// An event that its string spells out, as `r2724` and `mem:0x1000` do, or that tracefs numbers.
struct Numbers {
  std::uint32_t type = 0;
  detail::Config config{};
  std::uint32_t bp_type = 0;
  std::string_view name = "";
};

/// What becomes one encoding.
struct Target {
  machine::PmuEvent event;
  std::optional<Numbers> numbers;
  std::uint16_t portable = 0;      ///< The `catalog::MappingIndex` of a portable event
  std::uint32_t event_offset = 0;  ///< Which of the events that a wildcard stands for. Targets are in this order
};
using Targets = boost::container::small_vector<Target, 3>;

struct Umask {
  const syntax::Word* word;
  const catalog::Name* name;  ///< `family.umask`; null for a number such as `0x27`
};
using Umasks = boost::container::small_vector<Umask, 4>;

using WordList = boost::container::small_vector<const syntax::Word*, 8>;

struct Resolved {
  Resolved(const machine::System& machine, const syntax::Event& slices)
      : system(&machine), event(slices), dialect(machine.options().dialect), name(slices.chain) {}

  const machine::System* system;
  const syntax::Event& event;
  /// Whose letters the modifiers are. While names are looked up, it is only what the option or a prefix says.
  /// If it is still `automatic` at the end, a letter that perf and libpfm read differently is refused.
  Dialect dialect;

  /// The PMUs that a prefix such as `skx_unc_imc3::` names; empty if the event may be on any.
  boost::container::small_vector<const machine::Pmu*, 2> prefix_pmus;
  /// With `ix86arch::`, the family under which the tables have that PMU's names; otherwise empty.
  std::string_view prefix_family;
  /// After a refusal of the prefix, the model that it names in place of this CPU's, if any.
  std::string_view other_model;

  Targets targets;
  syntax::Words name;  ///< The words that named them
  Umasks umasks;       ///< To combine, in place of the name's own bits; usually empty
  /// The core PMU on which a user's table has the generic name that was given, so that it could mean either; or null.
  const machine::Pmu* table_with_generic_name = nullptr;
  Span pattern;  ///< Its wildcard, if that stands for several events

  // The words left over. So are all of the event's terms but `naming_term`.
  WordList modifiers;
  const syntax::Word* perf_letters = nullptr;  ///< A lone word straight after the closing slash
  const syntax::Word* naming_term = nullptr;

  void leave_modifiers(syntax::Words words) {
    for (const syntax::Word& word : words) modifiers.emplace_back(&word);
  }
};

/// Fills a fresh Resolved with at least one target.
Result<void> resolve(Resolved& resolved);

/// Resolves the event's terms and suffix on one PMU, whatever stands before them.
Result<void> resolve_on(const machine::Pmu& pmu, Resolved& resolved);

// One for each form of event. Where the event is not of its form, each succeeds and adds no target.

/// `pmu/terms/`, for a core PMU. It reads no file of another.
Result<void> resolve_core_pmu(Resolved& resolved);
/// A generic, vendor's or libpfm's name or a core PMU's alias, with its umasks.
Result<void> resolve_name(Resolved& resolved);
/// libpfm's names for the generic events, such as `PERF_COUNT_HW_CACHE_L1D:READ:MISS`.
Result<void> resolve_constant(Resolved& resolved);
/// `mem:ADDRESS`, `rHEX` and `TYPE:CONFIG`.
Result<void> resolve_number(Resolved& resolved);
/// `pmu/terms/`, for any PMU.
Result<void> resolve_any_pmu(Resolved& resolved);
/// An alias of a PMU that is not a core's. This reads the folders of all PMUs.
Result<void> resolve_other_alias(Resolved& resolved);
/// `subsystem:tracepoint`.
Result<void> resolve_tracepoints(Resolved& resolved);

/// Adds a target for each PMU that counts the generic event, of those that a prefix allows.
void take_generic(Resolved& resolved, machine::Generic generic);

/// Adds a target for each of the PMUs that has the event which the terms name, if they name one.
Result<void> resolve_terms(std::span<const machine::Pmu* const> pmus, Resolved& resolved);

// `pmu/alias*/`

/// Adds a target for each alias of each PMU that matches, in the order of the PMUs and then of the names. Their counts
/// will be summed, so it fails if they differ in unit or scale.
Result<void> resolve_alias_pattern(std::string_view pattern, Span span, std::span<const machine::Pmu* const> pmus,
                                   Resolved& resolved);

// The kernel's constants for its generic events, which libpfm takes as their names.

struct Constant {
  char name[40];
  char generic[24];  ///< perf's name
  bool cache = false;
};

[[nodiscard]] std::span<const Constant> generic_constants();

}  // namespace pmucat::encode
