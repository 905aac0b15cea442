#include <gmock/gmock.h>

#include "tests/support/process.hpp"
#include "tests/support/temp_dir.hpp"

namespace pmucat::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

TEST(PmuList, InAPipeTheFirstColumnIsTheName) {
  const Outcome listing = run_tool("pmu-list", {"--cpu", "skylakex", "l2_rqsts.all_demand*"});
  EXPECT_EQ(listing.status, 0);
  EXPECT_THAT(listing.out, StartsWith("l2_rqsts.all_demand_data_rd\tcpu\tcache"));
  EXPECT_THAT(run_tool("pmu-list", {"--models"}).out, HasSubstr("\nskylakex\tx86\t"));
}

TEST(PmuList, AnExactNameComesFirstAndInFullBeforeLongerOnes) {
  const std::string out = run_tool("pmu-list", {"--cpu", "icelake", "BR_INST_RETIRED:COND"}).out;
  EXPECT_THAT(out, StartsWith("br_inst_retired.cond\t"));
  EXPECT_THAT(out, HasSubstr("\n\tattr\ttype=4 config=0x11c4\n\tcounters\tgeneral 0-7\n"));
  EXPECT_THAT(out, HasSubstr("\n\tumasks\tall_branches cond_ntaken"));
  EXPECT_THAT(out, HasSubstr("\nbr_inst_retired.cond_taken\t"));
}

TEST(PmuList, ShowsAndSearchesTheDescriptionsOfATable) {
  const TempDir folder;
  const std::string table = folder.write("extra.json", R"([{"EventName": "MY.EVENT", "EventCode": "0x77",
      "BriefDescription": "Counts gremlins", "PublicDescription": "One for each that is fed after midnight"}])");
  const Outcome found = run_tool("pmu-list", {"--cpu", "skylake", "--tables", table, "Midnight"});
  EXPECT_THAT(found.out, testing::ContainsRegex("^my.event\tcpu\t.*Counts gremlins\n\tdescription\tOne for each"));
  EXPECT_EQ(found.err, "");
}

TEST(PmuList, SaysHowToGetDescriptionsOnlyIfThereAreNone) {
  const Outcome one = run_tool("pmu-list", {"--cpu", "skylake", "--format", "json", "l2_rqsts.miss"});
  const bool none = one.out.find(R"("description":"")") != std::string::npos;
  EXPECT_EQ(one.err.find("./setup.sh") != std::string::npos, none);
  EXPECT_THAT(one.out, HasSubstr(R"("config":"0x3f24")"));
}

TEST(PmuList, ExitsWith1ForNoMatchAnd2ForAWrongCall) {
  const Outcome typo = run_tool("pmu-list", {"--cpu", "skylake", "l2_rqsts.misss"});
  EXPECT_EQ(typo.status, 1);
  EXPECT_THAT(typo.err, HasSubstr("did you mean l2_rqsts.miss"));
  EXPECT_EQ(run_tool("pmu-list", {"--across", "no_such_event"}).status, 1);
  EXPECT_EQ(run_tool("pmu-list", {"--models", "z80"}).status, 1);
  EXPECT_EQ(run_tool("pmu-list", {"--cpu", "z80"}).status, 2);
  EXPECT_EQ(run_tool("pmu-list", {"a", "b"}).status, 2);
  EXPECT_EQ(run_tool("pmu-list", {"--models", "--pmu", "cpu"}).status, 2);
}

TEST(PmuList, AcrossHasARowForEachEncoding) {
  const std::string out = run_tool("pmu-list", {"--across", "dtlb_load_misses.walk_completed"}).out;
  EXPECT_THAT(out, testing::ContainsRegex("0xe12\tevent=0x12,umask=0xe\talderlake/cpu_core[^\n]* sapphirerapids"));
  EXPECT_THAT(out, Not(HasSubstr("amdzen")));
}

}  // namespace
}  // namespace pmucat::test
