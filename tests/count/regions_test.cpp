// Regions, with a breakpoint for exact counts.
#include <pmucat/regions.hpp>

#include <cmath>
#include <thread>

#include "tests/count/watched.hpp"

namespace pmucat::test {
namespace {

using RegionsOfThreads = NeedsBreakpoints;
using testing::HasSubstr;

TEST_F(RegionsOfThreads, RepeatAndNest) {
  const Regions regions = Regions::open(watched_event()).value();
  for (int i = 0; i < 3; ++i) {
    write_watched(1000);
    const auto outer = regions.measure("outer", 10);
    write_watched(5);
    const auto inner = regions.measure(std::string("inner"));
    write_watched(20);
  }
  const std::vector<RegionRow> rows = regions.rows();
  ASSERT_EQ(rows.size(), 2);
  EXPECT_THAT(rows[0], testing::FieldsAre("outer", 3, 30, testing::SizeIs(2)));
  EXPECT_EQ(rows[0].values[1].total, 75);
  EXPECT_EQ(rows[0].values[1].per_element, 2.5);
  EXPECT_EQ(rows[1].values[1].total, 60);
  EXPECT_GE(rows[0].values[0].total, rows[1].values[0].total);
  EXPECT_EQ(regions.empty_region().values[1].total, 0);
  EXPECT_THAT(regions.table(),
              testing::ContainsRegex("\nouter +30 +[0-9.]+ +2.5\n.*\\(empty region\\).*\nouter +3 +[0-9]+ +75\n"));
}

TEST_F(RegionsOfThreads, SumThreadsThatEndWhileOthersReport) {
  const Regions regions = Regions::open(watched_event()).value();
  const auto descriptors = [] { return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {}); };
  const auto before = descriptors();
  for (int round = 0; round < 3; ++round) {
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        const auto scope = regions.measure("work");
        write_watched(7);
      });
    }
    EXPECT_LE(regions.rows().size(), 1);
  }
  EXPECT_EQ(regions.rows().at(0).calls, 12);
  EXPECT_EQ(regions.rows().at(0).values[1].total, 84);
  EXPECT_EQ(descriptors(), before);
}

TEST_F(RegionsOfThreads, CountInAStaticDestructor) {
  struct Last {
    ~Last() {
      {
        const auto scope = regions.measure("exit");
        write_watched(7);
      }
      _exit(static_cast<int>(regions.rows().back().values[1].total.value_or(0)));
    }
    Regions regions = Regions::open(watched_event()).value();
  };
  const auto measure_and_exit = [] {
    static const Last last;
    (void)last.regions.measure("main");
    (void)Regions::open(watched_event()).value().measure("other");
    std::exit(0);
  };
  EXPECT_EXIT(measure_and_exit(), testing::ExitedWithCode(7), "");
}

TEST_F(RegionsOfThreads, MarkWhatTheMachineLacksAndKeepTheOrderOfTheList) {
  const Regions regions = Regions::open("software/config=9999/u, portable::ipc,page-faults:u").value();
  {
    const auto scope = regions.measure("touch", 0);
    const std::vector<char> pages(std::size_t{1} << 26, 1);
  }
  const std::vector<RegionValue> values = regions.rows().at(0).values;
  ASSERT_GE(values.size(), 4);
  EXPECT_THAT(values[2].name, testing::StartsWith("portable::ipc"));
  EXPECT_FALSE(values[1].total);
  EXPECT_THAT(regions.table(), HasSubstr("\nsoftware/config=9999/u: the kernel refuses it"));
  // The host may have a PMU, or not.
  EXPECT_TRUE(values[2].total || !values[2].reason.empty());
  EXPECT_GT(values.back().total, 10);
  EXPECT_FALSE(values.back().per_element);
}

TEST_F(RegionsOfThreads, RefuseATypoAndAListThatDoesNotFit) {
  EXPECT_EQ(Regions::open("ipc,page-fualts").error().span, (Span{4, 11}));
  std::string many;
  for (char name = 'a'; name < 'z'; ++name)
    many += watched_event().substr(0, watched_event().size() - 2) + "/name=" + name + "/u,";
  EXPECT_EQ(Regions::open(many + "ipc").error().code, Code::too_many_events);
}

TEST_F(RegionsOfThreads, KeepTheModifiersOfAGroupOrRefuseThem) {
  const RegionRow row = Regions::open("{page-faults}:u,{dummy:u}:H").value().empty_region();
  EXPECT_EQ(row.values.at(1).name, "page-faults:u");
  EXPECT_EQ(row.values.at(2).name, "dummy:uH");
  const Error error = Regions::open("{portable::ipc}:u").error();
  EXPECT_EQ(error.code, Code::conflict);
  EXPECT_EQ(error.span, (Span{16, 1}));
}

TEST_F(RegionsOfThreads, AScopeThatEndsInAnotherThreadIsMarked) {
  pmucat_regions* regions = pmucat_regions_open(nullptr, watched_event().c_str(), nullptr);
  pmucat_region_scope scope;
  ASSERT_EQ(pmucat_regions_enter(regions, "moved", 1, &scope), PMUCAT_OK);
  std::thread(pmucat_regions_leave, &scope).join();
  pmucat_region_rows* rows = pmucat_regions_rows(regions, nullptr);
  const pmucat_region_value& value = *pmucat_region_rows_at(rows, 0)->values[1];
  EXPECT_TRUE(std::isnan(value.total));
  EXPECT_THAT(value.reason, HasSubstr("thread"));
  pmucat_region_rows_free(rows);
  pmucat_regions_close(regions);
}

}  // namespace
}  // namespace pmucat::test
