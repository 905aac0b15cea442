// The step from a metric to the code behind it: the events to give to `perf record`.
#include <pmucat/explain.hpp>

#include "catalog/portable.hpp"
#include "lib/metric/events.hpp"
#include "lib/metric/facts.hpp"
#include "lib/os/files.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::metric {
namespace {

/// Each event is written by its fields, so that a perf with older tables takes it too. One that the CPU lacks is left
/// out.
std::string sample_list(const Machine& machine, const Definitions& definitions, const Definition& definition) {
  const std::string names = definitions.sample_with(definition);
  std::string list;
  for (std::string_view name : syntax::split(names, "; ")) {
    // Intel marks precise sampling with `_PS` or `:pp`. perf's `P` asks for as much as the machine, or guest, has.
    name = name.substr(0, name.find(":p"));
    if (name.ends_with("_PS")) name.remove_suffix(3);
    const Input input = make_input(machine, definitions, std::string(name), definition.core_type);
    if (input.error || input.encodings.size() != 1) continue;
    Encoding encoding = input.encodings.front();
    encoding.precise_ip = 0;
    encoding.precise_max = true;
    list.append(list.empty() ? "" : ",").append(canonical(encoding, name.substr(0, name.find(':'))));
  }
  return list;
}

}  // namespace

Result<std::vector<std::string>> events_to_sample(const Machine& machine, std::span<const Metric> metrics) {
  return os::catch_read_failure([&]() -> Result<std::vector<std::string>> {
    const machine::System& system = machine::System::of(machine);
    const auto definitions = Definitions::open(system);
    if (!definitions) return definitions.error();
    std::vector<std::string> lists;
    for (const Metric& metric : metrics) {
      std::string name = metric.name;
      if (name.starts_with(catalog::portable_prefix)) name.replace(0, catalog::portable_prefix.size(), "tma_");
      const Definition* definition = (*definitions)->find(name, core_pmu(system, metric.pmu));
      lists.push_back(definition != nullptr ? sample_list(machine, **definitions, *definition) : "");
    }
    return lists;
  });
}

}  // namespace pmucat::metric
