#include "lib/machine/pmu_rules.hpp"

#include <linux/perf_event.h>

#include <algorithm>
#include <bit>

#include "catalog/cpu.hpp"
#include "catalog/text.hpp"
#include "lib/os/files.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::machine {
namespace {

using catalog::CounterRule;
using catalog::RuleKind;

bool is_for(const CounterRule& rule, RuleKind kind, const RuleQuery& query) {
  if (rule.kind != kind || (rule.only_in != catalog::Case::both && rule.only_in != query.in_case)) return false;
  if (query.precise < rule.precise || (rule.smt && !query.smt)) return false;
  if (rule.with != 0 && (rule.with & query.settings) == 0) return false;
  if (rule.any_of != 0 && (rule.any_of & query.config[0]) == 0) return false;
  if (rule.period_below != 0 && (query.period == 0 || query.period >= rule.period_below)) return false;
  if (kind == RuleKind::unmapped && !text_of(rule).empty() && !catalog::matches_any(text_of(rule), query.generic))
    return false;
  return rule.words[0].holds(query.config[0]) && rule.words[1].holds(query.config[1]);
}

/// Whether the PMU has an `events/` folder, and no event in it has the code.
bool sysfs_leaves_out(const Pmu& pmu, const detail::Config& config) {
  const auto has_code = [&](const std::string& name) { return pmu.find_alias(name)->config[0] == config[0]; };
  return !pmu.alias_names().empty() && std::ranges::none_of(pmu.alias_names(), has_code);
}

unsigned settings_of(const Encoding& encoding) {
  unsigned settings = 0;
  if (encoding.sample_period != 0) settings |= encoding.freq ? catalog::with_frequency : catalog::with_period;
  if (encoding.config[2] != 0) settings |= catalog::with_config2;
  if (encoding.exclude_user || encoding.exclude_kernel || encoding.exclude_hv || encoding.exclude_idle ||
      encoding.exclude_host || encoding.exclude_guest) {
    settings |= catalog::with_exclusion;
  }
  return settings;
}

/// Why the PMU's sysfs rules out a precise level, as in most virtual machines; empty if it does not.
std::string above_max_precise(const Pmu& pmu, unsigned level) {
  if (level == 0 || pmu.folder.empty()) return {};
  const auto highest = os::read_number(pmu.folder + "/caps/max_precise", 3);
  if (!highest || level <= *highest) return {};
  if (*highest == 0) return "is precise, and this machine has no precise events";
  return "has :" + std::string(level, 'p') +
         ", and this machine's highest precise level is :" + std::string(*highest, 'p');
}

std::string ranges_text(std::uint64_t bits) {
  std::string text;
  while (bits != 0) {
    const int first = std::countr_zero(bits);
    const int count = std::countr_one(bits >> first);
    text += (text.empty() ? "" : ",") + std::to_string(first);
    if (count > 1) text += '-' + std::to_string(first + count - 1);
    bits &= bits + (std::uint64_t{1} << first);
  }
  return text;
}

std::vector<const CounterRule*> rules_for(const Pmu& pmu) {
  const catalog::CounterRules all = catalog::builtin_counter_rules();
  // Of an Arm core with no table of its own, the name that the driver gives it says the most.
  const bool by_name = pmu.tables.empty() || (!pmu.folder.empty() && model_of(pmu) == catalog::arm_architecture);
  const catalog::Table* table = by_name ? nullptr : pmu.tables.front();
  const std::span<const catalog::Table> builtin = catalog::builtin().tables;
  std::vector<std::uint16_t> chosen;
  if (table != nullptr && pmu.catalog.tables.data() == builtin.data()) {
    const catalog::Range range = all.of_table[table - builtin.data()];
    chosen.assign(all.chosen.begin() + range.first, all.chosen.begin() + range.first + range.count);
  } else {
    chosen = choose_rules(all, table != nullptr ? facts_of(pmu.catalog, *table) : catalog::Facts{"", "", "", pmu.name},
                          pmu.core);
  }
  std::vector<const CounterRule*> rules;
  rules.reserve(chosen.size());
  for (const std::uint16_t index : chosen) rules.push_back(&all.rows[index]);
  return rules;
}

}  // namespace

std::optional<Generic> generic_of(const Encoding& encoding) {
  const std::uint32_t type = encoding.generic_type.value_or(encoding.type.value_or(PERF_TYPE_RAW));
  if (!encoding.core || (type != PERF_TYPE_HARDWARE && type != PERF_TYPE_HW_CACHE)) return std::nullopt;
  return Generic{type, encoding.config[0] & 0xffff'ffff};
}

PmuRules::PmuRules(const Pmu& pmu) : pmu_(pmu), rules_(pmu.counter_rules_.get([&] { return rules_for(pmu); })) {}

const CounterRule* PmuRules::find(RuleKind kind, const RuleQuery& query) const {
  const auto found = std::ranges::find_if(rules_, [&](const CounterRule* rule) { return is_for(*rule, kind, query); });
  return found != rules_.end() ? *found : nullptr;
}

std::vector<const CounterRule*> PmuRules::find_all(RuleKind kind, const RuleQuery& query) const {
  std::vector<const CounterRule*> found;
  for (const CounterRule* rule : rules_) {
    if (is_for(*rule, kind, query)) found.push_back(rule);
  }
  return found;
}

std::optional<detail::Config> PmuRules::config_of(Generic event) const {
  const catalog::CounterRules all = catalog::builtin_counter_rules();
  const std::string_view name = name_of(event);
  for (const CounterRule* rule : find_all(RuleKind::generic, {})) {
    for (const catalog::GenericCode& code : all.codes_of(*rule)) {
      if (all.text(code.event) != name) continue;
      const detail::Config config{code.config, code.config1};
      if (find(RuleKind::listed, {config}) == nullptr || !sysfs_leaves_out(pmu_, config)) return config;
    }
  }
  return std::nullopt;
}

bool PmuRules::lacks(Generic event) const {
  // The rules hold no code for a cache event that has no name.
  if (event.type == PERF_TYPE_SOFTWARE || name_of(event).empty()) return false;
  const auto config = config_of(event);
  // Some drivers refuse their own code, as Sandy Bridge's does for LLC-load-misses.
  return config ? stray_bits({*config}) != 0 : find(RuleKind::missing, {}) != nullptr;
}

std::uint64_t PmuRules::dropped_filter_bits(const detail::Config& config) const {
  if (std::ranges::find(rules_, RuleKind::filter, &CounterRule::kind) == rules_.end()) return 0;
  std::uint64_t dropped = config[1];
  for (const CounterRule* rule : find_all(RuleKind::filter, {config})) dropped &= ~rule->value;
  return dropped;
}

std::uint64_t PmuRules::stray_bits(const RuleQuery& query) const {
  const CounterRule* shared = find(RuleKind::shared, query);
  if (shared == nullptr || shared->registers == 0) return 0;
  return query.config[shared->word] & shared->value & ~shared->holds[shared->own_register];
}

RuleQuery PmuRules::query_for(const Encoding& encoding) const {
  RuleQuery query{.config = encoding.config,
                  .precise = encoding.precise_ip,
                  .period = encoding.freq ? 0 : encoding.sample_period,
                  .settings = settings_of(encoding)};
  if (const auto generic = generic_of(encoding)) {
    query.generic = name_of(*generic);
    const detail::Config code = config_of(*generic).value_or(detail::Config{});
    query.config[0] = code[0];
    if (code[1] != 0) query.config[1] = code[1];
  }
  return query;
}

std::string PmuRules::refusal(const Encoding& encoding) const {
  const auto generic = generic_of(encoding);
  if (generic && lacks(*generic)) return "is a generic event that this PMU's driver lacks";

  const RuleQuery query = query_for(encoding);
  const CounterRule* refused = find(RuleKind::refused, query);
  if (refused != nullptr && !text_of(*refused).empty()) return std::string(text_of(*refused));

  for (const CounterRule* rule : rules_) {
    if (rule->kind != RuleKind::metric) continue;
    const bool is_topdown = rule->words[0].holds(query.config[0]) || query.config[0] == rule->value;
    if (is_topdown && !pmu_.folder.empty() && !pmu_.alias_names().empty() && pmu_.find_alias(text_of(*rule)) == nullptr)
      return "needs the counter for " + std::string(text_of(*rule)) + ", which this machine lacks";
  }

  if (const std::uint64_t stray = stray_bits(query); stray != 0) {
    return "sets the bits " + syntax::hex(stray) + ", which the driver refuses in its " +
           std::string(text_of(*find(RuleKind::shared, query))) + " register";
  }
  return find(RuleKind::forwarded, query) != nullptr ? "" : above_max_precise(pmu_, query.precise);
}

std::string counters_text(std::uint64_t counters) {
  const std::string fixed = ranges_text(counters >> first_fixed_counter);
  const std::string general = ranges_text(counters & 0xffff'ffff);
  if (fixed.empty()) return general.empty() ? "" : "general " + general;
  return "fixed " + fixed + (general.empty() ? "" : ", general " + general);
}

}  // namespace pmucat::machine
