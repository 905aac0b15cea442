// Apart from encodings.cpp, so that a program that needs only attrs does not link the canonical strings.
#include <pmucat/explain.h>
#include <pmucat/explain.hpp>

#include "lib/c_api/encodings.hpp"
#include "lib/c_api/views.hpp"

const pmucat_encodings::Views* pmucat_encodings::described() const noexcept {
  return pmucat::c_api::made_once(views, [&] {
    auto made = std::make_shared<Views>();
    for (const pmucat::Encoding& encoding : events) {
      pmucat_encoding& view = add_view(*made, encoding);
      view.label = made->keep(events.label_of(encoding));
      view.canonical = made->keep(pmucat::canonical(encoding, view.label));
      view.offset = encoding.span.offset;
      view.length = encoding.span.length;
    }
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
