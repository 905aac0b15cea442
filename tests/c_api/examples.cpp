// The examples of docs/linking.md.
#include <gmock/gmock.h>
#include <pmucat/group.hpp>

#include "tests/support/process.hpp"

namespace pmucat::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr int kselftest_skip = 4;

Outcome run_example(const std::string& name, std::vector<std::string> arguments = {}) {
  arguments.insert(arguments.begin(), PMUCAT_BINARY_DIR "/examples/" + name);
  return run(arguments);
}

TEST(Examples, EncodeInCAndCpp) {
  EXPECT_EQ(run_example("encode_c", {"l2_rqsts.all_demand_miss:u", "skylakex"}).out, "type 4, config 0x2724\n");
  EXPECT_THAT(run_example("encode_c", {"br_inst_retired.all_branches", "alderlake"}).out,
              testing::AllOf(HasSubstr("on cpu_core: type 4, config 0xc4\n"), HasSubstr("on cpu_atom: ")));
  EXPECT_THAT(run_example("encode_c", {"cycels", "skylakex"}).err, StartsWith("unknown_event: "));
  EXPECT_THAT(run_example("encode", {"l2_rqsts.all_demand_miss:u", "skylakex"}).out, HasSubstr("config 0x2724\n"));
  EXPECT_THAT(run_example("compile_time").out, StartsWith("misses 0x2724, stalls 0x18001b1\n"));
}

TEST(Examples, KselftestSkipsAnotherCpusEventAndFailsATypo) {
  const Outcome skipped = run_example("kselftest", {"pm_run_inst_cmpl"});
  EXPECT_EQ(skipped.status, kselftest_skip) << skipped.out;
  EXPECT_THAT(skipped.out, StartsWith("TAP version 13\n1..1\nok 1 pm_run_inst_cmpl # SKIP "));
  const Outcome failed = run_example("kselftest", {"cycles:nonsense"});
  EXPECT_EQ(failed.status, 1);
  EXPECT_THAT(failed.out, HasSubstr("\nnot ok 1 "));
  EXPECT_THAT(run_example("kselftest").status, testing::AnyOf(0, kselftest_skip));
}

TEST(Examples, TestsCountWhatThisMachineCan) {
  if (const auto group = Group::open("page-faults:u"); !group) GTEST_SKIP() << group.error().message;
  const Outcome linked = run_example("kselftest", {"page-faults:u"});
  EXPECT_EQ(linked.status, 0);
  EXPECT_THAT(linked.out, HasSubstr("\nok 1 page-faults:u\n"));

  const Outcome alone = run_example("kselftest_header");
  EXPECT_THAT(alone.status, testing::AnyOf(0, kselftest_skip));
  EXPECT_THAT(alone.out, StartsWith("TAP version 13\n1..2\nok 1 page-faults:u # counted\nok 2 "));

  const Outcome gtest = run_example("googletest");
  EXPECT_EQ(gtest.status, 0) << gtest.out;
  EXPECT_THAT(gtest.out, HasSubstr("[       OK ] Events/WalkingABuffer.RaisesTheCount/0"));
}

}  // namespace
}  // namespace pmucat::test
