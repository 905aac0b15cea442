#include <pmucat/list.hpp>

#include "tests/support/process.hpp"
#include "tests/tables/trees.hpp"

namespace pmucat::test {
namespace {

TEST(ExtraEvents, AddToTheModelAndReplaceItsNames) {
  const TempDir folder;
  const auto file = folder.write("mine.json", R"([
    {"EventName": "MY.STALLS", "EventCode": "0xa3", "UMask": "0x14", "CounterMask": "20"},
    {"EventName": "L2_RQSTS.MISS", "EventCode": "0x24", "UMask": "0x21"},
    {"EventName": "MY.TOR", "Unit": "CHA", "EventCode": "0x35", "UMask": "0x21", "Filter": "filter_opc0=0x202"}])");
  expect_encodings(with_tables("skylakex", {file}), {{"my.stalls", "4:0x140014a3"},
                                                     {"l2_rqsts.miss", "4:0x2124"},
                                                     {"l2_rqsts.all_demand_miss", "4:0x2724"},
                                                     {"my.tor", "uncore_cha:0x2135 c1=0x4043300000000"}});
}

TEST(ExtraEvents, MayBeInAnyVendorsShape) {
  const TempDir folder;
  for (const std::string& text : {intel_file(R"({"EventName": "MINE", "EventCode": "0x11"})"),
                                  std::string(R"({"events": [{"name": "MINE", "code": 17}]})"),
                                  std::string(R"({"EventName": "MINE", "EventCode": 17})")}) {
    EXPECT_EQ(encoded(with_tables("neoverse-n1", {folder.write("mine.json", text)}), "mine"), "armv8_pmuv3:0x11")
        << text;
  }
}

TEST(ExtraEvents, MakeAModelForACpuThatNoTableHas) {
  const TempDir folder;
  const auto file = folder.write("mine.json", R"([{"EventName": "mine", "EventCode": "0x1a0", "UMask": "1"}])");
  EXPECT_EQ(encoded(with_tables("AuthenticAMD-27-1-0", {file}), "mine"), "4:0x1000001a0");
}

TEST(ExtraEvents, MustNameACoreTypeOfAHybridCpu) {
  const TempDir folder;
  EXPECT_THAT(complaint("alderlake", folder.write("a.json", R"([{"EventName": "mine", "EventCode": "1"}])")),
              testing::HasSubstr("cpu_core cpu_atom"));
  const auto file = folder.write("b.json", R"([{"EventName": "mine", "EventCode": "1", "Unit": "cpu_atom"}])");
  EXPECT_EQ(encoded(with_tables("alderlake", {file}), "mine"), "cpu_atom:0x1");
}

TEST(ExtraEvents, RefuseKeysThatWouldBeMergedOrDropped) {
  const TempDir folder;
  for (const auto& [keys, message] : {
           std::pair{R"("CounterMask": 1, "EventCode": 1, "Filter": "cmask=2")", "cmask=0x2 conflicts with cmask=0x1"},
           {R"("EventCode": 1, "Filter": "umask=1,umask=2")", "key Filter: umask=0x2 conflicts"},
           {R"("EventCode": 1, "ConfigCode": "0x24")", "key ConfigCode: config=0x24 conflicts with event=0x1"},
           {R"("EventCode": 1, "UMask": [1, 2])", "key UMask: a list"},
           {R"("EventCode": 1, "CounterMask": "1,2")", "key CounterMask: '1,2' is not a number"},
           {R"("EventCode": 1, "SampleAfterValue": "2,000,003")", "key SampleAfterValue: '2,000,003' is not"},
           {R"("EventCode": 1, "ScaleUnit": "0x40Bytes")", "key ScaleUnit"},
           {R"("EventCode": 1, "Counter": "3-1")", "no counter 3-1"},
           {R"("EventCode": "", "UMask": 1)", "key EventCode: the event has no code"},
           {R"("BriefDescription": "Mine")", "key EventCode: the event has no code"},
       }) {
    const auto file = folder.write("mine.json", R"([{"EventName": "mine", )" + std::string(keys) + "}]");
    EXPECT_THAT(complaint("skylakex", file), testing::HasSubstr(message));
  }
  const auto outside = folder.write("a.json", R"({"Unit": "CHA", "Events": [{"EventName": "a", "EventCode": 1}]})");
  EXPECT_THAT(complaint("skylakex", outside), testing::HasSubstr("'Unit' is not known outside"));
  const auto mixed = folder.write("b.json", R"([{"name": "a", "code": 1}, {"EventName": "b", "EventCode": 2}])");
  EXPECT_THAT(complaint("skylakex", mixed), testing::HasSubstr("'name' is not known"));
}

TEST(ExtraEvents, MayRepeatOrExtendAFieldAndGiveARangeOfCounters) {
  const TempDir folder;
  const auto file = folder.write("mine.json", R"([
    {"EventName": "same", "EventCode": "0x24", "ConfigCode": "0x2724", "Counter": "1-3"},
    {"EventName": "wide", "Unit": "CHA", "EventCode": "0x35", "UMask": "0x01", "UMaskExt": "0xc817fe"},
    {"EventName": "either", "EventCode": "0x2a", "UMask": "1,2", "MSRIndex": "0x1a7", "MSRValue": "0x10001"}])");
  const Machine machine = with_tables("sapphirerapids", {file});
  expect_encodings(machine,
                   {{"same", "4:0x2724"}, {"wide", "uncore_cha:0xc817fe00000135"}, {"either", "4:0x22a c1=0x10001"}});
  EXPECT_EQ(list_events(machine, {.pattern = "sam[e]"}).value().at(0).counters, "general 1-3");
}

TEST(TablesFlag, IsOfferedForAnUnknownModel) {
  EXPECT_THAT(run_tool("pmu-encode", {"--cpu", "futurelake", "cycles"}).err, testing::HasSubstr("--tables"));
}

TEST(TablesFlag, RefusesOneModelsFolderInPlaceOfItsTree) {
  const LinuxTree tree("GenuineIntel-6-55", "skylakex", R"([{"EventName": "a", "EventCode": "1"}])");
  tree.write("x86/skylakex/unfinished.json", "[");
  const Outcome outcome = run_tool("pmu-encode", {"--cpu", "skylakex", "--tables", tree.path() / "x86/skylakex", "a"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, testing::HasSubstr("no event tables here"));
}

TEST(TablesFlag, AHeaderNeedsOnlyTheFilesOfItsModels) {
  const IntelTree tree(R"({"EventName": "A.B", "EventCode": "0x3c"})");
  const Outcome chosen =
      run_tool("pmu-encode", {"--tables", tree.path(), "--cpu", "futurelake", "--format", "header", "a.b"});
  EXPECT_EQ(chosen.status, 0) << chosen.err;
  EXPECT_THAT(chosen.out, testing::HasSubstr(R"(":GenuineIntel", "futurelake 6-f0*")"));
  const Outcome all = run_tool("pmu-encode", {"--tables", tree.path(), "--format", "header", "a.b"});
  EXPECT_THAT(all.err, testing::HasSubstr("absentlake_core.json: no such file"));
}

TEST(TablesFlag, AHeaderDoesNotAddAUsersEventsToEveryModel) {
  const TempDir folder;
  const auto file = folder.write("mine.json", R"([{"EventName": "mine", "Unit": "CHA", "EventCode": "0x35"}])");
  const Outcome all = run_tool("pmu-encode", {"--tables", file, "--format", "header", "mine"});
  EXPECT_EQ(all.status, 2);
  EXPECT_THAT(all.err, testing::HasSubstr("--cpu"));
  EXPECT_EQ(run_tool("pmu-encode", {"--tables", file, "--cpu", "skylakex", "--format", "header", "mine"}).status, 0);
}

TEST(TablesFlag, RepeatsAndExplainsWhichSourceAnswered) {
  const IntelTree tree(R"({"EventName": "A.B", "EventCode": "0x3c", "NewKey": "0"})");
  const auto file = tree.write("mine.json", R"([{"EventName": "mine", "EventCode": "0xc0"}])");
  const Outcome outcome = run_tool(
      "pmu-encode", {"--cpu", "futurelake", "--tables", tree.path(), "--tables", file, "--explain", "a.b,mine"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, testing::ContainsRegex("V9.1.*Intel perfmon in .* with .*mine.json"));
  EXPECT_THAT(outcome.err, testing::HasSubstr("'NewKey'"));
}

TEST(Trees, AnEventThatGivesANumberToAnUnknownKeyIsRefused) {
  const IntelTree tree(R"({"EventName": "A.B", "EventCode": "0x3c", "NewKey": "1"})");
  const Outcome outcome = run_tool("pmu-encode", {"--cpu", "futurelake", "--tables", tree.path(), "a.b"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, testing::HasSubstr("cpu/event=0x3c/"));
}

TEST(ExtraEvents, WithAGenericNameMustBeToldFromTheGenericEvent) {
  const TempDir folder;
  const auto file = folder.write("mine.json", R"([{"EventName": "cycles", "EventCode": "0x11"}])");
  const Machine machine = with_tables("skylakex", {file});
  EXPECT_EQ(encoded(machine, "perf::cycles"), "0:0");
  expect_encodings(machine, {{"cycles", "conflict"},
                             {"CYCLES:u", "conflict"},
                             {"cpu/cycles/", "4:0x11"},

                             {"instructions", "0:0x1"}});
}

TEST(ExtraEvents, JoinThoseOnWhichAnUnknownAmdModelsFamilyAgrees) {
  const TempDir folder;
  const auto file = folder.write("mine.json", R"([{"EventName": "mine", "EventCode": "0x11"}])");
  expect_encodings(with_tables("AuthenticAMD-26-F0-0", {file}),
                   {{"mine", "4:0x11"}, {"ex_ret_instr", "4:0xc0"}, {"ls_dmnd_fills_from_sys.all", "unknown_cpu"}});
}

}  // namespace
}  // namespace pmucat::test
