#include "lib/python/results.hpp"

#include <cxxabi.h>
#include <pthread.h>
#include <unistd.h>

#include <exception>
#include <mutex>
#include <shared_mutex>
#include <utility>

namespace pmucat::python {
namespace {

thread_local std::vector<std::string> kept_warnings;

/// Shared by the threads that are in the library without Python's lock.
std::shared_mutex unlocked_calls;

/// Runs a call of Python's C API that may let other threads run. At its exit, Python ends a daemon thread there by
/// unwinding the stack, whose destructors would then run without Python's lock. So the thread waits for the end
/// instead.
template <typename Call>
auto waiting_at_exit(const Call& call) {
  try {
    return call();
  } catch (const abi::__forced_unwind&) {
    for (;;) pause();
  }
}

py::object from_package(const char* name) {
  return owned(waiting_at_exit([] { return PyImport_ImportModule("pmucat"); })).attr(name);
}

py::object decoded(std::string_view text, const char* on_error) {
  return owned(PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), on_error));
}

/// A message may quote bytes that are not UTF-8, and must still print.
py::object printable(std::string_view message) { return decoded(message, "backslashreplace"); }

}  // namespace

py::object owned(PyObject* made) {
  if (made == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(made);
}

py::object to_python(std::string_view text) { return decoded(text, "surrogateescape"); }

py::object to_python(const Note& note) {
  return Record().add_members(note).add("message", printable(note.message)).make("Note");
}
py::object to_python(const FieldValue& field) { return Record().add_members(field).make("FieldValue"); }
py::object to_python(Fits fits) { return Record().add("value", to_string(fits)).make("Fits"); }
py::object to_python(const Placement& placement) { return Record().add_members(placement).make("Placement"); }
py::object to_python(const PmuFit& pmu) { return Record().add_members(pmu).make("PmuFit"); }
py::object to_python(const Unplanned& unplanned) { return Record().add_members(unplanned).make("Unplanned"); }
py::object to_python(const std::vector<std::size_t>& event_indices) { return tuple_of(event_indices, index_to_python); }

Record& Record::set(const char* name, const py::object& value) {
  if (PyDict_SetItemString(fields_.ptr(), name, value.ptr()) != 0) throw py::error_already_set();
  return *this;
}

py::object Record::make(const char* type) const {
  const py::object callable = from_package(type);
  const py::tuple no_arguments;
  return owned(waiting_at_exit([&] { return PyObject_Call(callable.ptr(), no_arguments.ptr(), fields_.ptr()); }));
}

py::object exception_of(const Error& error, const Text& text) {
  const Span span = text.characters(error.span);
  return Record()
      .add("code", to_string(error.code))
      .add("message", printable(error.message))
      .add("text", text.bytes())
      .add("offset", span.offset)
      .add("length", span.length)
      .add("suggestions", error.suggestions)
      .add("system_error", static_cast<unsigned>(error.system_error))
      .make("Error");
}

void raise_error(const Error& error, const Text& text) {
  const py::object exception = exception_of(error, text);
  PyErr_SetObject(py::type::handle_of(exception).ptr(), exception.ptr());
  throw py::error_already_set();
}

void refuse(std::string message) { raise_error({Code::invalid_argument, std::move(message)}); }

void keep_warning(const std::string& message) { kept_warnings.push_back(message); }

void guard_unlocked_calls() {
  // A child has only the forking thread, so what another thread held, such as a table half made, would stay held.
  pthread_atfork([] { unlocked_calls.lock(); }, [] { unlocked_calls.unlock(); },
                 [] { std::construct_at(&unlocked_calls); });
  // The library's static objects are destroyed after this.
  Py_AtExit([] { unlocked_calls.lock(); });
}

void run_unlocked(const std::function<void()>& call) {
  std::exception_ptr failure;
  PyThreadState* const thread = PyEval_SaveThread();
  try {
    const std::shared_lock lock(unlocked_calls);
    call();
  } catch (...) {
    failure = std::current_exception();
  }
  waiting_at_exit([&] { PyEval_RestoreThread(thread); });

  const std::vector<std::string> warnings = std::exchange(kept_warnings, {});
  if (failure) std::rethrow_exception(failure);
  for (const std::string& message : warnings) {
    constexpr int callers_frame = 2;  // Past the package's method
    py::module_::import("warnings").attr("warn")(printable(message), from_package("TablesWarning"), callers_frame);
  }
}

}  // namespace pmucat::python
