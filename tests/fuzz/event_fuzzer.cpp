// Any string, on machines of several kinds: an error points into the string, and a canonical string means the same.
#include <pmucat/explain.hpp>
#include <pmucat/machine.hpp>

#include <array>

#include "tests/fuzz/round_trip.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using pmucat::Machine;
  static const std::array machines = {
      Machine::open({.cpu = "skylakex"}).value(),
      Machine::open({.cpu = "alderlake"}).value(),
      Machine::open({.cpu = "amdzen4"}).value(),
      Machine::open({.cpu = "neoverse-n1"}).value(),
      Machine::open({.cpu = "power10"}).value(),
      Machine::open({.cpu = "haswellx", .dialect = pmucat::Dialect::libpfm}).value(),
  };
  if (size == 0) return 0;
  pmucat::test::check_round_trip(machines[data[0] % machines.size()],
                                 {reinterpret_cast<const char*>(data) + 1, size - 1});
  return 0;
}
