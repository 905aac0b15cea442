// Apart from group.cpp, which then links no tables.
#include "lib/c_api/boundary.hpp"
#include "lib/c_api/group.hpp"

pmucat_group* pmucat_group_open(const char* events, pmucat_error* error) {
  return pmucat::c_api::handle_of<pmucat_group>(error, [&]() -> pmucat::Result<pmucat::Group> {
    if (events == nullptr) return pmucat::c_api::null_argument("events");
    return pmucat::Group::open(events);
  });
}

pmucat_group* pmucat_group_open_on(const pmucat_machine* machine, const char* events, pmucat_error* error) {
  return pmucat::c_api::handle_of<pmucat_group>(error, [&]() -> pmucat::Result<pmucat::Group> {
    if (machine == nullptr || events == nullptr) return pmucat::c_api::null_argument("machine and events");
    return pmucat::Group::open(machine->machine, events);
  });
}
