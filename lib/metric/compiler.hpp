// Turns the formulas of metrics into a Program for one machine.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <tuple>

#include "lib/metric/definitions.hpp"
#include "lib/metric/literals.hpp"
#include "lib/metric/program.hpp"

namespace pmucat::metric {

// Limits on a formula with the metrics that it names written out. They bound the stack and the time to evaluate it.
inline constexpr Index max_height = 1000;
inline constexpr Index max_size = 65'536;
inline constexpr std::size_t max_inputs = 4096;

/// Whether a file of counts has a line for an event. `has_event` is then true.
using IsCounted = std::function<bool(const Input&)>;

class Compiler {
 public:
  Compiler(const Machine& machine, const Definitions& definitions, Literals literals, bool user_only,
           IsCounted is_counted)
      : machine_(machine),
        definitions_(definitions),
        literals_(std::move(literals)),
        user_only_(user_only),
        is_counted_(std::move(is_counted)) {}

  /// Adds the metric to the program: once for each core type if it names none and counts on cores, and once for each
  /// chip or core that a `?` in its events stands for.
  void add(const Definition& definition);

  Program program;

 private:
  /// A compiled formula.
  struct Outcome {
    Index node = 0;
    std::set<std::string> assumed;  ///< The literals that were taken at their default
  };
  /// The formula that is being compiled.
  struct Frame {
    std::string_view text;
    const Formula& formula;
    catalog::MetricKind kind;
    CoreType core_type;
    Compiled* threshold_of;  ///< Null unless it is a threshold, in which each metric is a part of its own
    std::set<std::string> assumed;
    std::string lacked;          ///< The last event for which `has_event` gave 0
    bool chose_by_lack = false;  ///< That decided an `if`
  };
  using Key = std::tuple<const Definition*, CoreType, unsigned>;  // The last is `instance_`

  void add_instances(const Definition& definition);
  void add_for_core_types(const Definition& definition);
  void add_on(const Definition& definition, CoreType core_type);
  Result<Outcome> compile_metric(const Definition& definition, CoreType core_type);
  /// Compiles the definition's formula or, for `threshold_of`, its threshold.
  Result<Outcome> compile_text(const Definition& definition, CoreType core_type, Compiled* threshold_of);
  Result<Index> compile(Frame& frame, Index at);
  Result<Index> compile_operator(Frame& frame, const Expression& expression);
  Result<Index> compile_word(Frame& frame, const Expression& expression);
  Result<Index> compile_reference(Frame& frame, const Definition& definition);
  Result<Index> compile_literal(Frame& frame, const std::string& name);
  Result<Index> compile_function(Frame& frame, Op op, Index event);

  [[nodiscard]] const Definition* metric_named(const std::string& name, const Frame& frame) const;
  Result<Index> input_for(std::string_view name, CoreType core_type);
  /// A node whose value is always unknown.
  Index unknown(const std::string& reason);
  Index unknown_fact(const std::string& name);
  Index add_node(const Node& node);
  Index part_for(Index root);
  [[nodiscard]] std::optional<double> constant(Index node) const;

  const Machine& machine_;
  const Definitions& definitions_;
  Literals literals_;
  bool user_only_;
  IsCounted is_counted_;
  std::map<Key, std::optional<Result<Outcome>>> metrics_;  ///< Empty while it is being compiled
  std::map<std::pair<std::string, CoreType>, Index> inputs_by_name_;
  std::map<std::string, Index> inputs_by_text_;
  std::map<Index, Index> parts_by_root_;
  Index depth_ = 0;
  unsigned instance_ = static_cast<unsigned>(literals_.given("instance").value_or(0));  ///< What `?` stands for
};

/// The program for a list of metrics and groups. A name that is unknown becomes a metric with an error.
Result<Program> compile_metrics(const Machine& machine, std::string_view names, const MetricOptions& options,
                                IsCounted is_counted = {});

/// Gives an error to each metric whose value needs an event that does not encode.
void refuse_unencodable(Program& program);

}  // namespace pmucat::metric
