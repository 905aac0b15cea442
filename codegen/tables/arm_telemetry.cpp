#include "codegen/tables/arm_telemetry.hpp"

#include <algorithm>
#include <map>

#include "catalog/name.hpp"
#include "codegen/tables/arm_tree.hpp"
#include "codegen/tables/file.hpp"
#include "codegen/tables/json.hpp"
#include "codegen/tables/json_tree.hpp"
#include "codegen/tables/vendor_text.hpp"

namespace pmucat::codegen {
namespace {

constexpr std::uint32_t midr_revision_bits = 0x00f0'000f;

struct Specification {
  std::string path;
  std::string name;  ///< "neoverse-n2"
  std::string version;
  std::uint32_t midr = 0;
};

Specification identify_specification(const std::string& path) {
  const JsonTree file = read_json_tree(path);
  const JsonTree& product = file["product_configuration"];
  const auto number = [&](std::string_view key, std::uint64_t limit) {
    const auto value = parse_number(product[key].text);
    if (value && *value <= limit) return static_cast<std::uint32_t>(*value);
    throw BadFile(path, concat({"key ", key, ": ", quote(product[key].text), " is not a number up to ", hex(limit)}));
  };
  std::string name = catalog::folded(product["product_name"].text);
  if (name.empty()) throw BadFile(path, "product_configuration needs the key product_name");
  std::ranges::replace(name, ' ', '-');
  return {path, name, file["document"]["timestamp"].text,
          number("implementer", 0xff) << 24 | number("major_revision", 0xf) << 20 | 0xf << 16 |
              number("part_num", 0xfff) << 4 | number("minor_revision", 0xf)};
}

/// For each core, its specifications from the oldest revision to the newest.
std::map<std::uint32_t, std::vector<Specification>> specifications_in(const std::string& path) {
  std::vector<std::string> paths{path};
  if (is_folder(path)) {
    for (const std::string& name : list_folder(path, ".json")) paths.push_back(concat({path, "/", name}));
  }
  std::map<std::uint32_t, std::vector<Specification>> cores;
  for (const std::string& one : paths) {
    if (!is_arm_specification(one)) continue;
    Specification specification = identify_specification(one);
    cores[specification.midr & ~midr_revision_bits].push_back(std::move(specification));
  }
  for (auto& [core, revisions] : cores) std::ranges::stable_sort(revisions, {}, &Specification::midr);
  return cores;
}

EventFile read_specified_events(const std::string& path) {
  const JsonTree file = read_json_tree(path);
  Document document{.has_list = true};
  for (const JsonTree& event : file["events"].items) {
    document.records.push_back(
        {{{"name", event.key}, {"code", event["code"].text}, {"description", event["description"].text}}});
  }
  return read_arm_events(path, std::move(document));
}

bool lists_item(const JsonTree& list, std::string_view text) {
  return std::ranges::find(list.items, text, &JsonTree::text) != list.items.end();
}

/// Arm's groups, and those by which Linux gives the top-down tree.
std::string specified_groups(const JsonTree& file, const std::string& metric) {
  const JsonTree& tree = file["methodologies"]["topdown_methodology"]["decision_tree"];
  std::string groups = lists_item(tree["root_nodes"], metric) ? "TopdownL1;" : "";
  for (const JsonTree& node : tree["metrics"].items) {
    if (lists_item(node["next_items"], metric)) groups += node["name"].text + "_group;";
  }
  for (const JsonTree& group : file["groups"]["metrics"].items) {
    if (lists_item(group["metrics"], metric)) groups += group.key + ";";
  }
  return groups;
}

std::string sample_events(const JsonTree& metric) {
  std::string events;
  for (const JsonTree& event : metric["sample_events"].items) events += event.text + ";";
  return events;
}

/// Adds a revision's metrics to those of the older ones. Where a formula changed, the CPU's revision chooses.
void add_revision(const Specification& specification, MetricList& list) {
  const JsonTree file = read_json_tree(specification.path);
  for (const JsonTree& metric : file["metrics"].items) {
    const std::string& formula = metric["formula"].text;
    const auto older = std::ranges::find(list.records, metric.key, [](const Record& one) { return one["MetricName"]; });
    if (older == list.records.end()) {
      const std::string& unit = metric["units"].text;
      list.records.push_back({{{"MetricName", metric.key},
                               {"MetricExpr", formula},
                               {"ScaleUnit", unit.starts_with("percent") ? "1%" : "1 " + unit},
                               {"MetricGroup", specified_groups(file, metric.key)},
                               {"LocateWith", sample_events(metric)},
                               {"BriefDescription", metric["description"].text}}});
    } else if ((*older)["MetricExpr"] != formula) {
      older->set("MetricExpr", concat({formula, " if strcmp_cpuid_str(", hex(specification.midr), ") else ",
                                       (*older)["MetricExpr"]}));
    }
  }
}

}  // namespace

bool is_arm_specification(const std::string& path) {
  return is_file(path) && read_file(path).find("\"product_configuration\"") != std::string::npos;
}

std::vector<Listing> list_arm_specifications(const std::string& path) {
  std::vector<Listing> listings;
  for (const auto& [core, revisions] : specifications_in(path)) {
    const Specification& newest = revisions.back();
    listings.push_back({.model = {.name = newest.name,
                                  .source = "Arm's telemetry specification",
                                  .version = newest.version,
                                  .ids = {{.midr = core}},
                                  .arch = catalog::Arch::arm64},
                        .read = [file = newest.path] { return std::vector{read_specified_events(file)}; }});
  }
  return listings;
}

void add_arm_metrics(const std::string& path, const WantsModel& wants, std::vector<MetricList>& lists) {
  for (const auto& [core, revisions] : specifications_in(path)) {
    if (!wants(revisions.back().name)) continue;
    MetricList& list = lists.emplace_back(MetricList{catalog::MetricKind::vendor, revisions.back().name});
    for (const Specification& revision : revisions) add_revision(revision, list);
  }
}

}  // namespace pmucat::codegen
