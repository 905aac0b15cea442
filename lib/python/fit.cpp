// Fitting and planning.
#include <pmucat/fit.hpp>
#include <pmucat/plan.hpp>

#include "lib/python/encodings.hpp"
#include "lib/python/module.hpp"

namespace pmucat::python {
namespace {

py::object fits_object(Fits fits) {
  const char* name = fits == Fits::yes ? "yes" : "no";
  return Record().add("value", fits == Fits::unknown ? "unknown" : name).make("Fits");
}

py::object pmu_fit_object(const PmuFit& pmu) {
  const auto placement_object = [&](const Placement& placement) {
    return Record()
        .add("pmu", pmu.pmu)
        .add("event", placement.event)
        .add("counter", placement.counter)
        .add("event_index", event_index_of(placement.event_index))
        .add("general", placement.general)
        .add("fixed", placement.fixed)
        .make("Placement");
  };
  return Record()
      .add("pmu", pmu.pmu)
      .add("fits", fits_object(pmu.fits))
      .add("reason", pmu.reason)
      .add("placements", tuple_of(pmu.placements, placement_object))
      .make("PmuFit");
}

py::object groups_object(const std::vector<std::vector<std::size_t>>& groups) {
  return tuple_of(groups, [](const std::vector<std::size_t>& group) {
    return tuple_of(group, [](std::size_t index) { return to_python(event_index_of(index)); });
  });
}

py::object fit_events(py::handle machine, py::handle given, py::handle fit_options) {
  const Source source = events_of(machine, given);
  const FitOptions options = fit_options_of(fit_options);
  const Fit result = unlocked([&] { return fit(source.events, options); }, source.text);
  return Record()
      .add("fits", fits_object(result.fits))
      .add("reason", result.reason)
      .add("pmus", tuple_of(result.pmus, pmu_fit_object))
      .add("split", result.split)
      .add("split_indices", groups_object(result.split_indices))
      .add("smt", result.smt)
      .add("watchdog", result.watchdog)
      .add("notes", result.notes)
      .make("Fit");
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
    return Record()
        .add("events", run.events)
        .add("as_written", run.as_written)
        .add("groups", groups_object(run.groups))
        .add("encodings", py::tuple(encodings_of({source.machine, run.encodings, source.text})))
        .make("PlannedRun");
  };
  const auto unplanned_object = [](const Unplanned& left) {
    return Record().add("events", left.events).add("reason", left.reason).make("Unplanned");
  };
  return Record()
      .add("fits", fits_object(result.fits))
      .add("reason", result.reason)
      .add("runs", tuple_of(result.runs, run_object))
      .add("unplanned", tuple_of(result.unplanned, unplanned_object))
      .add("run_of_set", result.run_of_set)
      .add("smt", result.smt)
      .add("watchdog", result.watchdog)
      .add("notes", result.notes)
      .make("Plan");
}

}  // namespace

void define_fitting(py::module_& module) {
  module.def("fit", fit_events);
  module.def("plan", plan_events);
}

}  // namespace pmucat::python
