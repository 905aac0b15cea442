#include "lib/fit/perf_string.hpp"

#include <pmucat/explain.hpp>

#include <algorithm>
#include <cctype>
#include <set>

#include "catalog/name.hpp"
#include "catalog/text.hpp"
#include "lib/encode/fields.hpp"
#include "lib/encode/modifiers.hpp"
#include "lib/machine/generic.hpp"
#include "lib/machine/system.hpp"
#include "lib/syntax/event_text.hpp"
#include "lib/syntax/number.hpp"

namespace pmucat::fitting {
namespace {

using Strings = std::vector<std::string>;

bool has_any_of(std::string_view text, std::string_view characters) {
  return text.find_first_of(characters) != std::string_view::npos;
}

bool is_in_libpfm_dialect(const Encoding& encoding) {
  return encoding.source.system != nullptr && encoding.source.system->options().dialect == Dialect::libpfm;
}

bool is_perfs_name(std::string_view word, const Encoding& encoding) {
  if (syntax::is_raw_code(word)) return word.front() == 'r';
  if (const auto generic = machine::find_generic(word)) {
    // To libpfm, `L1D` is a family of the core PMU.
    if (generic->type == PERF_TYPE_HW_CACHE) return !encode::is_in_layout(encoding);
    return word == catalog::folded(word);
  }
  const catalog::Entry* entry = encode::entry_of(encoding);
  return catalog::same_name(word, encoding.name) &&
         (entry == nullptr || encoding.source.pmu->catalog.traits_of(*entry).origin != catalog::Origin::libpfm);
}

bool is_perfs_term(const syntax::Word& term, const Encoding& encoding) {
  constexpr std::array<std::string_view, 11> common = {"config", "config1", "config2",   "config3", "config4", "cpu",
                                                       "period", "freq",    "metric-id", "percore", "name"};
  const auto* field = encoding.source.pmu->layout().find(term.key);
  return (field != nullptr && field->name == term.key) || std::ranges::count(common, term.key) != 0 ||
         is_perfs_name(term.text(), encoding);
}

/// It says no where it is in doubt, since a canonical string is always right.
bool is_perfs_spelling(const syntax::EventText& text, const Encoding& encoding) {
  if (text.has_blanks || (!text.letters.empty() && !syntax::is_perf_letters(text.letters))) return false;
  if (encoding.bp_type != 0) return text.head.starts_with("mem:");
  if (!text.has_slashes && has_any_of(text.letters, encode::colliding_letters) && is_in_libpfm_dialect(encoding)) {
    return false;
  }
  if (!std::ranges::all_of(text.terms, [&](const syntax::Word& term) { return is_perfs_term(term, encoding); })) {
    return false;
  }
  if (text.head_has_colon) {
    return encoding.type == PERF_TYPE_TRACEPOINT && (text.head == encoding.name || text.head_has_wildcard);
  }
  const bool names_pmu =
      encoding.pmu.find(text.head) != std::string_view::npos || text.head_has_wildcard || text.head == "default_core";
  return is_perfs_name(text.head, encoding) || (text.has_slashes && names_pmu);
}

/// The event's text, with the encoding's alias in the place of a wildcard between its slashes.
std::string with_own_alias(const WrittenEvent& event, const Encoding& encoding) {
  if (encoding.type == PERF_TYPE_TRACEPOINT) return std::string(event.text);
  return syntax::EventText(event.text).with_match(encoding.name);
}

/// The event's own label, or else its text if perf allows that as one. Without a label, perf shows the string.
std::string_view label_for(const WrittenEvent& event) {
  if (!event.label.empty()) return event.label;
  const auto is_allowed = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || has_any_of({&c, 1}, "_.:=-");
  };
  const bool allowed = std::ranges::all_of(event.text, is_allowed) && !syntax::is_digit(event.text.front());
  return allowed ? event.text : "";
}

/// Without what the modifiers after its braces would add a second time.
std::string labelled_canonical(const WrittenEvent& event, Encoding encoding) {
  for (const char letter : event.group_modifiers) {
    if (letter == 'p' && encoding.precise_ip > 0) --encoding.precise_ip;
  }
  if (has_any_of(event.group_modifiers, "D")) encoding.pinned = false;
  if (has_any_of(event.group_modifiers, "e")) encoding.exclusive = false;
  return canonical(encoding, label_for(event));
}

void add_if_new(Strings& strings, std::string text) {
  if (std::ranges::count(strings, text) == 0) strings.push_back(std::move(text));
}

/// How many PMUs share the kind of the encoding's.
std::size_t instances_of_kind(const Encoding& encoding) {
  if (encoding.core || encoding.source.system == nullptr) return 1;
  std::size_t count = 0;
  encoding.source.system->for_each_pmu(
      [&](const machine::Pmu& pmu) { count += kind_of(pmu) == kind_of(*encoding.source.pmu) ? 1 : 0; });
  return count;
}

/// Strings that can all stand in the event's place in its group. Empty if each PMU needs strings of its own.
Strings strings_for(const WrittenEvent& event) {
  if (event.is_added()) return {std::string(event.text)};
  Strings strings;
  const auto perf_reads = [&](const Encoding* one) {
    return is_perfs_spelling(syntax::EventText(with_own_alias(event, *one)), *one);
  };
  if (std::ranges::all_of(event.encodings, perf_reads)) {
    for (const Encoding* encoding : event.encodings) add_if_new(strings, with_own_alias(event, *encoding));
    return strings;
  }
  std::set<const machine::Pmu*> pmus;
  for (const Encoding* encoding : event.encodings) pmus.insert(encoding->source.pmu);
  const Encoding& first = *event.encodings.front();
  for (const Encoding* encoding : event.encodings) {
    if (kind_of(*encoding->source.pmu) != kind_of(*first.source.pmu)) return {};
    Encoding on_kind = *encoding;
    if (pmus.size() > 1) on_kind.pmu = kind_of(*first.source.pmu);
    add_if_new(strings, labelled_canonical(event, on_kind));
  }
  // The name of a kind reaches all its instances, so they must all have the same encodings.
  const bool alike = pmus.size() == 1 || (pmus.size() == instances_of_kind(first) &&
                                          strings.size() * pmus.size() == event.encodings.size());
  return alike ? strings : Strings();
}

std::string list_of(const Strings& strings, bool braces, std::string_view modifiers = {}) {
  std::string text;
  for (const std::string& one : strings) text.append(text.empty() ? "" : ",").append(one);
  if (!braces && modifiers.empty()) return text;
  return '{' + text + (modifiers.empty() ? "}" : "}:") + std::string(modifiers);
}

/// A group for each PMU, all in canonical strings.
std::string parts_for_each_pmu(std::span<const WrittenEvent> events, const Members& group,
                               std::span<const Encoding> encodings) {
  Strings parts;
  Strings part;
  for (std::size_t i = 0; i < encodings.size(); ++i) {
    const auto made_it = [&](std::size_t member) { return events[member].index == encodings[i].event_index; };
    const WrittenEvent& event = events[*std::ranges::find_if(group, made_it)];
    part.push_back(labelled_canonical(event, encodings[i]));
    if (i + 1 < encodings.size() && encodings[i + 1].leader_index == encodings[i].leader_index) continue;
    parts.push_back(list_of(part, part.size() > 1, event.group_modifiers));
    part.clear();
  }
  return list_of(parts, false);
}

}  // namespace

std::string perf_string(std::span<const WrittenEvent> events, const Members& group,
                        std::span<const Encoding> encodings) {
  Strings all;
  for (const std::size_t member : group) {
    const Strings own = strings_for(events[member]);
    if (own.empty()) return parts_for_each_pmu(events, group, encodings);
    all.insert(all.end(), own.begin(), own.end());
  }
  return list_of(all, group.size() > 1, events[group.front()].group_modifiers);
}

}  // namespace pmucat::fitting
