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
                                                     {"my.tor", "uncore_cha:0x2135 c1=0x4040000000000"}});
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

TEST(TablesFlag, RepeatsAndExplainsWhichSourceAnswered) {
  const IntelTree tree(R"({"EventName": "A.B", "EventCode": "0x3c", "NewKey": "1"})");
  const auto file = tree.write("mine.json", R"([{"EventName": "mine", "EventCode": "0xc0"}])");
  const Outcome outcome = run_tool(
      "pmu-encode", {"--cpu", "futurelake", "--tables", tree.path(), "--tables", file, "--explain", "a.b,mine"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, testing::ContainsRegex("V9.1.*Intel perfmon in .* with .*mine.json"));
  EXPECT_THAT(outcome.err, testing::HasSubstr("'NewKey'"));
}

}  // namespace
}  // namespace pmucat::test
