// From the library's results to Python's objects and exceptions. What is made here is a copy, and points into nothing.
#pragma once

#include <concepts>
#include <functional>
#include <optional>
#include <ranges>
#include <string_view>

#include "lib/members/members.hpp"
#include "lib/python/arguments.hpp"

namespace pmucat::python {

/// Takes the result of a call of Python's C API, which is null if it raised an exception.
[[nodiscard]] py::object owned(PyObject* made);

[[nodiscard]] py::object to_python(std::string_view text);
[[nodiscard]] py::object to_python(const Note& note);
[[nodiscard]] py::object to_python(const FieldValue& field);
[[nodiscard]] py::object to_python(Fits fits);
[[nodiscard]] py::object to_python(const Placement& placement);
[[nodiscard]] py::object to_python(const PmuFit& pmu);
[[nodiscard]] py::object to_python(const Unplanned& unplanned);
[[nodiscard]] inline py::object to_python(Match match) { return to_python(to_string(match)); }
[[nodiscard]] inline py::object to_python(py::object object) { return object; }
[[nodiscard]] inline py::object to_python(std::floating_point auto number) { return py::float_(number); }
[[nodiscard]] inline py::object to_python(std::integral auto number) {
  if constexpr (std::same_as<decltype(number), bool>) return py::bool_(number);
  return py::int_(number);
}
/// The library's `int` members are CPUs, sockets and threads, with -1 for none.
[[nodiscard]] inline py::object to_python(int place) { return place >= 0 ? py::int_(place) : py::object(py::none()); }

template <typename T>
[[nodiscard]] py::object to_python(const std::optional<T>& value) {
  return value ? to_python(*value) : py::none();
}

/// None for an event that the planner added.
[[nodiscard]] inline py::object index_to_python(std::size_t index) {
  return index != added_event ? py::int_(index) : py::object(py::none());
}
[[nodiscard]] py::object to_python(const std::vector<std::size_t>& event_indices);

template <typename Convert>
[[nodiscard]] py::list list_of(const std::ranges::range auto& items, const Convert& convert) {
  py::list list;
  for (const auto& item : items) list.append(convert(item));
  return list;
}

template <typename Convert>
[[nodiscard]] py::object tuple_of(const std::ranges::range auto& items, const Convert& convert) {
  return py::tuple(list_of(items, convert));
}

/// A tuple, since results do not change.
template <typename T>
[[nodiscard]] py::object to_python(const std::vector<T>& items) {
  py::list list;
  for (const T& item : items) list.append(to_python(item));
  return py::tuple(list);
}

template <std::size_t size>
[[nodiscard]] py::object to_python(const std::array<std::uint64_t, size>& words) {
  return tuple_of(words, [](std::uint64_t word) { return to_python(word); });
}

/// Gathers the keyword arguments of one of the package's classes.
class Record {
 public:
  Record& add(const char* name, const auto& value) { return set(name, to_python(value)); }
  Record& add_members(const auto& result) {
    for_each_member(result, [&](const char* name, const auto& value, const auto& /*member_of*/) {
      add(name, value);
      if constexpr (std::same_as<decltype(value), const std::size_t&>) {
        if (std::string_view(name) == "event_index") set(name, index_to_python(value));
      }
    });
    return *this;
  }
  [[nodiscard]] py::object make(const char* type) const;

 private:
  Record& set(const char* name, const py::object& value);

  py::dict fields_;
};

/// A `pmucat.Error` whose span is in `text`.
[[nodiscard]] py::object exception_of(const Error& error, const Text& text);

[[noreturn]] void raise_error(const Error& error, const Text& text = {});

/// Raises `invalid_argument`.
[[noreturn]] void refuse(std::string message);

/// Lets other Python threads run during `call`, which must touch no Python object. Then raises what it threw, and
/// issues the warnings that it passed to `keep_warning`.
void run_unlocked(const std::function<void()>& call);

/// Makes a fork, and the end of the process, wait for the calls that run without Python's lock.
void guard_unlocked_calls();

/// The library warns while it holds locks of its own, so waiting for Python's there could deadlock.
void keep_warning(const std::string& message);

template <typename T>
T value_of(Result<T> result, const Text& text = {}) {
  if (!result) raise_error(result.error(), text);
  return *std::move(result);
}

inline void check(const Result<void>& result, const Text& text = {}) {
  if (!result) raise_error(result.error(), text);
}

/// The value of a slow call that returns a Result.
template <typename Call>
auto unlocked(const Call& call, const Text& text = {}) {
  std::optional<decltype(call())> result;
  run_unlocked([&] { result.emplace(call()); });
  return value_of(*std::move(result), text);
}

}  // namespace pmucat::python
