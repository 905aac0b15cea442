#pragma once

#include <pmucat/list.h>
#include <pmucat/list.hpp>

namespace pmucat::c_api {

using ListEvents = Result<std::vector<EventInfo>> (*)(const Machine&, const EventFilter&);

/// The body of pmucat_list_events and pmucat_search_events.
pmucat_event_list* event_list(ListEvents list, const pmucat_machine* machine, const pmucat_event_filter* filter,
                              size_t size, pmucat_error* error);

}  // namespace pmucat::c_api
