// The step from a metric to the code behind it: the events to give to `perf record`.
#include <pmucat/explain.hpp>

#include <algorithm>

#include "catalog/portable.hpp"
#include "lib/metric/events.hpp"
#include "lib/metric/facts.hpp"
#include "lib/os/files.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::metric {
namespace {

/// Each event is written by its fields, so that a perf with older tables takes it too. One that the CPU lacks gives
/// way to its stand-ins, or is left out.
Sampling sampling_of(const Machine& machine, const Definitions& definitions, const Definition& definition) {
  Sampling sampling;
  const auto add = [&](const std::string& name) {
    const Input input = make_input(machine, definitions, name, definition.core_type);
    if (input.error || input.encodings.size() != 1) return false;
    Encoding encoding = input.encodings.front();
    encoding.precise_ip = 0;
    encoding.precise_max = true;
    sampling.events.append(sampling.events.empty() ? "" : ",");
    sampling.events += canonical(encoding, name.substr(0, name.find(':')));
    return true;
  };
  const std::string names = definitions.sample_with(definition);
  std::string lacked;
  for (std::string_view name : syntax::split(names, "; ")) {
    // Intel marks precise sampling with `_PS` or `:pp`. perf's `P` asks for as much as the machine, or guest, has.
    name = name.substr(0, name.find(":p"));
    if (name.ends_with("_PS")) name.remove_suffix(3);
    if (name == "#NA" || add(std::string(name))) continue;
    std::ranges::for_each(definitions.stand_ins_for(name), add);
    lacked.append(lacked.empty() ? "" : " or ").append(name);
  }
  if (sampling.events.empty() && !lacked.empty()) {
    sampling.reason = "the vendor advises " + lacked + ", which this CPU does not have";
  }
  return sampling;
}

/// The metric that has the advice for this one; null if there is none.
const Definition* advised(const Definitions& definitions, const std::string& name, CoreType core_type) {
  if (!name.starts_with(catalog::portable_prefix)) return definitions.find(name, core_type);
  const std::string bare = name.substr(catalog::portable_prefix.size());
  const Definition* intels = definitions.find("tma_" + bare, core_type);
  return intels != nullptr ? intels : definitions.find(bare, core_type);
}

}  // namespace

Result<std::vector<Sampling>> events_to_sample(const Machine& machine, std::span<const Metric> metrics) {
  return os::catch_read_failure([&]() -> Result<std::vector<Sampling>> {
    const machine::System& system = machine::System::of(machine);
    const auto definitions = Definitions::open(system);
    if (!definitions) return definitions.error();
    std::vector<Sampling> all;
    for (const Metric& metric : metrics) {
      const Definition* definition = advised(**definitions, metric.name, core_pmu(system, metric.pmu));
      all.push_back(definition != nullptr ? sampling_of(machine, **definitions, *definition) : Sampling());
    }
    return all;
  });
}

}  // namespace pmucat::metric
