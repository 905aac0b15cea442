#include "tests/libpfm/side_by_side.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <map>
#include <sstream>

#include "tests/libpfm/json_objects.hpp"

namespace pmucat::test {
namespace {

std::string as_input(const Strings& lines) {
  std::string input;
  for (const std::string& line : lines) input += line + '\n';
  return input;
}

/// Its files, then its other facts.
std::vector<JsonObject> read_machine(const std::string& name) {
  return read_json_objects(SOURCE_FOLDER "/tests/conformance/machines/" + name + ".json");
}

std::string qemu_cpu(const std::string& id) {
  const Strings parts = split_at(id, '-');
  const std::string stepping = parts.size() > 3 ? parts[3] : "0";
  return "max,vendor=" + parts.at(0) + ",family=" + parts.at(1) + ",model=0x" + parts.at(2) + ",stepping=0x" + stepping;
}

}  // namespace

Strings split_at(const std::string& text, char separator) {
  Strings parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

std::string newest_folder() {
  const char* folder = std::getenv("PMUCAT_NEWEST_LIBPFM");
  return folder != nullptr ? folder : "";
}

Outcome run_on(Side side, Strings command, std::string_view input) {
  command.insert(command.begin(), {"env", side == Side::ours ? "LD_LIBRARY_PATH=" LAYER_FOLDER : "LD_LIBRARY_PATH="});
  const Outcome outcome = run(command, input);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return outcome;
}

Strings ask_here(Side side, const Strings& lines, Strings settings) {
  settings.emplace_back(CLIENT);
  return split_at(run_on(side, settings, as_input(lines)).out, '\n');
}

DescribedMachine::DescribedMachine(Side side, const std::string& arch, const std::string& cpu) {
  const std::map<std::string, std::string> emulators = {{"x86", "qemu-x86_64"},
                                                        {"arm", "qemu-arm"},
                                                        {"arm64", "qemu-aarch64"},
                                                        {"powerpc", "qemu-ppc64le"},
                                                        {"s390", "qemu-s390x"}};
  const std::string built_for = side == Side::ours ? "x86" : arch;
  const std::filesystem::path root = std::filesystem::current_path() / newest_folder() / built_for;
  for (const char* name : {"client", "lib", "lib64", "usr"})
    std::filesystem::create_symlink(root / name, path() / name);
  std::filesystem::create_directories(path() / "sys/bus/event_source/devices");
  emulator_ = {emulators.at(built_for), "-L", path()};
  if (built_for == "x86") emulator_.insert(emulator_.end(), {"-cpu", qemu_cpu(cpu)});
  settings = {side == Side::ours ? "LD_LIBRARY_PATH=" LAYER_FOLDER : "LD_LIBRARY_PATH="};
}

DescribedMachine::DescribedMachine(Side side, const std::string& name)
    : DescribedMachine(side, "x86", read_machine(name).back().at("cpuid")) {
  const std::vector<JsonObject> machine = read_machine(name);
  for (const auto& [file, content] : machine.front()) {
    const std::filesystem::path place = file;
    write("sys" / place, content);
    if (place.filename() == "type") add_pmu(place.parent_path().filename(), content);
  }
}

void DescribedMachine::add_pmu(const std::string& name, const std::string& type) const {
  // Without the newline, libpfm for s390 makes up a type.
  write("sys/bus/event_source/devices/" + name + "/type", std::to_string(std::stoi(type)) + '\n');
  // libpfm knows a PMU's folder by this file.
  write("sys/bus/event_source/devices/" + name + "/perf_event_mux_interval_ms", "4\n");
}

Outcome DescribedMachine::run(const std::string& program, const Strings& arguments, std::string_view input) const {
  Strings command = emulator_;
  for (const std::string& setting : settings) command.insert(command.end(), {"-E", setting});
  command.push_back(path() / program);
  command.insert(command.end(), arguments.begin(), arguments.end());
  const Outcome outcome = test::run(command, input);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return outcome;
}

Strings DescribedMachine::ask(const Strings& lines) const {
  return split_at(run("client", {}, as_input(lines)).out, '\n');
}

}  // namespace pmucat::test
