#include "tools/cli/machine_flags.hpp"

#include <pmucat/tables.hpp>

#include <fmt/format.h>

#include <cerrno>

#include "lib/encode/other_model.hpp"
#include "lib/machine/host_model.hpp"
#include "tools/cli/diagnostic.hpp"

namespace pmucat::cli {
namespace {

/// A name may not stand for what the user thinks, and an id that was typed in decimal is often another CPU's.
void say_which_model(const Machine& machine, const std::string& cpu) {
  if (machine.model().empty() || machine.model() == machine.cpu()) return;
  print_note(program_invocation_short_name, fmt::format("taking '{}' as {}", cpu, machine.model()));
}

}  // namespace

void add_tables_option(CommandLine& command_line, std::vector<std::string>& tables) {
  command_line.option(
      "--tables", "PATH", tables,
      "Use the event tables in this tree from Linux, Intel or Arm, or add this JSON file's events; may be repeated");
}

void add_model_option(CommandLine& command_line, std::string& model) {
  command_line.option("--model", "MODEL", model, "Use this model's events on a CPU that no table has");
}

Machine machine_for(const Machine& machine, std::string_view events) {
  const auto other = encode::other_machine_for(machine, events);
  if (!other) return machine;
  const Note note{"other_model",
                  fmt::format("answering for {}, which the prefix names, and not for this host", other->model())};
  print_notes(program_invocation_short_name, {&note, 1});
  return *other;
}

void MachineFlags::add_to(CommandLine& command_line, std::vector<std::string>* cpus) {
  const auto add_cpu = [&](auto& value) {
    command_line.option("--cpu", "MODEL|CPUID", value,
                        "Answer for this CPU, not this host: skylakex, genoa, GenuineIntel-6-55-4");
  };
  cpus != nullptr ? add_cpu(*cpus) : add_cpu(cpu);
  command_line.option("--sysfs", "DIR", sysfs, "Read PMUs from DIR in place of /sys; with --cpu alone none is read");
  add_tables_option(command_line, tables);
  command_line.choice("--dialect", {"perf", "libpfm"}, dialect, "Whose meaning :e, :I and :H have");
}

Result<MachineOptions> MachineFlags::options() const {
  MachineOptions result{.cpu = cpu, .sysfs = sysfs};
  if (!model.empty()) result = {.cpu = model, .sysfs = "/sys"};
  if (!dialect.empty()) result.dialect = dialect == "perf" ? Dialect::perf : Dialect::libpfm;
  if (!tables.empty()) {
    auto opened = open_tables(tables, [](const std::string& text) { print_note(program_invocation_short_name, text); });
    if (!opened) return std::move(opened).error();
    result.tables = *std::move(opened);
  }
  if (model.empty()) return result;
  const auto named = Machine::open(result);
  if (!named) return named.error();
  if (named->model().empty()) return Error{Code::unknown_cpu, fmt::format("no table has the model '{}'", model)};
  if (auto same = machine::check_host_is(named->model()); !same) return std::move(same).error();
  return result;
}

Result<Machine> MachineFlags::open(std::string_view format) const {
  const auto chosen = options();
  if (!chosen) return chosen.error();
  auto machine = Machine::open(*chosen);
  if (machine && !cpu.empty() && format != "json") say_which_model(*machine, cpu);
  if (machine) print_notes(program_invocation_short_name, notes(*machine));
  return machine;
}

}  // namespace pmucat::cli
