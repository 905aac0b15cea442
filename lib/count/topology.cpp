#include "lib/count/topology.hpp"

#include <algorithm>
#include <cstdlib>

#include "lib/count/target.hpp"
#include "lib/os/files.hpp"

namespace pmucat::count {
namespace {

std::string folder_of(int cpu) { return "/sys/devices/system/cpu/cpu" + std::to_string(cpu) + '/'; }

/// sysfs does not say at which level a PMU counts. It is the widest at which `owner` is the only one of `owners`.
CpuSet domain_of(int owner, const CpuSet& owners) {
  CpuSet domain = CpuSet().set(owner);
  for (const char* level : {"topology/thread_siblings_list", "topology/cluster_cpus_list",
                            "cache/index3/shared_cpu_list", "topology/die_cpus_list", "topology/core_siblings_list"}) {
    const auto text = os::read_text(folder_of(owner) + level);
    const auto cpus = text ? os::parse_cpu_list(*text) : std::nullopt;
    if (cpus && (*cpus & owners).count() == 1) domain |= *cpus;
  }
  return domain;
}

}  // namespace

Result<Location> location_of(int cpu) {
  Location location;
  for (const auto& [file, member] : {std::pair{"physical_package_id", &Location::socket},
                                     {"die_id", &Location::die},
                                     {"core_id", &Location::core}}) {
    const std::string path = folder_of(cpu) + "topology/" + file;
    const auto text = member == &Location::die ? os::read_optional_text(path) : os::read_text(path);
    if (!text) return text.error();
    // An architecture that has no such level shows -1.
    location.*member = std::max(std::atoi(text->c_str()), 0);
  }
  return location;
}

CpuSet owners_for(const CpuSet& owners, const CpuSet& wanted) {
  // One CPU stands for the whole machine, as for a GPU.
  if (owners.count() == 1) return owners;
  CpuSet chosen;
  for (const int owner : numbers_in(owners)) chosen[owner] = wanted[owner] || (domain_of(owner, owners) & wanted).any();
  return chosen;
}

}  // namespace pmucat::count
