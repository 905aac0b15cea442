#include "lib/metric/plan.hpp"

#include <linux/perf_event.h>
#include <pmucat/plan.hpp>

#include <algorithm>

#include "lib/encode/events.hpp"
#include "lib/metric/compiler.hpp"
#include "lib/metric/events.hpp"
#include "lib/metric/facts.hpp"
#include "lib/os/files.hpp"
#include "lib/syntax/parse.hpp"

namespace pmucat {
namespace metric {

namespace {

constexpr std::size_t nowhere = static_cast<std::size_t>(-1);

/// What the planner is asked. Inputs that count the same are one event.
struct Wanted {
  std::vector<Events> events;
  std::map<std::string, std::size_t> event_of_key;
  std::map<Index, std::size_t> event_of_input;
  std::map<Index, std::size_t> set_of_part;
  PlanOptions options;

  void add(const Program& program, Index part) {
    const std::vector<Index>& inputs = program.parts[part].inputs;
    const auto is_refused = [&](Index input) { return program.inputs[input].error.has_value(); };
    if (set_of_part.contains(part) || std::ranges::any_of(inputs, is_refused)) return;
    std::vector<std::size_t> set;
    for (const Index input : inputs) {
      if (program.inputs[input].kind != Input::Kind::event) continue;
      const std::size_t event = event_for(program.inputs[input], input);
      if (std::ranges::find(set, event) == set.end()) set.push_back(event);
    }
    if (set.empty()) return;
    set_of_part[part] = options.sets.size();
    options.sets.push_back(std::move(set));
  }

  std::size_t event_for(const Input& input, Index index) {
    if (const auto known = event_of_input.find(index); known != event_of_input.end()) return known->second;
    const auto [at, is_new] = event_of_key.try_emplace(encoding_key(input.encodings), event_of_key.size());
    if (is_new) events.push_back(input.encodings);
    return event_of_input[index] = at->second;
  }
};

void refuse_unplanned(const Plan& plan, const Wanted& request, Program& program) {
  for (const Unplanned& unplanned : plan.unplanned) {
    for (const auto& [input, event] : request.event_of_input) {
      if (std::ranges::find(unplanned.events, event) == unplanned.events.end()) continue;
      program.inputs[input].error =
          Error{Code::unsupported, "cannot count " + program.inputs[input].text + ": " + unplanned.reason};
    }
  }
  refuse_unencodable(program);
}

/// How many events a list has; 0 if it cannot be parsed.
std::size_t events_in(std::string_view text) {
  syntax::EventList list;
  if (!list.parse(text)) return 0;
  std::size_t count = 0;
  for (std::size_t i = 0; i < list.item_count(); ++i) count += list.item(i).event_count;
  return count;
}

/// A part takes its counts from the run that has them all. Otherwise each comes from the run that has the most.
void keep_plan(const Plan& plan, const Wanted& request, PlanState& state) {
  std::vector<std::map<std::size_t, std::size_t>> position_in_run;
  std::vector<Events> runs;
  for (const PlannedRun& run : plan.runs) {
    auto& positions = position_in_run.emplace_back();
    for (const Event& event : run.encodings.list()) {
      positions.emplace(event.index, state.run_of_event.size());
      state.run_of_event.push_back(runs.size());
    }
    runs.push_back(encode::rewritten(run.encodings));
    // A count is found by its event's position, so perf's spelling will do only if it makes no event into several.
    state.runs.push_back(events_in(run.events) == run.encodings.list().size() ? run.events : run.as_written);
  }
  state.encodings = Events::join(runs).value();
  state.events = state.encodings.text();
  for (const auto& [part, set] : request.set_of_part) {
    const std::vector<Index>& inputs = state.program.parts[part].inputs;
    std::vector<std::ptrdiff_t> best(inputs.size());
    for (const auto& positions : position_in_run) {
      const auto is_here = [&](std::size_t event) { return positions.contains(event); };
      const std::ptrdiff_t share = std::ranges::count_if(request.options.sets[set], is_here);
      for (std::size_t i = 0; i < inputs.size(); ++i) {
        const auto event = request.event_of_input.find(inputs[i]);
        if (share <= best[i] || event == request.event_of_input.end() || !is_here(event->second)) continue;
        best[i] = share;
        state.positions[part][i] = positions.at(event->second);
      }
    }
  }
}

/// Fails unless every name is known and some metric is left.
Result<void> check_metrics(const Program& program) {
  const auto error_of = [](const Metric& metric) {
    Error error = *metric.error;
    if (error.code != Code::unknown_metric) error.message = metric.name + ": " + error.message;
    error.span = {};
    return error;
  };
  for (const Metric& metric : program.metrics) {
    if (metric.error && metric.error->code == Code::unknown_metric) return error_of(metric);
  }
  if (std::ranges::any_of(program.metrics, [](const Metric& metric) { return !metric.error; })) return {};
  return error_of(program.metrics.front());
}

}  // namespace

bool PlanState::is_other_event(std::size_t position, std::string_view name) const {
  if (name.empty() || position >= encodings.list().size()) return false;
  const Event& event = encodings.list()[position];
  // A tracepoint may be a wildcard, whose readings have other names.
  return encodings[event.encodings.front()].type != PERF_TYPE_TRACEPOINT && event.name() != name;
}

}  // namespace metric

Result<MetricPlan> MetricPlan::make(const Machine& machine, std::string_view names, const MetricOptions& options) {
  return os::catch_read_failure([&]() -> Result<MetricPlan> {
    auto compiled = metric::compile_metrics(machine, names, options);
    if (!compiled) return std::move(compiled).error();
    auto state = std::make_shared<metric::PlanState>(metric::PlanState{machine, *std::move(compiled)});
    metric::Program& program = state->program;
    metric::refuse_unencodable(program);
    if (auto usable = metric::check_metrics(program); !usable) return std::move(usable).error();

    metric::Wanted request{.options = {.fit = options.fit}};
    if (const auto smt = metric::Literals::make(machine::System::of(machine), options)->given("smt_on")) {
      request.options.fit.smt = *smt != 0;
    }
    for (std::size_t i = 0; i < program.metrics.size(); ++i) {
      if (program.metrics[i].error) continue;
      for (const metric::Index part : program.compiled[i].parts) request.add(program, part);
    }
    for (const metric::Part& part : program.parts) state->positions.emplace_back(part.inputs.size(), metric::nowhere);
    if (request.events.empty()) return MetricPlan(std::move(state));

    const auto planned = plan(Events::join(request.events).value(), request.options);
    if (!planned) return Error{planned.error().code, planned.error().message};
    metric::refuse_unplanned(*planned, request, program);
    if (auto usable = metric::check_metrics(program); !usable) return std::move(usable).error();
    metric::keep_plan(*planned, request, *state);
    return MetricPlan(std::move(state));
  });
}

std::span<const Metric> MetricPlan::metrics() const noexcept { return state_->program.metrics; }
std::span<const std::string> MetricPlan::runs() const noexcept { return state_->runs; }
std::string_view MetricPlan::events() const noexcept { return state_->events; }
std::size_t MetricPlan::event_count() const noexcept { return state_->run_of_event.size(); }
const Events& MetricPlan::encodings() const noexcept { return state_->encodings; }

Events MetricPlan::encodings(std::size_t run) const {
  return state_->encodings.select([&](const Event& event) { return state_->run_of_event[event.index] == run; });
}

MetricValue MetricPlan::evaluate(std::size_t index, std::span<const std::uint64_t> counts,
                                 const MetricTimes& times) const noexcept {
  return state_->evaluate(index, times, [&](std::size_t position) {
    return position < counts.size() ? std::optional(metric::Value{static_cast<double>(counts[position])})
                                    : std::nullopt;
  });
}

MetricValue MetricPlan::evaluate(std::size_t index, std::span<const Reading> readings,
                                 const MetricTimes& times) const noexcept {
  const auto is_other = [&](const Reading& one) { return state_->is_other_event(one.event_index, one.name); };
  if (std::ranges::any_of(readings, is_other)) return {.reason = "the readings are not those of the plan's events"};
  return state_->evaluate(index, times, [&](std::size_t position) {
    metric::Tally tally;
    for (const Reading& reading : readings) {
      if (reading.event_index != position) continue;
      tally.add(reading.value.has_value(), reading.value.value_or(0) / reading.scale, reading.scaled);
    }
    return tally.total();
  });
}

std::vector<std::string_view> metric::needed_times(const MetricPlan& plan) {
  std::vector<std::string_view> times;
  for (const metric::Input& input : metric::PlanState::of(plan).program.inputs) {
    if (input.is_time() && !input.fallback) times.emplace_back(input.text);
  }
  return times;
}

}  // namespace pmucat
