// pmucat-generate: compiles event tables into the C++ of the built-in catalogue. The build runs it.
#include <algorithm>
#include <cstdio>

#include "catalog/cpu.hpp"
#include "catalog/name.hpp"
#include "codegen/generate/counter_rules.hpp"
#include "codegen/generate/emit.hpp"
#include "codegen/generate/libpfm_data.hpp"
#include "codegen/generate/metrics.hpp"
#include "codegen/tables/file.hpp"
#include "codegen/tables/model_builder.hpp"
#include "codegen/tables/sources.hpp"
#include "codegen/tables/vendor_text.hpp"

namespace pmucat::codegen {
namespace {

struct Options {
  std::string data;
  std::string output;
  std::string descriptions;
  std::vector<std::string> tables;
  std::vector<std::string> models;
  bool linux_tables = true;
};

std::optional<Options> parse_options(std::span<char*> arguments) {
  if (arguments.size() < 2) return std::nullopt;
  Options options{.data = arguments[0], .output = arguments[1]};
  for (const std::string_view argument : arguments.subspan(2)) {
    const auto [flag, value] = split_assignment(argument);
    if (flag == "--tables") {
      options.tables.emplace_back(value);
    } else if (flag == "--model") {
      options.models.emplace_back(value);
    } else if (flag == "--descriptions") {
      options.descriptions = value;
    } else if (argument == "--no-linux-tables") {
      options.linux_tables = false;
    } else {
      return std::nullopt;
    }
  }
  return options;
}

bool is_chosen_by(const Model& model, std::string_view choice) {
  return catalog::lists_name(concat({to_string(model.arch), " ", model.name, " ", model.other_names}), choice);
}

void keep_chosen(std::vector<Listing>& listings, std::vector<std::string> choices, const Rules& rules) {
  const Packed packed = pack(without_tables(listings), rules);
  const catalog::Catalog index = packed.view();
  for (std::string& choice : choices) {
    if (std::ranges::any_of(listings, [&](const Listing& one) { return is_chosen_by(one.model, choice); })) continue;
    if (const catalog::Model* model = catalog::find_model_or_soc(index, choice)) {
      choice = index.text(model->name);
      continue;
    }
    std::string known;
    for (const std::string_view meaning : catalog::meanings_of(index, choice)) known.append(" ").append(meaning);
    if (!known.empty())
      throw BadFile("PMUCAT_MODELS", concat({quote(choice), " has no one table; it stands for", known}));
    for (const Listing& listing : listings) known.append(" ").append(listing.model.name);
    throw BadFile("PMUCAT_MODELS", concat({quote(choice), " is none of x86 arm64 powerpc s390 riscv", known}));
  }
  std::erase_if(listings, [&](const Listing& one) {
    return !choices.empty() &&
           std::ranges::none_of(choices, [&](auto& choice) { return is_chosen_by(one.model, choice); });
  });
}

void add_extra_files(std::vector<Model>& models, const Options& options, const Rules& rules) {
  for (const std::string& path : options.tables) {
    if (!is_file(path) || is_source(path)) continue;
    if (options.models.empty()) throw BadFile(path, "set PMUCAT_MODELS to the models that these events are for");
    const EventFile file = read_extra_events(path);
    for (Model& model : models) {
      if (!model.soc) model = with_extra_events(std::move(model), file, rules, base_name(path));
    }
  }
}

/// Linux's models are listed even if their tables are not wanted, since the rules go by their names.
std::vector<Listing> list_models(const Options& options, const Rules& rules, const Warn& warn) {
  std::vector<Listing> listings;
  for (const std::string& tree : {options.data + "/drivers", options.data + "/libpfm/models"}) {
    if (is_folder(tree)) overlay(listings, list_source(tree, rules));
  }
  overlay(listings, list_source(options.data + "/linux", rules));
  if (!options.linux_tables) {
    if (!options.descriptions.empty())
      throw BadFile("PMUCAT_DESCRIPTIONS", "these are Linux's; leave it empty when PMUCAT_LINUX_TABLES is OFF");
    for (Listing& listing : listings) listing.read = nullptr;
  }
  for (const std::string& path : options.tables) {
    if (!is_file(path) || is_source(path)) overlay(listings, list_source(path, rules, warn));
  }
  std::erase_if(listings, [](const Listing& listing) { return !listing.read; });
  if (listings.empty() && !options.linux_tables)
    throw BadFile("PMUCAT_TABLES", "give a tree of event tables, since PMUCAT_LINUX_TABLES is OFF");
  return listings;
}

void generate(const Options& options) {
  const Warn warn = [](const std::string& message) { std::fprintf(stderr, "warning: %s\n", message.c_str()); };
  const std::vector<RuleFile> rule_files = read_rule_files(options.data);
  const Rules rules(rule_files);

  std::vector<Listing> listings = list_models(options, rules, warn);
  keep_chosen(listings, options.models, rules);

  std::vector<Model> models;
  models.reserve(listings.size());
  for (const Listing& listing : listings) models.push_back(build_model(listing, rules, warn));
  add_extra_files(models, options, rules);
  if (!options.descriptions.empty()) add_descriptions(models, list_source(options.descriptions, rules, warn));
  const LibpfmData libpfm(options.data + "/libpfm");
  add_libpfm_names(libpfm, models);
  for (Model& model : models) apply_filters_and_refusals(model, rules);

  const Packed packed = pack(models, rules);
  write_file(options.output + "/builtin.cpp", emit_catalog(packed));
  write_file(options.output + "/metrics.cpp",
             emit_metrics(gather_metrics(options.data, options.descriptions, options.tables, models, rules)));
  write_file(options.output + "/alias_parts.cpp", emit_alias_parts(rules));
  write_file(options.output + "/descriptions.cpp", emit_descriptions(packed));
  write_file(options.output + "/libpfm_pmus.cpp", emit_libpfm_pmus(libpfm, models));
  const ModelChoice choice{.some_left_out = !options.models.empty() || !options.linux_tables,
                           .other_tables = !options.tables.empty()};
  const PackedPortableEvents portable = pack_portable_events(options.data + "/portable", models, rules, choice, warn);
  write_file(options.output + "/portable.cpp", emit_portable_events(portable));
  std::vector<RuleFile> embedded = rule_files;
  embedded.push_back(list_portable_needs(options.data, portable.view()));
  write_file(options.output + "/rule_files.cpp", emit_rule_files(embedded));
  write_model_headers(packed.view(), portable.view(), options.output);
  write_file(options.output + "/counter_rules.cpp", emit_counter_rules(pack_counter_rules(rules, packed.view())));
}

}  // namespace
}  // namespace pmucat::codegen

int main(int argc, char** argv) {
  const auto options = pmucat::codegen::parse_options({argv + 1, argv + argc});
  if (!options) {
    std::fputs(
        "usage: pmucat-generate DATA OUTPUT [--tables=TREE]... [--model=NAME]... [--descriptions=TREE] "
        "[--no-linux-tables]\n",
        stderr);
    return 2;
  }
  try {
    pmucat::codegen::generate(*options);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
  }
}
