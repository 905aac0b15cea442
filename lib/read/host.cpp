#include "lib/read/host.hpp"

#include "lib/machine/host_model.hpp"
#include "lib/os/kernel.hpp"

namespace pmucat::reading {
namespace {

Result<bool> is_core_type(std::uint32_t type) {
  if (type < PERF_TYPE_MAX) return type == PERF_TYPE_HARDWARE || type == PERF_TYPE_HW_CACHE || type == PERF_TYPE_RAW;
  const auto cores = os::core_pmu_names();
  if (!cores) return cores.error();
  for (const std::string& pmu : *cores) {
    const auto own = os::type_of_pmu(pmu);
    if (!own) return own.error();
    if (*own == type) return true;
  }
  return false;
}

/// Generic and software events, tracepoints and breakpoints mean the same on every CPU.
Result<void> check_model(const Encoding& encoding) {
  const std::uint32_t type = encoding.generic_type.value_or(encoding.type.value_or(PERF_TYPE_RAW));
  if (encoding.source.model == nullptr || (type < PERF_TYPE_MAX && type != PERF_TYPE_RAW)) return {};
  return machine::check_host_is(encoding.source.model, encoding.core ? encoding.cpus : "");
}

Result<void> bind_type(Encoding& encoding) {
  const auto type = os::type_of_pmu(encoding.pmu);
  if (!type) return type.error();
  if (*type) {
    encoding.bind(**type);
  } else if (encoding.accepts_raw && !encoding.generic_type) {
    encoding.type = PERF_TYPE_RAW;
  } else if (encoding.pmu.empty()) {
    return Error{Code::unknown_type, "the encoding has neither a type nor the name of a PMU"};
  } else {
    return Error{Code::pmu_absent, "this kernel shows no PMU named " + std::string(encoding.pmu)};
  }
  return {};
}

}  // namespace

Result<Encoding> bind_to_host(Encoding encoding) {
  const auto placed = [&](Error error) {
    error.span = encoding.span;
    return error;
  };
  if (auto same = check_model(encoding); !same) return placed(std::move(same).error());
  if (auto done = encoding.type ? Result<void>() : bind_type(encoding); !done) return placed(std::move(done).error());
  const auto core = encoding.core ? true : is_core_type(*encoding.type);
  if (!core) return placed(core.error());
  encoding.core = *core;
  return encoding;
}

}  // namespace pmucat::reading
