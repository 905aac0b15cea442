#include "lib/encode/request.hpp"

#include <algorithm>

#include "lib/os/cpu_list.hpp"
#include "lib/syntax/number.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::encode {
namespace {

/// The CPUs that one term names; none if it names all there are.
Result<os::CpuSet> cpus_in(const machine::System& system, const syntax::Word& term) {
  const std::string range = "CPUs are numbered from 0 to " + std::to_string(os::most_cpus - 1);
  if (!term.value.empty() && syntax::is_digit(term.value.front())) {
    if (const auto cpus = os::parse_cpu_list(term.value)) return *cpus;
    return Error{Code::out_of_range, "'cpu' takes a CPU or a range such as 4-7; " + range, term.value_span()};
  }
  const machine::Pmu* named = nullptr;
  system.for_each_pmu([&](const machine::Pmu& pmu) {
    if (catalog::same_name(pmu.name, term.value)) named = &pmu;
  });
  if (named == nullptr) {
    return Error{Code::unknown_pmu, syntax::quoted(term.value) + " is neither a CPU's number nor a PMU's name",
                 term.value_span()};
  }
  if (named->core && !named->hybrid && named->layout().cpus.empty()) return os::CpuSet();
  if (const auto cpus = os::parse_cpu_list(named->layout().cpus)) return *cpus;
  return Error{Code::unsupported, "no sysfs tells which CPUs " + named->name + " has; give their numbers",
               term.value_span()};
}

}  // namespace

Result<void> read_cpu_terms(const machine::System& system, syntax::Words terms, Request& request) {
  os::CpuSet united;
  const auto is_cpu_term = [](const syntax::Word& term) { return catalog::same_name(term.key, "cpu"); };
  bool all = false;
  for (const syntax::Word& term : terms) {
    if (!is_cpu_term(term)) continue;
    if (request.cpu) return Error{Code::conflict, "give the CPUs as terms or as a modifier, not both", term.span()};
    const auto cpus = cpus_in(system, term);
    // With no sysfs, `cpu=cpu_core` is kept as it is, for the machine that counts to look up.
    const bool lacks_sysfs = !cpus && cpus.error().code == Code::unsupported && system.sysfs().empty();
    if (lacks_sysfs && std::ranges::count_if(terms, is_cpu_term) == 1) {
      request.cpu_list = system.keep(catalog::folded(term.value));
      return {};
    }
    if (!cpus) return cpus.error();
    united |= *cpus;
    all |= cpus->none();
  }
  if (all) return {};
  if (united.count() > 1) {
    request.cpu_list = system.keep(os::to_string(united));
    return {};
  }
  for (request.cpu = 0; !united[*request.cpu];) ++*request.cpu;
  return {};
}

}  // namespace pmucat::encode
