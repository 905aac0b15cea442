// Finds and compiles the metrics and groups that a user names.
#include <algorithm>

#include "catalog/name.hpp"
#include "lib/metric/compiler.hpp"
#include "lib/os/files.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat {
namespace metric {
namespace {

constexpr std::size_t max_names = 4096;
constexpr std::size_t max_names_with_suggestions = 16;

/// The nodes of the top-down tree above one, from the top.
std::vector<const Definition*> ancestors(const Definitions& definitions, const Definition& definition) {
  std::vector<const Definition*> above;
  const Definition* node = &definition;
  for (unsigned level = definitions.describe(definition).level; level > 1; --level) {
    node = definitions.parent(*node);
    above.insert(above.begin(), node);
  }
  return above;
}

/// A portable metric that some core types lack must not pass for the whole CPU's.
void note_lacking_core_types(const machine::System& system, const Definitions& definitions,
                             const Definition& definition, Metric& metric) {
  if (definition.kind != catalog::MetricKind::portable || definition.core_type == nullptr) return;
  for (const machine::Pmu& core : system.cores()) {
    if (definitions.find(definition.name(), &core) != nullptr) continue;
    metric.notes.push_back({"lacking_core_type", core.name + " has no " + metric.name});
  }
}

}  // namespace

Result<Program> compile_metrics(const Machine& machine, std::string_view names, const MetricOptions& options,
                                IsCounted is_counted) {
  std::vector<std::string_view> list = syntax::split(names, ",\n");
  std::erase_if(list, [](std::string_view name) { return syntax::trimmed(name).empty(); });
  if (list.empty()) return Error{Code::invalid_argument, "no metric is named"};
  if (list.size() > max_names || names.size() > max_event_length) {
    return Error{Code::too_long, "a list of metrics has at most " + std::to_string(max_names) + " names and " +
                                     std::to_string(max_event_length) + " bytes"};
  }
  const machine::System& system = machine::System::of(machine);
  auto literals = Literals::make(system, options);
  if (!literals) return std::move(literals).error();
  const auto opened = Definitions::open(system);
  if (!opened) return opened.error();
  const Definitions& definitions = **opened;

  Compiler compiler(machine, definitions, *std::move(literals), options.user_only, std::move(is_counted));
  std::set<const Definition*> added;
  const auto add = [&](const Definition* definition) {
    if (!added.insert(definition).second) return;
    compiler.add(*definition);
    note_lacking_core_types(system, definitions, *definition, compiler.program.metrics.back());
  };
  std::size_t unknown = 0;
  for (const std::string_view name : list) {
    const auto chosen = definitions.choose(syntax::trimmed(name));
    if (chosen.empty()) {
      Error error = definitions.unknown_metric(syntax::trimmed(name), ++unknown <= max_names_with_suggestions);
      compiler.program.metrics.push_back({.name = std::string(syntax::trimmed(name)), .error = std::move(error)});
      compiler.program.compiled.emplace_back();
      continue;
    }
    for (const Definition* definition : chosen) {
      if (options.with_parents) std::ranges::for_each(ancestors(definitions, *definition), add);
      add(definition);
    }
  }
  return std::move(compiler.program);
}

void refuse_unencodable(Program& program) {
  for (std::size_t i = 0; i < program.metrics.size(); ++i) {
    Metric& metric = program.metrics[i];
    if (metric.error) continue;
    for (const Index input : program.parts[*program.compiled[i].value].inputs) {
      if (metric.error || !program.inputs[input].error) continue;
      metric.error = program.inputs[input].error;
      metric.error->span = {};
    }
  }
}

}  // namespace metric

Result<std::vector<Metric>> list_metrics(const Machine& machine, std::span<const std::string> words) {
  return os::catch_read_failure([&]() -> Result<std::vector<Metric>> {
    const auto definitions = metric::Definitions::open(machine::System::of(machine));
    if (!definitions) return definitions.error();
    std::vector<Metric> metrics;
    for (const metric::Definition& definition : (*definitions)->all()) {
      Metric one = (*definitions)->describe(definition);
      std::string text = one.name + "\n" + one.description;
      for (const std::string& group : one.groups) text.append("\n").append(group);
      text = catalog::folded(text);
      const auto is_there = [&](const std::string& word) {
        return text.find(catalog::folded(syntax::trimmed(word))) != std::string::npos;
      };
      if (std::ranges::all_of(words, is_there)) metrics.push_back(std::move(one));
    }
    return metrics;
  });
}

Result<std::vector<Metric>> find_metrics(const Machine& machine, std::string_view names, const MetricOptions& options) {
  return os::catch_read_failure([&]() -> Result<std::vector<Metric>> {
    auto program = metric::compile_metrics(machine, names, options);
    if (!program) return std::move(program).error();
    metric::refuse_unencodable(*program);
    return std::move(program->metrics);
  });
}

}  // namespace pmucat
