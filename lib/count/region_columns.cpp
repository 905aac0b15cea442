#include "lib/count/region_columns.hpp"

#include <algorithm>

#include "lib/count/layout.hpp"
#include "lib/encode/events.hpp"
#include "lib/encode/levels.hpp"
#include "lib/read/open_error.hpp"

namespace pmucat::count {
namespace {

bool is_metric(const Machine& machine, std::string_view name) {
  const auto found = find_metrics(machine, name);
  return found && !found->empty() && (!found->front().error || found->front().error->code != Code::unknown_metric);
}

std::optional<double> divided(std::optional<double> value, std::uint64_t by) {
  return value && by != 0 ? std::optional(*value / static_cast<double>(by)) : std::nullopt;
}

}  // namespace

Result<RegionColumns> RegionColumns::make(const Machine& machine, std::string_view text) {
  std::vector<std::string_view> names;
  const auto written = encode::parse_events(machine, text, {.skip_unsupported = true}, [&](std::string_view name) {
    if (!is_metric(machine, name)) return false;
    names.push_back(name);
    return true;
  });
  if (!written) return written.error();
  const bool user_only = !Group::open(machine, "dummy");
  RegionColumns columns;
  Order order;
  if (auto added = columns.add_metrics(machine, text, names, user_only, order); !added) return std::move(added).error();
  columns.add_events(*written, user_only, order);
  for (const auto& [offset, column] : order) columns.columns_.push_back(column);
  if (auto opened = columns.leave_out_what_does_not_open(); !opened) return std::move(opened).error();
  return columns;
}

Result<void> RegionColumns::add_metrics(const Machine& machine, std::string_view text,
                                        std::span<const std::string_view> names, bool user_only, Order& order) {
  if (names.empty()) return {};
  std::string list;
  for (const std::string_view name : names) list.append(name).append(",");
  if (auto planned = MetricPlan::make(machine, list, {.user_only = user_only})) {
    plan_ = *std::move(planned);
    metrics_.assign(plan_->metrics().begin(), plan_->metrics().end());
    all_ = plan_->encodings();
  } else if (auto found = find_metrics(machine, list)) {
    metrics_ = *std::move(found);
    for (Metric& metric : metrics_) metric.error = metric.error.value_or(planned.error());
  } else {
    return std::move(found).error();
  }
  if (plan_ && plan_->runs().size() > 1) {
    return Error{Code::too_many_events, "the metrics need " + std::to_string(plan_->runs().size()) +
                                            " runs, and a region's events must all count at once; measure fewer"};
  }
  for (std::size_t i = 0; i < metrics_.size(); ++i) {
    const auto asks_for_it = [&](std::string_view name) {
      return std::ranges::count(find_metrics(machine, name).value(), metrics_[i].name, &Metric::name) != 0;
    };
    const auto name = std::ranges::find_if(names, asks_for_it);
    order.insert({name != names.end() ? static_cast<std::size_t>(name->data() - text.data()) : text.size(), {true, i}});
  }
  return {};
}

void RegionColumns::add_events(const Events& written, bool user_only, Order& order) {
  const Events events = user_only ? encode::in_user_mode(written) : written;
  for (std::size_t i = 0; i < events.list().size(); ++i) {
    const Event& event = events.list()[i];
    // Every row has the time.
    if (event.kind == Event::Kind::duration_time) continue;
    const auto is_same = [&](const Event& known) {
      return known.text == event.text && known.group_modifiers == event.group_modifiers;
    };
    const auto index = static_cast<std::size_t>(std::ranges::find_if(all_.list(), is_same) - all_.list().begin());
    if (index == all_.list().size()) {
      all_.append(encode::rewritten(events.select([&](const Event& one) { return one.index == event.index; }))).value();
    }
    order.insert({written.list()[i].span.offset, {false, index}});
  }
}

Result<void> RegionColumns::leave_out_what_does_not_open() {
  for (const Event& event : all_.list()) {
    if (event.kind == Event::Kind::absent) left_out_[event.index] = event.reason;
  }
  for (;;) {
    counted_ = all_.select([&](const Event& event) { return !left_out_.contains(event.index); });
    if (counted_.list().empty()) return {};
    const auto group = Group::open(counted_);
    if (group) return {};
    const auto culprit = std::ranges::find(counted_.list(), group.error().span, &Event::span);
    if (culprit == counted_.list().end() || !reading::is_lack_of_machine(group.error())) {
      // The span is not in the caller's text.
      return Error{
          .code = group.error().code, .message = group.error().message, .system_error = group.error().system_error};
    }
    left_out_[culprit->index] = group.error().message.substr(reading::about(culprit->name(), {}).message.size());
  }
}

/// One for each of `all_`, with its count divided.
std::vector<Reading> RegionColumns::readings_of(const RegionSums& sums, double divisor) const {
  std::vector<Reading> readings;
  std::size_t counter = 0;
  for (const Event& event : all_.list()) {
    Reading& reading = readings.emplace_back(Reading{.name = encode::reported_name(event), .event_index = event.index});
    if (const auto why = left_out_.find(event.index); why != left_out_.end()) {
      reading.reason = why->second;
      continue;
    }
    const Encoding& encoding = all_[event.encodings.front()];
    reading.unit = encoding.unit;
    reading.scale = encoding.scale;
    reading.reason = sums.failure;
    const bool is_partial = (sums.partial >> counter & 1) != 0;
    const auto count = static_cast<double>(sums.counts.at(counter++));
    if (!sums.failure.empty()) continue;
    if (is_partial) {
      reading.reason = count == 0 ? "it counts on some core types only, and the region ran on another"
                                  : "it counts on some core types only, and lacks the region's time on the others";
      if (count == 0) continue;
    }
    reading.value = count * encoding.scale / divisor;
    if (encoding.exclude_kernel && encode::is_clock(encoding)) reading.reason = "it includes the time in the kernel";
  }
  return readings;
}

RegionValue RegionColumns::metric_value(std::size_t index, const RegionSums& sums) const {
  const Metric& metric = metrics_[index];
  RegionValue value{metric.pmu.empty() ? metric.name : metric.name + " (" + metric.pmu + ")", metric.unit};
  if (metric.error || !plan_) {
    value.reason = metric.error.value_or(Error()).message;
    return value;
  }
  const auto evaluate = [&](std::uint64_t elements) {
    const auto divisor = static_cast<double>(elements);
    return plan_->evaluate(index, readings_of(sums, divisor), {static_cast<double>(sums.time) / 1e9 / divisor});
  };
  const MetricValue total = evaluate(1);
  value.total = total.value;
  if (sums.elements != 0) value.per_element = evaluate(sums.elements).value;
  value.reason = total.impossible  ? "it is impossible: a share far outside 0 to 100%"
                 : total.user_mode ? "it is of user mode only"
                                   : total.reason;
  for (const Reading& reading : readings_of(sums, 1)) {
    if (std::ranges::count(metric.events, all_.list()[reading.event_index].text) == 0) continue;
    if (!total.value && !reading.value) value.reason = reading.reason;
    if (total.value && !total.impossible && all_[all_.list()[reading.event_index].encodings.front()].core &&
        !reading.reason.empty()) {
      value.reason = reading.reason + (total.user_mode ? "; it is of user mode only" : "");
    }
  }
  return value;
}

RegionRow RegionColumns::row_of(const RegionSums& sums) const {
  const auto time = static_cast<double>(sums.time);
  RegionRow row{sums.name, sums.calls, sums.elements, {{"time", "ns", time, divided(time, sums.elements)}}};
  const std::vector<Reading> readings = readings_of(sums, 1);
  for (const auto& [is_metric, index] : columns_) {
    if (is_metric) {
      row.values.push_back(metric_value(index, sums));
      continue;
    }
    const Reading& reading = readings[index];
    row.values.push_back(
        {reading.name, reading.unit, reading.value, divided(reading.value, sums.elements), reading.reason});
  }
  return row;
}

}  // namespace pmucat::count
