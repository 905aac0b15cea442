// pmucat-import: refreshes data/ from a Linux source tree, and says what changed. refresh-data.sh runs it.
#include <cstdio>
#include <filesystem>

#include "catalog/cpu.hpp"
#include "codegen/import/linux/changes.hpp"
#include "codegen/import/linux/tree_copy.hpp"
#include "codegen/tables/file.hpp"
#include "codegen/tables/json.hpp"
#include "codegen/tables/linux_tree.hpp"
#include "codegen/tables/model_builder.hpp"
#include "codegen/tables/sources.hpp"
#include "codegen/tables/vendor_text.hpp"

namespace pmucat::codegen {
namespace {

std::string tree_in(const std::string& path) {
  std::string tree = find_linux_tree(path);
  if (tree.empty()) throw BadFile(path, "no tools/perf/pmu-events/arch tree is there");
  return tree;
}

std::vector<Model> build_models(const std::string& tree, const Rules& rules, const Warn& warn) {
  std::vector<Model> models;
  for (const Listing& listing : list_linux_tree(tree)) models.push_back(build_model(listing, rules, warn));
  return models;
}

void check_model_names(std::span<const Model> before, std::span<const Listing> after) {
  std::string names;
  for (const Listing& listing : after) names += concat({listing.model.name, " ", listing.model.other_names, " "});
  for (const Model& model : before) {
    if (catalog::lists_name(names, model.name)) continue;
    throw BadFile(model.name, "Linux has renamed this model; in rules/models.json, add the name to the new model's");
  }
}

/// Nothing in `data` changes until the new copy has passed validation.
void refresh(const std::string& data, const std::string& tree) {
  const std::string current = data + "/linux";
  const std::string staged = data + "/linux.new";
  const Rules rules(read_rule_files(data));
  const std::vector<Model> before = build_models(current, rules, [](const std::string&) {});

  std::filesystem::remove_all(staged);
  copy_tree(tree, current, staged);
  const std::vector<Model> after = build_models(
      staged, rules, [](const std::string& message) { std::fprintf(stderr, "warning: %s\n", message.c_str()); });

  check_model_names(before, list_source(staged, rules));

  std::filesystem::remove_all(current);
  std::filesystem::rename(staged, current);
  std::fputs(describe_changes(before, after).c_str(), stdout);
}

}  // namespace
}  // namespace pmucat::codegen

int main(int argc, char** argv) {
  using namespace pmucat::codegen;
  if (argc != 3) {
    std::fputs("usage: pmucat-import DATA LINUX-SOURCE\n", stderr);
    return 2;
  }
  try {
    refresh(argv[1], tree_in(argv[2]));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
  }
}
