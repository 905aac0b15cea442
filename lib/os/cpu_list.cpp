#include "lib/os/cpu_list.hpp"

#include "lib/syntax/number.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::os {

std::optional<CpuSet> parse_cpu_list(std::string_view text) {
  CpuSet cpus;
  for (const std::string_view range : syntax::split(text, ",")) {
    const auto first = syntax::parse_number(range.substr(0, range.find('-')), {});
    const auto last = syntax::parse_number(range.substr(range.find('-') + 1), {});
    if (!first || !last || *first > *last || *last >= most_cpus) return std::nullopt;
    cpus |= ~CpuSet() >> (most_cpus - 1 - (*last - *first)) << *first;
  }
  return cpus.any() ? std::optional(cpus) : std::nullopt;
}

std::string to_string(const CpuSet& cpus) {
  std::string text;
  for (std::size_t cpu = 0; cpu < most_cpus; ++cpu) {
    if (!cpus[cpu]) continue;
    const std::size_t first = cpu;
    while (cpu + 1 < most_cpus && cpus[cpu + 1]) ++cpu;
    text.append(text.empty() ? "" : ",").append(std::to_string(first));
    if (cpu > first) text.append("-").append(std::to_string(cpu));
  }
  return text;
}

}  // namespace pmucat::os
