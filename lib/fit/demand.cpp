#include "lib/fit/demand.hpp"

#include <algorithm>

#include "lib/encode/fields.hpp"
#include "lib/encode/table_events.hpp"

namespace pmucat::fitting {
namespace {

using catalog::Case;
using catalog::CounterRule;
using catalog::RuleKind;

}  // namespace

PmuCounters::PmuCounters(const machine::Pmu& pmu, const Conditions& conditions, Case in_case)
    : pmu_(pmu), rules_(pmu), conditions_(conditions), case_(in_case) {
  unsigned count = 0;
  if (!pmu.tables.empty()) {
    const catalog::Table& table = *pmu.tables.front();
    doubled_ = table.general_counters_smt_off != 0 && !conditions.smt &&
               (!conditions.smt_in_firmware || in_case == Case::best);
    count = doubled_ ? table.general_counters_smt_off : table.general_counters;
  }
  if (const CounterRule* rule = rules_.find(RuleKind::general, {})) count = static_cast<unsigned>(rule->value);
  if (conditions.core_counters != 0 && pmu.core) count = conditions.core_counters;
  if (conditions.counters != 0) count = conditions.counters;
  if (count == 0) count = in_case == Case::best ? machine::first_fixed_counter : 1;
  general_ = (std::uint64_t{1} << count) - 1;
}

std::optional<Demand> PmuCounters::watchdog() const {
  if (!conditions_.watchdog || rules_.find(RuleKind::watchdog, {}) == nullptr) return std::nullopt;
  return demand_of({.type = PERF_TYPE_HARDWARE, .config = {PERF_COUNT_HW_CPU_CYCLES}, .core = true},
                   "the NMI watchdog");
}

Demand PmuCounters::demand_of(const Encoding& encoding, std::string_view event) const {
  Demand base{.event = event,
              .refusal = rules_.refusal(encoding),
              .vendor_counters = stated_for(encoding),
              .sampled = encoding.sample_period != 0 || encoding.precise_ip != 0,
              .has_frequency = encoding.freq};
  if (pmu_.folder.empty() && !pmu_.tables.empty() && pmu_.tables.front()->no_driver)
    base.refusal = "is on a PMU that Linux's driver lacks on this CPU";
  machine::RuleQuery query = rules_.query_for(encoding);
  query.smt = conditions_.smt;
  query.in_case = case_;
  if (const auto generic = machine::generic_of(encoding); generic && !rules_.config_of(*generic)) {
    const CounterRule* unmapped = rules_.find(RuleKind::unmapped, query);
    base.counters = (unmapped != nullptr ? unmapped->counters : all_general) & (general_ | ~all_general);
    return base;
  }

  Demand demand = with_code(base, query);
  for (const std::uint64_t code : other_codes(query)) {
    query.config[0] = code;
    demand.alternatives.push_back(with_code(base, query));
  }
  return demand;
}

Demand PmuCounters::with_code(Demand demand, const machine::RuleQuery& query) const {
  demand.code = query.config[0];
  demand.metric = rules_.find(RuleKind::metric, query);
  if (demand.metric != nullptr) demand.plain = query.config == detail::Config{demand.metric->words[0].first};
  demand.doubt = rules_.find(RuleKind::doubt, query);
  demand.forwarded = rules_.find(RuleKind::forwarded, query);
  demand.needs_no_counter =
      demand.metric != nullptr || demand.forwarded != nullptr || rules_.find(RuleKind::free, query) != nullptr;
  if (demand.needs_no_counter) return demand;

  demand.counters = counters_for(query, demand.vendor_counters) & (general_ | ~all_general);
  if (const CounterRule* limit = rules_.find(RuleKind::limit, query)) demand.counters &= limit->counters;
  demand.pair = rules_.find(RuleKind::pair, query) != nullptr;
  demand.registers = registers_for(query);
  demand.partner = rules_.find(RuleKind::partner, query);
  const CounterRule* reload = rules_.find(RuleKind::reload, query);
  if (reload != nullptr && query.config[reload->word] != 0) demand.reload = reload;
  return demand;
}

/// The driver's rule is what schedules an event. Where it is not known, the vendor's table stands in.
std::uint64_t PmuCounters::counters_for(const machine::RuleQuery& query, std::uint64_t vendor_counters) const {
  if (const CounterRule* rule = rules_.find(RuleKind::counters, query)) return rule->counters;
  return vendor_counters != 0 ? vendor_counters : guess_from_table(query.config);
}

/// For each kind of register, the first rule decides. One with no registers says that the event needs none.
std::vector<RegisterNeed> PmuCounters::registers_for(const machine::RuleQuery& query) const {
  std::vector<RegisterNeed> needs;
  const auto rules = rules_.find_all(RuleKind::shared, query);
  for (const CounterRule* rule : rules) {
    if (rule->registers == 0 || *std::ranges::find(rules, rule->text, &CounterRule::text) != rule) continue;
    RegisterNeed need{machine::text_of(*rule), query.config[rule->word] & rule->value};
    for (unsigned index = 0; index < rule->registers; ++index) {
      if ((need.value & ~rule->holds[index]) == 0) need.registers |= 1U << index;
    }
    needs.push_back(need);
  }
  return needs;
}

std::vector<std::uint64_t> PmuCounters::other_codes(const machine::RuleQuery& query) const {
  std::vector<std::uint64_t> codes;
  for (const CounterRule* own : rules_.find_all(RuleKind::alternative, query)) {
    for (const CounterRule* other : rules_.all()) {
      const std::uint64_t code = other->words[0].first;
      if (other != own && other->line == own->line && std::ranges::count(codes, code) == 0) codes.push_back(code);
    }
  }
  return codes;
}

std::uint64_t PmuCounters::stated_for(const catalog::Entry& entry) const {
  const catalog::Traits& traits = pmu_.catalog.traits_of(entry);
  return doubled_ ? traits.counters_smt_off : traits.counters;
}

std::uint64_t PmuCounters::stated_for(const Encoding& encoding) const {
  const catalog::Name* name = encode::is_in_layout(encoding) ? pmu_.catalog.find(encoding.name) : nullptr;
  const catalog::Entry* entry = name != nullptr ? pmu_.find(*name) : nullptr;
  const auto named = entry != nullptr ? encode::encoding_of({&pmu_, name, entry}) : std::nullopt;
  // Terms may have made it another event.
  return named && ((named->config[0] ^ encoding.config[0]) & 0xffff) == 0 ? stated_for(*entry) : 0;
}

/// At best any counter, and at worst those that all events with the same code, or else all events, can take.
std::uint64_t PmuCounters::guess_from_table(const detail::Config& config) const {
  // Most vendors state none, and a search of the table for each event would be slow.
  const auto states_counters = [&](const machine::PmuEvent& event) { return stated_for(*event.entry) != 0; };
  if (!table_states_counters_)
    table_states_counters_ = std::ranges::any_of(encode::table_events(pmu_), states_counters);
  if (!*table_states_counters_) return all_general;

  auto events = encode::events_with_code(pmu_, config);
  const bool same_code = !events.empty();
  if (!same_code) events = encode::table_events(pmu_);
  std::uint64_t any = 0;
  std::uint64_t all = all_general;
  for (const machine::PmuEvent& event : events) {
    const std::uint64_t stated = stated_for(*event.entry) & all_general;
    any |= stated;
    if (stated != 0) all &= stated;
  }
  if (case_ == Case::worst) return all != 0 ? all : 1;
  return same_code && any != 0 ? any : all_general;
}

}  // namespace pmucat::fitting
