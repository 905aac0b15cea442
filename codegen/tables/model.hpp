// A catalogue's content in owning form: what every source is normalised to, and what `pack` takes.
#pragma once

#include <pmucat/detail/field.hpp>

#include <cstdint>
#include <string>
#include <vector>

#include "catalog/schema.hpp"

namespace pmucat::codegen {

struct Term {
  std::string name;  ///< A field of the table's layout, or a config word
  std::uint64_t value = 0;

  friend bool operator==(const Term&, const Term&) = default;
};

struct NamedField {
  std::string name;
  detail::Field field;
};

/// The members mean what those of catalog::Traits do.
struct TableEvent {
  std::string name;  ///< Folded
  std::vector<Term> terms;
  std::string description;
  std::string topic;
  std::string unit;
  std::string umask_group;
  std::string umask_excludes;
  std::string filters;
  std::string refusal;
  std::string errata;
  std::uint64_t counters = 0;
  std::uint64_t counters_smt_off = 0;
  double scale = 1;
  std::uint32_t period = 0;
  catalog::Precise precise = catalog::Precise::unknown;
  catalog::Origin origin = catalog::Origin::vendor;
  bool deprecated = false;
  bool enumerated = false;
};

/// See catalog::Table.
struct Table {
  std::string pmu;
  std::string other_pmus;
  std::string compat;
  std::vector<NamedField> fields;
  std::vector<TableEvent> events;
  std::uint8_t general_counters = 0;
  std::uint8_t general_counters_smt_off = 0;
  std::uint8_t fixed_counters = 0;
  bool core = false;
  bool raw_type = false;
  bool accepts_raw = false;
  bool no_driver = false;
};

/// See catalog::CpuRule.
struct CpuIds {
  std::string vendor;
  std::string pattern;
  std::uint32_t midr = 0;
  std::uint16_t family = 0;
  std::uint16_t first_model = 0;
  std::uint16_t last_model = 0;
  std::uint16_t steppings = 0;
  std::int64_t order = 0;  ///< Where the ids of two models overlap, the lower wins
  std::string lacks;
  bool guess = false;
};

/// See catalog::Model.
struct Model {
  std::string name;
  std::string other_names;
  std::string libpfm_names;
  std::string source;
  std::string date;
  std::string version;
  std::vector<CpuIds> ids;
  std::vector<Table> tables;
  catalog::Arch arch = catalog::Arch::x86;
  bool soc = false;
};

}  // namespace pmucat::codegen
