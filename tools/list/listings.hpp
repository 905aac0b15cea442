// The listings of pmu-list. Each prints nothing if it is given nothing.
#pragma once

#include <pmucat/list.hpp>

#include <span>
#include <string_view>
#include <vector>

namespace pmucat::list_tool {

/// The event that `pattern` names, or the only one that it matched, comes first and in full.
void print_events(const Machine& machine, std::vector<EventInfo> events, std::string_view pattern);

void print_events_as_json(std::span<const EventInfo> events);

/// A row for each encoding, with the models that have it.
void print_across(std::span<const EventInfo> events);

void print_models(std::span<const ModelInfo> models, bool json);

}  // namespace pmucat::list_tool
