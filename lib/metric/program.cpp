#include "lib/metric/program.hpp"

#include <algorithm>
#include <cmath>

namespace pmucat::metric {
namespace {

/// Multiplexing and the vendors' estimates put a share some points outside 0 to 100%. Past this margin it is wrong.
constexpr double share_margin = 10;

/// `result`, with the marks of a value that it was worked out from.
Value resting_on(Value result, const Value& operand) {
  result.multiplexed |= operand.multiplexed;
  result.user_mode |= operand.user_mode;
  return result;
}

Value calculate_known(Op op, double left, double right) {
  const auto truth = [](bool holds) { return Value{holds ? 1.0 : 0.0}; };
  const Value division_by_zero = Value::unknown("its formula divides by zero");
  switch (op) {
    case Op::add:
      return {left + right};
    case Op::subtract:
      return {left - right};
    case Op::multiply:
      return {left * right};
    case Op::divide:
    case Op::ratio:
      return right == 0 ? division_by_zero : Value{left / right};
    case Op::remainder:
      return std::trunc(right) == 0 ? division_by_zero : Value{std::fmod(std::trunc(left), std::trunc(right))};
    case Op::less:
      return truth(left < right);
    case Op::greater:
      return truth(left > right);
    case Op::at_most:
      return truth(left <= right);
    case Op::at_least:
      return truth(left >= right);
    case Op::both:
      return truth(left != 0 && right != 0);
    case Op::either:
      return truth(left != 0 || right != 0);
    case Op::one_of:
      if ((left != 0 && left != 1) || (right != 0 && right != 1)) {
        return Value::unknown("^ is an exclusive or of 0 and 1, and no power");
      }
      return truth(left != right);
    case Op::min:
      return {std::min(left, right)};
    default:
      return {std::max(left, right)};
  }
}

class Evaluator {
 public:
  Evaluator(const Program& program, const Source& source, Index part)
      : program_(program), source_(source), part_(part) {}

  [[nodiscard]] Value result() const { return value_of(program_.parts[part_].root); }

 private:
  [[nodiscard]] Value value_of(Index at) const {
    const Node& node = program_.nodes[at];
    switch (node.op) {
      case Op::number:
        return {node.number};
      case Op::input:
        return input(node.operands[0]);
      case Op::part:
        return Evaluator(program_, source_, node.operands[0]).result();
      case Op::negate:
        return calculate(Op::subtract, {0}, value_of(node.operands[0]));
      case Op::choice:
        return choice(node);
      default:
        return calculate(node.op, value_of(node.operands[0]), value_of(node.operands[1]));
    }
  }

  [[nodiscard]] Value input(Index index) const {
    Value value = source_.value(part_, index);
    value.user_mode |= program_.inputs[index].user_mode;
    return value;
  }

  /// An unknown condition, such as `#smt_on` of another machine, does not matter if both branches have one value.
  [[nodiscard]] Value choice(const Node& node) const {
    const Value condition = value_of(node.operands[1]);
    if (condition.known()) return resting_on(value_of(node.operands[condition.number != 0 ? 0 : 2]), condition);
    const Value first = value_of(node.operands[0]);
    const Value second = value_of(node.operands[2]);
    return first.known() && second.known() && first.number == second.number ? resting_on(first, second) : condition;
  }

  const Program& program_;
  const Source& source_;
  Index part_;
};

}  // namespace

std::size_t operand_count(Op op) {
  if (op == Op::number || op > Op::choice) return 0;
  return op == Op::negate ? 1 : op == Op::choice ? 3 : 2;
}

bool decides(Op op, const Value& operand) {
  return operand.known() && op == (operand.number == 0 ? Op::both : Op::either);
}

Value calculate(Op op, const Value& left, const Value& right) {
  const Value decided{op == Op::either ? 1.0 : 0.0};
  if (decides(op, left)) return resting_on(decided, left);
  if (decides(op, right)) return resting_on(decided, right);
  if (!left.known()) return left;
  if (!right.known()) return right;
  const Value result = calculate_known(op, left.number, right.number);
  if (!std::isfinite(result.number)) return Value::unknown("its value is too large");
  return resting_on(resting_on(result, left), right);
}

Value Program::absent(Index input) const {
  const Input& wanted = inputs[input];
  return wanted.fallback ? Value{*wanted.fallback} : Value::unknown(wanted.missing.c_str());
}

void Program::add_notes_of_inputs(std::size_t metric) {
  if (!compiled[metric].value) return;
  std::vector<Note>& notes = metrics[metric].notes;
  const auto add_once = [&](const Note& note) {
    if (std::ranges::find(notes, note.message, &Note::message) == notes.end()) notes.push_back(note);
  };
  for (const Index index : parts[*compiled[metric].value].inputs) {
    std::ranges::for_each(inputs[index].notes, add_once);
    if (inputs[index].user_mode) add_once({"user_mode", "the counts are of user mode only"});
  }
}

MetricValue Program::evaluate(std::size_t metric, const Source& source) const {
  if (metric >= metrics.size()) return {.reason = "there is no such metric"};
  if (metrics[metric].error) return {.reason = metrics[metric].error->message};
  const Compiled& own = compiled[metric];
  const Value value = calculate(Op::multiply, Evaluator(*this, source, *own.value).result(), {metrics[metric].scale});
  MetricValue result;
  if (value.known()) {
    result = {.value = value.number,
              .multiplexed = value.multiplexed,
              .impossible = own.is_share && (value.number < -share_margin || value.number > 100 + share_margin),
              .user_mode = value.user_mode};
  } else {
    result.reason = value.missing;
  }
  if (own.threshold) {
    const Value verdict = Evaluator(*this, source, *own.threshold).result();
    if (verdict.known()) result.over_threshold = verdict.number != 0;
  }
  return result;
}

}  // namespace pmucat::metric
