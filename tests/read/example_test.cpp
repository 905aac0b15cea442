#include "tests/read/events.hpp"
#include "tests/support/process.hpp"

namespace pmucat::test {
namespace {

using ReadLoop = NeedsPerfEvents;

TEST_F(ReadLoop, CountsOnAnyMachine) {
  EXPECT_THAT(run({PMUCAT_BINARY_DIR "/examples/read_loop"}).out,
              testing::ContainsRegex("4 MiB:  [1-9][0-9]* (instructions|page-faults):u"));
  EXPECT_THAT(run({PMUCAT_BINARY_DIR "/examples/read_loop_c"}).out,
              testing::ContainsRegex("1000000 steps: [1-9][0-9]* task-clock:u"));
}

}  // namespace
}  // namespace pmucat::test
