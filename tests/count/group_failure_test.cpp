// What is said of a group that did not run.
#include "lib/count/kernel_group.hpp"

#include <pmucat/fit.hpp>

#include "tests/support/encodings.hpp"

namespace pmucat::count {
namespace {

using testing::HasSubstr;

/// For a string that is one group.
std::string failure_on(const std::string& cpu, std::string_view events, Failure failure) {
  return explain_group_failure(test::model(cpu).encode_all(events).value(), failure);
}

TEST(GroupFailure, GivesTheReasonThatFitGives) {
  const std::string events = "{cycles,l1d_pend_miss.pending,cycle_activity.stalls_l1d_pending}:u";
  const std::string reason = fit(test::model("haswell"), events).value().reason;
  EXPECT_THAT(reason, HasSubstr("compete for one counter: general 2"));
  for (const Failure failure : {Failure::too_large, Failure::never_ran, Failure::lost}) {
    EXPECT_THAT(failure_on("haswell", events, failure), HasSubstr("its group of 3 does not fit: " + reason));
  }
}

TEST(GroupFailure, LooksElsewhereIfTheGroupFits) {
  EXPECT_THAT(failure_on("haswell", "{cycles,instructions}:D", Failure::lost), HasSubstr("other pinned events"));
}

}  // namespace
}  // namespace pmucat::count
