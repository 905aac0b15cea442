#include "lib/metric/file_events.hpp"

#include <linux/perf_event.h>

#include <algorithm>

#include "lib/machine/pmu_name.hpp"
#include "lib/metric/compiler.hpp"
#include "lib/metric/events.hpp"

namespace pmucat::metric {
namespace {

bool is_either_software_event(const Encoding& encoding, std::uint64_t first, std::uint64_t second) {
  return encoding.type == PERF_TYPE_SOFTWARE && (encoding.config[0] == first || encoding.config[0] == second);
}

bool is_clock(const Encoding& encoding) {
  return is_either_software_event(encoding, PERF_COUNT_SW_TASK_CLOCK, PERF_COUNT_SW_CPU_CLOCK);
}

bool happens_only_in_kernel(const Encoding& encoding) {
  return is_either_software_event(encoding, PERF_COUNT_SW_CONTEXT_SWITCHES, PERF_COUNT_SW_CPU_MIGRATIONS);
}

/// "uncore_imc" for "uncore_imc_1"; any other name stays as it is.
std::string_view family_of(std::string_view pmu) {
  const std::size_t last = pmu.rfind('_');
  const bool numbered = last != std::string_view::npos && machine::is_instance(pmu, pmu.substr(0, last));
  return numbered ? pmu.substr(0, last) : pmu;
}

/// A key that is equal for encodings whose counts mean one thing.
std::string key_of(std::span<const Encoding> given, bool user_mode = false) {
  std::vector<Encoding> encodings(given.begin(), given.end());
  for (Encoding& one : encodings) {
    // Arm's only core PMU has many names, such as armv8_pmuv3_0.
    if (one.core && one.source.system->cores().size() == 1) one.pmu = "cpu";
    // Both clocks give the time that was counted, with the kernel's part, whatever levels they are asked for.
    if (!is_clock(one)) continue;
    one.config[0] = PERF_COUNT_SW_TASK_CLOCK;
    one.exclude_user = one.exclude_kernel = one.exclude_hv = user_mode = false;
  }
  return encoding_key(encodings, user_mode) + (encodings.front().percore ? " percore" : "");
}

std::string key_on_any_instance(Encoding encoding) {
  encoding.pmu = family_of(encoding.pmu);
  encoding.type.reset();
  return key_of({&encoding, 1});
}

}  // namespace

Result<EventId> FileEvents::add(const CountLine& line) {
  const auto [known, is_new] = by_text_and_pmu_.try_emplace({line.event, line.pmu}, events_.size());
  if (!is_new) return known->second;
  if (by_text_and_pmu_.size() > max_inputs) {
    return Error{Code::too_many_events, "the counts are of more than " + std::to_string(max_inputs) + " events"};
  }
  Event event{line.event};
  if (const auto encoded = machine_.encode_all(line.event)) event.encodings.assign(encoded->begin(), encoded->end());
  // The line of "cycles [cpu_atom]" or "unc_m_clockticks [uncore_imc_1]" has only that PMU's part of the count.
  const bool is_part = !line.pmu.empty() && line.pmu != "cpu" && line.pmu != "software" && line.pmu != "tool";
  const auto is_elsewhere = [&](const Encoding& one) {
    return is_part && one.pmu != line.pmu && !machine::is_instance(line.pmu, one.pmu) &&
           (!one.core || one.source.system->cores().size() != 1);
  };
  std::erase_if(event.encodings, is_elsewhere);
  if (is_part && event.encodings.size() == 1) event.encodings.front().pmu = known->first.second;
  if (!is_part) known->second = by_spelling_.try_emplace(spelling_key(line.event), events_.size()).first->second;
  const EventId id = known->second;
  if (id != events_.size()) return id;

  if (!event.encodings.empty()) {
    const Encoding& first = event.encodings.front();
    by_encoding_.try_emplace(key_of(event.encodings), id);
    if (event.encodings.size() == 1 && first.cpu_wide && family_of(first.pmu) != first.pmu) {
      by_instance_[key_on_any_instance(first)].try_emplace(std::string(first.pmu), id);
    }
    const bool has_levels = first.core || (first.type == PERF_TYPE_SOFTWARE && !happens_only_in_kernel(first));
    if (has_levels && first.exclude_kernel) has_user_only_ = true;
    if (has_levels && !first.exclude_kernel && !is_clock(first)) has_kernel_ = true;
  }
  events_.push_back(std::move(event));
  return id;
}

Match FileEvents::find(const Input& input) const {
  if (input.kind == Input::Kind::literal) return {};
  const std::string spelling = spelling_key(input.text);
  if (const auto same = by_spelling_.find(spelling); same != by_spelling_.end()) return {{same->second}};
  if (!input.encodings.empty()) return find_encoded(input.encodings);
  const auto limited = by_spelling_.find(spelling + "u");
  const bool is_event = input.kind == Input::Kind::event;
  if (limited == by_spelling_.end() || (is_event && !in_user_mode())) return {};
  return {{limited->second}, is_event};
}

Match FileEvents::find_encoded(std::span<const Encoding> encodings) const {
  if (auto events = counts_of(encodings, false); !events.empty()) return {std::move(events)};
  auto limited = counts_of(encodings, true);
  if (limited.empty()) return {};
  const std::string& text = events_[limited.front()].text;
  if (happens_only_in_kernel(encodings.front())) {
    return {.reason = text + " leaves out the kernel, where all of these happen"};
  }
  if (!in_user_mode()) return {.reason = text + " leaves out the kernel, and other counts do not"};
  return {std::move(limited), true};
}

std::vector<EventId> FileEvents::counts_of(std::span<const Encoding> encodings, bool user_mode) const {
  if (const auto whole = by_encoding_.find(key_of(encodings, user_mode)); whole != by_encoding_.end()) {
    return {whole->second};
  }
  const auto instances = by_instance_.find(key_on_any_instance(encodings.front()));
  if (user_mode || instances == by_instance_.end()) return {};
  std::vector<EventId> events;
  // Without a sysfs there is one encoding for all instances, and only the file says which there are.
  if (encodings.size() == 1 && family_of(encodings.front().pmu) == encodings.front().pmu) {
    for (const auto& [pmu, event] : instances->second) events.push_back(event);
    return events;
  }
  for (const Encoding& one : encodings) {
    const auto found = instances->second.find(std::string(one.pmu));
    if (found == instances->second.end()) return {};
    events.push_back(found->second);
  }
  return events;
}

}  // namespace pmucat::metric
