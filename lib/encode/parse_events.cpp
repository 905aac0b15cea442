// Events from text: the encoder's, and those that it refuses but that a list may still hold.
#include <algorithm>
#include <map>

#include "catalog/name.hpp"
#include "catalog/text.hpp"
#include "lib/encode/encode.hpp"
#include "lib/encode/levels.hpp"
#include "lib/syntax/event_text.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat {
namespace {

/// Finding out why an event is refused is slow.
constexpr std::size_t most_without_counter = 1024;

/// `duration_time`, `tool/duration_time/` and the like, with an optional `name=`. perf writes `:u` after each event
/// when it falls back to user mode, so that is taken too.
std::optional<Event> time_event(const syntax::Event& slices) {
  const auto is = [](const syntax::Word& word, std::string_view key) {
    return !word.has_value && catalog::same_name(word.key, key);
  };
  std::vector<syntax::Word> words;
  for (const syntax::Words part : {slices.prefix, slices.chain, slices.terms, slices.suffix}) {
    words.insert(words.end(), part.begin(), part.end());
  }
  if (slices.has_terms && is(words.front(), "tool")) words.erase(words.begin());
  if (!words.empty() && is(words.back(), "u")) words.pop_back();

  Event event;
  if (words.size() == 2 && words[1].has_value && catalog::same_name(words[1].key, "name")) {
    event.label = words[1].value;
    words.pop_back();
  }
  if (words.size() != 1) return std::nullopt;
  if (is(words[0], "duration_time")) event.kind = Event::Kind::duration_time;
  if (is(words[0], "user_time")) event.kind = Event::Kind::user_time;
  if (is(words[0], "system_time")) event.kind = Event::Kind::system_time;
  return event.kind != Event::Kind::counter ? std::optional(event) : std::nullopt;
}

/// `subsystem:event`, with nothing like it but other tracepoints. Kernels differ in those by as little as a typo does.
bool names_tracepoint(const syntax::Event& slices, const Error& error) {
  if (!slices.prefix.empty() || slices.chain.size() < 2 || slices.chain[1].separator != ':') return false;
  const syntax::Word& name = slices.chain[1];
  const bool is_modifier = name.has_value || syntax::is_perf_letters(name.key);
  const std::string subsystem = std::string(slices.chain[0].key) + ':';
  const auto is_tracepoint = [&](const std::string& other) { return other.starts_with(subsystem); };
  return !is_modifier && std::ranges::all_of(error.suggestions, is_tracepoint);
}

/// Whether the refusal is of another machine's event, and not of a slip of the pen.
bool is_lacking(const syntax::Event& slices, const Error& error) {
  if (error.code == Code::unknown_event) return names_tracepoint(slices, error);
  // For `cpu_core/cycles/` on AMD the error suggests this machine's core PMU, though nothing is misspelt.
  const catalog::Catalog& known = catalog::builtin();
  const std::string_view pmu = slices.chain[0].key;
  const bool names_core_pmu = pmu.starts_with("armv") || std::ranges::any_of(known.tables, [&](const auto& table) {
                                return table.core && known.text(table.pmu) == pmu;
                              });
  return error.code == Code::not_on_this_cpu || error.code == Code::pmu_absent ||
         (error.code == Code::unknown_pmu && (error.suggestions.empty() || names_core_pmu));
}

/// What follows the `}:` of each event's braces, by the event's offset.
std::map<std::size_t, Span> group_modifiers_in(std::string_view text) {
  std::map<std::size_t, Span> modifiers;
  syntax::EventList list;
  if (text.find('}') == std::string_view::npos || !list.parse(text)) return modifiers;
  for (std::size_t i = 0; i < list.item_count(); ++i) {
    const syntax::Item item = list.item(i);
    for (std::size_t member = 0; member < item.event_count && !item.modifiers.empty(); ++member) {
      modifiers[list.event(item.first_event + member).span.offset] = syntax::span_of(item.modifiers);
    }
  }
  return modifiers;
}

/// A report has only the label, so that gets `:u` too.
void add_user_level(Event& event) {
  const std::vector<syntax::Word> terms = syntax::EventText(event.text).terms;
  const auto is_label = [](const syntax::Word& term) { return term.has_value && catalog::same_name(term.key, "name"); };
  if (const auto term = std::ranges::find_if(terms, is_label); term != terms.end()) {
    const Span value = term->value_span();
    const char before = event.text[value.offset - 1];
    const std::string quote = before == '\'' || before == '"' ? "" : "'";
    event.label = syntax::EventText(event.label).with_letter('u');
    event.text.replace(value.offset, value.length, quote + event.label + quote);
  }
  event.text = syntax::EventText(event.text).with_letter('u');
}

}  // namespace

Result<Events> Events::parse(const Machine& machine, std::string_view text, const ParseOptions& options) {
  return encode::parse_events(machine, text, options, [](std::string_view) { return false; });
}

Events encode::in_user_mode(const Events& events) {
  std::vector<Encoding> encodings(events.begin(), events.end());
  std::vector<Event> list(events.list().begin(), events.list().end());
  for (Event& event : list) {
    if (event.kind != Event::Kind::counter) continue;
    const Encoding& first = events[event.encodings.front()];
    if (first.levels_named || !encode::counts_in_user_mode(first)) continue;
    add_user_level(event);
    for (const std::size_t i : event.encodings) {
      encodings[i].exclude_kernel = encodings[i].exclude_hv = encodings[i].levels_named = true;
    }
  }
  return rewritten(make_events(events.machine(), events.text(), encodings, std::move(list)));
}

Result<Events> encode::parse_events(const Machine& machine, std::string_view text, const ParseOptions& options,
                                    const std::function<bool(std::string_view)>& is_claimed) {
  std::vector<Event> list;
  const std::map<std::size_t, Span> group_modifiers = group_modifiers_in(text);
  const encode::Excuse excuse = [&](const syntax::Event& slices, Error& error) {
    std::optional<Event> event = time_event(slices);
    const auto modifiers = group_modifiers.find(slices.span.offset);
    const bool has_modifiers = modifiers != group_modifiers.end();
    const std::string_view written = text.substr(slices.span.offset, slices.span.length);
    if (!event && is_claimed(written)) {
      if (!has_modifiers) return true;
      error = {Code::conflict,
               "a group's modifiers do not apply to the metric " + syntax::quoted(written) +
                   "; take it out of the braces, or write a metric whose events have them",
               modifiers->second};
      return false;
    }
    if (!event && options.skip_unsupported && is_lacking(slices, error)) {
      event = {.kind = Event::Kind::absent, .reason = error.message};
      if (has_modifiers) event->group_modifiers = text.substr(modifiers->second.offset, modifiers->second.length);
    }
    if (!event) return false;
    if (list.size() == most_without_counter) {
      error = {Code::too_many_events,
               "more than " + std::to_string(most_without_counter) + " of the events have no counter here",
               slices.span};
      return false;
    }
    event->index = event->group = slices.index;
    event->span = slices.span;
    event->text = written;
    list.push_back(*std::move(event));
    return true;
  };
  encode::Encodings encodings;
  if (auto done = encode_string(machine::System::of(machine), text, encodings, &excuse); !done) {
    return std::move(done).error();
  }
  const Events counters({encodings.data(), encodings.size()}, text, &machine);
  list.insert(list.end(), counters.list().begin(), counters.list().end());
  std::ranges::sort(list, {}, &Event::index);
  return encode::make_events(&machine, text, counters, std::move(list));
}

}  // namespace pmucat
