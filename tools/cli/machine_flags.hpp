// The options that say which machine a tool answers for.
#pragma once

#include <pmucat/machine.hpp>

#include <string>
#include <vector>

#include "tools/cli/command_line.hpp"

namespace pmucat::cli {

/// --tables alone, for a tool that always answers for this host.
void add_tables_option(CommandLine& command_line, std::vector<std::string>& tables);

/// --model, for a tool that counts on this host.
void add_model_option(CommandLine& command_line, std::string& model);

/// For a tool that opens no event: the machine of the model that a prefix in `events` names, with a note that says so.
/// Otherwise `machine` itself.
[[nodiscard]] Machine machine_for(const Machine& machine, std::string_view events);

struct MachineFlags {
  std::string cpu;
  std::string model;  ///< What this host is said to be. Unlike `cpu`, it leaves /sys in use
  std::string sysfs;
  std::string dialect;
  std::vector<std::string> tables;

  /// With `cpus`, --cpu may be repeated, and fills that in place of `cpu`.
  void add_to(CommandLine& command_line, std::vector<std::string>* cpus = nullptr);
  [[nodiscard]] Result<MachineOptions> options() const;
  /// Says on standard error which model --cpu stood for, unless that is its own name or the output `format` is JSON.
  [[nodiscard]] Result<Machine> open(std::string_view format) const;
};

}  // namespace pmucat::cli
