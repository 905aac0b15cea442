// A C list of encodings. Its strings and notes are made when they are first asked for.
#pragma once

#include <pmucat/machine.h>

#include "lib/c_api/owned_list.hpp"

struct pmucat_encodings {
  struct Views : pmucat::c_api::OwnedList<pmucat_encoding> {
    std::string canonical;
    pmucat::machine::Lazy<pmucat::Result<std::string>> raw_codes;
  };

  pmucat::Events events;
  std::optional<pmucat::Events> bound;  ///< With the types that the caller bound, which leave the strings as they are
  pmucat::c_api::OnDemand<Views> views;
  pmucat::c_api::OnDemand<pmucat::c_api::OwnedList<pmucat_note>> notes;

  /// Null if memory runs out.
  [[nodiscard]] const Views* described() const noexcept;
  [[nodiscard]] const pmucat::Events& to_open() const { return bound ? *bound : events; }
};

namespace pmucat::c_api {

/// Fails if `encodings` is null or the index is past its end.
Result<void> check_encoding_index(const pmucat_encodings* encodings, std::size_t index);

/// What `make` makes, once; null if memory runs out.
template <typename T, typename Make>
const T* made_once(const OnDemand<T>& lazy, const Make& make) noexcept {
  try {
    return lazy.get(make).get();
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

}  // namespace pmucat::c_api
