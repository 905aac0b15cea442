// What a CPU can count. Views and encodings in the answers live as long as the Machine.
#pragma once

#include <pmucat/explain.hpp>
#include <pmucat/machine.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pmucat {

/// One name on one kind of PMU. All its strings are NUL-terminated.
struct EventInfo {
  std::string name;                   ///< As `Machine::encode_all` takes it
  std::string pmu;                    ///< Less any instance number
  std::string_view model = "";        ///< Whose table has it; empty for a generic event or an alias in sysfs
  std::string_view topic = "";        ///< The table's, or "hardware", "cache", "software" or "alias"
  std::string counters;               ///< Those that the table allows, as in "general 0-3"; empty if it does not say
  std::string_view precise = "";      ///< Precise sampling is "impossible", "possible" or "required"; empty if not said
  std::string_view description = "";  ///< A brief line, then perhaps a longer one. Only `search_events` gives it
  /// On the PMU's first instance. Empty if the name alone does not encode; `Machine::encode` says why.
  std::optional<Encoding> encoding;
  std::string stands_for = {};   ///< As `Explanation::stands_for`
  std::string_view errata = "";  ///< The numbers of the vendor's errata that concern it: "HSM63, HSM80"
};

/// Case is ignored, and what is empty matches everything.
struct EventFilter {
  /// A part of the name, or words in any order, which may have other endings or be synonyms: "L3 misses". With `*`, `?`
  /// or `[` it is a glob for the whole name. More than 4,096 bytes are `Code::too_long`.
  std::string_view pattern;
  std::string_view pmu;       ///< A name or a glob; `uncore_` and instance numbers may be left out
  std::string_view topic;     ///< A part of it, or a glob
  bool libpfm_names = false;  ///< Also give the names that only libpfm has, under the topic "alias"
  bool portable = false;      ///< Also give the portable events, under the topic "portable"
};

/// With a glob or no pattern: generic events, each PMU's events and aliases by name, then portable events. Any other
/// pattern ranks them: the event of just that name, portable events, those of a core, then those of other PMUs.
/// A `pmu` that the machine lacks is `Code::unknown_pmu`.
PMUCAT_API Result<std::vector<EventInfo>> list_events(const Machine& machine, const EventFilter& filter = {});

/// `list_events` with descriptions, in which a pattern that is no glob is looked for too. Matches in names come first.
/// This and `has_descriptions` are the only calls that link the descriptions into a static program.
PMUCAT_API Result<std::vector<EventInfo>> search_events(const Machine& machine, const EventFilter& filter = {});

[[nodiscard]] PMUCAT_API bool has_descriptions(const Machine& machine);

enum class Found { nowhere, in_description, in_name };

/// Looks for a pattern as `search_events` does, in something that is no event, such as a metric.
[[nodiscard]] PMUCAT_API Found find_pattern(std::string_view pattern, std::string_view name,
                                            std::string_view description = {});

/// What a name means on every model whose table has it, whichever CPU the machine has. With a glob, name after name.
PMUCAT_API Result<std::vector<EventInfo>> list_across(const Machine& machine, std::string_view name);

/// Every field of the encoding's PMU, with the value that it has there. None for a generic event.
[[nodiscard]] PMUCAT_API std::vector<FieldValue> list_terms(const Encoding& encoding);

/// One portable event on one core type. All its strings are NUL-terminated.
struct PortableInfo {
  std::string_view name = "";  ///< "portable::l2_demand_misses"
  std::string_view means = "";
  std::string_view pmu = "";
  std::string_view model = "";  ///< Empty if no table has the core
  std::string event = {};  ///< The vendor's event with any terms, as `encode_all` takes it; empty if the core has none
  std::string_view close = "";  ///< How the event's count differs from `means`; empty if it does not
  std::optional<Encoding> encoding = {};
};

/// For each core type of the machine, or of `model` if one is named, every portable event, even those that it lacks.
PMUCAT_API Result<std::vector<PortableInfo>> list_portable(const Machine& machine, std::string_view model = {});

struct ModelInfo {
  /// As `MachineOptions::cpu` takes it. A second table of one name ends in its CPU's model number: "arrowlake-c6".
  std::string name;
  std::string arch;
  std::string source;   ///< Of its table: "Linux 7.3.8"
  std::string version;  ///< The table's own
  std::size_t events = 0;
  // Of its fastest core type; 0 if not known.
  unsigned general_counters = 0;
  unsigned fixed_counters = 0;
  std::vector<std::string> other_names = {};  ///< That `MachineOptions::cpu` takes too
  /// Its CPU ids. On x86, brackets hold a range in hex: "GenuineIntel-6-55-[0-4]", "AuthenticAMD-25-[60-AF]". On POWER,
  /// s390 and RISC-V, each is a regular expression. Ids for which the table is only a guess are left out.
  std::vector<std::string> ids = {};
};

/// The CPU models and systems on a chip that have tables, whichever CPU the machine has.
PMUCAT_API Result<std::vector<ModelInfo>> list_models(const Machine& machine);

}  // namespace pmucat
