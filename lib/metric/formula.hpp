// perf's grammar for the formulas of metrics, with `<=`, `>=` and `is_counted` added. The compiler resolves the names.
#pragma once

#include <pmucat/error.hpp>

#include <cstdint>
#include <string_view>
#include <vector>

namespace pmucat::metric {

inline constexpr std::size_t max_formula_length = std::size_t{256} * 1024;
/// Of parentheses, calls, signs and `else` branches within each other.
inline constexpr std::size_t max_formula_nesting = 100;

enum class Op : std::uint8_t {
  // In a formula and in a program. A choice's operands are the value, the condition and the other value.
  number,
  negate,
  add,
  subtract,
  multiply,
  divide,
  remainder,
  less,
  greater,
  at_most,
  at_least,
  both,
  either,
  one_of,
  min,
  max,
  ratio,
  choice,
  // Only in a formula.
  name,
  literal,
  has_event,
  is_counted,
  source_count,
  aggr_nr,
  cpu_is,
  // Only in a program.
  input,
  part,
};

struct Expression {
  Op op = Op::number;
  std::uint32_t operands[3] = {};  ///< Indexes of earlier expressions
  double number = 0;
  Span word;  ///< A number, a name, a literal with its `#`, or the name that a function takes
};

/// The whole formula is the last expression.
using Formula = std::vector<Expression>;

Result<Formula> parse_formula(std::string_view text);

}  // namespace pmucat::metric
