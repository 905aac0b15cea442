// A header's text compiles whatever the user gave, and what cannot go into one is refused.
#include "tests/tools/header/probe.hpp"

namespace pmucat::test {
namespace {

using testing::HasSubstr;

TEST(Header, IsCleanAsOptimisedCAndAsCpp) {
  const std::string header = make_header({"l2_rqsts.all_demand_miss:u"}).out;
  const std::string expected = "l2_rqsts.all_demand_miss:u: cpu [] 0 1 '' 4,0,0,0,";
  EXPECT_THAT(Probe(header, {C_COMPILER, "-std=c99", "-O2"}).answers("skylakex -"), testing::StartsWith(expected));
  EXPECT_THAT(Probe(header, {CXX_COMPILER, "-std=c++11", "-x", "c++"}).answers("skylakex -"),
              testing::StartsWith(expected));
  const Outcome alone =
      run({C_COMPILER, "-std=c99", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", "-x", "c", "-"}, header);
  EXPECT_EQ(alone.status, 0) << alone.err;
}

TEST(Header, TakesAModelOrAnIdInAnyCase) {
  const Probe probe(make_header({"l2_rqsts.all_demand_miss"}).out);
  for (const char* cpu : {"SkylakeX -", "genuineintel-6-55-4 -"}) EXPECT_THAT(probe.answers(cpu), HasSubstr(": cpu "));
}

TEST(Header, KeepsAwkwardTextAsTextAndNamesApart) {
  const std::vector<std::string> events = {R"(cycles/name='*/ "x" ??/ %s \'/)", "cycles/name='é'/", "cycles:h",
                                           "cycles:H"};
  const Outcome header = make_header(events);
  ASSERT_EQ(header.status, 0) << header.err;
  EXPECT_THAT(header.out, HasSubstr(" *   pmu_event_x_s\n *   pmu_event_unnamed\n *   pmu_event_cycles_h\n"));
  EXPECT_THAT(header.out, HasSubstr(" *   pmu_event_cycles_h_2\n"));
  const std::string answers = Probe(header.out).answers("skylakex -");
  for (const std::string& event : events) EXPECT_THAT(answers, HasSubstr(event + ": cpu "));
}

TEST(Header, SharesAFileWithOthersAndWithItself) {
  const std::string first = make_header({"cycles", "l2_rqsts.miss"}).out;
  const std::string second = make_header({"cycles", "ex_ret_brn"}).out;
  const std::string third = make_header({"--cpu", "skylakex", "--prefix", "skx_", "cycles"}).out;
  const std::string answers = Probe("#include <pmucat/pmucat.h>\n" + first + second + third + first,
                                    {C_COMPILER, "-std=c99", "-I" PMUCAT_SOURCE_DIR "/lib/include"})
                                  .answers("amdzen4 -");
  EXPECT_THAT(answers, testing::AllOf(HasSubstr("\nl2_rqsts.miss: -4\n"), HasSubstr("\nex_ret_brn: cpu "),
                                      HasSubstr("\ncycles: -5\n")));
}

TEST(Header, RefusesWhatItCannotHoldAndKeepsTheRest) {
  const std::pair<std::string, std::string> refusals[] = {
      {"l2_rqsts.all_demand_mis", "did you mean l2_rqsts.all_demand_miss"},
      {"l2_rqsts.miss:c=256", "takes 0 to 255"},
      {"{cycles,instructions}", "single events"},
      {"cycles:P", "only attrs"},
      {"cycles/name=" + std::string(5000, 'a') + '/', "at most 4000 bytes"},
  };
  for (const auto& [event, reason] : refusals) {
    const Outcome outcome = make_header({event, "branches"});
    EXPECT_EQ(outcome.status, 1) << event;
    EXPECT_THAT(outcome.err, HasSubstr(reason));
    EXPECT_THAT(outcome.out, HasSubstr("events:\n *   pmu_event_branches\n"));
  }
  EXPECT_EQ(make_header({"cycels"}).out, "");
}

TEST(Header, NotesModelsThatRefuseAModifier) {
  const Outcome outcome = make_header({"br_inst_retired.all_branches/any/"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("is left out for"));
}

TEST(Header, TheMemorySelftestsCountOrSkip) {
  for (const std::string name : {"kselftest_memory", "kselftest_memory_header"}) {
    const Outcome outcome = run({PMUCAT_BINARY_DIR "/examples/" + name});
    EXPECT_THAT(outcome.status, testing::AnyOf(0, 4)) << outcome.out;
    EXPECT_THAT(outcome.out, testing::ContainsRegex("\nok 1 portable::l2_demand_misses:u # .*\nok 2 reads # "));
  }
}

TEST(Header, WrongCallsExitWithTwo) {
  EXPECT_EQ(make_header({"--cpu", "skylakes", "cycles"}).status, 2);
  EXPECT_EQ(make_header({"--cpu", "GenuineIntel-99-1-0", "cycles"}).status, 2);
  EXPECT_EQ(make_header({"--sysfs", "/sys", "cycles"}).status, 2);
  EXPECT_EQ(make_header({"--prefix", "a-b", "cycles"}).status, 2);
  EXPECT_EQ(run_tool("pmu-encode", {"--cpu", "skylakex", "--cpu", "amdzen4", "cycles"}).status, 2);
}

}  // namespace
}  // namespace pmucat::test
