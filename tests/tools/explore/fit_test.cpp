#include <gmock/gmock.h>

#include "tests/support/process.hpp"
#include "tests/support/temp_dir.hpp"

namespace pmucat::test {
namespace {

using testing::HasSubstr;

TEST(PmuFit, TheExitStatusIsTheAnswer) {
  EXPECT_EQ(run_tool("pmu-fit", {"--cpu", "haswell", "{cycles,r148}", "branches"}).status, 0);
  EXPECT_EQ(run_tool("pmu-fit", {"--cpu", "haswell", "-"}, "r148\r\n\r\n r8a3").status, 1);
  EXPECT_EQ(run_tool("pmu-fit", {"--cpu", "haswell", "r1d1"}).status, 3);
  EXPECT_EQ(run_tool("pmu-fit", {"--cpu", "haswell", "--smt", "OFF", "r1d1"}).status, 0);
}

TEST(PmuFit, ARefusedEventOrOptionIsAWrongCall) {
  const Outcome refused = run_tool("pmu-fit", {"--cpu", "haswell", "--format", "json", "cycles", "cycels"});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.out, testing::StartsWith(R"({"event":"cycels","ok":false,"error":{"code":"unknown_event")"));
  EXPECT_EQ(run_tool("pmu-fit", {"--smt", "maybe", "cycles"}).status, 2);
  EXPECT_EQ(run_tool("pmu-fit", {"--counters", "-1", "cycles"}).status, 2);
  EXPECT_EQ(run_tool("pmu-fit", {"-"}).status, 2);
}

TEST(PmuFit, PrintsJson) {
  const std::string out =
      run_tool("pmu-fit", {"--cpu", "amdzen4", "--watchdog", "on", "--format", "json", "cycles"}).out;
  EXPECT_THAT(out, HasSubstr(R"("fits":"yes","reason":"","smt":true,"watchdog":true)"));
  EXPECT_THAT(out, HasSubstr(R"("placements":[{"event":"cycles","counter":"general 1",)"));
}

TEST(PmuFit, PrintsThePlanForPerfWithEventsAsTheyWereWritten) {
  const Outcome planned = run_tool("pmu-fit", {"--cpu", "haswell", "--format", "perf", "--repeat", "cycles", "r148:u",
                                               "cpu/r8a3,name=stalls,cpu=2/k"});
  EXPECT_EQ(planned.status, 0);
  EXPECT_EQ(planned.out, "{r148:u,cycles}\ncpu/r8a3,name=stalls,cpu=2/k,cycles\n");
  EXPECT_THAT(planned.err, HasSubstr("watchdog is assumed to be on"));

  const Outcome none = run_tool("pmu-fit", {"--cpu", "haswell", "--format", "perf", "cycles", "{r148,r8a3}"});
  EXPECT_EQ(none.status, 1);
  EXPECT_EQ(none.out, "");
  EXPECT_THAT(none.err, HasSubstr("r148 and r8a3 compete"));
}

TEST(PmuFit, JsonHasThePlanAndTheLibrarysNotes) {
  const Outcome outcome =
      run_tool("pmu-fit", {"--cpu", "icelakex", "--format", "json", "topdown-retiring", "mem-loads"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr(R"("runs":[{"events":"{slots,topdown-retiring,mem-loads}",)"));
  EXPECT_THAT(outcome.out, HasSubstr(R"("groups":[[null,0,1]]}])"));
  EXPECT_THAT(outcome.out, HasSubstr("for precise sampling only"));
}

TEST(PmuFit, ACoreWithNoRulesHasTheCountersOfItsTable) {
  const TempDir tree;
  tree.write("x86/mapfile.csv", "Family-model,Version,Filename,EventType\nGenuineIntel-6-FE,v1,futurelake,core\n");
  tree.write("x86/futurelake/pipeline.json", R"([
      {"EventName": "A.ONE", "EventCode": "0x10", "UMask": "1", "Counter": "1"},
      {"EventName": "A.TWO", "EventCode": "0x10", "UMask": "2", "Counter": "0,1,2"}])");
  const auto status = [&](const std::string& events) {
    return run_tool("pmu-fit", {"--cpu", "futurelake", "--tables", tree.path(), events}).status;
  };
  EXPECT_EQ(status("a.one,a.two,a.two,cycles"), 0);
  EXPECT_EQ(status("a.one,a.one"), 1);
  EXPECT_EQ(status("a.one,r410"), 3);
}

}  // namespace
}  // namespace pmucat::test
