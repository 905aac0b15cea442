#include "codegen/generate/metrics.hpp"

#include <algorithm>
#include <cstdio>
#include <set>

#include "catalog/cpu.hpp"
#include "catalog/name.hpp"
#include "catalog/text.hpp"
#include "codegen/tables/json.hpp"

namespace pmucat::codegen {
namespace {

/// A row with a condition gives a metric's formula for some cores. The metric's other keys are in its plain row.
MetricList portable_metrics_of(const Model& model, std::span<const Record> formulas, std::span<const Record> metrics,
                               const Rules& rules) {
  MetricList list{catalog::MetricKind::portable, model.name};
  for (const Table& table : model.tables) {
    if (!table.core) continue;
    Record facts = facts_of(model);
    facts.set("Pmu", table.pmu);
    facts.set("Core", first_rule(rules.cores, facts)["Core"]);
    for (const Record& formula : formulas) {
      if (!applies(formula, facts)) continue;
      const auto is_same = [&](const Record& one) { return one["MetricName"] == formula["MetricName"]; };
      const auto plain = std::ranges::find_if(metrics, is_same);
      Record& row = list.records.emplace_back(plain != metrics.end() ? *plain : formula);
      row.set("MetricExpr", formula["MetricExpr"]);
      if (formula.find("Core") != nullptr || formula.find("Pmu") != nullptr) row.set("Unit", table.pmu);
    }
  }
  return list;
}

/// A file of events may come with metrics that are not understood, and its events must still compile.
bool has_sound_metrics(const std::string& path, const Rules& rules) {
  try {
    (void)read_metrics({&path, 1}, rules, [](std::string_view /*names*/) { return true; });
    return true;
  } catch (const BadFile& fault) {
    std::fprintf(stderr, "warning: %s; its metrics are left out\n", fault.what());
    return false;
  }
}

}  // namespace

PackedMetrics gather_metrics(const std::string& data_folder, const std::string& descriptions,
                             std::vector<std::string> tables, std::span<const Model> models, const Rules& rules) {
  std::erase_if(tables, [&](const std::string& path) { return is_file(path) && !has_sound_metrics(path, rules); });
  if (!descriptions.empty()) tables.insert(tables.begin(), descriptions);
  std::vector<MetricList> lists = read_metrics(tables, rules, [&](std::string_view names) {
    return std::ranges::any_of(models, [&](const Model& model) {
      return catalog::lists_name(names, model.name) || catalog::lists_name(model.other_names, names);
    });
  });
  std::vector<Record> metrics = read_json(data_folder + "/metrics/metrics.json").records;
  const std::vector<Record> formulas = read_json(data_folder + "/metrics/formulas.json").records;
  for (const Model& model : models) {
    MetricList list = portable_metrics_of(model, formulas, metrics, rules);
    if (!list.records.empty()) lists.push_back(std::move(list));
  }
  std::erase_if(metrics, [](const Record& metric) { return metric["MetricExpr"].empty(); });
  lists.push_back({catalog::MetricKind::portable, "", std::move(metrics)});
  lists.push_back({catalog::MetricKind::fault, "", read_json(data_folder + "/metrics/faults.json").records});
  std::vector<Record> corrections = read_json(data_folder + "/metrics/corrections.json").records;
  for (Record& correction : corrections) correction.set("MetricThreshold", std::string(correction["Replacement"]));
  lists.push_back({catalog::MetricKind::correction, "", std::move(corrections)});
  lists.push_back({catalog::MetricKind::stand_in, "", read_json(data_folder + "/metrics/stand-ins.json").records});
  return pack_metrics(lists);
}

RuleFile list_portable_needs(const std::string& data_folder, const catalog::PortableEvents& portable) {
  std::set<std::string> names;
  for (const catalog::Mapping& mapping : portable.mappings) names.insert(catalog::folded(portable.text(mapping.event)));
  for (const Record& formula : read_json(data_folder + "/metrics/formulas.json").records) {
    for (const std::string_view word : catalog::split(formula["MetricExpr"], " (),")) names.emplace(word);
  }
  RuleFile file{std::string(portable_needs_name), ""};
  for (const std::string& name : names) file.text += name + " ";
  return file;
}

}  // namespace pmucat::codegen
