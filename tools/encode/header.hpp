// `--format header`: one C header with some events for many models.
#pragma once

#include <pmucat/cpu_rules.hpp>
#include <pmucat/machine.hpp>

#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tools/cli/machine_flags.hpp"

namespace pmucat::tools {

/// In a header, the model of any CPU that it does not list.
inline constexpr std::string_view other_model = "*";

struct ModelEncoding {
  std::string_view model;
  std::size_t index = 0;  ///< Among the event's encodings on the model
  Encoding encoding;
  PmuRule rule;
};

/// An alias that the header reads from sysfs where it runs.
struct SysfsAlias {
  std::string pmus;  ///< Names with spaces between them. These and the alias are in lower case, and may have wildcards
  std::string alias;
  std::string stand_in;  ///< A software event with the same modifiers and `name=` term
  Encoding modifiers;    ///< That event's encoding
};

/// It has either encodings or an alias.
struct HeaderEvent {
  std::string text;
  std::string label;  ///< Its `name=` term, if any
  std::vector<ModelEncoding> encodings;
  std::optional<SysfsAlias> alias;
  std::vector<std::string> notes;
  std::vector<std::string> comments;  ///< The notes, as the header's opening comment gives them
};

struct Header {
  std::vector<std::string> options;  ///< The words that ask pmu-encode for this header, less the events
  std::string prefix;
  std::vector<CpuRule> rules;         ///< Those that are guesses give their CPUs no model
  std::set<std::string_view> models;  ///< Those that it is made for
  std::set<std::string> sources;      ///< Of the events' codes
  std::vector<std::string> notes;
  std::vector<HeaderEvent> events;
};

/// `text` as an alias of any CPU, if it is `PMU/ALIAS/` or `ALIAS` with nothing but modifiers and common terms.
[[nodiscard]] std::optional<SysfsAlias> as_sysfs_alias(std::string_view text, const Machine& any_machine);

/// The entries of the C array that gives each CPU its model.
[[nodiscard]] std::string cpus_text(const Header& header);

struct RowsText {
  std::string code;             ///< An array `NAME_rows`, and the functions that it points to
  std::set<std::string> parts;  ///< The files of header_runtime/ that it needs
};

[[nodiscard]] RowsText rows_text(const Header& header, const HeaderEvent& event, const std::string& name);

/// Macros with the event's codes, for a header that is made for one model.
[[nodiscard]] std::string constants_text(const HeaderEvent& event, const std::string& name);

[[nodiscard]] std::string header_text(const Header& header);

struct HeaderRequest {
  std::string_view tool;
  cli::MachineFlags flags;
  std::span<const std::string> cpus;  ///< None: every model
  std::string prefix;
  std::span<const std::string> events;
};

/// Prints the header, less the events that it refuses, and gives the exit status.
int print_header(const HeaderRequest& request);

}  // namespace pmucat::tools
