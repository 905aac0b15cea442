#pragma once

#include <pmucat/machine.hpp>

#include <map>
#include <string>

#include "tests/support/temp_dir.hpp"

namespace pmucat::test {

/// A folder that stands for /sys.
class FakeSysfs : public TempDir {
 public:
  using Files = std::map<std::string, std::string>;

  /// Adds files to a PMU's folder: `{{"type", "4"}, {"format/event", "config:0-7"}}`.
  FakeSysfs& pmu(const std::string& name, const Files& files) {
    for (const auto& [file, content] : files) write(folder_of(name) / file, content + '\n');
    return *this;
  }

  /// The same, with the fields that Intel's core and uncore PMUs share.
  FakeSysfs& intel_pmu(const std::string& name, int type, const Files& more = {}) {
    pmu(name, {{"type", std::to_string(type)},
               {"format/event", "config:0-7"},
               {"format/umask", "config:8-15"},
               {"format/edge", "config:18"},
               {"format/inv", "config:23"}});
    if (name.starts_with("cpu")) return pmu(name, {{"format/cmask", "config:24-31"}}).pmu(name, more);
    return pmu(name, {{"format/thresh", "config:24-31"}, {"cpumask", "0,28"}}).pmu(name, more);
  }

  [[nodiscard]] std::filesystem::path folder_of(const std::string& name) const {
    return path() / "bus/event_source/devices" / name;
  }

  [[nodiscard]] Machine open(const std::string& cpu) const {
    return Machine::open({.cpu = cpu, .sysfs = path()}).value();
  }
};

}  // namespace pmucat::test
