#include "codegen/tables/metrics.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <unordered_map>

#include "catalog/cpu.hpp"
#include "catalog/name.hpp"
#include "codegen/tables/arm_telemetry.hpp"
#include "codegen/tables/file.hpp"
#include "codegen/tables/intel_metrics.hpp"
#include "codegen/tables/intel_tree.hpp"
#include "codegen/tables/json.hpp"
#include "codegen/tables/linux_tree.hpp"
#include "codegen/tables/map_file.hpp"
#include "codegen/tables/traits.hpp"
#include "codegen/tables/vendor_text.hpp"

namespace pmucat::codegen {
namespace {

using catalog::MetricKind;

/// Metrics by their folded names.
using StandardMetrics = std::map<std::string, Record>;

/// The records of those files in a folder that may hold a metric or a retire latency.
std::vector<Record> metric_candidates(const std::string& folder) {
  std::vector<Record> records;
  for (const std::string& name : list_folder(folder, ".json")) {
    if (name.ends_with("metricgroups.json")) continue;
    const std::string path = concat({folder, "/", name});
    const std::string text = read_file(path);
    const auto mentions = [&](std::string_view key) { return text.find(key) != std::string::npos; };
    if (!mentions("Metric") && !mentions("ArchStdEvent") && !mentions("RetirementLatencyMean")) continue;
    for (Record& record : parse_json(text, path).records) records.push_back(std::move(record));
  }
  return records;
}

StandardMetrics standard_metrics(const std::string& folder) {
  StandardMetrics standard;
  for (const Record& record : metric_candidates(folder)) {
    if (!record["MetricName"].empty()) standard.emplace(catalog::folded(record["MetricName"]), record);
  }
  return standard;
}

void add_metric_folder(const std::string& folder, MetricList metrics, const StandardMetrics& standard,
                       std::vector<MetricList>& lists) {
  MetricList latencies{MetricKind::latency, metrics.models};
  for (Record& record : metric_candidates(folder)) {
    if (const auto base = standard.find(catalog::folded(record["ArchStdEvent"])); base != standard.end()) {
      for (const auto& [key, value] : base->second.members) {
        if (record.find(key) == nullptr) record.set(key, value);
      }
    }
    if (const std::string mean(record["RetirementLatencyMean"]); !mean.empty()) {
      latencies.records.push_back({{{"MetricName", std::string(record["EventName"])},
                                    {"MetricExpr", mean},
                                    {"Unit", std::string(record["Unit"])}}});
    }
    if (record["MetricName"].empty() || record["MetricExpr"].empty()) continue;
    if (!record["Compat"].empty()) check_regex(std::string(record["Compat"]), folder);
    metrics.records.push_back(std::move(record));
  }
  if (!metrics.records.empty()) lists.push_back(std::move(metrics));
  if (!latencies.records.empty()) lists.push_back(std::move(latencies));
}

void add_linux_metrics(const std::string& tree, std::span<const Listing> listings, const WantsModel& wants,
                       std::vector<MetricList>& lists) {
  std::map<catalog::Arch, StandardMetrics> standards;
  MetricList socs{MetricKind::soc};
  for (const Listing& listing : listings) {
    const Model& model = listing.model;
    if (model.soc || !wants(concat({model.name, " ", model.other_names}))) continue;
    const auto [standard, is_new] = standards.try_emplace(model.arch);
    if (is_new) standard->second = standard_metrics(concat({tree, "/", to_string(model.arch)}));
    add_metric_folder(concat({tree, "/", listing.folder}), {MetricKind::vendor, model.name}, standard->second, lists);
  }
  std::vector<MetricList> chips;
  for (const Listing& listing : listings) {
    if (!listing.model.soc || !standards.contains(listing.model.arch)) continue;
    add_metric_folder(concat({tree, "/", listing.folder}), socs, standards[listing.model.arch], chips);
  }
  for (const MetricList& chip : chips)
    socs.records.insert(socs.records.end(), chip.records.begin(), chip.records.end());
  if (!socs.records.empty()) lists.push_back(std::move(socs));
  if (const std::string common = tree + "/common/common"; is_folder(common)) {
    add_metric_folder(common, {MetricKind::common}, {}, lists);
  }
}

void check_user_metric(const Record& record, const std::string& path) {
  if (record["MetricName"].empty()) throw BadFile(path, "a metric needs the key MetricName");
  const std::string place = concat({path, ": metric ", quote(record["MetricName"])});
  if (record.find("MetricExpr") == nullptr) throw BadFile(place, "it needs the key MetricExpr");
  if (!record["Compat"].empty()) check_regex(std::string(record["Compat"]), place);
  check_scale_ends(record["ScaleUnit"], place);
  for (const auto& [key, value] : record.members) {
    if (value.find('\0') != std::string::npos) throw BadFile(place, concat({"the key ", quote(key), " holds a NUL"}));
  }
  if (record.find("EventName") != nullptr) return;
  constexpr std::string_view known =
      "MetricName MetricExpr MetricThreshold MetricGroup ScaleUnit Unit Compat BriefDescription PublicDescription "
      "MetricConstraint MetricgroupNoGroup DefaultMetricgroupName DefaultShowEvents PerPkg AggregationMode";
  for (const auto& [key, value] : record.members) {
    if (!catalog::lists_name(known, key)) throw BadFile(place, concat({"the key ", quote(key), " is none of ", known}));
  }
}

/// The core type that a metric is for, if it names one. An uncore Unit only says under what heading perf lists it.
std::string_view core_type_of(const Record& metric) { return metric["Unit"].starts_with("cpu_") ? metric["Unit"] : ""; }

/// Intel's files have a key for the events to sample with. Linux's have a sentence: "Sample with: A.B;C.D. Related...".
std::string_view sample_events_of(const Record& metric) {
  constexpr std::string_view heading = "Sample with: ";
  const std::size_t start = metric["PublicDescription"].find(heading);
  if (start == std::string_view::npos) return metric["LocateWith"];
  std::string_view events = metric["PublicDescription"].substr(start + heading.size());
  events = events.substr(0, events.find(". "));
  if (events.ends_with('.')) events.remove_suffix(1);
  return events;
}

/// Only the first of a name would be used. Linux's files repeat some metrics word for word, which loses nothing.
void check_names_differ(std::span<const Record> metrics, const std::string& path) {
  std::map<std::pair<std::string_view, std::string_view>, std::map<std::string_view, const Record*>> seen;
  for (const Record& metric : metrics) {
    auto& by_core_type = seen[{metric["MetricName"], metric["Compat"]}];
    const Record& first = *by_core_type.try_emplace(core_type_of(metric), &metric).first->second;
    const bool same = first["MetricExpr"] == metric["MetricExpr"] && first["ScaleUnit"] == metric["ScaleUnit"];
    if (same && (by_core_type.size() == 1 || !by_core_type.contains(""))) continue;
    throw BadFile(concat({path, ": metric ", quote(metric["MetricName"])}),
                  "duplicate name; rename one, or give each a core type of its own in Unit");
  }
}

MetricList read_user_metrics(const std::string& path) {
  Document document = read_json(path);
  if (is_intel_metric_file(document)) return read_intel_metric_file(path);
  MetricList list;
  for (Record& record : document.records) {
    if (record.find("MetricName") == nullptr && record.find("MetricExpr") == nullptr) continue;
    check_user_metric(record, path);
    record.set("Unit", catalog::folded(record["Unit"]));
    list.records.push_back(std::move(record));
  }
  check_names_differ(list.records, path);
  return list;
}

}  // namespace

std::vector<MetricList> read_metrics(std::span<const std::string> paths, const Rules& rules, const WantsModel& wants) {
  std::vector<MetricList> lists;
  for (const std::string& path : std::views::reverse(paths)) {
    if (is_arm_specification(path)) {
      add_arm_metrics(path, wants, lists);
      continue;
    }
    if (!is_folder(path)) {
      lists.push_back(read_user_metrics(path));
    } else if (const std::string tree = find_linux_tree(path); !tree.empty()) {
      add_linux_metrics(tree, list_linux_tree(tree), wants, lists);
    } else if (is_intel_tree(path)) {
      add_intel_metrics(path, rules, wants, lists);
    } else if (is_file(path + "/mapfile.csv")) {
      add_linux_metrics(path + "/..", list_linux_architecture(path), wants, lists);
    } else {
      add_arm_metrics(path, wants, lists);
    }
  }
  return lists;
}

PackedMetrics pack_metrics(std::span<const MetricList> lists) {
  PackedMetrics packed{.strings = std::string(1, '\0')};
  std::unordered_map<std::string_view, catalog::Text> offsets{{"", 0}};
  const auto keep = [&](std::string_view text) {
    const auto [kept, is_new] = offsets.try_emplace(text, static_cast<catalog::Text>(packed.strings.size()));
    if (is_new) packed.strings.append(text).push_back('\0');
    return kept->second;
  };
  for (const MetricList& list : lists) {
    const catalog::Range rows{static_cast<std::uint32_t>(packed.rows.size()),
                              static_cast<std::uint32_t>(list.records.size())};
    packed.sets.push_back({keep(list.models), rows, list.kind});
    for (const Record& metric : list.records) {
      const std::string_view pmu = core_type_of(metric);
      packed.rows.push_back({keep(metric["MetricName"]), keep(metric["MetricExpr"]), keep(metric["MetricThreshold"]),
                             keep(metric["ScaleUnit"]), keep(metric["MetricGroup"]), keep(pmu), keep(metric["Compat"]),
                             keep(metric["BriefDescription"]), keep(sample_events_of(metric))});
    }
  }
  return packed;
}

}  // namespace pmucat::codegen
