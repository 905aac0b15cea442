#include "lib/fit/leaders.hpp"

#include <pmucat/plan.hpp>

#include <algorithm>

#include "catalog/text.hpp"
#include "lib/machine/pmu_rules.hpp"

namespace pmucat::fitting {
namespace {

/// perf's modifiers for the levels that an encoding counts; empty for all.
std::string level_letters(const Encoding& encoding) {
  std::string letters;
  if (encoding.exclude_user || encoding.exclude_kernel || encoding.exclude_hv) {
    if (!encoding.exclude_user) letters += 'u';
    if (!encoding.exclude_kernel) letters += 'k';
    if (!encoding.exclude_hv) letters += 'h';
  }
  if (encoding.exclude_host) letters += 'G';
  if (encoding.exclude_guest) letters += 'H';
  if (encoding.exclude_idle) letters += 'I';
  return letters;
}

/// It counts where and when the metric does.
Encoding leader_of(const Encoding& metric, const catalog::CounterRule& rule) {
  Encoding leader = metric;
  leader.config = {rule.value};
  leader.name = machine::text_of(rule);
  leader.unit = "";
  leader.scale = 1;
  leader.sample_period = leader.precise_ip = 0;
  leader.freq = leader.pinned = leader.exclusive = leader.dont_regroup = leader.sample_read = false;
  leader.span = leader.label = {};
  leader.event_index = added_event;
  return leader;
}

std::string spelling_of(const Encoding& leader) {
  const std::string name(leader.name);
  const std::string letters = level_letters(leader);
  const std::string cpus = leader.cpu ? std::to_string(*leader.cpu) : std::string(leader.cpu_list);
  if (cpus.empty() && !leader.source.pmu->hybrid) return letters.empty() ? name : name + ':' + letters;
  std::string terms = name;
  // A list of CPUs is written as one term for each range.
  for (const std::string_view range : catalog::split(cpus, ",")) terms.append(",cpu=").append(range);
  return std::string(leader.pmu) + '/' + terms + '/' + letters;
}

}  // namespace

bool same_levels(const Encoding& one, const Encoding& other) { return level_letters(one) == level_letters(other); }

void AddedLeaders::add_to(std::vector<WrittenEvent>& events) {
  std::vector<WrittenEvent> leaders;
  for (const WrittenEvent& event : events) {
    for (const Encoding* encoding : event.encodings) {
      if (!encoding->core) continue;
      const machine::Pmu& pmu = *encoding->source.pmu;
      const auto* rule = machine::PmuRules(pmu).find(catalog::RuleKind::metric, {encoding->config});
      if (rule == nullptr) continue;
      const Encoding& leader = encodings_.emplace_back(leader_of(*encoding, *rule));
      const std::string& text = texts_.emplace_back(spelling_of(leader));
      const auto is_same = [&](const WrittenEvent& other) {
        return other.text == text && other.group_modifiers == event.group_modifiers;
      };
      if (std::ranges::none_of(leaders, is_same))
        leaders.push_back(
            {.index = added_event, .text = text, .group_modifiers = event.group_modifiers, .encodings = {&leader}});
    }
  }
  events.insert(events.end(), leaders.begin(), leaders.end());
}

}  // namespace pmucat::fitting
