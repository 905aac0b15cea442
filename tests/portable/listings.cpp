#include <gmock/gmock.h>

#include "tests/support/process.hpp"

namespace pmucat::test {
namespace {

std::string listing(std::vector<std::string> arguments) { return run_tool("pmu-list", std::move(arguments)).out; }

TEST(PortableListing, ShowsTheVendorsEventAndHowWellItMatches) {
  const std::string all = listing({"--cpu", "amdzen4", "--portable"});
  EXPECT_THAT(all, testing::HasSubstr("portable::branches\tcpu\texact\tex_ret_brn\t"));
  EXPECT_THAT(all, testing::HasSubstr("portable::backend_stall_cycles\tcpu\tnone\t-\t"));
  EXPECT_THAT(listing({"--cpu", "amdzen4", "portable::LOADS"}),
              testing::StartsWith("portable::loads\tcpu\tportable\tls_dispatch.ld_dispatch (close)"));
  EXPECT_THAT(listing({"--across", "portable::branches"}), testing::HasSubstr("amdzen4\tcpu\texact\tex_ret_brn\n"));
}

TEST(PortableListing, HasATableOfConceptsAgainstModels) {
  EXPECT_THAT(listing({"--portable", "--models"}),
              testing::HasSubstr("\namdzen4\tcpu\t~\t~\t~\t=\t=\t~\t~\t=\t~\t~\t=\t=\t=\t=\t=\t=\t=\t~\t-\t=\t=\n"));
  EXPECT_THAT(
      listing({"--portable", "--models", "--format", "json", "amdzen4"}),
      testing::ContainsRegex(R"("name":"portable::branches","pmu":"cpu","model":"amdzen4",[^}]*"event":"ex_ret_brn",)"
                             R"([^}]*"match":"exact",[^}]*"config":"0xc2")"));
}

TEST(PortableListing, PointsFromAPapiPresetToItsEvent) {
  const Outcome outcome = run_tool("pmu-list", {"--cpu", "amdzen4", "--portable", "PAPI_BR_MSP"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, testing::HasSubstr("portable::branch_misses"));
}

}  // namespace
}  // namespace pmucat::test
