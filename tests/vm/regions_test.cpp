// Regions on a PMU, with exact counts.
#include <pmucat/regions.hpp>

#include "tests/read/events.hpp"
#include "tests/vm/pmu.hpp"

namespace pmucat::test {
namespace {

TEST(RegionsOnAPmu, CountALoopExactlyAndShowWhatMeasuringAdds) {
  const KernelSetting user_access("perf_user_access", 1);
  const Regions regions = Regions::open("instructions:u,portable::ipc").value();
  for (const auto& [name, rounds] : {std::pair{"short", 1000U}, {"long", 51'000U}}) {
    for (int call = 0; call < 4; ++call) {
      const auto scope = regions.measure(name, rounds);
      spin(rounds);
    }
  }
  const std::vector<RegionRow> rows = regions.rows();
  // A read is tried again if the kernel interrupts it.
  EXPECT_NEAR(*rows[1].values[1].total - *rows[0].values[1].total, 4 * 2 * 50'000, 100);
  EXPECT_NEAR(*rows[1].values[1].per_element, 2, 0.01);
  EXPECT_NEAR(*rows[0].values[1].total / 4 - 2000, *regions.empty_region().values[1].per_element, 60);
  EXPECT_DOUBLE_EQ(*rows[1].values[2].total, *rows[1].values[2].per_element);
}

TEST(RegionsOnAPmu, MakeNoSystemCallOnTheFastPath) {
  const KernelSetting user_access("perf_user_access", 1);
  const Regions regions = Regions::open("instructions:k,cycles:u").value();
  for (int call = 0; call < 200; ++call) {
    const auto scope = regions.measure(std::to_string(call % 20));
    const auto nested = regions.measure("nested");
  }
  const std::vector<RegionRow> rows = regions.rows();
  // An interrupt may fall into some.
  EXPECT_GT(std::ranges::count_if(rows, [](const RegionRow& row) { return row.values[1].total == 0; }), 10);
}

TEST(RegionsOnAPmu, SayAtOpenThatAListDoesNotFit) {
  std::string list = "ipc";
  for (char name = 'a'; name < 'h'; ++name) list += std::string(",INST_RETIRED/name=") + name + "/u";
  EXPECT_THAT(Regions::open(list), FailsWith(Code::too_many_events, "count fewer"));
}

}  // namespace
}  // namespace pmucat::test
