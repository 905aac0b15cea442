// Fitting and planning.
#include <pmucat/fit.hpp>
#include <pmucat/plan.hpp>

#include "lib/python/encodings.hpp"
#include "lib/python/module.hpp"

namespace pmucat::python {
namespace {

py::object fit_events(py::handle machine, py::handle given, py::handle fit_options) {
  const Source source = events_of(machine, given);
  const FitOptions options = fit_options_of(fit_options);
  const Fit result = unlocked([&] { return fit(source.events, options); }, source.text);
  return Record().add_members(result).make("Fit");
}

std::vector<std::size_t> indices_of(py::handle indices, const char* name) {
  return each_of(indices, name, number_of<std::size_t>);
}

py::object plan_events(py::handle machine, py::handle given, py::handle plan_options) {
  const Source source = events_of(machine, given);
  const PlanOptions options{.fit = fit_options_of(plan_options),
                            .repeat = indices_of(plan_options["repeat"], "an index in repeat"),
                            .sets = each_of(plan_options["sets"], "an index in sets", indices_of)};
  const Plan result = unlocked([&] { return plan(source.events, options); }, source.text);
  const auto run_object = [&](const PlannedRun& run) {
    const py::tuple encodings(encodings_of({source.machine, run.encodings, source.text}));
    return Record().add_members(run).add("encodings", encodings).make("PlannedRun");
  };
  return Record().add_members(result).add("runs", tuple_of(result.runs, run_object)).make("Plan");
}

}  // namespace

void define_fitting(py::module_& module) {
  module.def("fit", fit_events);
  module.def("plan", plan_events);
}

}  // namespace pmucat::python
