#include "tools/stat/cpu_list.hpp"

#include <cstdio>
#include <fstream>
#include <sstream>
#include <string>

namespace pmucat::stat_tool {

Cpus parse_cpu_list(std::string_view list) {
  Cpus cpus;
  std::istringstream ranges{std::string(list)};
  for (std::string range; std::getline(ranges, range, ',');) {
    unsigned short first = 0;
    unsigned short last = 0;
    const int found = std::sscanf(range.c_str(), "%hu-%hu", &first, &last);
    for (int cpu = first; found > 0 && cpu <= (found == 2 ? last : first); ++cpu) cpus.insert(cpu);
  }
  return cpus;
}

Cpus online_cpus() {
  std::string list;
  std::ifstream("/sys/devices/system/cpu/online") >> list;
  return parse_cpu_list(list);
}

}  // namespace pmucat::stat_tool
