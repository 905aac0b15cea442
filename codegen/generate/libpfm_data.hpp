// Reads data/libpfm, whose README describes the files.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "codegen/tables/model.hpp"
#include "codegen/tables/record.hpp"

#include <span>

namespace pmucat::codegen {

/// One of libpfm's names, with its correction applied. The members that catalog::Traits has mean the same here.
struct LibpfmName {
  std::string name;  ///< Folded
  std::string same;  ///< The name that it stands for, or else its own
  detail::Config config{};
  std::string
      extra_field;      ///< The field that takes all of `config1`; if empty, its bits go to the fields that hold them
  detail::Field group;  ///< Empty for the `umask` field
  std::string excludes;
  bool corrected = false;
};

struct LibpfmData {
  /// `folder` is data/libpfm. Throws BadFile.
  explicit LibpfmData(const std::string& folder);

  /// Empty if there are none. `key` is as the files of events have it under `Libpfm`.
  [[nodiscard]] const std::vector<LibpfmName>& names_of(const std::string& key) const;

  std::vector<Record> pmus;
  std::vector<Record> modifiers;

 private:
  std::map<std::string, std::vector<LibpfmName>> names_;
};

/// Whether a row of pmus.json is for this model.
[[nodiscard]] bool is_for_model(const Record& row, const Model& model);

/// "uncore_imc_#" with 3 gives "uncore_imc_3".
[[nodiscard]] std::string with_instance(std::string_view pattern, std::string_view instance);

// Adds the names that libpfm has for a model's events to its tables.

/// A name that a table has already keeps its meaning. A PMU that only libpfm has events for gets a table.
void add_libpfm_names(const LibpfmData& data, std::span<Model> models);

/// The source file that defines catalog::builtin_libpfm_pmus(), with the rows that bear on one of `models`.
[[nodiscard]] std::string emit_libpfm_pmus(const LibpfmData& data, std::span<const Model> models);

}  // namespace pmucat::codegen
