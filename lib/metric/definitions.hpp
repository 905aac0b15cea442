// The metrics that are defined for one machine.
#pragma once

#include <pmucat/metrics.hpp>

#include <map>
#include <memory>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "catalog/metrics.hpp"
#include "lib/machine/system.hpp"

namespace pmucat::metric {

/// One of several core PMUs; null for the machine as a whole.
using CoreType = const machine::Pmu*;

struct Definition {
  const catalog::MetricTables* tables;
  const catalog::MetricRow* row;
  CoreType core_type;
  catalog::MetricKind kind;  ///< Whose it is
  std::string corrected;     ///< The formula with its known faults mended; empty if it has none

  [[nodiscard]] std::string_view name() const { return tables->text(row->name); }
  [[nodiscard]] std::string_view formula() const { return corrected.empty() ? tables->text(row->formula) : corrected; }
  [[nodiscard]] std::vector<std::string_view> groups() const;
};

class Definitions {
 public:
  static Result<std::unique_ptr<const Definitions>> open(const machine::System& system);

  /// A user's come first, then the vendor's, then the portable ones. A name is there once for each core type.
  [[nodiscard]] const std::vector<Definition>& all() const { return all_; }
  /// By its exact name: the core type's own, or else the whole machine's. Null if there is none.
  [[nodiscard]] const Definition* find(std::string_view name, CoreType core_type) const;
  /// The metrics that a user means by the name of a metric or a group; none if there is no such name. A group
  /// such as `tlb`, which the vendor has too, means both the vendor's metrics and the portable ones.
  [[nodiscard]] std::vector<const Definition*> choose(std::string_view name) const;
  /// The error for a name that `choose` does not know. Suggestions are slow, since they compare it with every name.
  [[nodiscard]] Error unknown_metric(std::string_view name, bool suggest) const;
  /// The node above in the top-down tree; null if there is none.
  [[nodiscard]] const Definition* parent(const Definition& definition) const;
  /// The metric without its events and notes, which the compiler adds.
  [[nodiscard]] Metric describe(const Definition& definition) const;
  /// Why a vendor's formula must not be used; empty if nothing is known against it.
  [[nodiscard]] std::string_view fault(const Definition& definition) const;
  /// The vendor's events for finding the code behind the metric, with `;` between them.
  [[nodiscard]] std::string sample_with(const Definition& definition) const;
  /// Other CPUs' names for an event to sample with. A CPU may have none, one or several of them.
  [[nodiscard]] std::vector<std::string> stand_ins_for(std::string_view event) const;
  /// The vendor's mean for the event, in whole cycles as perf takes it.
  [[nodiscard]] std::optional<double> retire_latency(std::string_view event, CoreType core_type) const;

 private:
  /// From a name or a group in lower case, to each metric that has it and its spelling there.
  using WordIndex = std::unordered_map<std::string, std::vector<std::pair<std::string_view, const Definition*>>>;

  void add_kind(catalog::MetricKind kind, const machine::System& system);
  void add_set(const catalog::MetricTables& tables, const catalog::MetricSet& set, const machine::System& system);
  /// A text of the named metric with its known faults mended; empty if it has none.
  [[nodiscard]] std::string corrected(std::string_view name, std::string_view text) const;
  [[nodiscard]] unsigned level(const Definition& definition) const;
  [[nodiscard]] WordIndex index_words() const;

  std::shared_ptr<const catalog::MetricTables> loaded_;
  catalog::MetricTables builtin_ = catalog::builtin_metrics();
  std::vector<Definition> all_;
  std::vector<Definition> latencies_;
  std::vector<Definition> faults_;
  std::vector<Definition> corrections_;
  std::vector<Definition> stand_ins_;
  std::unordered_multimap<std::string_view, std::size_t> by_name_;
  machine::Lazy<WordIndex> words_;
  bool has_vendors_ = false;
};

/// The core PMU that the tables call `name`, whatever the kernel calls it; null if there is none.
[[nodiscard]] const machine::Pmu* core_pmu(const machine::System& system, std::string_view name);

}  // namespace pmucat::metric
