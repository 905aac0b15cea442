// The main job, at compile time and at run time.
#include <pmucat/models/skylakex.hpp>
#include <pmucat/pmucat.hpp>

#include <cinttypes>
#include <cstdio>

int main() {
  constexpr perf_event_attr attr = pmucat::attr_of<"skylakex">("l2_rqsts.all_demand_miss");
  const pmucat::Machine machine = pmucat::Machine::open({.cpu = "skylakex"}).value();
  const std::uint64_t config = machine.encode("l2_rqsts.all_demand_miss").value().config[0];
  std::printf("%#" PRIx64 "\n", config);
  return config == attr.config ? 0 : 1;
}
