#include "tools/cli/json_line.hpp"
#include "tools/metric/values.hpp"
#include "tools/report/metrics.hpp"

namespace pmucat::report_tool {
namespace {

void add_figures(cli::JsonLine& json, const Figures& values) {
  json.integer("count", values.count).integer("total", values.total);
  values.share&& values.count != 0 ? json.number("share", *values.share) : json.null("share");
  if (values.count == 0) {
    json.null("median").null("p99").null("max").null("max_at");
    return;
  }
  json.integer("median", values.median).integer("p99", values.p99).integer("max", values.max);
  json.number("max_at", seconds(values.max_time));
}

void add_counters(cli::JsonLine& json, const Names& names, const Stage& stage) {
  json.begin_array("counters");
  for (std::size_t i = 0; i < stage.counters.size(); ++i) {
    if (stage.counters[i].count == 0) continue;
    const Counter& counter = names.counters[i];
    json.begin_object().text("event", counter.event).text("unit", counter.unit).number("scale", counter.scale);
    add_figures(json, stage.counters[i]);
    json.end_object();
  }
  json.end_array();
}

void add_metrics(cli::JsonLine& json, std::span<const StageMetric> metrics) {
  json.begin_array("metrics");
  for (const StageMetric& one : metrics) {
    metric_tool::add_metric(json.begin_object().text("cpu", one.cpu), *one.metric);
    if (!one.metric->error) metric_tool::add_value(json, one.value);
    json.end_object();
  }
  json.end_array();
}

}  // namespace

void print_json(const Names& names, const Interval& interval, std::span<const std::vector<StageMetric>> metrics) {
  const std::string origin = date_text(names.origin);
  for (std::size_t i = 0; i < interval.stages.size(); ++i) {
    const Stage& stage = interval.stages[i];
    cli::JsonLine json;
    json.text("tracepoint", names.tracepoints[stage.tracepoint]).integer("records", stage.records);
    json.integer("failed_reads", stage.failed_reads).integer("lost_records", interval.lost_records);
    json.text("origin", origin);
    if (const Thread* thread = stage.thread) {
      json.begin_object("thread").integer("number", thread->number).integer("tid", thread->tid);
      json.text("name", thread->name).integer("pid", thread->process->pid).text("host", thread->process->host);
      json.end_object();
    }
    if (interval.length) {
      json.number("start", seconds(interval.start)).number("end", seconds(interval.start + *interval.length));
    }
    add_figures(json.begin_object("time_ns"), stage.time);
    add_counters(json.end_object(), names, stage);
    add_metrics(json, metrics[i]);
    json.print();
  }
}

}  // namespace pmucat::report_tool
