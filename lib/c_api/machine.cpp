#include <pmucat/machine.h>

#include <cstring>

#include "lib/c_api/boundary.hpp"
#include "lib/machine/system.hpp"

using pmucat::Code;
using pmucat::Dialect;
using pmucat::Error;
using pmucat::Machine;
using pmucat::Result;
using pmucat::c_api::handle_of;
using pmucat::c_api::null_argument;
using pmucat::c_api::status_of;

static_assert(Dialect{PMUCAT_DIALECT_PERF} == Dialect::perf && Dialect{PMUCAT_DIALECT_LIBPFM} == Dialect::libpfm);

pmucat_machine* pmucat_open(const char* cpu, const char* sysfs, pmucat_error* error) {
  return handle_of<pmucat_machine>(
      error, [&] { return Machine::open({.cpu = cpu != nullptr ? cpu : "", .sysfs = sysfs != nullptr ? sysfs : ""}); });
}

pmucat_machine* pmucat_open_with_dialect(const pmucat_machine* machine, int dialect, pmucat_error* error) {
  return handle_of<pmucat_machine>(error, [&]() -> Result<Machine> {
    if (machine == nullptr) return null_argument("machine");
    if (dialect < PMUCAT_DIALECT_AUTOMATIC || dialect > PMUCAT_DIALECT_LIBPFM) {
      return Error{Code::invalid_argument, "dialect must be one of PMUCAT_DIALECT_*"};
    }
    pmucat::MachineOptions options = pmucat::machine::System::of(machine->machine).options();
    options.dialect = static_cast<Dialect>(dialect);
    return Machine::open(options);
  });
}

void pmucat_close(pmucat_machine* machine) { delete machine; }

const char* pmucat_cpu(const pmucat_machine* machine) {
  return machine != nullptr ? machine->machine.cpu().data() : nullptr;
}

const char* pmucat_model(const pmucat_machine* machine) {
  return machine != nullptr ? machine->machine.model().data() : nullptr;
}

int pmucat_encode(const pmucat_machine* machine, const char* event, perf_event_attr* attr, size_t size,
                  pmucat_error* error) {
  return status_of(error, [&]() -> Result<void> {
    if (machine == nullptr || event == nullptr) return null_argument("machine and event");
    auto encoding = machine->machine.encode(event);
    if (!encoding) return std::move(encoding).error();
    return pmucat::to_attr(*encoding, attr, size);
  });
}

int pmucat_suggest(const pmucat_machine* machine, const char* events, size_t index, char* buffer, size_t size,
                   pmucat_error* error) {
  return status_of(error, [&]() -> Result<void> {
    if (machine == nullptr || events == nullptr || buffer == nullptr)
      return null_argument("machine, events and buffer");
    const auto encodings = machine->machine.encode_all(events);
    const bool found = !encodings && index < encodings.error().suggestions.size();
    const char* text = found ? encodings.error().suggestions[index].c_str() : "";
    const size_t needed = std::strlen(text) + 1;
    if (size < needed) return Error{Code::invalid_argument, "the buffer needs " + std::to_string(needed) + " bytes"};
    std::memcpy(buffer, text, needed);
    return {};
  });
}
