// The members of each result, listed once for C, Python and JSON.
//
// `for_each_member(result, visit)` calls `visit(name, value, member_of)` for each. `member_of(view)` gives the member
// with that name in a C struct, and can be called only if the struct has one.
#pragma once

#include <pmucat/cpu_rules.hpp>
#include <pmucat/decode.hpp>
#include <pmucat/explain.hpp>
#include <pmucat/list.hpp>
#include <pmucat/metrics.hpp>
#include <pmucat/plan.hpp>
#include <pmucat/regions.hpp>

#include <boost/preprocessor/seq/for_each.hpp>
#include <boost/preprocessor/variadic/to_seq.hpp>

#define PMUCAT_COMPUTED(name, value) visit(#name, value, [](auto& view) -> decltype((view.name)) { return view.name; });
#define PMUCAT_MEMBER(step, result, name) PMUCAT_COMPUTED(name, (result).name)
#define PMUCAT_MEMBERS(...) BOOST_PP_SEQ_FOR_EACH(PMUCAT_MEMBER, result, BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__))

namespace pmucat {

/// The notes' messages as one text, for the outputs that give them so.
[[nodiscard]] inline std::string joined_notes(std::span<const Note> notes, std::string_view separator) {
  std::string text;
  for (const Note& note : notes) text.append(text.empty() ? "" : separator).append(note.message);
  return text;
}

void for_each_member(const Note& result, const auto& visit) { PMUCAT_MEMBERS(code, message, index) }

void for_each_member(const Encoding& result, const auto& visit) {
  // C and Python have the first four words together, and the last apart.
  PMUCAT_COMPUTED(config, (std::array{result.config[0], result.config[1], result.config[2], result.config[3]}))
  PMUCAT_COMPUTED(config4, result.config[4])
  PMUCAT_MEMBERS(pmu, name, type, generic_type, sample_period, freq, bp_type, precise_ip, exclude_user, exclude_kernel,
                 exclude_hv, exclude_idle, exclude_host, exclude_guest, pinned, exclusive, precise_max, sample_read,
                 weak_group, bpf_counter, percore, dont_regroup, cpu, cpu_list, levels_named, modes_named, core,
                 cpu_wide, cpus, accepts_raw, assumed, deprecated, unit, scale, snapshot, per_package, suggested_period,
                 event_index, leader_index)
}

void for_each_member(const FieldValue& result, const auto& visit) { PMUCAT_MEMBERS(name, bits, word, mask, value) }

void for_each_member(const Explanation& result, const auto& visit) {
  PMUCAT_MEMBERS(fields, layout, model, source, version, stands_for, errata)
}

void for_each_member(const EventInfo& result, const auto& visit) {
  PMUCAT_MEMBERS(name, pmu, model, topic, counters, precise, description)
  PMUCAT_COMPUTED(canonical, result.encoding ? pmucat::canonical(*result.encoding) : "")
  PMUCAT_MEMBERS(stands_for, errata)
}

void for_each_member(const PortableInfo& result, const auto& visit) {
  PMUCAT_MEMBERS(name, pmu, model, means, event, close)
  PMUCAT_COMPUTED(canonical, result.encoding ? pmucat::canonical(*result.encoding) : "")
}

void for_each_member(const ModelInfo& result, const auto& visit) {
  PMUCAT_MEMBERS(name, arch, events, version, source, other_names, ids, general_counters, fixed_counters)
}

void for_each_member(const CpuRule& result, const auto& visit) {
  PMUCAT_MEMBERS(model, vendor, family, first_model, last_model, steppings, midr, guess)
}

void for_each_member(const Decoded& result, const auto& visit) {
  PMUCAT_MEMBERS(event, match)
  PMUCAT_COMPUTED(name, result.match == Match::fields ? "" : result.encoding.name)
  PMUCAT_COMPUTED(pmu, result.encoding.pmu)
  PMUCAT_MEMBERS(model)
  PMUCAT_COMPUTED(canonical, result.encoding.pmu.empty() ? "" : pmucat::canonical(result.encoding))
  PMUCAT_COMPUTED(event_index, result.encoding.event_index)
  PMUCAT_COMPUTED(note, joined_notes(result.notes, "; "))
}

void for_each_member(const Placement& result, const auto& visit) {
  PMUCAT_MEMBERS(event, counter, event_index, general, fixed, pmu)
}

void for_each_member(const PmuFit& result, const auto& visit) { PMUCAT_MEMBERS(pmu, fits, reason, placements) }

void for_each_member(const Fit& result, const auto& visit) {
  PMUCAT_MEMBERS(fits, reason, smt, watchdog, pmus, split, split_indices, notes)
}

void for_each_member(const PlannedRun& result, const auto& visit) { PMUCAT_MEMBERS(events, as_written, groups) }

void for_each_member(const Unplanned& result, const auto& visit) { PMUCAT_MEMBERS(events, reason) }

void for_each_member(const Plan& result, const auto& visit) {
  PMUCAT_MEMBERS(fits, reason, smt, watchdog, unplanned, run_of_set, notes)
}

void for_each_member(const Metric& result, const auto& visit) {
  PMUCAT_MEMBERS(name, pmu, unit, scale, formula, threshold, description, groups, level, parent, events, notes)
}

void for_each_member(const MetricValue& result, const auto& visit) {
  PMUCAT_MEMBERS(value, over_threshold, multiplexed, impossible, user_mode, reason)
}

void for_each_member(const MetricRow& result, const auto& visit) { PMUCAT_MEMBERS(time, place, run) }

void for_each_member(const Reading& result, const auto& visit) {
  PMUCAT_MEMBERS(name, value, unit, reason, scaled, supported, includes_kernel, count, scale, enabled, running,
                 event_index, cpu, socket, die, core, thread, cpus)
}

void for_each_member(const RegionValue& result, const auto& visit) {
  PMUCAT_MEMBERS(name, unit, total, per_element, reason)
}

void for_each_member(const RegionRow& result, const auto& visit) { PMUCAT_MEMBERS(name, calls, elements, values) }

}  // namespace pmucat

#undef PMUCAT_MEMBERS
#undef PMUCAT_MEMBER
#undef PMUCAT_COMPUTED
