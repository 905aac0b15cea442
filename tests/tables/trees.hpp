// Small trees in each vendor's layout. Their events are made up.
#pragma once

#include <pmucat/tables.hpp>

#include <string>
#include <vector>

#include "tests/support/encodings.hpp"
#include "tests/support/temp_dir.hpp"

namespace pmucat::test {

inline std::string intel_file(const std::string& events) {
  return R"({"Header": {"Version": "9.1"}, "Events": [)" + events + "]}";
}

/// One CPU, GenuineIntel-6-F0, with the given core and uncore events.
struct IntelTree : TempDir {
  explicit IntelTree(const std::string& core, const std::string& uncore = "", const std::string& name = "futurelake") {
    write("mapfile.csv",
          "Family-model,Version,Filename,EventType,Core Type,Native Model ID,Core Role Name\n"
          "GenuineIntel-6-F0,V9.1,/F/events/" +
              name +
              "_core.json,core,,,\n"
              "GenuineIntel-6-F0,V9.1,/F/events/" +
              name +
              "_uncore.json,uncore,,,\n"
              "GenuineIntel-6-F0,V1.0,/F/metrics/absent.json,metrics,,,\n"
              "GenuineIntel-6-F1,V1.0,/G/events/absentlake_core.json,core,,,\n");
    write("F/events/" + name + "_core.json", intel_file(core));
    write("F/events/" + name + "_uncore.json", intel_file(uncore));
  }
};

/// One x86 model with one topic file.
struct LinuxTree : TempDir {
  LinuxTree(const std::string& pattern, const std::string& model, const std::string& file) {
    write("x86/mapfile.csv", "Family-model,Version,Filename,EventType\n" + pattern + ",v7," + model + ",core\n");
    write("x86/" + model + "/pipeline.json", file);
  }
};

inline Result<Machine> try_with_tables(const std::string& cpu, std::vector<std::string> paths,
                                       std::function<void(const std::string&)> on_warning = {}) {
  auto tables = open_tables(std::move(paths), std::move(on_warning));
  if (!tables) return std::move(tables).error();
  return Machine::open({.cpu = cpu, .tables = *tables});
}

inline Machine with_tables(const std::string& cpu, std::vector<std::string> paths) {
  return try_with_tables(cpu, std::move(paths)).value();
}

/// The message of the `bad_file` error that opening gives.
inline std::string complaint(const std::string& cpu, const std::string& path) {
  const auto machine = try_with_tables(cpu, {path});
  if (machine) return "accepted";
  EXPECT_EQ(machine.error().code, Code::bad_file);
  return machine.error().message;
}

}  // namespace pmucat::test
