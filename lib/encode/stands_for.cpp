#include "lib/encode/stands_for.hpp"

#include <pmucat/explain.hpp>

#include <algorithm>
#include <iterator>

#include "lib/encode/table_events.hpp"
#include "lib/machine/pmu_rules.hpp"

namespace pmucat::encode {

std::string stands_for(const Encoding& encoding) {
  const auto generic = machine::generic_of(encoding);
  if (!generic || encoding.source.pmu == nullptr) return {};
  const machine::Pmu& pmu = *encoding.source.pmu;
  const auto config = machine::PmuRules(pmu).config_of(*generic);
  if (!config) return {};

  std::vector<machine::PmuEvent> events = events_with_code(pmu, *config);
  std::ranges::move(alias_events(pmu), std::back_inserter(events));
  std::ranges::stable_partition(events, [](const machine::PmuEvent& event) { return !event.is_alias(); });
  for (const machine::PmuEvent& event : events) {
    const auto named = encoding_of(event);
    if (named && named->config == *config && !named->deprecated && !machine::find_generic(named->name))
      return std::string(named->name);
  }
  Encoding unnamed = pmu.blank();
  unnamed.config = *config;
  return canonical(unnamed);
}

}  // namespace pmucat::encode
