// Events as a value: parsing times and absent events, joining and selecting.
#include "tests/support/encodings.hpp"

namespace pmucat::test {
namespace {

using Kind = Event::Kind;
using testing::ElementsAre;

/// One member of each event.
template <typename Member>
std::vector<Member> each_events(const Events& events, Member Event::* member) {
  std::vector<Member> members;
  for (const Event& event : events.list()) members.push_back(event.*member);
  return members;
}

TEST(Events, ListsEachEventOnceThoughBracesRepeatItForEachCoreType) {
  const Events events = model("alderlake").encode_all("cs,{cycles/name=c/,faults}:u").value();
  EXPECT_EQ(events.size(), 5);
  EXPECT_THAT(each_events(events, &Event::text), ElementsAre("cs", "cycles/name=c/", "faults"));
  EXPECT_THAT(each_events(events, &Event::label), ElementsAre("", "c", ""));
  EXPECT_THAT(each_events(events, &Event::group_modifiers), ElementsAre("", "u", "u"));
  EXPECT_THAT(each_events(events, &Event::group), ElementsAre(0, 1, 1));
  EXPECT_THAT(events.list()[2].encodings, ElementsAre(2, 4));
}

TEST(Events, OutlivesItsMachineAndItsString) {
  const Events events = model("skylakex").encode_all(std::string("l2_rqsts.miss/name=m/u")).value();
  EXPECT_EQ(canonical(events), "cpu/event=0x24,umask=0x3f,name=m/u");
  EXPECT_EQ(events.machine()->model(), "skylakex");
}

TEST(Events, AppendingKeepsGroupsApart) {
  const Machine machine = model("skylakex");
  Events events = machine.encode_all("{cycles,instructions}").value();
  const Events before = events;
  ASSERT_TRUE(events.append(machine.encode_all("{branches/name=b/,branch-misses}:u").value()));
  EXPECT_EQ(canonical(events), canonical(machine.encode_all(events.text()).value()));
  EXPECT_EQ(canonical(events), "{cycles,instructions},{branches/name=b/u,branch-misses:u}");
  EXPECT_THAT(each_events(events, &Event::index), ElementsAre(0, 1, 2, 3));
  EXPECT_EQ(before.size(), 2);
  EXPECT_EQ(events.append(model("haswell").encode_all("cycles").value()).error().code, Code::invalid_argument);
}

TEST(Events, SelectingKeepsIndicesAndGivesAGroupANewLeader) {
  const Events events = model("skylakex").encode_all("cs,{cycles,instructions,branches}").value();
  const Events some = events.select([](const Event& event) { return event.index >= 2; });
  EXPECT_EQ(canonical(some), "{instructions,branches}");
  EXPECT_THAT(each_events(some, &Event::index), ElementsAre(2, 3));
  EXPECT_EQ(some[1].leader_index, 0);
  EXPECT_EQ(canonical(events.select(std::vector<std::size_t>{0, 3}).value()), "context-switches,branches");
  EXPECT_FALSE(events.select(std::vector<std::size_t>{1, 1}));
  EXPECT_FALSE(events.select(std::vector<std::size_t>{4}));
}

TEST(Events, ANewLeaderKeepsItsGroupPinned) {
  const Events rest = model("skylakex").encode_all("{cycles,branches}:De").value().select(std::array{1UL}).value();
  EXPECT_TRUE(rest.front().pinned && rest.front().exclusive);
}

TEST(Events, ParsesTimesWhereverTheyStand) {
  const Machine machine = model("skylakex");
  const Events events =
      Events::parse(machine, "Duration_Time/name=t/ , {tool/user_time/,cycles}:u,system_time:u").value();
  EXPECT_THAT(each_events(events, &Event::kind),
              ElementsAre(Kind::duration_time, Kind::user_time, Kind::counter, Kind::system_time));
  EXPECT_EQ(events.list()[0].name(), "t");
  EXPECT_EQ(canonical(events), "cycles:u");
  EXPECT_EQ(events.front().event_index, 2);
  EXPECT_EQ(Events::parse(machine, "cpu/event=1,name=duration_time/").value().size(), 1);
  EXPECT_FALSE(Events::parse(machine, "duration_time:k"));
  EXPECT_FALSE(machine.encode_all("duration_time"));
}

TEST(Events, SkipsAnEventOfAnotherMachineIfAskedButNeverATypo) {
  const Machine machine = model("skylakex");
  const auto skipping = [&](const std::string& text) {
    return Events::parse(machine, text, {.skip_unsupported = true});
  };
  EXPECT_EQ(Events::parse(machine, "{cycles,ex_ret_brn}:u").error().code, Code::not_on_this_cpu);
  EXPECT_THAT(skipping("{cycles,ex_ret_brn}:u").value().list()[1].reason, testing::HasSubstr("amdzen"));
  for (const std::string event : {"cpu_core/cycles/", "cpu_atom/event=1/u", "kvm:kvm_exit", "sched:sched_none:k"}) {
    EXPECT_THAT(each_events(skipping("cs," + event).value(), &Event::kind), ElementsAre(Kind::counter, Kind::absent));
  }
  for (const char* typo : {"cpu_cor/cycles/", "cylces:u", "zzzzzz:u", "l2_rqsts:mis", "{duration_time,cycles"}) {
    EXPECT_FALSE(skipping(typo)) << typo;
  }
  EXPECT_EQ(skipping("ex_ret_brn,cylces").error().span, (Span{11, 6}));
}

}  // namespace
}  // namespace pmucat::test
