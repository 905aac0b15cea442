// Apart from encodings.cpp, so that a program that needs only attrs does not link the canonical strings.
#include <pmucat/explain.h>
#include <pmucat/explain.hpp>

#include "lib/c_api/encodings.hpp"

namespace {

/// An Encoding's strings are NUL-terminated.
pmucat_encoding view_of(const pmucat::Encoding& encoding, std::string_view label, pmucat_encodings::Views& views) {
  return {.pmu = encoding.pmu.data(),
          .cpus = encoding.cpus.data(),
          .name = encoding.name.data(),
          .label = views.keep(label),
          .canonical = views.keep(pmucat::canonical(encoding, label)),
          .unit = encoding.unit.data(),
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
          .percore = encoding.percore,
          .dont_regroup = encoding.dont_regroup,
          .snapshot = encoding.snapshot,
          .per_package = encoding.per_package,
          .event_index = encoding.event_index,
          .cpu_list = encoding.cpu_list.data(),
          .type = encoding.type ? std::int64_t{*encoding.type} : -1,
          .generic_type = encoding.generic_type ? std::int64_t{*encoding.generic_type} : -1,
          .config = {encoding.config[0], encoding.config[1], encoding.config[2], encoding.config[3]},
          .config4 = encoding.config4,
          .accepts_raw = encoding.accepts_raw,
          .levels_named = encoding.levels_named,
          .modes_named = encoding.modes_named};
}

}  // namespace

const pmucat_encodings::Views* pmucat_encodings::described() const noexcept {
  return pmucat::c_api::made_once(views, [&] {
    auto made = std::make_shared<Views>();
    for (const pmucat::Encoding& encoding : events) made->add(view_of(encoding, events.label_of(encoding), *made));
    made->canonical = pmucat::canonical(events);
    return made;
  });
}

const pmucat_encoding* pmucat_encodings_at(const pmucat_encodings* encodings, size_t index) {
  return encodings != nullptr ? pmucat::c_api::item_at<pmucat_encoding>(encodings->described(), index) : nullptr;
}

const char* pmucat_encodings_canonical(const pmucat_encodings* encodings) {
  const auto* views = encodings != nullptr ? encodings->described() : nullptr;
  return views != nullptr ? views->canonical.c_str() : nullptr;
}

const char* pmucat_encodings_raw_codes(const pmucat_encodings* encodings, pmucat_error* error) {
  const char* text = nullptr;
  pmucat::c_api::status_of(error, [&]() -> pmucat::Result<void> {
    if (encodings == nullptr) return pmucat::c_api::null_argument("encodings");
    const auto* views = encodings->described();
    if (views == nullptr) throw std::bad_alloc();
    const auto& codes = views->raw_codes.get([&] { return pmucat::raw_codes(encodings->events); });
    if (!codes) return codes.error();
    text = codes->c_str();
    return {};
  });
  return text;
}
