// Formulas with their names resolved and their constants folded, and how to evaluate them.
#pragma once

#include <pmucat/metrics.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lib/metric/formula.hpp"

namespace pmucat::metric {

using Index = std::uint32_t;

/// A number, or the reason that there is none. An operator that needs an unknown operand gives an unknown result.
struct Value {
  double number = 0;              ///< Means nothing if the value is unknown
  const char* missing = nullptr;  ///< Why the value is unknown; null if it is known
  bool multiplexed = false;
  bool user_mode = false;

  [[nodiscard]] static Value unknown(const char* reason) { return {.missing = reason}; }
  [[nodiscard]] bool known() const { return missing == nullptr; }
};

/// For `Op::input`, `operands[0]` is the index of the input; for `Op::part`, of the part.
struct Node {
  Op op = Op::number;
  Index operands[3] = {};
  double number = 0;
  Index height = 1;
  Index size = 1;  ///< With each shared node counted as often as it is used
};

/// An event, time or retire latency that a formula uses. Kind `per_core` is an event summed over the threads of
/// a core, which only a file of counts can have. Kind `literal` is a value that is always unknown.
struct Input {
  enum class Kind : std::uint8_t { event, duration, user_time, system_time, latency, per_core, literal };

  Kind kind = Kind::event;
  std::string text;                ///< An event string, or a name
  std::string missing;             ///< The reason to give if it has no value
  std::optional<double> fallback;  ///< The value to take if it was not counted
  Events encodings;
  std::optional<Error> error;      ///< Why the event has no encodings
  bool on_each_core_type = false;  ///< It names no core type, on a CPU that has several
  std::vector<Note> notes;
  bool user_mode = false;  ///< Its count leaves out the kernel, though the formula does not ask for that

  [[nodiscard]] bool is_time() const {
    return kind == Kind::duration || kind == Kind::user_time || kind == Kind::system_time;
  }
};

/// A formula whose events should be counted together.
struct Part {
  Index root = 0;
  std::vector<Index> inputs;
};

/// The parts that give one metric's value and verdict.
struct Compiled {
  std::optional<Index> value;
  std::optional<Index> threshold;
  std::vector<Index> parts;  ///< The value, the threshold, and each metric that the threshold names
  bool is_share = false;     ///< It is a percentage of a whole
};

/// Where the values of inputs come from. An event of several parts may have been counted once for each.
class Source {
 public:
  [[nodiscard]] virtual Value value(Index part, Index input) const = 0;

 protected:
  ~Source() = default;
};

struct Program {
  std::vector<Node> nodes;
  std::vector<Input> inputs;
  std::vector<Part> parts;
  std::vector<Metric> metrics;
  std::vector<Compiled> compiled;  ///< One for each metric

  /// Gives the metric those notes of its inputs that it does not have yet.
  void add_notes_of_inputs(std::size_t metric);
  /// Allocates nothing.
  [[nodiscard]] MetricValue evaluate(std::size_t metric, const Source& source) const;
  /// The value of an input that was not counted: its fallback, or else unknown.
  [[nodiscard]] Value absent(Index input) const;
};

/// Applies an operator that has two operands. A divisor of 0 gives an unknown value.
[[nodiscard]] Value calculate(Op op, const Value& left, const Value& right);

/// Whether one operand gives the result alone: 0 for `&`, and any other number for `|`.
[[nodiscard]] bool decides(Op op, const Value& operand);

[[nodiscard]] std::size_t operand_count(Op op);

}  // namespace pmucat::metric
