// Metrics in a KVM guest, which has no `slots` and few counters. The simulated PMU's rates are made up.
#include <gmock/gmock.h>

#include "tests/support/process.hpp"
#include "tests/vm/x86/vm.hpp"

namespace pmucat::test {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(Guest, CountsTwoLevelsOfTopDownOnGeneralCounters) {
  ASSERT_FALSE(std::filesystem::exists(pmu_folder("cpu") / "events/slots"));
  const Outcome outcome =
      run({"pmu-stat", "--passes", "-M", "topdown_l2,portable::flops", "--", "pmu-stat", "--version"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("topdown.slots_p"));
  for (const char* metric : {"frontend_bound", "backend_bound", "memory_bound", "light_operations", "flops"}) {
    EXPECT_THAT(outcome.err, testing::ContainsRegex(std::string("portable::") + metric + " +-?[0-9]"));
  }
  for (const char* mark : {"unknown", "not supported", "not counted", "multiplexed"}) {
    EXPECT_THAT(outcome.err, Not(HasSubstr(mark)));
  }
}

}  // namespace
}  // namespace pmucat::test
