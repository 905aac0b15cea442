#include <pmucat/machine.h>

#include "lib/c_api/boundary.hpp"

using pmucat::Machine;
using pmucat::Result;
using pmucat::c_api::handle_of;
using pmucat::c_api::null_argument;
using pmucat::c_api::status_of;

pmucat_machine* pmucat_open(const char* cpu, const char* sysfs, pmucat_error* error) {
  return handle_of<pmucat_machine>(
      error, [&] { return Machine::open({.cpu = cpu != nullptr ? cpu : "", .sysfs = sysfs != nullptr ? sysfs : ""}); });
}

void pmucat_close(pmucat_machine* machine) { delete machine; }

int pmucat_encode(const pmucat_machine* machine, const char* event, perf_event_attr* attr, size_t size,
                  pmucat_error* error) {
  return status_of(error, [&]() -> Result<void> {
    if (machine == nullptr || event == nullptr) return null_argument("machine and event");
    auto encoding = machine->machine.encode(event);
    if (!encoding) return std::move(encoding).error();
    return pmucat::to_attr(*encoding, attr, size);
  });
}
