#include <pmucat/counters.h>
#include <pmucat/counters.hpp>

#include "lib/c_api/encodings.hpp"
#include "lib/c_api/views.hpp"

struct pmucat_counters {
  pmucat::Counters counters;
};

struct pmucat_readings : pmucat::c_api::OwnedList<pmucat_reading> {};

namespace pmucat::c_api {
namespace {

Result<CountersOptions> counters_options_of(const pmucat_counters_options* given, std::size_t size) {
  constexpr std::size_t first_size = offsetof(pmucat_counters_options, skip_unsupported) + sizeof(bool);
  const auto options = options_of<first_size>(given, size);
  if (!options) return options.error();
  if ((options->processes == nullptr && options->process_count != 0) ||
      (options->threads == nullptr && options->thread_count != 0)) {
    return null_argument("processes and threads that have a count");
  }
  // The `cpus` of an encoding may be "", which must not turn into the calling process.
  if (options->cpus != nullptr && *options->cpus == '\0') {
    return Error{Code::invalid_argument, "cpus is empty; give \"all\", or NULL to count the calling process"};
  }
  // One past the limit is enough to be refused.
  const auto ids = [](const pid_t* first, std::size_t count) {
    return std::vector<pid_t>(first, first + std::min(count, max_counted_ids + 1));
  };
  return CountersOptions{.processes = ids(options->processes, options->process_count),
                         .threads = ids(options->threads, options->thread_count),
                         .command = options->command,
                         .cpus = or_empty(options->cpus),
                         .delayed = options->delayed,
                         .no_inherit = options->no_inherit,
                         .skip_unsupported = options->skip_unsupported,
                         .cgroup = or_empty(options->cgroup)};
}

Result<Counters> open_counters(const Machine& machine, const char* events, const pmucat_counters_options* given,
                               std::size_t size) {
  if (events == nullptr) return null_argument("events");
  const auto options = counters_options_of(given, size);
  if (!options) return options.error();
  return Counters::open(machine, events, *options);
}

int control_counters(pmucat_counters* counters, Result<void> (Counters::*call)(), pmucat_error* error) {
  return status_of(error, [&]() -> Result<void> {
    if (counters == nullptr) return null_argument("counters");
    return (counters->counters.*call)();
  });
}

void fill_readings(pmucat_readings& list, const std::vector<Reading>& readings) {
  for (const Reading& reading : readings) add_view(list, reading).has_value = reading.value.has_value();
}

template <typename Handle, typename Call>
pmucat_readings* readings_from(Handle* counters, Call call, unsigned per, pmucat_error* error) {
  const auto read = [&]() -> Result<std::vector<Reading>> {
    if (counters == nullptr) return null_argument("counters");
    if (per > PMUCAT_PER_THREAD) return Error{Code::invalid_argument, "per is no pmucat_per"};
    return (counters->counters.*call)(static_cast<Per>(per));
  };
  return list_of<pmucat_readings>(error, read, fill_readings);
}

}  // namespace
}  // namespace pmucat::c_api

using pmucat::Counters;
namespace c_api = pmucat::c_api;

pmucat_counters* pmucat_counters_open(const char* events, const pmucat_counters_options* options, size_t size,
                                      pmucat_error* error) {
  return c_api::handle_of<pmucat_counters>(error, [&]() -> pmucat::Result<Counters> {
    const auto machine = pmucat::Machine::open();
    if (!machine) return machine.error();
    return c_api::open_counters(*machine, events, options, size);
  });
}

pmucat_counters* pmucat_counters_open_on(const pmucat_machine* machine, const char* events,
                                         const pmucat_counters_options* options, size_t size, pmucat_error* error) {
  return c_api::handle_of<pmucat_counters>(error, [&]() -> pmucat::Result<Counters> {
    if (machine == nullptr) return c_api::null_argument("machine");
    return c_api::open_counters(machine->machine, events, options, size);
  });
}

pmucat_counters* pmucat_counters_open_encodings(const pmucat_encodings* encodings,
                                                const pmucat_counters_options* options, size_t size,
                                                pmucat_error* error) {
  return c_api::handle_of<pmucat_counters>(error, [&]() -> pmucat::Result<Counters> {
    if (encodings == nullptr) return c_api::null_argument("encodings");
    const auto wanted = c_api::counters_options_of(options, size);
    if (!wanted) return wanted.error();
    return Counters::open(encodings->to_open(), *wanted);
  });
}

void pmucat_counters_close(pmucat_counters* counters) { delete counters; }

int pmucat_counters_start(pmucat_counters* counters, pmucat_error* error) {
  return c_api::control_counters(counters, &Counters::start, error);
}

int pmucat_counters_pause(pmucat_counters* counters, pmucat_error* error) {
  return c_api::control_counters(counters, &Counters::pause, error);
}

int pmucat_counters_reset(pmucat_counters* counters, pmucat_error* error) {
  return c_api::control_counters(counters, &Counters::reset, error);
}

pmucat_readings* pmucat_counters_read(const pmucat_counters* counters, pmucat_per per, pmucat_error* error) {
  return c_api::readings_from(counters, &Counters::read, c_api::number_in(per), error);
}

pmucat_readings* pmucat_counters_read_and_reset(pmucat_counters* counters, pmucat_per per, pmucat_error* error) {
  return c_api::readings_from(counters, &Counters::read_and_reset, c_api::number_in(per), error);
}

void pmucat_readings_free(pmucat_readings* readings) { delete readings; }

size_t pmucat_readings_size(const pmucat_readings* readings) { return c_api::size_of(readings); }

const pmucat_reading* pmucat_readings_at(const pmucat_readings* readings, size_t index) {
  return c_api::item_at(readings, index);
}
