// The parts of the native module. pmucat/_core.pyi lists what they define, and the package around it documents that.
#pragma once

#include <pybind11/pybind11.h>

namespace pmucat::python {

void define_encodings(pybind11::module_& module);
void define_exploring(pybind11::module_& module);
void define_fitting(pybind11::module_& module);
void define_metrics(pybind11::module_& module);
void define_counting(pybind11::module_& module);
void define_regions(pybind11::module_& module);

}  // namespace pmucat::python
