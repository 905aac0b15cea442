#include "lib/python/module.hpp"

#include "lib/python/results.hpp"

PYBIND11_MODULE(_core, module) {
  module.doc() = "The native part of pmucat. It is private.";
  module.attr("version") = PMUCAT_VERSION;
  pmucat::python::define_encodings(module);
  pmucat::python::define_exploring(module);
  pmucat::python::define_fitting(module);
  pmucat::python::define_metrics(module);
  pmucat::python::define_counting(module);
  pmucat::python::define_regions(module);
  pmucat::python::guard_unlocked_calls();

  // Pickle's protocols 0 and 1 would make an object of pybind11's base class, which aborts.
  for (const auto [name, value] : pybind11::dict(module.attr("__dict__"))) {
    if (!pybind11::isinstance<pybind11::type>(value)) continue;
    const auto refuse = [](pybind11::handle /*self*/) {
      throw pybind11::type_error("cannot pickle a pmucat object that is open");
    };
    value.attr("__reduce__") = pybind11::cpp_function(refuse, pybind11::is_method(value));
  }
}
