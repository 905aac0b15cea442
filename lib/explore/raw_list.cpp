#include "lib/explore/raw_input.hpp"

#include <algorithm>

#include "lib/syntax/number.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::explore {
namespace {

/// The words between blanks and commas, if there are several and each is a code.
std::vector<RawEvent> split_codes(std::string_view text, bool (*is_code)(std::string_view)) {
  std::vector<RawEvent> events;
  for (const std::string_view word : syntax::split(text, ", \t\r\n")) {
    if (!is_code(word.substr(0, word.find(':')))) return {};
    events.push_back({word});
  }
  if (events.size() < 2) events.clear();
  return events;
}

/// Empty if the text is no list or group. A fault in its grammar is left for the reader of one event to report.
Result<std::vector<RawEvent>> split_event_string(const machine::System& system, std::string_view text) {
  std::vector<RawEvent> events;
  syntax::EventList list;
  if (leaves_pmu_open(system, text) || !list.parse(text)) return events;
  if (list.item_count() == 1 && !list.item(0).group) return events;
  for (std::size_t i = 0; i < list.item_count(); ++i) {
    const syntax::Item item = list.item(i);
    encode::Request group;
    if (auto done = encode::read_group_request(item.modifiers, system.options().dialect, group); !done) {
      return std::move(done).error();
    }
    for (std::size_t member = 0; member < item.event_count && events.size() <= most_listed_events; ++member) {
      const Span span = list.event(item.first_event + member).span;
      RawEvent& event = events.emplace_back(RawEvent{text.substr(span.offset, span.length)});
      if (!item.modifiers.empty()) event.group = group;
      event.leads = member == 0;
    }
  }
  return events;
}

}  // namespace

Result<std::vector<RawEvent>> split_list(const machine::System& system, std::string_view text) {
  auto events = split_event_string(system, text);
  if (!events) return events;
  if (events->empty()) *events = split_codes(text, syntax::is_raw_code);
  if (events->empty()) events->push_back({text});
  if (events->size() <= most_listed_events) return events;
  return Error{Code::too_long, "a list to decode has at most " + std::to_string(most_listed_events) + " events"};
}

std::vector<RawEvent> split_numbers(std::string_view text) {
  std::vector<RawEvent> events = split_codes(text, syntax::has_hex_prefix);
  if (events.size() > most_listed_events) events.clear();
  return events;
}

}  // namespace pmucat::explore
