#include "tests/support/encodings.hpp"
#include "tests/support/fake_sysfs.hpp"

namespace pmucat::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Diagnostics, MarkATypoAndSuggestTheName) {
  const Error error = refusal(model("skylakex"), "cycles,l2_rqsts.all_demand_mis:u");
  EXPECT_EQ(error.code, Code::unknown_event);
  EXPECT_EQ(error.message, "skylakex has no event 'l2_rqsts.all_demand_mis'");
  EXPECT_EQ(error.span, (Span{7, 23}));
  EXPECT_THAT(error.suggestions, ElementsAre("l2_rqsts.all_demand_miss"));
}

TEST(Diagnostics, AdviseNewerTablesOnlyForANameThatIsNearNoEvent) {
  const Machine machine = model("skylakex");
  for (const char* text : {"quantum_unit.stalls", "cpu/quantum_unit.stalls/"})
    EXPECT_THAT(refusal(machine, text).message, AllOf(HasSubstr("from Linux 7."), HasSubstr("--tables")));
  EXPECT_THAT(refusal(machine, "cpu/l2_rqsts.mis/").message, testing::EndsWith("'l2_rqsts.mis'"));
}

TEST(Diagnostics, SuggestEveryKindOfName) {
  const Machine machine = model("skylakex");
  for (const auto& [typed, meant] :
       std::initializer_list<Case>{{"cycels", "cycles"},
                                   {"br_inst_retired.all_brances", "br_inst_retired.all_branches"},
                                   {"L1D:REPLACMENT", "l1d.replacement"},
                                   {"cpu/evnet=1/", "event"},
                                   {"cpu/event=1,egde/", "edge"},
                                   {"L2_RQSTS:MISS:perod=5", "period"},
                                   {"uncore_ims/event=1/", "uncore_imc"},
                                   {"skxx::L2_RQSTS:MISS", "skx"},
                                   {"uops_issued.anny/cmask=1/", "uops_issued.any"}}) {
    EXPECT_THAT(refusal(machine, typed).suggestions, testing::Contains(meant)) << typed;
  }
  const Error error = Machine::open({.cpu = "saphirerapids"}).error();
  EXPECT_EQ(error.code, Code::unknown_cpu);
  EXPECT_THAT(error.suggestions, ElementsAre("sapphirerapids"));
}

TEST(Diagnostics, NameThisCpuAndThoseThatHaveTheEvent) {
  const Error error = refusal(model("amdzen4"), "l2_rqsts.all_demand_miss");
  EXPECT_EQ(error.code, Code::not_on_this_cpu);
  EXPECT_THAT(error.message, AllOf(HasSubstr("amdzen4"), HasSubstr("skylakex")));
  EXPECT_THAT(refusal(model("alderlake"), "cpu_atom/l2_rqsts.all_demand_miss/").message,
              HasSubstr("it is on cpu_core"));
}

TEST(Diagnostics, KnowThePmusThatOnlySysfsDescribes) {
  for (const char* event : {"ibs_op/cnt_ctl=1/", "ibs_op//", "IBS_FETCH/period=1000/u", "ibs_op", "ibs_fetch:p",
                            "intel_pt//u", "amd_iommu_0//", "cs_etm//"}) {
    const Error error = model("amdzen4").encode(event).error();
    EXPECT_THAT(error.message, testing::HasSubstr("needs a sysfs")) << event;
    EXPECT_THAT(error.suggestions, testing::IsEmpty()) << event;
  }
}

TEST(Diagnostics, TakeTheNameBeforeAnAliasForAPmus) {
  expect_encodings(model("skylakex"),
                   {{"i915/actual-frequency/", "unknown_pmu"}, {"uops_issued.anny/inv/", "unknown_event"}});
}

TEST(Diagnostics, TellAnAbsentPmuFromAnUnknownOne) {
  FakeSysfs sysfs;
  sysfs.intel_pmu("cpu", 4).intel_pmu("uncore_cha_0", 9);
  expect_encodings(sysfs.open("skylakex"), {{"unc_m_cas_count.rd", "pmu_absent"},
                                            {"imc/event=1/", "pmu_absent"},
                                            {"uncore_cha_9/event=1/", "unknown_pmu"},
                                            {"amd_df/event=1/", "unknown_pmu"}});
}

TEST(Diagnostics, RefuseRecordingOptionsByName) {
  for (const char* events : {"cpu/event=1,call-graph=fp/", "cpu/event=1,no-inherit/", "cycles/time=0/"}) {
    EXPECT_THAT(refusal(model("skylake"), events).message, HasSubstr("perf record")) << events;
  }
}

TEST(Diagnostics, GiveTheRangeOfAField) {
  const Error error = refusal(model("amdzen4"), "cpu/event=0x1000/");
  EXPECT_EQ(error.message, "event of cpu is config:0-7,32-35 and takes 0 to 4095 (0xfff)");
  EXPECT_EQ(error.span, (Span{10, 6}));
}

TEST(Diagnostics, ListTheUmasksOfAFamily) {
  const Error error = refusal(model("skylakex"), "mem_load_retired:u");
  EXPECT_EQ(error.code, Code::missing_parameter);
  EXPECT_THAT(error.message, AllOf(HasSubstr("fb_hit"), HasSubstr("l3_miss")));
}

TEST(Diagnostics, SayWhereTheSyntaxBreaks) {
  const Machine machine = model("skylake");
  for (const auto& [events, offset] : {std::pair{"", 0},
                                       {"cycles,", 7},
                                       {"cycles cs", 7},
                                       {"{cs,{cs}}", 4},
                                       {"cpu/event=1", 11},
                                       {"cpu/name='a/", 12},
                                       {"cpu/event=1,/", 12},
                                       {"cs:u:=1", 5},
                                       {"cs\xc2\xa0", 2}}) {
    const Error error = refusal(machine, events);
    EXPECT_EQ(error.code, Code::syntax) << events;
    EXPECT_EQ(error.span.offset, std::size_t(offset)) << events;
  }
}

TEST(Diagnostics, LeaveAnUnknownCpuItsGenericAndSysfsEvents) {
  FakeSysfs sysfs;
  sysfs.intel_pmu("cpu", 4, {{"events/mem-stores", "event=0xd0,umask=0x82"}});
  expect_encodings(sysfs.open("GenuineIntel-6-FF-0"),
                   {{"cycles,mem-stores,r1", "0:0, 4:0x82d0, 4:0x1"}, {"uops_issued.any", "unknown_cpu"}});
}

TEST(Diagnostics, MarkADeprecatedEvent) {
  const Machine machine = model("sapphirerapids");
  EXPECT_TRUE(machine.encode("arith.divider_active").value().deprecated);
  EXPECT_FALSE(machine.encode("arith.div_active").value().deprecated);
}

}  // namespace
}  // namespace pmucat::test
