#include <gmock/gmock.h>

#include "tests/support/process.hpp"

namespace pmucat::test {
namespace {

using testing::HasSubstr;

TEST(PmuDecode, ReadsUntidyLinesAndAnswersTheRestAfterARefusal) {
  const Outcome outcome =
      run_tool("pmu-decode", {"--cpu", "skylakex", "-"}, "\xef\xbb\xbfr2724\r\n\r\n0xzz\r\n  0x20d1");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.out, "r2724\tl2_rqsts.all_demand_miss\texact\n0x20d1\tmem_load_retired.l3_miss\texact\n");
  EXPECT_THAT(outcome.err, HasSubstr("  0xzz\n  ^~~~"));
}

TEST(PmuDecode, ExitsWith1IfThereIsNoName) {
  EXPECT_EQ(run_tool("pmu-decode", {"--cpu", "skylakex", "r1002724"}).status, 0);
  EXPECT_EQ(run_tool("pmu-decode", {"--cpu", "skylakex", "r9924"}).status, 1);
  EXPECT_EQ(run_tool("pmu-decode", {"--across", "rfefefefefefe"}).status, 1);
  EXPECT_EQ(run_tool("pmu-decode", {}).status, 2);
}

TEST(PmuDecode, PrintsAJsonLineForEachInput) {
  const std::string out = run_tool("pmu-decode", {"--cpu", "skylakex", "--format", "json", "0x512724", "24"}).out;
  EXPECT_THAT(out, HasSubstr(R"({"raw":"0x512724","ok":true,"matches":[{"event":"l2_rqsts.all_demand_miss:u")"));
  EXPECT_THAT(out, HasSubstr(R"({"raw":"24","ok":false,"error":{"code":"syntax")"));
}

TEST(PmuDecode, AcrossPutsCoreTypesInTheRowOfTheirName) {
  EXPECT_THAT(run_tool("pmu-decode", {"--across", "0x5120d1"}).out,
              testing::ContainsRegex("\tmem_load_retired.l3_miss:u\talderlake/cpu_core [^\n]*skylakex"));
}

}  // namespace
}  // namespace pmucat::test
