#include "lib/c_api/encodings.hpp"

using pmucat::Result;
using pmucat::c_api::check_encoding_index;
using pmucat::c_api::handle_of;
using pmucat::c_api::null_argument;
using pmucat::c_api::status_of;

Result<void> pmucat::c_api::check_encoding_index(const pmucat_encodings* encodings, size_t index) {
  if (encodings == nullptr) return null_argument("encodings");
  if (index < encodings->events.size()) return {};
  return pmucat::Error{pmucat::Code::invalid_argument,
                       "index must be below " + std::to_string(encodings->events.size()) + ", the number of encodings"};
}

pmucat_encodings* pmucat_encode_all(const pmucat_machine* machine, const char* events, pmucat_error* error) {
  return handle_of<pmucat_encodings>(error, [&]() -> Result<pmucat::Events> {
    if (machine == nullptr || events == nullptr) return null_argument("machine and events");
    return machine->machine.encode_all(events);
  });
}

pmucat_encodings* pmucat_encodings_select(const pmucat_encodings* encodings, const size_t* indices, size_t count,
                                          pmucat_error* error) {
  const auto select = [&]() -> Result<pmucat::Events> {
    if (encodings == nullptr || indices == nullptr) return null_argument("encodings and indices");
    if (count == 0) return pmucat::Error{pmucat::Code::invalid_argument, "select at least one encoding"};
    return encodings->events.select({indices, count});
  };
  return pmucat::c_api::list_of<pmucat_encodings>(error, select, [&](pmucat_encodings& made, pmucat::Events& events) {
    made.events = std::move(events);
    if (encodings->bound) made.bound = encodings->bound->select({indices, count}).value();
  });
}

pmucat_encodings* pmucat_encodings_join(const pmucat_encodings* first, const pmucat_encodings* second,
                                        pmucat_error* error) {
  const auto join = [&]() -> Result<pmucat::Events> {
    if (first == nullptr || second == nullptr) return null_argument("first and second");
    return pmucat::Events::join(std::array{first->events, second->events});
  };
  return pmucat::c_api::list_of<pmucat_encodings>(error, join, [&](pmucat_encodings& made, pmucat::Events& events) {
    made.events = std::move(events);
    made.bound = pmucat::Events::join(std::array{first->to_open(), second->to_open()}).value();
  });
}

void pmucat_encodings_free(pmucat_encodings* encodings) { delete encodings; }

size_t pmucat_encodings_size(const pmucat_encodings* encodings) {
  return encodings != nullptr ? encodings->events.size() : 0;
}

int pmucat_encodings_attr(const pmucat_encodings* encodings, size_t index, perf_event_attr* attr, size_t size,
                          pmucat_error* error) {
  return status_of(error, [&]() -> Result<void> {
    if (auto checked = check_encoding_index(encodings, index); !checked) return checked;
    return pmucat::to_attr(encodings->to_open()[index], attr, size);
  });
}

int pmucat_encodings_bind(pmucat_encodings* encodings, size_t index, uint32_t pmu_type, pmucat_error* error) {
  return status_of(error, [&]() -> Result<void> {
    if (auto checked = check_encoding_index(encodings, index); !checked) return checked;
    if (!encodings->bound) encodings->bound = encodings->events;
    encodings->bound->bind(index, pmu_type);
    return {};
  });
}
