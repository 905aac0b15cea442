// Apart from list.cpp, which then links no descriptions.
#include "lib/c_api/list.hpp"

pmucat_event_list* pmucat_search_events(const pmucat_machine* machine, const char* pattern, const char* pmu,
                                        const char* topic, pmucat_error* error) {
  return pmucat::c_api::event_list(pmucat::search_events, machine, pattern, pmu, topic, error);
}
