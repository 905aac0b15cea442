// Errors are values: every call that can fail returns a Result.
#pragma once

#include <pmucat/error.h>

#include <cstddef>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace pmucat {

/// The codes of <pmucat/error.h>, which says what they mean.
enum class Code {
  syntax = PMUCAT_SYNTAX,
  too_long = PMUCAT_TOO_LONG,
  unknown_event = PMUCAT_UNKNOWN_EVENT,
  not_on_this_cpu = PMUCAT_NOT_ON_THIS_CPU,
  unknown_cpu = PMUCAT_UNKNOWN_CPU,
  unknown_pmu = PMUCAT_UNKNOWN_PMU,
  pmu_absent = PMUCAT_PMU_ABSENT,
  unknown_term = PMUCAT_UNKNOWN_TERM,
  out_of_range = PMUCAT_OUT_OF_RANGE,
  conflict = PMUCAT_CONFLICT,
  missing_parameter = PMUCAT_MISSING_PARAMETER,
  several_encodings = PMUCAT_SEVERAL_ENCODINGS,
  unknown_type = PMUCAT_UNKNOWN_TYPE,
  bad_file = PMUCAT_BAD_FILE,
  unsupported = PMUCAT_UNSUPPORTED,
  invalid_argument = PMUCAT_INVALID_ARGUMENT,
  no_memory = PMUCAT_NO_MEMORY,
  permission = PMUCAT_PERMISSION,
  system = PMUCAT_SYSTEM,
  too_many_events = PMUCAT_TOO_MANY_EVENTS,
  off_pmu = PMUCAT_OFF_PMU,
  wrong_thread = PMUCAT_WRONG_THREAD,
  forked = PMUCAT_FORKED,
  unknown_tracepoint = PMUCAT_UNKNOWN_TRACEPOINT,
  unknown_metric = PMUCAT_UNKNOWN_METRIC,
  no_value = PMUCAT_NO_VALUE,
};

[[nodiscard]] inline std::string_view to_string(Code code) { return pmucat_code_name(static_cast<int>(code)); }

/// A part of an event string, in bytes.
struct Span {
  std::size_t offset = 0;
  std::size_t length = 0;

  friend constexpr bool operator==(const Span&, const Span&) = default;
};

// C++ structs change between releases. The symbol of each call that gives an Error or a Result holds this namespace's
// name, so a program that was compiled for another release does not link or load.
inline namespace [[gnu::abi_tag]] v0_2 {

struct Error {
  Code code = Code::invalid_argument;
  std::string message;
  Span span;                             ///< The offending part, where the input was an event string
  std::vector<std::string> suggestions;  ///< What could stand there instead, best first
  int system_error = 0;                  ///< errno, if a system call failed
};

/// A value or an Error, with the member names of std::expected. `value()` throws std::runtime_error if there is none.
template <typename T>
class [[nodiscard]] Result {
 public:
  Result(const T& value) : state_(std::in_place_index<0>, value) {}
  Result(T&& value) : state_(std::in_place_index<0>, std::move(value)) {}
  explicit Result(std::in_place_t /*tag*/) : state_(std::in_place_index<0>) {}
  Result(Error error) : state_(std::in_place_index<1>, std::move(error)) {}

  [[nodiscard]] bool has_value() const { return state_.index() == 0; }
  explicit operator bool() const { return has_value(); }

  [[nodiscard]] T& value() & { return checked(*this); }
  [[nodiscard]] const T& value() const& { return checked(*this); }
  [[nodiscard]] T value() && { return std::move(checked(*this)); }
  T& operator*() & { return value(); }
  const T& operator*() const& { return value(); }
  T operator*() && { return std::move(value()); }
  T* operator->() { return &value(); }
  const T* operator->() const { return &value(); }

  [[nodiscard]] const Error& error() const& { return std::get<1>(state_); }
  [[nodiscard]] Error error() && { return std::get<1>(std::move(state_)); }

 private:
  template <typename Self>
  static auto& checked(Self& self) {
    if (!self.has_value()) throw std::runtime_error(self.error().message);
    return std::get<0>(self.state_);
  }

  std::variant<T, Error> state_;
};

/// It is one pointer, so that passing on a success costs next to nothing, in time and in code.
template <>
class [[nodiscard]] Result<void> {
 public:
  Result() = default;
  [[gnu::cold, gnu::noinline]] Result(Error&& error) : error_(new Error(std::move(error))) {}
  [[gnu::cold, gnu::noinline]] Result(const Error& error) : error_(new Error(error)) {}
  Result(const Result& other) : Result(other ? Result() : Result(other.error())) {}
  Result(Result&& other) noexcept = default;
  Result& operator=(const Result& other) { return *this = Result(other); }
  Result& operator=(Result&& other) noexcept = default;
  ~Result() = default;

  [[nodiscard]] bool has_value() const { return !error_; }
  explicit operator bool() const { return has_value(); }

  void value() const {
    if (error_) throw std::runtime_error(error_->message);
  }

  [[nodiscard]] const Error& error() const& { return checked(); }
  [[nodiscard, gnu::cold, gnu::noinline]] Error error() && { return std::move(checked()); }

 private:
  struct Delete {
    [[gnu::cold, gnu::noinline]] void operator()(const Error* error) const { delete error; }
  };

  [[nodiscard]] Error& checked() const {
    if (!error_) throw std::logic_error("this Result holds no error");
    return *error_;
  }

  std::unique_ptr<Error, Delete> error_;
};

}  // namespace v0_2
}  // namespace pmucat
