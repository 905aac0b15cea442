// Any bytes in the files that describe a machine. The input is their contents, with `|` between them.
#include <pmucat/machine.hpp>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "lib/os/cpu_id.hpp"
#include "tests/fuzz/round_trip.hpp"

namespace {

namespace fs = std::filesystem;

constexpr std::array files = {
    "bus/event_source/devices/armv8_0/type",
    "bus/event_source/devices/armv8_0/format/event",
    "bus/event_source/devices/armv8_0/cpus",
    "bus/event_source/devices/arm_cmn_0/type",
    "bus/event_source/devices/arm_cmn_0/cpumask",
    "bus/event_source/devices/arm_cmn_0/format/type",
    "bus/event_source/devices/arm_cmn_0/format/eventid",
    "bus/event_source/devices/arm_cmn_0/events/a",
    "bus/event_source/devices/arm_cmn_0/events/a.scale",
    "bus/event_source/devices/arm_cmn_0/events/a.unit",
    "bus/event_source/devices/arm_cmn_0/identifier",
    "devices/system/cpu/cpu0/regs/identification/midr_el1",
    "kernel/tracing/events/s/t/id",
};

struct Tree {
  std::string root = fs::temp_directory_path() / "pmucat-fuzz-XXXXXX";

  Tree() {
    if (mkdtemp(root.data()) == nullptr) std::abort();
    for (const char* file : files) fs::create_directories((fs::path(root) / file).parent_path());
  }
  ~Tree() { fs::remove_all(root); }
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const Tree tree;
  std::string_view rest(reinterpret_cast<const char*>(data), size);
  std::ignore = pmucat::os::cpuinfo_id(rest);
  std::ignore = pmucat::os::s390_id(rest, rest);
  for (const char* file : files) {
    const std::string_view content = rest.substr(0, rest.find('|'));
    rest.remove_prefix(std::min(content.size() + 1, rest.size()));
    std::ofstream(fs::path(tree.root) / file) << content;
  }
  const pmucat::Machine machine = pmucat::Machine::open({.sysfs = tree.root}).value();
  for (const char* event :
       {"armv8/event=0x11/", "arm_cmn/a/", "arm_cmn/a,eventid=1/", "arm_cmn/type=5,eventid=1/", "s:t", "cycles"}) {
    pmucat::test::check_round_trip(machine, event);
  }
  return 0;
}
