#include <pmucat/machine.h>

#include "lib/c_api/boundary.hpp"
#include "lib/encode/encode.hpp"

using pmucat::Code;
using pmucat::Dialect;
using pmucat::Error;
using pmucat::Machine;
using pmucat::Result;
using pmucat::c_api::handle_of;
using pmucat::c_api::null_argument;
using pmucat::c_api::or_empty;
using pmucat::c_api::status_of;

static_assert(Dialect{PMUCAT_DIALECT_PERF} == Dialect::perf && Dialect{PMUCAT_DIALECT_LIBPFM} == Dialect::libpfm);

pmucat_machine* pmucat_open(const char* cpu, const char* sysfs, pmucat_error* error) {
  const pmucat_machine_options options{.cpu = cpu, .sysfs = sysfs};
  return pmucat_open_with(&options, sizeof options, error);
}

[[gnu::cold]] pmucat_machine* pmucat_open_with(const pmucat_machine_options* options, size_t size,
                                               pmucat_error* error) {
  return handle_of<pmucat_machine>(error, [&]() -> Result<Machine> {
    const auto given = pmucat::c_api::options_of<4 * sizeof(void*)>(options, size);
    if (!given) return given.error();
    if (pmucat::c_api::number_in(given->dialect) > PMUCAT_DIALECT_LIBPFM) {
      return Error{Code::invalid_argument, "dialect must be one of PMUCAT_DIALECT_*"};
    }
    return Machine::open({.cpu = or_empty(given->cpu),
                          .sysfs = or_empty(given->sysfs),
                          .dialect = static_cast<Dialect>(given->dialect),
                          .tables = given->tables != nullptr ? given->tables->tables : nullptr});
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
    pmucat::encode::Encodings one;
    auto done = pmucat::encode::encode_one(pmucat::machine::System::of(machine->machine), event, one);
    if (!done) return done;
    const pmucat::Encoding& encoding = one.front();
    if (encoding.precise_max || encoding.sample_read || encoding.bpf_counter || encoding.percore || encoding.cpu ||
        !encoding.cpu_list.empty()) {
      return Error{Code::unsupported,
                   "no field of an attr says :P, :S, :b, percore or cpu=; pmucat_encode_all gives them beside the attr",
                   encoding.span};
    }
    return pmucat::to_attr(encoding, attr, size);
  });
}
