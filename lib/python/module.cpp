#include "lib/python/module.hpp"

PYBIND11_MODULE(_core, module) {
  module.doc() = "The native part of pmucat. It is private.";
  module.attr("version") = PMUCAT_VERSION;
  pmucat::python::define_encodings(module);
  pmucat::python::define_exploring(module);
  pmucat::python::define_fitting(module);
  pmucat::python::define_metrics(module);
  pmucat::python::define_counting(module);
  pmucat::python::define_regions(module);
}
