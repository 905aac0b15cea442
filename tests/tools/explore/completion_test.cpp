#include <gmock/gmock.h>

#include "tests/support/process.hpp"
#include "tests/support/temp_dir.hpp"

namespace pmucat::test {
namespace {

using testing::HasSubstr;

/// What bash offers for the end of the line, each choice followed by a `|`.
std::string offers(const std::string& line) {
  const char* script = R"(PATH=$1:$PATH; source "$0"; COMP_LINE=$2 COMP_POINT=${#2}
                          _pmucat "${2%% *}" "${2##*[^\\][ =:]}"; printf '%s|' "${COMPREPLY[@]}")";
  return run({"bash", "-c", script, PMUCAT_SOURCE_DIR "/tools/completion/pmucat.bash", PMUCAT_BINARY_DIR "/bin", line})
      .out;
}

TEST(Completion, KnowsOptionsAndTheirChoices) {
  EXPECT_EQ(offers("pmu-list --com"), "--compare|");
  EXPECT_EQ(offers("pmu-list --format j"), "json|");
  EXPECT_EQ(offers("pmu-list --compare skylakex icelake"), "icelake|icelakex|");
  EXPECT_EQ(offers("pmu-list --compare skylakex z16 dtlb2_gp"), "dtlb2_gpage_writes|");
}

TEST(Completion, KnowsTheCpusPmusAndTopics) {
  EXPECT_EQ(offers("pmu-list --cpu alderlake --pmu cpu_"), "cpu_atom|cpu_core|");
  EXPECT_EQ(offers("pmu-stat --cpu 0-3 -e page-fa"), "page-faults|");
  EXPECT_EQ(offers("pmu-list --cpu skylakex --pmu=im"), "imc|");
  EXPECT_EQ(offers("pmu-list --cpu skylakex --topic flo"), "floating\\ point|");
  EXPECT_EQ(offers("pmu-list --cpu skylakex --topic uncore\\ m"), "uncore\\ memory|");
}

TEST(Completion, KnowsMetricsAndPortableNames) {
  EXPECT_EQ(offers("pmu-metric --cpu skylakex l2_mpk"), "l2_mpki|");
  EXPECT_EQ(offers("pmu-metric --cpu skylakex portable::l2_mp"), "l2_mpki|");
  EXPECT_THAT(offers("pmu-stat -M summary,branch_mp"), HasSubstr("summary,branch_mpki|"));
#ifdef PMUCAT_HAS_REPORT
  EXPECT_THAT(offers("pmu-report trace -M branch_mp"), HasSubstr("branch_mpki|"));
#endif
  EXPECT_EQ(offers("pmu-fit --cpu amdzen4 cycles,portable::l2_d"), "l2_demand_misses|");
}

TEST(Completion, QuotesTheTextOfAUsersFile) {
  const TempDir folder;
  const std::string file =
      folder.write("m.json", R"json([{"MetricName": "mine", "MetricExpr": "1", "MetricGroup": "zz$(id)&x"}])json");
  EXPECT_EQ(offers("pmu-metric --tables " + file + " zz"), "zz\\$\\(id\\)\\&x|");
}

TEST(Completion, OffersCommandsWhereOneIsDue) {
  EXPECT_EQ(offers("pmu-stat -e cycles -- pmu-dec"), "pmu-decode|");
  EXPECT_EQ(offers("pmu-stat -e cycles pmu-dec"), "pmu-decode|");
  EXPECT_EQ(offers("pmu-stat -e cycles -- true page-fa"), "|");
}

}  // namespace
}  // namespace pmucat::test
