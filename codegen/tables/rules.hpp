// What the project knows beyond the vendors' tables: the files of data/rules and data/corrections.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "codegen/tables/model.hpp"
#include "codegen/tables/record.hpp"

namespace pmucat::codegen {

struct RuleFile {
  std::string name;  ///< Its path below data/
  std::string text;
};

[[nodiscard]] std::vector<RuleFile> read_rule_files(const std::string& data_folder);

/// The rule files as they were when the project was built. Defined by the generator, for the run-time loader.
[[nodiscard]] std::vector<RuleFile> embedded_rule_files();

/// data/README.md describes each file.
struct Rules {
  explicit Rules(std::span<const RuleFile> files);

  std::vector<Record> models;
  std::vector<Record> cpu_ids;
  std::vector<Record> cpu_names;
  std::vector<Record> intel_names;
  std::vector<Record> units;
  std::vector<Record> cores;
  std::vector<Record> generic_events;
  std::vector<Record> counters;
  std::vector<Record> raw_types;
  std::vector<Record> layouts;
  std::vector<Record> registers;
  std::vector<Record> fixed_counters;
  std::vector<Record> free_running;
  std::vector<Record> driver_aliases;
  std::vector<Record> event_facts;
  std::vector<Record> filters;
  std::vector<Record> refusals;
  std::vector<Record> corrections;
};

/// What rules can ask about a model: "Arch", "Vendor" and "Model".
[[nodiscard]] Record facts_of(const Model& model);

/// A rule applies if, for each of the facts that it has a key for, one of its globs matches.
[[nodiscard]] bool applies(const Record& rule, const Record& facts);

/// The first rule that applies; an empty one if none does.
[[nodiscard]] const Record& first_rule(std::span<const Record> rules, const Record& facts);

}  // namespace pmucat::codegen
