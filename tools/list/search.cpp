#include <fmt/format.h>
#include <pmucat/fit.hpp>

#include <algorithm>
#include <cstring>
#include <sstream>

#include "tools/list/listings.hpp"

namespace pmucat::list_tool {
namespace {

/// Whoever types an event's name, or a part of one, is not after the metrics that are described as using it.
bool has_words(std::string_view pattern) {
  return pattern.find_first_of("_.:") == std::string_view::npos || pattern.find(' ') != std::string_view::npos;
}

bool is_on_core(const EventInfo& event) {
  return event.pmu == "software" || event.topic == "portable" || (event.encoding && event.encoding->core);
}

bool lacks_an_event(const Machine& machine, const Metric& metric) {
  const auto found = find_metrics(machine, metric.name);
  return found && std::ranges::all_of(
                      *found, [](const Metric& one) { return one.error && one.error->code == Code::not_on_this_cpu; });
}

/// A word of the pattern that no event has even alone; else empty.
std::string stray_word(const Machine& machine, EventFilter filter) {
  std::istringstream words{std::string(filter.pattern)};
  const std::string_view whole = filter.pattern;
  constexpr int most_tried = 8;
  std::string word;
  for (int i = 0; i < most_tried && words >> word && word != whole; ++i) {
    filter.pattern = word;
    if (search_events(machine, filter).value().empty()) return word;
  }
  return {};
}

}  // namespace

bool wants_metrics(const EventFilter& filter) {
  if (!filter.pmu.empty()) return false;
  if (!filter.topic.empty()) return find_pattern(filter.topic, metric_topic) == Found::in_name;
  return !filter.pattern.empty() && !is_glob(filter.pattern);
}

void add_metrics(const Machine& machine, std::span<const Metric> metrics, std::string_view pattern,
                 std::vector<EventInfo>& events) {
  std::vector<EventInfo> leading;
  std::vector<EventInfo> by_name;
  std::vector<EventInfo> by_description;
  for (const Metric& metric : metrics) {
    const Found found =
        find_pattern(pattern, metric.name, has_words(pattern) ? std::string_view(metric.description) : "");
    const bool portable = metric.name.starts_with("portable::");
    if (found == Found::nowhere || (portable && lacks_an_event(machine, metric))) continue;
    auto& rows = portable ? leading : found == Found::in_name ? by_name : by_description;
    rows.push_back({.name = metric.name, .pmu = metric.pmu, .topic = metric_topic, .description = metric.description});
  }
  // A vendor may have dozens of variants, which would push the events off the screen. Those with the very word come
  // before those with a synonym, and the most general have short names.
  constexpr std::ptrdiff_t most_leading = 5;
  std::ranges::stable_sort(by_name, {}, [word = std::string(pattern)](const EventInfo& row) {
    return std::pair(strcasestr(row.name.c_str(), word.c_str()) == nullptr, row.name.size());
  });
  const auto rest = by_name.begin() + std::min(most_leading, std::ssize(by_name));
  leading.insert(leading.end(), by_name.begin(), rest);
  by_description.insert(by_description.begin(), rest, by_name.end());

  // The event of just that name stays first, wherever it is.
  const auto is_first = [&](const EventInfo& event) { return event.topic == "portable" || is_named(event, pattern); };
  const auto after_first = std::ranges::find_if_not(events, is_first) - events.begin();
  events.insert(std::find_if_not(events.begin() + after_first, events.end(), is_on_core), by_description.begin(),
                by_description.end());
  events.insert(events.begin() + after_first, leading.begin(), leading.end());
}

/// The encoder knows the near misses and which other CPUs have the name, and `fit` knows what the driver lacks.
Error why_no_match(const Machine& machine, const EventFilter& filter) {
  Error error{Code::unknown_event, "no event matches"};
  if (filter.pattern.find(' ') != std::string_view::npos) {
    if (is_glob(filter.pattern)) return {error.code, error.message + ": a glob is for a whole name, so give just one"};
    const std::string word = stray_word(machine, filter);
    error.message += " all of these words; " + (word.empty() ? "try fewer" : fmt::format("none has '{}'", word));
    return error;
  }
  if (std::ranges::count(filter.pattern, ':') == 1)
    error.message += "; tracepoints are left out, and 'perf list tracepoint' shows them";
  const auto encodings = machine.encode_all(filter.pattern);
  if (!encodings) {
    const bool helps = encodings.error().code == Code::not_on_this_cpu || !encodings.error().suggestions.empty();
    return helps ? encodings.error() : error;
  }
  const auto alone = fit(machine, *encodings, filter.pattern, {.watchdog = false});
  if (alone && alone->fits == Fits::no) error.message += ": " + alone->reason;
  return error;
}

}  // namespace pmucat::list_tool
