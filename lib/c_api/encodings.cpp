// Apart from machine.cpp, so that a program that needs only single attrs does not link the canonical strings.
#include <pmucat/machine.h>
#include <pmucat/explain.hpp>

#include "lib/c_api/boundary.hpp"

using pmucat::Encoding;
using pmucat::Result;
using pmucat::c_api::null_argument;
using pmucat::c_api::status_of;

struct pmucat_encodings {
  struct Item {
    std::string label;
    std::string canonical;
    pmucat_encoding view{};  ///< Points into the two strings, so an Item must not move
  };

  pmucat::Machine machine;  ///< Owns the strings of `all`
  std::vector<Encoding> all;
  std::vector<Item> items;
  std::string canonical;
};

namespace {

/// An Encoding's strings are NUL-terminated.
const char* c_string(std::string_view text) { return text.data(); }

void describe(const Encoding& encoding, std::string_view events, pmucat_encodings::Item& item) {
  item.label = events.substr(encoding.label.offset, encoding.label.length);
  item.canonical = pmucat::canonical(encoding);
  item.view = {.pmu = c_string(encoding.pmu),
               .cpus = c_string(encoding.cpus),
               .name = c_string(encoding.name),
               .label = item.label.c_str(),
               .canonical = item.canonical.c_str(),
               .unit = c_string(encoding.unit),
               .scale = encoding.scale,
               .suggested_period = encoding.suggested_period,
               .leader_index = encoding.leader_index,
               .offset = encoding.span.offset,
               .length = encoding.span.length,
               .cpu = encoding.cpu ? static_cast<int>(*encoding.cpu) : -1,
               .core = encoding.core,
               .cpu_wide = encoding.cpu_wide,
               .assumed = encoding.assumed,
               .deprecated = encoding.deprecated,
               .precise_max = encoding.precise_max,
               .sample_read = encoding.sample_read,
               .weak_group = encoding.weak_group,
               .bpf_counter = encoding.bpf_counter,
               .percore = encoding.percore};
}

Result<void> check_encoding_index(const pmucat_encodings* encodings, size_t index) {
  if (encodings == nullptr) return null_argument("encodings");
  if (index < encodings->all.size()) return {};
  return pmucat::Error{pmucat::Code::invalid_argument,
                       "index must be below " + std::to_string(encodings->all.size()) + ", the number of encodings"};
}

}  // namespace

pmucat_encodings* pmucat_encode_all(const pmucat_machine* machine, const char* events, pmucat_error* error) {
  return pmucat::c_api::handle_of<pmucat_encodings>(error, [&]() -> Result<pmucat_encodings> {
    if (machine == nullptr || events == nullptr) return null_argument("machine and events");
    const std::string_view text = events;
    pmucat_encodings made{machine->machine};
    if (auto done = made.machine.encode_all(text, made.all); !done) return std::move(done).error();
    made.items = std::vector<pmucat_encodings::Item>(made.all.size());
    for (size_t i = 0; i < made.all.size(); ++i) describe(made.all[i], text, made.items[i]);
    made.canonical = pmucat::canonical(made.all);
    return made;
  });
}

void pmucat_encodings_free(pmucat_encodings* encodings) { delete encodings; }

size_t pmucat_encodings_size(const pmucat_encodings* encodings) {
  return encodings != nullptr ? encodings->all.size() : 0;
}

const pmucat_encoding* pmucat_encodings_at(const pmucat_encodings* encodings, size_t index) {
  return index < pmucat_encodings_size(encodings) ? &encodings->items[index].view : nullptr;
}

const char* pmucat_encodings_canonical(const pmucat_encodings* encodings) {
  return encodings != nullptr ? encodings->canonical.c_str() : nullptr;
}

int pmucat_encodings_attr(const pmucat_encodings* encodings, size_t index, perf_event_attr* attr, size_t size,
                          pmucat_error* error) {
  return status_of(error, [&]() -> Result<void> {
    if (auto checked = check_encoding_index(encodings, index); !checked) return checked;
    return pmucat::to_attr(encodings->all[index], attr, size);
  });
}

int pmucat_encodings_bind(pmucat_encodings* encodings, size_t index, uint32_t pmu_type, pmucat_error* error) {
  return status_of(error, [&]() -> Result<void> {
    if (auto checked = check_encoding_index(encodings, index); !checked) return checked;
    if (Encoding& encoding = encodings->all[index]; !encoding.type) encoding.bind(pmu_type);
    return {};
  });
}
