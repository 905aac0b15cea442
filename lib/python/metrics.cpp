#include <pmucat/metrics.hpp>

#include "lib/python/module.hpp"
#include "lib/python/results.hpp"

namespace pmucat::python {
namespace {

MetricOptions metric_options_of(py::handle options) {
  return {.set = text_of(options["set"], "set"),
          .with_parents = flag_of(options["with_parents"], "with_parents"),
          .fit = fit_options_of(options),
          .user_only = flag_of(options["user_only"], "user_only")};
}

py::object metric_object(const Metric& metric) {
  const py::object error =
      metric.error ? exception_of(*metric.error, Text(to_python(metric.formula), "formula")) : py::none();
  return Record().add_members(metric).add("error", error).make("Metric");
}

/// A `pmucat.MetricValue` for each row and metric, so that they make one table.
py::object values_list(std::span<const Metric> metrics, const std::vector<MetricRow>& rows) {
  const py::list notes = list_of(metrics, [](const Metric& metric) { return to_python(metric.notes); });
  py::list values;
  for (const MetricRow& row : rows) {
    for (std::size_t i = 0; i < metrics.size(); ++i) {
      Record record;
      record.add("metric", metrics[i].name)
          .add("pmu", metrics[i].pmu)
          .add("unit", metrics[i].unit)
          .add("notes", py::object(notes[i]));
      values.append(record.add_members(row).add_members(row.values[i]).make("MetricValue"));
    }
  }
  return values;
}

py::object metrics_with_words(const Machine& machine, py::handle words) {
  const std::vector<std::string> wanted = each_of(words, "a word", text_of);
  return list_of(unlocked([&] { return list_metrics(machine, wanted); }), metric_object);
}

py::object named_metrics(const Machine& machine, py::handle names, py::handle given) {
  const std::string wanted = text_of(names, "names");
  const MetricOptions options = metric_options_of(given);
  return list_of(unlocked([&] { return find_metrics(machine, wanted, options); }), metric_object);
}

py::object evaluate_text(const Machine& machine, py::handle names, const py::bytes& counts, py::handle given) {
  const std::string wanted = text_of(names, "names");
  const MetricOptions options = metric_options_of(given);
  const std::string_view text = counts;  // Bytes do not change, whatever other threads do.
  const MetricReport report = unlocked([&] { return evaluate_metrics(machine, wanted, text, options); });
  return values_list(report.metrics, report.rows);
}

MetricPlan make_metric_plan(const Machine& machine, py::handle names, py::handle given) {
  const std::string wanted = text_of(names, "names");
  const MetricOptions options = metric_options_of(given);
  return unlocked([&] { return MetricPlan::make(machine, wanted, options); });
}

/// What a Group or Counters call each event; None for a tracepoint, which may be a wildcard with other names.
py::object names_of_counts(const MetricPlan& plan) {
  return tuple_of(plan.encodings().list(), [&](const Event& event) {
    const bool is_tracepoint = plan.encodings()[event.encodings.front()].type == PERF_TYPE_TRACEPOINT;
    return is_tracepoint ? py::none() : to_python(event.name());
  });
}

/// What a formula needs of a `pmucat.Reading`.
Reading reading_of(py::handle reading, const char* name) {
  return {.value = real_or_none(reading.attr("value")),
          .scaled = flag_of(reading.attr("scaled"), name),
          .count = number_of<std::uint64_t>(reading.attr("count"), name),
          .scale = real_or_none(reading.attr("scale")).value_or(1),
          .event_index = number_of<std::size_t>(reading.attr("event_index"), name)};
}

template <typename Count, Count (*count_of)(py::handle, const char*)>
py::object evaluate_plan(const MetricPlan& plan, py::handle given, py::handle seconds) {
  const std::vector<Count> counts = each_of(given, "a count", count_of);
  const MetricTimes times{.duration = real_or_none(seconds["duration"]),
                          .user = real_or_none(seconds["user"]),
                          .system = real_or_none(seconds["system"])};
  MetricRow row;
  for (std::size_t i = 0; i < plan.metrics().size(); ++i) row.values.push_back(plan.evaluate(i, counts, times));
  return values_list(plan.metrics(), {row});
}

}  // namespace

void define_metrics(py::module_& module) {
  module.def("list_metrics", metrics_with_words);
  module.def("find_metrics", named_metrics);
  module.def("evaluate_metrics", evaluate_text);
  module.attr("max_counts_length") = max_counts_length;

  py::class_<MetricPlan>(module, "MetricPlan")
      .def("metrics", [](const MetricPlan& plan) { return tuple_of(plan.metrics(), metric_object); })
      .def("runs",
           [](const MetricPlan& plan) { return to_python(std::vector(plan.runs().begin(), plan.runs().end())); })
      .def("events", [](const MetricPlan& plan) { return to_python(plan.events()); })
      .def("event_count", [](const MetricPlan& plan) { return to_python(plan.event_count()); })
      .def("names", names_of_counts)
      .def("evaluate", evaluate_plan<std::uint64_t, number_of<std::uint64_t>>)
      .def("evaluate_readings", evaluate_plan<Reading, reading_of>);
  module.def("make_metric_plan", make_metric_plan);
}

}  // namespace pmucat::python
