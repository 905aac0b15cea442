// What a test that runs in x86-vm can ask about its VM.
#pragma once

#include <simpmu.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <utility>
#include <vector>

namespace pmucat::test {

/// The VM's name in the file `models`, such as "alderlake".
inline std::string vm_model() {
  const char* name = std::getenv("X86_VM_MODEL");
  return name != nullptr ? name : "";
}

/// True under the preset x86-vm-all. Otherwise a long test takes a seeded sample, of a few seconds for each model.
inline bool whole_sweep() { return std::getenv("X86_VM_WHOLE_SWEEP") != nullptr; }

/// Whether the VM's Linux is older than this version. The built-in layouts and rules follow 7.3.
inline bool kernel_before(int major, int minor) {
  std::pair<int, int> version;
  char dot = 0;
  std::ifstream("/proc/sys/kernel/osrelease") >> version.first >> dot >> version.second;
  return version < std::pair(major, minor);
}

inline std::filesystem::path pmu_folder(const std::string& pmu) { return "/sys/bus/event_source/devices/" + pmu; }

/// False if Linux is older than the Intel CPU. It then shows one PMU, `cpu`, with only the architectural fields and
/// events.
inline bool driver_knows_cpu() {
  std::string name;
  std::ifstream(pmu_folder("cpu") / "caps/pmu_name") >> name;
  return !name.starts_with("generic_arch");
}

/// The PMUs that count in this VM, with one instance of amd_umc. A core type that has no CPUs is left out.
inline std::vector<std::string> simulated_pmus() {
  std::vector<std::string> pmus;
  for (const std::string pmu : {"cpu", "cpu_core", "cpu_atom", "cpu_lowpower", "amd_l3", "amd_df", "amd_umc_0"}) {
    std::ifstream cpus(pmu_folder(pmu) / "cpus");
    int first_cpu = 0;
    if (std::filesystem::exists(pmu_folder(pmu)) && (!cpus || cpus >> first_cpu)) pmus.push_back(pmu);
  }
  return pmus;
}

}  // namespace pmucat::test
