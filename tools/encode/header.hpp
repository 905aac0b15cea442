// `--format header`: one C header with some events for many models.
#pragma once

#include <pmucat/cpu_rules.hpp>
#include <pmucat/machine.hpp>

#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tools/cli/machine_flags.hpp"

namespace pmucat::tools {

/// In a header, the model of any CPU that no table has.
inline constexpr std::string_view other_model = "*";

struct ModelEncodings {
  std::string_view model;
  std::vector<Encoding> encodings;
};

struct HeaderEvent {
  std::string text;
  std::vector<ModelEncodings> models;  ///< Those that have it; never empty
};

struct Header {
  std::string prefix;
  std::vector<CpuRule> rules;
  std::set<std::string_view> models;  ///< Those that it is made for
  std::vector<HeaderEvent> events;
};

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
