// Normalises and validates events, whatever their format, and sorts them into the tables of a model.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "codegen/tables/corrections.hpp"
#include "codegen/tables/raw_event.hpp"
#include "codegen/tables/rules.hpp"
#include "codegen/tables/source.hpp"

namespace pmucat::codegen {

inline constexpr std::size_t max_tables_per_model = 128;

class ModelBuilder {
 public:
  /// Events that `model` has already give way to new ones of the same name. `warn` gets each unknown key, once.
  ModelBuilder(Model model, const Rules& rules, Warn warn);

  /// Throws BadFile on a bad value, or a name that this builder has had for the same PMU.
  void add(EventFile file);

  /// Adds the drivers' aliases, the PMUs that have nothing else, and what the rules leave open about counters.
  [[nodiscard]] Model finish() &&;

 private:
  struct Place {
    std::size_t index;                ///< In the table's events
    std::optional<std::string> unit;  ///< As the file has it; none for an event that the model came with
  };

  /// A table in the making.
  struct Draft {
    Table table;
    Record facts;
    std::vector<NamedField> spare;
    std::string fixed_pmu;  ///< The PMU on which the driver has this one's fixed counter, if that is another
    std::unordered_map<std::string, Place> names;
  };

  Draft& draft_of_pmu(const std::string& pmu, std::string_view compat);
  Draft& draft_of_unit(const RawEvent& raw);
  [[nodiscard]] Draft new_draft(const std::string& pmu) const;
  void add_event(const RawEvent& raw, const EventFile& file);
  void add_free_running(const RawEvent& raw, TableEvent event);
  /// False if the event is for the general counters.
  bool place_on_fixed_counter(const RawEvent& raw, Draft& draft, TableEvent& event) const;
  void add_pmus_of_aliases();
  void add_driver_aliases(Draft& draft) const;
  void report_unknown_keys(const RawEvent& raw);
  void insert(const RawEvent& raw, Draft& draft, TableEvent event) const;

  Model model_;
  const Rules& rules_;
  Warn warn_;
  Record facts_;
  Corrections corrections_;
  Corrections event_facts_;
  std::map<std::pair<std::string, std::string>, Draft> drafts_;  ///< By PMU and Compat
  std::map<std::pair<std::string, std::string>, Draft*> units_;  ///< By Unit and Compat
  std::unordered_set<std::string> seen_keys_;
  std::vector<std::string> unknown_keys_;
  std::string fixed_cores_;  ///< The core PMUs of a model that came with tables; no file can add to them
};

/// Reads a listing's files.
[[nodiscard]] Model build_model(const Listing& listing, const Rules& rules, const Warn& warn);

// Marks the events whose codes are not enough to count them, as data/rules/filters.json and refusals.json say.

/// Gives each event the filters that it uses, with their defaults, and the reason why it is refused if it is.
/// The rules go by an event's bits, so they hold for any source of tables. A second call changes only new events.
void apply_filters_and_refusals(Model& model, const Rules& rules);

// A user's single JSON file of events, in the shape of any vendor's.

[[nodiscard]] EventFile read_extra_events(const std::string& path);

/// The file's events replace those of the same name. Since its author can mend it, a key that is not known is an error.
/// `label` is added to the model's source.
[[nodiscard]] Model with_extra_events(Model model, EventFile file, const Rules& rules, std::string_view label);

}  // namespace pmucat::codegen
