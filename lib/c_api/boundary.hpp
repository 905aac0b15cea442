// What every C function does at the boundary: no exception leaves it, and an Error becomes a pmucat_error.
#pragma once

#include <pmucat/machine.h>
#include <pmucat/error.hpp>
#include <pmucat/machine.hpp>

#include <exception>
#include <new>
#include <string>
#include <string_view>
#include <utility>

struct pmucat_machine {
  pmucat::Machine machine;
};

namespace pmucat::c_api {

/// Fills `out`, which may be null, and returns the code.
int report(const Error& error, pmucat_error* out) noexcept;
int report(Code code, const char* message, pmucat_error* out) noexcept;

[[nodiscard]] inline Error null_argument(std::string_view names) {
  return {Code::invalid_argument, std::string(names) + " must not be NULL"};
}

/// Runs `body`, which returns a Result<void>, and gives the C function's return value.
template <typename Body>
int status_of(pmucat_error* error, Body&& body) noexcept {
  try {
    const Result<void> done = std::forward<Body>(body)();
    return done ? PMUCAT_OK : report(done.error(), error);
  } catch (const std::bad_alloc&) {
    return report(Code::no_memory, "out of memory", error);
  } catch (const std::exception& failure) {
    return report(Code::system, failure.what(), error);
  }
}

/// Runs `body`, which returns a Result, and gives a new Handle made from its value, or null.
template <typename Handle, typename Body>
Handle* handle_of(pmucat_error* error, Body&& body) noexcept {
  Handle* handle = nullptr;
  status_of(error, [&]() -> Result<void> {
    auto made = std::forward<Body>(body)();
    if (!made) return std::move(made).error();
    handle = new Handle{*std::move(made)};  // NOLINT(bugprone-unhandled-exception-at-new): status_of catches it
    return {};
  });
  return handle;
}

}  // namespace pmucat::c_api
