#include "lib/metric/compiler.hpp"

#include <linux/perf_event.h>

#include <algorithm>
#include <cmath>

#include "catalog/name.hpp"
#include "lib/metric/events.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::metric {
namespace {

constexpr unsigned max_instances = 256;

Error too_large() {
  return {Code::too_long, "with the metrics that it names written out, a formula has at most " +
                              std::to_string(max_size) + " terms, and " + std::to_string(max_height) + " levels"};
}

void collect_inputs(const Program& program, Index at, std::vector<Index>& inputs) {
  const Node& node = program.nodes[at];
  if (node.op == Op::input && std::ranges::find(inputs, node.operands[0]) == inputs.end()) {
    inputs.push_back(node.operands[0]);
  }
  for (std::size_t i = 0; i < operand_count(node.op); ++i) collect_inputs(program, node.operands[i], inputs);
}

Error looks_like_a_power(Span span) {
  return {Code::syntax,
          "^ is an exclusive or of 0 and 1, and takes comparisons in parentheses; for a power, write its value, such "
          "as 1e9 or 1048576",
          span};
}

/// `^` binds loosely, so that in `x / 2^20 > y` neither number is its operand. What shows a power is the text.
Result<void> refuse_powers(const Formula& formula, std::string_view text) {
  constexpr std::string_view blanks = " \t\n\v\f\r";
  for (const Expression& expression : formula) {
    if (expression.op != Op::number || expression.number == 0 || expression.number == 1) continue;
    const std::size_t after = text.find_first_not_of(blanks, expression.word.offset + expression.word.length);
    const std::size_t before = text.substr(0, expression.word.offset).find_last_not_of(std::string(blanks) + '-');
    const auto is_caret = [&](std::size_t at) { return at < text.size() && text[at] == '^'; };
    if (is_caret(before) || is_caret(after)) return looks_like_a_power(expression.word);
  }
  return {};
}

bool is_software(const Input& input, std::uint64_t config) {
  return !input.encodings.empty() && input.encodings.front().type == PERF_TYPE_SOFTWARE &&
         input.encodings.front().config[0] == config;
}

bool leaves_out_kernel(const Input& input) {
  // The clocks run on in the kernel, whatever the event asks for.
  if (is_software(input, PERF_COUNT_SW_TASK_CLOCK) || is_software(input, PERF_COUNT_SW_CPU_CLOCK)) return false;
  return !input.encodings.empty() && input.encodings.front().exclude_kernel;
}

}  // namespace

void Compiler::add(const Definition& definition) {
  const bool repeats = definition.formula().find('?') != std::string_view::npos && !literals_.given("instance");
  repeats ? add_instances(definition) : add_for_core_types(definition);
}

/// As in perf, the metrics are called NAME_0, NAME_1 and so on. A file of counts has as many as it has lines for.
void Compiler::add_instances(const Definition& definition) {
  const bool of_cores = definition.formula().find("core\\=?") != std::string_view::npos;
  const auto count = instance_count(machine::System::of(machine_), of_cores);
  const auto exists = [&] {
    if (!is_counted_) return instance_ < count.value_or(1);
    const auto value = compile_metric(definition, definition.core_type);
    return value && std::ranges::any_of(program.parts[part_for(value->node)].inputs, [&](Index input) {
             return program.inputs[input].kind == Input::Kind::event && is_counted_(program.inputs[input]);
           });
  };
  for (instance_ = 0; instance_ == 0 || (instance_ < max_instances && exists()); ++instance_) {
    add_on(definition, definition.core_type);
    program.metrics.back().name += "_" + std::to_string(instance_);
  }
  instance_ = 0;
  if (count || is_counted_) return;
  program.metrics.back().notes.push_back(
      {"first_instance", "taking the first chip or core for the ? in events; set instance=N for another"});
}

void Compiler::add_for_core_types(const Definition& definition) {
  const machine::Pmus& cores = machine::System::of(machine_).cores();
  if (definition.core_type != nullptr || cores.size() == 1) return add_on(definition, definition.core_type);
  const auto whole = compile_metric(definition, nullptr);
  const auto is_ambiguous = [&](Index input) { return program.inputs[input].on_each_core_type; };
  if (!whole || std::ranges::none_of(program.parts[part_for(whole->node)].inputs, is_ambiguous)) {
    return add_on(definition, nullptr);
  }
  for (const machine::Pmu& core : cores) add_on(definition, &core);
}

void Compiler::add_on(const Definition& definition, CoreType core_type) {
  Metric& metric = program.metrics.emplace_back(definitions_.describe(definition));
  Compiled& compiled = program.compiled.emplace_back();
  if (core_type != nullptr) metric.pmu = core_type->name;
  const auto value = compile_metric(definition, core_type);
  if (!value) metric.error = value.error();
  if (metric.error) return;
  compiled.value = compiled.parts.emplace_back(part_for(value->node));
  for (const std::string& literal : value->assumed) {
    metric.notes.push_back({"assumed_literal", "taking " + literal + ", since it is not set"});
  }
  // A user's own percentage may be a ratio of any size.
  const bool is_percentage = metric.unit.starts_with('%') || metric.unit.starts_with("percent");
  compiled.is_share = is_percentage && (metric.level != 0 || definition.kind != catalog::MetricKind::user);
  for (const Index index : program.parts[*compiled.value].inputs) {
    const Input& input = program.inputs[index];
    if (input.kind == Input::Kind::event) metric.events.push_back(input.text);
  }
  program.add_notes_of_inputs(program.metrics.size() - 1);
  if (metric.threshold.empty()) return;
  if (const auto threshold = compile_text(definition, core_type, &compiled)) {
    compiled.threshold = compiled.parts.emplace_back(part_for(threshold->node));
  } else {
    metric.notes.push_back({"bad_threshold", "the threshold of " + metric.name + " is not used: at column " +
                                                 std::to_string(threshold.error().span.offset + 1) + ", " +
                                                 threshold.error().message});
  }
}

Result<Compiler::Outcome> Compiler::compile_metric(const Definition& definition, CoreType core_type) {
  const auto [entry, is_new] = metrics_.try_emplace({&definition, core_type, instance_});
  if (!is_new && entry->second) return *entry->second;
  if (!is_new) return Error{Code::conflict, syntax::quoted(definition.name()) + " is defined in terms of itself"};
  const std::string_view fault = definitions_.fault(definition);
  const Result<Outcome> outcome =
      fault.empty() ? compile_text(definition, core_type, nullptr) : Error{Code::unsupported, std::string(fault)};
  // A metric that is too deep inside another formula may still compile alone, so that error is not remembered.
  if (!outcome && outcome.error().code == Code::too_long && depth_ != 0) {
    metrics_.erase(entry);
  } else {
    entry->second = outcome;
  }
  return outcome;
}

Result<Compiler::Outcome> Compiler::compile_text(const Definition& definition, CoreType core_type,
                                                 Compiled* threshold_of) {
  const std::string_view text =
      threshold_of != nullptr ? definition.tables->text(definition.row->threshold) : definition.formula();
  const auto formula = parse_formula(text);
  if (!formula) return formula.error();
  if (auto checked = refuse_powers(*formula, text); !checked) return std::move(checked).error();
  Frame frame{text, *formula, definition.kind, core_type, threshold_of};
  const auto node = compile(frame, static_cast<Index>(formula->size() - 1));
  if (!node) return node.error();
  // The 0 of `x / cycles if has_event(x) else 0` is no measurement.
  if (!frame.chose_by_lack || !constant(*node)) return Outcome{*node, std::move(frame.assumed)};
  if (definition.kind != catalog::MetricKind::portable) {
    return Outcome{unknown("the machine does not have " + frame.lacked)};
  }
  return Error{Code::not_on_this_cpu, machine::System::of(machine_).sysfs().empty()
                                          ? "only some machines with this core have it, and no sysfs was read to tell"
                                          : "this machine has no such metric"};
}

Result<Index> Compiler::compile(Frame& frame, Index at) {
  const Expression& expression = frame.formula[at];
  if (expression.op == Op::number) {
    return std::isnan(expression.number) ? unknown("its formula gives no value in this case")
                                         : add_node({.number = expression.number});
  }
  // A step into another metric takes several times the stack of an operator.
  const Index cost = expression.op == Op::name ? 10 : 1;
  if (depth_ + cost > max_height) return too_large();
  depth_ += cost;
  auto node = expression.op <= Op::choice ? compile_operator(frame, expression) : compile_word(frame, expression);
  depth_ -= cost;
  if (node && (program.nodes[*node].height > max_height || program.nodes[*node].size > max_size)) return too_large();
  if (node || expression.op <= Op::choice) return node;
  Error error = std::move(node).error();
  error.span = expression.word;
  return error;
}

Result<Index> Compiler::compile_operator(Frame& frame, const Expression& expression) {
  Node node{expression.op};
  if (node.op == Op::choice) {
    auto condition = compile(frame, expression.operands[1]);
    if (!condition) return condition;
    if (const auto known = constant(*condition)) {
      frame.chose_by_lack = !frame.lacked.empty();
      return compile(frame, expression.operands[*known != 0 ? 0 : 2]);
    }
    node.operands[1] = *condition;
  }
  for (std::size_t i = 0; i < operand_count(node.op); ++i) {
    if (node.op != Op::choice || i != 1) {
      auto operand = compile(frame, expression.operands[i]);
      if (!operand) return operand;
      node.operands[i] = *operand;
    }
    const Node& operand = program.nodes[node.operands[i]];
    if (node.op == Op::one_of && operand.op == Op::number && operand.number != 0 && operand.number != 1) {
      return looks_like_a_power(frame.formula[expression.operands[i]].word);
    }
    if (operand.op == Op::number && decides(node.op, {operand.number})) {
      return add_node({.number = calculate(node.op, {operand.number}, {operand.number}).number});
    }
    node.height = std::max(node.height, operand.height + 1);
    node.size += operand.size;
  }
  const auto left = constant(node.operands[0]);
  if (left && node.op == Op::negate) return add_node({.number = -*left});
  if (left && operand_count(node.op) == 2) {
    if (const auto right = constant(node.operands[1])) {
      const Value result = calculate(node.op, {*left}, {*right});
      return result.known() ? add_node({.number = result.number}) : unknown(result.missing);
    }
  }
  return add_node(node);
}

Result<Index> Compiler::compile_word(Frame& frame, const Expression& expression) {
  const std::string_view word = frame.text.substr(expression.word.offset, expression.word.length);
  if (expression.op == Op::literal) return compile_literal(frame, catalog::folded(word.substr(1)));
  if (expression.op == Op::cpu_is) {
    const auto matches = cpu_is(machine::System::of(machine_), frame.core_type, event_string(word, 0));
    return matches ? add_node({.number = *matches ? 1.0 : 0.0})
                   : unknown("the CPU's part or revision is not known: name the CPU by its id");
  }
  if (expression.op == Op::name) {
    const std::string name = event_string(word, 0);
    if (const Definition* other = metric_named(name, frame)) return compile_reference(frame, *other);
    if (name != "slots" && Literals::is_literal(name)) return compile_literal(frame, catalog::folded(name));
  }
  auto input = input_for(word, frame.core_type);
  if (!input) return input;
  if (expression.op == Op::name) return add_node({Op::input, {*input}});
  return compile_function(frame, expression.op, *input);
}

Result<Index> Compiler::compile_reference(Frame& frame, const Definition& definition) {
  auto other = compile_metric(definition, frame.core_type);
  if (!other) {
    Error error = std::move(other).error();
    const bool names_a_metric = error.message.starts_with("in ") || error.code == Code::conflict;
    if (!names_a_metric) error.message = "in " + std::string(definition.name()) + ": " + error.message;
    return error;
  }
  frame.assumed.merge(other->assumed);
  // perf does not fold a condition that names a constant metric. Adding 0 hides the constant, so that a plan has the
  // same events as perf's.
  if (constant(other->node) && definition.kind != catalog::MetricKind::portable)
    return add_node({.op = Op::add, .operands = {other->node, add_node({})}, .height = 2, .size = 3});
  if (frame.threshold_of == nullptr) return other->node;
  const Index part = frame.threshold_of->parts.emplace_back(part_for(other->node));
  const Node& root = program.nodes[other->node];
  return add_node({.op = Op::part, .operands = {part}, .height = root.height + 1, .size = root.size});
}

Result<Index> Compiler::compile_literal(Frame& frame, const std::string& name) {
  if (!Literals::is_literal(name)) return Error{Code::syntax, "there is no literal " + syntax::quoted("#" + name)};
  const Literal literal = literals_.get(name, frame.core_type);
  if (!literal.value) {
    // A KVM guest reads the width of an Arm core as 0.
    const Definition* width = name == "slots" ? definitions_.find("portable::core_width", frame.core_type) : nullptr;
    return width != nullptr ? compile_reference(frame, *width) : unknown_fact(name);
  }
  if (literal.assumed) frame.assumed.insert(name + "=0");
  return add_node({.number = *literal.value});
}

Result<Index> Compiler::compile_function(Frame& frame, Op op, Index event) {
  const Input& input = program.inputs[event];
  if (op == Op::is_counted) return add_node({.number = (is_counted_ ? is_counted_(input) : !input.error) ? 1.0 : 0.0});
  if (op == Op::has_event) {
    const bool has = is_present(input.encodings) || (is_counted_ && is_counted_(input));
    if (!has) frame.lacked = input.text;
    return add_node({.number = has ? 1.0 : 0.0});
  }
  const std::string name = op == Op::aggr_nr ? "aggr_nr" : "source_count";
  std::optional<double> count = literals_.given(name);
  if (op == Op::source_count && !input.encodings.empty()) {
    const Encoding& first = input.encodings.front();
    if (!first.cpu_wide) count = 1;
    if (!count && !first.source.pmu->folder.empty()) count = static_cast<double>(input.encodings.size());
  }
  // A command's event is read once. The readings of whole CPUs may be summed in several ways.
  const bool of_command = literals_.given("target_cpu") == 0.0;
  if (op == Op::aggr_nr && !count && of_command && !input.encodings.empty() && !input.encodings.front().cpu_wide)
    count = 1;
  const Index value = count ? add_node({.number = *count}) : unknown_fact(name);
  // perf counts the event too. A branch that is never taken brings it into the plan.
  const Index always = add_node({.number = 1});
  return add_node(
      {.op = Op::choice, .operands = {value, always, add_node({Op::input, {event}})}, .height = 2, .size = 4});
}

/// A user's metric called `cycles` must not change what the formulas of others mean by that event.
const Definition* Compiler::metric_named(const std::string& name, const Frame& frame) const {
  const Definition* metric = definitions_.find(name, frame.core_type);
  if (metric == nullptr || metric->kind == frame.kind || frame.kind == catalog::MetricKind::user) return metric;
  const auto event = machine_.encode_all(name);
  return event || event.error().code == Code::system ? nullptr : metric;
}

Result<Index> Compiler::input_for(std::string_view name, CoreType core_type) {
  const std::string event = event_string(name, instance_);
  if (const auto known = inputs_by_name_.find({event, core_type}); known != inputs_by_name_.end()) return known->second;
  if (inputs_by_name_.size() >= max_inputs) {
    return Error{Code::too_many_events,
                 "the metrics of one call name at most " + std::to_string(max_inputs) + " events"};
  }
  Input input = make_input(machine_, definitions_, event, core_type);
  if (user_only_ && !leaves_out_kernel(input)) {
    limit_to_user_mode(input);
    input.user_mode = leaves_out_kernel(input);
  }
  if (!input.encodings.empty() && input.encodings.front().percore) {
    input.kind = Input::Kind::per_core;
    input.missing += ": count it with perf stat -a -A --percore-show-thread";
  }
  if (input.kind != Input::Kind::event && !input.fallback) input.fallback = literals_.given(input.text);
  // A portable event and its vendor's name differ in their notes.
  const std::string key = input.text + (input.notes.empty() ? "" : " " + input.notes.front().message);
  const auto [at, is_new] = inputs_by_text_.try_emplace(key, static_cast<Index>(program.inputs.size()));
  if (is_new) program.inputs.push_back(std::move(input));
  return inputs_by_name_[{event, core_type}] = at->second;
}

Index Compiler::unknown(const std::string& reason) {
  const auto [at, is_new] = inputs_by_text_.try_emplace(" " + reason, static_cast<Index>(program.inputs.size()));
  if (is_new) program.inputs.push_back({.kind = Input::Kind::literal, .missing = reason});
  return add_node({Op::input, {at->second}});
}

Index Compiler::unknown_fact(const std::string& name) {
  const bool is_switch = name == "smt_on" || name == "has_pmem";
  return unknown(name + " is not known: give --set " + name + (is_switch ? "=0 or 1" : "=NUMBER"));
}

Index Compiler::add_node(const Node& node) {
  program.nodes.push_back(node);
  return static_cast<Index>(program.nodes.size() - 1);
}

Index Compiler::part_for(Index root) {
  const auto [at, is_new] = parts_by_root_.try_emplace(root, static_cast<Index>(program.parts.size()));
  if (is_new) collect_inputs(program, root, program.parts.emplace_back(Part{root}).inputs);
  return at->second;
}

std::optional<double> Compiler::constant(Index node) const {
  return program.nodes[node].op == Op::number ? std::optional(program.nodes[node].number) : std::nullopt;
}

}  // namespace pmucat::metric
