// What Group::open makes of each kind of input.
#include <linux/hw_breakpoint.h>
#include <pmucat/machine.hpp>

#include <array>
#include <functional>
#include <vector>

#include "tests/read/events.hpp"

namespace pmucat::test {
namespace {

using Open = NeedsPerfEvents;

TEST_F(Open, TakesAStringAndNamesCountersAsTheyWereWritten) {
  const Group group = Group::open("{task-clock:u, page-faults:u},software/config=2,name=again/u").value();
  ASSERT_EQ(group.size(), 3);
  EXPECT_EQ(group.name(0), "task-clock:u");
  EXPECT_EQ(group.name(1), "page-faults:u");
  EXPECT_EQ(group.name(2), "again");
  EXPECT_EQ(faults_counted(group, 1, 12), 12);
  EXPECT_EQ(faults_counted(group, 2, 13), 13);
}

TEST_F(Open, NamesACounterWithTheLevelsOfItsGroup) {
  const Group group = Group::open("{page-faults,minor-faults:u,software/config=2,name=again/}:u").value();
  EXPECT_EQ(group.name(0), "page-faults:u");
  EXPECT_EQ(group.name(1), "minor-faults:u");
  EXPECT_EQ(group.name(2), "again");
}

TEST_F(Open, PassesOnTheErrorOfAString) {
  const auto group = Group::open("page-faults:u,page-fualts");
  ASSERT_THAT(group, FailsWith(Code::unknown_event, "page-fualts"));
  EXPECT_EQ(group.error().span.offset, 14);
}

TEST_F(Open, RefusesWhatAGroupCannotHonour) {
  const std::pair<const char*, std::function<void(Encoding&)>> cases[] = {
      {"pmu-stat", [](Encoding& e) { e.cpu_wide = true; }}, {"cpu=", [](Encoding& e) { e.cpu = 0; }},
      {":W", [](Encoding& e) { e.weak_group = true; }},     {":S", [](Encoding& e) { e.sample_read = true; }},
      {":b", [](Encoding& e) { e.bpf_counter = true; }},    {"percore", [](Encoding& e) { e.percore = true; }},
      {"period", [](Encoding& e) { e.sample_period = 9; }},
  };
  for (const auto& [words, change] : cases) {
    Encoding encoding = page_faults();
    change(encoding);
    EXPECT_THAT(Group::open({encoding}), FailsWith(Code::unsupported, words));
  }
}

TEST_F(Open, AcceptsLeadersFlagsOnAnyMember) {
  Encoding member = page_faults();
  member.pinned = member.exclusive = member.precise_max = true;
  EXPECT_EQ(faults_counted(Group::open({dummy(), member}).value(), 1, 3), 3);
}

TEST_F(Open, TakesOneToSixtyFourEvents) {
  EXPECT_THAT(Group::open(std::vector<Encoding>()), FailsWith(Code::invalid_argument, "at least one"));
  EXPECT_EQ(faults_counted(Group::open(std::vector(64, page_faults())).value(), 63, 4), 4);
  EXPECT_THAT(Group::open(std::vector(65, dummy())), FailsWith(Code::too_many_events, "64"));
}

TEST_F(Open, FindsAMissingTypeInSysfs) {
  Encoding encoding = page_faults();
  encoding.type.reset();
  EXPECT_THAT(Group::open({encoding}), FailsWith(Code::unknown_type, "type"));
  encoding.pmu = "no_such_pmu";
  EXPECT_THAT(Group::open({encoding}), FailsWith(Code::pmu_absent, "no_such_pmu"));
  encoding.pmu = "software";
  EXPECT_EQ(faults_counted(Group::open({encoding}).value(), 0, 6), 6);
}

TEST_F(Open, CountsCyclesOrSaysThatThereIsNoPmu) {
  const auto group = Group::open("cycles:u");
  if (!group) {
    EXPECT_THAT(group, FailsWith(Code::pmu_absent, "virtual machine"));
    return;
  }
  const Count start = group->read(0);
  FreshPages(10).touch();
  EXPECT_GT(*(group->read(0) - start), 0);
}

TEST_F(Open, TakesAttrsOfAnySizeButNoFieldThatItWouldIgnore) {
  perf_event_attr attr = to_attr(page_faults()).value();
  attr.disabled = 1;
  attr.read_format = PERF_FORMAT_ID;
  EXPECT_EQ(faults_counted(Group::open(&attr, 1, sizeof attr).value(), 0, 7), 7);
  EXPECT_EQ(faults_counted(Group::open(&attr, 1, PERF_ATTR_SIZE_VER0).value(), 0, 7), 7);
  EXPECT_THAT(Group::open(&attr, 1, 8), FailsWith(Code::invalid_argument, "64"));
  attr.inherit = 1;
  EXPECT_THAT(Group::open(&attr, 1, sizeof attr), FailsWith(Code::unsupported, "inherit"));
}

// On arm64 a watchpoint that only counts stops its instruction for good.
#ifdef __x86_64__

volatile std::uint64_t watched[5];

Encoding writes_to(std::size_t index, std::string_view name) {
  Encoding encoding = user_event(PERF_TYPE_BREAKPOINT, 0, name);
  encoding.config = {0, reinterpret_cast<std::uintptr_t>(&watched[index]), HW_BREAKPOINT_LEN_8};
  encoding.bp_type = HW_BREAKPOINT_W;
  return encoding;
}

void write_watched(std::size_t index, int times) {
  for (int i = 0; i < times; ++i) watched[index] = 1;
}

TEST_F(Open, BreakpointsCountWritesExactly) {
  const Group group = Group::open({writes_to(0, "a"), dummy(), writes_to(1, "b")}).value();
  write_watched(0, 123);
  write_watched(1, 45);
  std::array<std::uint64_t, 3> values{};
  ASSERT_TRUE(group.read_all_serialized(values));
  EXPECT_THAT(values, testing::ElementsAre(123, 0, 45));
}

TEST_F(Open, NamesTheBreakpointThatDoesNotFitAndThoseThatDo) {
  const auto group =
      Group::open({writes_to(0, "a"), writes_to(1, "b"), writes_to(2, "c"), writes_to(3, "d"), writes_to(4, "e")});
  EXPECT_THAT(group, FailsWith(Code::too_many_events, "cannot count 'e'"));
  EXPECT_THAT(group, FailsWith(Code::too_many_events, "a, b, c, d"));
}

// The breakpoint PMU and the software PMU stand for two core types.
TEST_F(Open, SumsAnEventOverCoreTypesAndCountsARepeatedSoftwareEventOnce) {
  std::array encodings{writes_to(0, ""), page_faults(), page_faults(), page_faults()};
  encodings[0].core = encodings[2].core = true;
  encodings[0].span = encodings[2].span = {1, 4};
  encodings[1].span = encodings[3].span = {6, 6};
  encodings[1].event_index = encodings[3].event_index = 1;
  const Group group = Group::open(encodings, "{both,faults}").value();
  ASSERT_EQ(group.size(), 2);
  EXPECT_EQ(group.name(0), "both");
  EXPECT_EQ(faults_counted(group, 0, 10), 10);
  EXPECT_EQ(faults_counted(group, 1, 10), 10);
  write_watched(0, 1);
  const Count start = group.read(0);
  write_watched(0, 50);
  EXPECT_EQ(*(group.read(0) - start), 50);
  EXPECT_THAT(group.fast_path(0), FailsWith(Code::unsupported, "core types"));
  EXPECT_EQ(Group::open(encodings)->size(), 4);
}

#endif

}  // namespace
}  // namespace pmucat::test
