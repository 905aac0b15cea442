// What every call of libpfm's API has in common.
#pragma once

#include <perfmon/pfmlib.h>

#include <algorithm>
#include <cstring>
#include <new>

#include "lib/libpfm/library.hpp"
#include "lib/libpfm/refusal.hpp"
#include "lib/os/files.hpp"

namespace pmucat::libpfm {

/// Null before pfm_initialize and after pfm_terminate.
[[nodiscard]] const Library* current_library();

/// Runs `call`, and lets no exception out into C.
template <typename Call>
int without_exceptions(const Call& call) {
  try {
    return call();
  } catch (const std::bad_alloc&) {
    return PFM_ERR_NOMEM;
  } catch (const os::ReadFailure& failure) {
    return status_of_system(failure.error);
  } catch (const std::exception&) {
    return PFM_ERR_NOTSUPP;
  }
}

template <typename Call>
int with_library(const Call& call) {
  const Library* library = current_library();
  return library == nullptr ? PFM_ERR_NOINIT : without_exceptions([&] { return call(*library); });
}

/// A C caller may pass any int for an enum, which C++ may not read as that enum.
template <typename Enum>
int number_in(const Enum& value) {
  int number = 0;
  std::memcpy(&number, &value, sizeof number);
  return number;
}

/// Nor may it make one, such as the number of a PMU that is newer than the header.
template <typename Enum>
void set_number(Enum& value, int number) {
  std::memcpy(&value, &number, sizeof number);
}

/// A struct's `size` is 0 or that of its only layout so far. One from a newer header may have more, if that is all 0.
template <typename Struct>
[[nodiscard]] bool is_valid(const Struct* argument) {
  if (argument == nullptr) return false;
  const auto* bytes = reinterpret_cast<const char*>(argument);
  return argument->size == 0 ||
         (argument->size >= sizeof(Struct) &&
          std::all_of(bytes + sizeof(Struct), bytes + argument->size, [](char byte) { return byte == 0; }));
}

}  // namespace pmucat::libpfm
