// The listings of pmu-list. Each prints nothing if it is given nothing.
#pragma once

#include <pmucat/list.hpp>
#include <pmucat/metrics.hpp>

#include <span>
#include <string_view>
#include <vector>

#include "tools/cli/json_line.hpp"

namespace pmucat::list_tool {

[[nodiscard]] inline bool is_glob(std::string_view pattern) {
  return pattern.find_first_of("*?[") != std::string_view::npos;
}

/// A metric's row among events has this topic, and no encoding.
inline constexpr std::string_view metric_topic = "metric";

/// Metrics answer a search, and stay out of the listings that scripts take event names from.
[[nodiscard]] bool wants_metrics(const EventFilter& filter);

/// Adds those that match to ranked events: portable ones and a few that match by name after the portable events, and
/// the rest after the core's events. The rows point into `metrics`.
void add_metrics(const Machine& machine, std::span<const Metric> metrics, std::string_view pattern,
                 std::vector<EventInfo>& events);

[[nodiscard]] Error why_no_match(const Machine& machine, const EventFilter& filter);

[[nodiscard]] bool is_named(const EventInfo& event, std::string_view pattern);

/// The event that `pattern` names, or the only one that it matched, comes in full. Gives the number of events shown,
/// which for a search on a terminal is a screenful.
[[nodiscard]] std::size_t print_events(const Machine& machine, std::span<const EventInfo> events,
                                       std::string_view pattern);

void print_events_as_json(std::span<const EventInfo> events);

/// The keys that every listing gives an event that encodes.
void add_encoding(cli::JsonLine& json, const Encoding& encoding);

/// The fields that are not 0: "event=0x24,umask=0x3f".
[[nodiscard]] std::string terms_text(const Encoding& encoding);

/// A row for each encoding of each name, with the models that have it.
void print_across(std::span<const EventInfo> events, bool with_names);

/// What became of one event between two models. A side that lacks it is null.
struct Change {
  const EventInfo* before;
  const EventInfo* after;

  [[nodiscard]] const EventInfo& event() const { return after != nullptr ? *after : *before; }
};

/// The events that were re-encoded, then those that were dropped, then those that were added.
[[nodiscard]] std::vector<Change> changes_between(std::span<const EventInfo> before, std::span<const EventInfo> after);

/// Leaves the changes that have one of `events` on either side.
void keep_changes_to(std::span<const EventInfo> events, std::vector<Change>& changes);

void print_changes(std::span<const Change> changes, bool json);

[[nodiscard]] std::string summary_of(std::span<const Change> changes);

void print_models(std::span<const ModelInfo> models, bool json);

void print_portable(std::span<const PortableInfo> rows);

/// For portable events on many models.
void print_portable_across(std::span<const PortableInfo> rows, bool with_names);

/// Concepts against models. `rows` are whole answers of `list_portable`, one after another.
void print_portable_table(std::span<const PortableInfo> rows);

void print_portable_as_json(std::span<const PortableInfo> rows);

}  // namespace pmucat::list_tool
