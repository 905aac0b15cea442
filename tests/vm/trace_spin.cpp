// Traces loops of known length in the VM, and writes the trace to standard output as a tar file. See trace_test.sh.
#include <unistd.h>
#include <pmucat/trace.hpp>

#include "tests/vm/pmu.hpp"

int main() {
  const pmucat::test::KernelSetting user_access("perf_user_access", 1);
  pmucat::trace::start({.dir = "trace", .events = "INST_RETIRED:u,INST_RETIRED:k"}).value();
  for (std::uint64_t i = 0; i < 30; ++i) {
    const std::uint64_t rounds = 1000 * (i % 3 + 1);
    pmucat::test::spin(rounds);
    PMUCAT_TRACE_VALUE("spin", rounds);
  }
  pmucat::trace::stop().value();
  execlp("tar", "tar", "c", "trace", nullptr);
  return 1;
}
