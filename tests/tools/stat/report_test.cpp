// Means, reports and plans, for counts that the host need not be able to make.
#include "tools/stat/report.hpp"

#include <gmock/gmock.h>

#include "tests/support/encodings.hpp"
#include "tools/stat/passes.hpp"
#include "tools/stat/summary.hpp"

namespace pmucat::stat_tool {
namespace {

using testing::HasSubstr;

std::string printed(const std::vector<Row>& rows, Format format) {
  const Options options{.command = {"ls"}, .format = format, .separator = ";"};
  Output output("-", stderr);
  testing::internal::CaptureStdout();
  Report(options, output).print({.rows = rows, .time = 1.5, .elapsed = 1.5});
  return testing::internal::GetCapturedStdout();
}

Row counted(std::size_t index, std::uint64_t count) {
  return {{.name = "a", .value = static_cast<double>(count), .count = count, .event_index = index}};
}

TEST(Report, MarksWhatWasScaledOrNotCounted) {
  const std::vector<Row> rows = {
      {{.name = "a", .value = 4000, .scaled = true, .count = 1000, .enabled = 40, .running = 10}},
      {{.name = "b", .unit = "Joules", .value = 2.5, .count = 10, .scale = 0.25, .enabled = 40, .running = 40}},
      {{.name = "c", .reason = "why", .enabled = 40}},
      {{.name = "d", .reason = "why", .supported = false}},
      {{.name = "e", .value = 2'500'000, .count = 2'500'000}, Row::Kind::clock},
  };
  EXPECT_EQ(printed(rows, Format::text),
            "\nCounts for 'ls':\n\n"
            "             4,000        a        (scaled: counted for 25.00% of the time)\n"
            "              2.50 Joules b\n"
            "     <not counted>        c\n"
            "   <not supported>        d\n"
            "             2.500 ms     e\n\n"
            "             1.500 s      elapsed\n\n"
            "c, d: why\n");
  EXPECT_EQ(printed(rows, Format::csv),
            "4000;;a;10;25.00;;\n2.50;Joules;b;40;100.00;;\n<not counted>;;c;0;0.00;;\n"
            "<not supported>;;d;0;100.00;;\n2.50;msec;e;0;100.00;;\n");
  EXPECT_THAT(printed(rows, Format::json),
              testing::AllOf(HasSubstr(R"("value":4000,"unit":"","count":1000,"scaled":true)"),
                             HasSubstr(R"("value":2.5,"unit":"Joules")"), HasSubstr(R"("value":null,"reason":"why")"),
                             HasSubstr(R"("value":2500000,"unit":"")")));
}

TEST(Report, KeepsAllSixtyFourBitsOfACount) {
  Summary summary;
  summary.add({.rows = {counted(0, 9007199254740993)}});
  EXPECT_THAT(printed(summary.results().rows, Format::json), HasSubstr(R"("value":9007199254740993,)"));
}

TEST(Summary, GivesTheMeanAndItsStandardErrorAndNoMeanOfAGap) {
  Summary summary;
  summary.add({.rows = {counted(5, 1), counted(0, 90)}});
  summary.add({.rows = {counted(0, 110), {{.name = "a", .reason = "why", .event_index = 5}}}});
  summary.add({.rows = {counted(5, 1)}});
  const std::vector<Row> rows = summary.results().rows;
  EXPECT_EQ(rows.at(0).value, 100);
  EXPECT_DOUBLE_EQ(rows.at(0).spread.value(), 10);
  EXPECT_THAT(rows.at(0).runs, testing::ElementsAre(90, 110));
  EXPECT_FALSE(rows.at(1).value);
  EXPECT_EQ(rows.at(1).reason, "why");
}

TEST(DriftCheck, SpeaksUpOnlyPastItsShare) {
  DriftCheck check("instructions:u", 9, 0.02, 0);
  const auto verdict_after = [&](std::uint64_t count) {
    std::vector<Row> rows = {counted(0, 1), counted(9, count)};
    check.take_from(rows);
    EXPECT_EQ(rows.size(), 1);
    return check.verdict().value_or(Note()).message;
  };
  EXPECT_EQ(verdict_after(1000), "");
  EXPECT_EQ(verdict_after(1020), "");
  EXPECT_THAT(verdict_after(990), HasSubstr("from 990 to 1,020"));
}

TEST(Passes, RefuseOrMarkAGroupThatNoRunCanCount) {
  const Machine machine = test::model("haswell");
  const Events events = machine.encode_all("cycles,{l1d_pend_miss.pending,cycle_activity.stalls_l1d_pending}").value();
  EXPECT_THAT(plan_passes(events, {}, {.passes = true}).error().message, HasSubstr("no run can count"));
  const Passes passes = plan_passes(events, {}, {.counters = {.skip_unsupported = true}, .passes = true}).value();
  EXPECT_EQ(passes.unplanned.size(), 2);
  EXPECT_THAT(passes.runs, testing::ElementsAre(testing::SizeIs(1)));
}

}  // namespace
}  // namespace pmucat::stat_tool
