#include "codegen/tables/intel_metrics.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "catalog/name.hpp"
#include "codegen/tables/file.hpp"
#include "codegen/tables/intel_tree.hpp"
#include "codegen/tables/json_tree.hpp"
#include "codegen/tables/map_file.hpp"
#include "codegen/tables/vendor_text.hpp"

namespace pmucat::codegen {
namespace {

using Spellings = std::map<std::string, std::string, std::less<>>;

/// Intel's names for events and constants, in perf's grammar.
constexpr std::pair<std::string_view, std::string_view> perf_spellings[] = {
    {"TOPDOWN.SLOTS:perf_metrics", "TOPDOWN.SLOTS"},
    {"PERF_METRICS.RETIRING", R"(topdown\-retiring)"},
    {"PERF_METRICS.BAD_SPECULATION", R"(topdown\-bad\-spec)"},
    {"PERF_METRICS.FRONTEND_BOUND", R"(topdown\-fe\-bound)"},
    {"PERF_METRICS.BACKEND_BOUND", R"(topdown\-be\-bound)"},
    {"PERF_METRICS.HEAVY_OPERATIONS", R"(topdown\-heavy\-ops)"},
    {"PERF_METRICS.BRANCH_MISPREDICTS", R"(topdown\-br\-mispredict)"},
    {"PERF_METRICS.FETCH_LATENCY", R"(topdown\-fetch\-lat)"},
    {"PERF_METRICS.MEMORY_BOUND", R"(topdown\-mem\-bound)"},
    {"TSC", "msr@tsc@"},
    {"HYPERTHREADING_ON", "#smt_on"},
    {"THREADS_PER_CORE", "(1 + #smt_on)"},
    {"SOCKET_COUNT", "#num_packages"},
    {"CORES_PER_SOCKET", "(#num_cores / #num_packages)"},
    {"CHAS_PER_SOCKET", "source_count(UNC_CHA_CLOCKTICKS)"},
    {"DURATIONTIMEINMILLISECONDS", "(duration_time * 1000)"},
    {"DURATIONTIMEINSECONDS", "duration_time"},
    {"SYSTEM_TSC_FREQ", "#system_tsc_freq"},
    {"system.sockets[0].cpus.count * system.socket_count", "#num_cpus_online"},
    {"#NA", "NaN"},
    {"> =", ">="},
    {"< =", "<="},
    {"&&", "&"},
    {"||", "|"},
};

/// The top-down formulas write SYSTEM_TSC_FREQ for the ticks of one CPU's TSC during the run. Where the frequency is
/// not known, the second branch makes a plan count `msr/tsc/`, from which a file of counts gives it.
constexpr std::string_view ticks_of_one_cpu =
    "(#system_tsc_freq * duration_time if #system_tsc_freq > 0 else msr@tsc@)";

/// What the mean instance of an uncore PMU counted, summed over the packages.
std::string of_one_instance(std::string_view event) { return concat({"(", event, " / source_count(", event, "))"}); }

std::string perf_spelling(std::string_view name) {
  for (const auto& [intel, perf] : perf_spellings) {
    if (name == intel) return std::string(perf);
  }
  const std::string_view event = name.substr(0, name.rfind(':'));
  if (name.ends_with(":retire_latency")) return concat({event, ":R"});
  if (name.ends_with(":percore")) return concat({event, "@percore@"});
  if (name.ends_with(":one_unit")) return concat({"(", of_one_instance(event), " / #num_packages)"});
  return std::string(name);
}

/// What is not understood stays as it is, for the formula's parser to refuse with its position.
std::string rewritten(std::string_view formula, const Spellings& aliases) {
  constexpr std::string_view word = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.#";
  std::string text;
  while (!formula.empty()) {
    std::size_t size = std::clamp<std::size_t>(formula.find_first_not_of(word), 1, formula.size());
    for (const std::string_view sign : {"&&", "||", "> =", "< ="}) {
      if (formula.starts_with(sign)) size = sign.size();
    }
    const auto alias = aliases.find(formula.substr(0, size));
    std::string spelling = alias != aliases.end() ? alias->second : perf_spelling(formula.substr(0, size));
    formula.remove_prefix(size);
    if (constexpr std::string_view first = "[0]"; formula.starts_with(first)) {
      spelling = of_one_instance(spelling);
      formula.remove_prefix(first.size());
    }
    text += spelling;
  }
  return text;
}

std::string formula_of(const JsonTree& metric) {
  Spellings aliases;
  for (const JsonTree& event : metric["Events"].items) aliases[event["Alias"].text] = perf_spelling(event["Name"].text);
  for (const JsonTree& constant : metric["Constants"].items) {
    const bool ticks = metric["Category"].text == "TMA" && constant["Name"].text == "SYSTEM_TSC_FREQ";
    aliases[constant["Alias"].text] = ticks ? std::string(ticks_of_one_cpu) : perf_spelling(constant["Name"].text);
  }
  return rewritten(metric["Formula"].text, aliases);
}

/// A threshold without aliases is left out: it compares percentages with fractions.
std::string threshold_of(const JsonTree& threshold, const Spellings& names) {
  Spellings aliases;
  for (const JsonTree& other : threshold["ThresholdMetrics"].items) {
    const auto name = names.find(other["Value"].text);
    if (name == names.end()) return "";
    aliases[other["Alias"].text] = name->second;
  }
  return aliases.empty() ? "" : rewritten(threshold["Formula"].text, aliases);
}

/// Intel's groups, and those by which Linux gives the top-down tree.
std::string groups_of(const JsonTree& metric, const std::set<std::string>& parents) {
  const std::string& parent = metric["ParentCategory"].text;
  std::string groups = metric["MetricGroup"].text;
  if (!parent.empty()) groups += concat({";", parent, "_group"});
  if (!parent.empty() || parents.contains(metric["MetricName"].text)) groups += ";TopdownL" + metric["Level"].text;
  return groups.substr(groups.starts_with(';') ? 1 : 0);
}

void add_metric_file(const std::string& path, const std::string& unit, MetricList& list) {
  const JsonTree file = read_json_tree(path);
  Spellings names;
  std::set<std::string> parents;
  for (const JsonTree& metric : file["Metrics"].items) {
    names.emplace(metric["LegacyName"].text, metric["MetricName"].text);
    parents.insert(metric["ParentCategory"].text);
  }
  for (const JsonTree& metric : file["Metrics"].items) {
    const std::string& measure = metric["UnitOfMeasure"].text;
    if (metric["MetricName"].text.empty()) throw BadFile(path, "a metric needs the key MetricName");
    list.records.push_back({{{"MetricName", metric["MetricName"].text},
                             {"MetricExpr", formula_of(metric)},
                             {"MetricThreshold", threshold_of(metric["Threshold"], names)},
                             {"ScaleUnit", measure == "percent" ? "1%" : "1 " + measure},
                             {"MetricGroup", groups_of(metric, parents)},
                             {"Unit", unit},
                             {"LocateWith", metric["LocateWith"].text},
                             {"BriefDescription", metric["BriefDescription"].text}}});
  }
}

void add_latency_file(const std::string& path, const std::string& unit, MetricList& list) {
  const JsonTree file = read_json_tree(path);
  for (const JsonTree& event : file["Data"].items) {
    list.records.push_back({{{"MetricName", event.key}, {"MetricExpr", event["MEAN"].text}, {"Unit", unit}}});
  }
}

}  // namespace

bool is_intel_metric_file(const Document& document) {
  return !document.has_list && document.header.find("Metrics") != nullptr;
}

MetricList read_intel_metric_file(const std::string& path) {
  // For a hybrid CPU, only the file's name says which core type it is for: alderlake_metrics_goldencove_core.json.
  const bool of_hybrid = matches_any("*_metrics_*_core.json", base_name(path));
  MetricList list;
  add_metric_file(path, !of_hybrid ? "" : path.ends_with("mont_core.json") ? "cpu_atom" : "cpu_core", list);
  return list;
}

void add_intel_metrics(const std::string& folder, const Rules& rules, const WantsModel& wants,
                       std::vector<MetricList>& lists) {
  const std::vector<MapRow> rows = read_map_file(folder + "/mapfile.csv");
  std::map<std::string, std::string> model_of_id;
  for (const MapRow& row : rows) {
    if (row.type == "core" || row.type == "hybridcore") model_of_id.emplace(row.pattern, intel_model_name(row, rules));
  }
  std::map<std::pair<std::string, catalog::MetricKind>, MetricList> found;
  std::set<std::string> done;
  for (const MapRow& row : rows) {
    const bool latencies = matches_any("retire?latency", row.type);
    const std::string& model = model_of_id[row.pattern];
    if ((row.type != "metrics" && !latencies) || model.empty() || !wants(model)) continue;
    if (!done.insert(concat({model, " ", row.path, " ", row.role})).second) continue;
    const std::string path = concat({folder, row.path.starts_with('/') ? "" : "/", row.path});
    if (!is_file(path)) continue;  // A copy of the repository may have only the events
    const auto kind = latencies ? catalog::MetricKind::latency : catalog::MetricKind::vendor;
    MetricList& list = found.try_emplace({model, kind}, MetricList{kind, model}).first->second;
    const std::string unit = row.role.empty() ? "" : "cpu_" + catalog::folded(row.role);
    latencies ? add_latency_file(path, unit, list) : add_metric_file(path, unit, list);
  }
  for (auto& [key, list] : found) lists.push_back(std::move(list));
}

}  // namespace pmucat::codegen
