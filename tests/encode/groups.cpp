#include "tests/support/encodings.hpp"
#include "tests/support/fake_sysfs.hpp"

namespace pmucat::test {
namespace {

TEST(Groups, BecomeOneForEachCoreTypeWithTheFlagsOnEachLeader) {
  FakeSysfs sysfs;
  sysfs.intel_pmu("cpu_core", 4, {{"cpus", "0-3"}})
      .intel_pmu("cpu_atom", 9, {{"cpus", "4-7"}, {"events/instructions", "event=0xc0"}});
  expect_encodings(
      sysfs.open("alderlake"),
      {{"{uops_issued.any,faults}:uD", "4:0x1ae -k -h pinned + 1:0x2 -k -h, 9:0xe -k -h pinned + 1:0x2 -k -h"},
       {"instructions", "0:0x400000001, 0:0x900000001"},
       {"{l2_rqsts.all_demand_miss,uops_issued.any}", "4:0x2724 + 4:0x1ae, 9:0xe"},
       {"{cpu_core/cycles/,cpu_atom/cycles/}", "conflict"}});
}

TEST(Groups, BecomeOneForEachUncoreInstance) {
  FakeSysfs sysfs;
  sysfs.intel_pmu("uncore_imc_2", 12)
      .intel_pmu("uncore_imc_10", 20)
      .pmu("msr", {{"type", "7"}, {"format/event", "config:0-63"}});
  expect_encodings(sysfs.open("skylakex"),
                   {{"{unc_m_cas_count.rd,unc_m_cas_count.wr}", "12:0x304 + 12:0xc04, 20:0x304 + 20:0xc04"},
                    {"{cycles,msr/event=1/}", "0:0 + 7:0x1"},
                    {"{cycles,unc_m_cas_count.rd}", "conflict"},
                    {"{uncore_imc_2/event=1/,uncore_imc_10/event=1/}", "conflict"}});
}

TEST(Groups, RefuseFlagsThatTheKernelWould) {
  expect_encodings(model("skylake"), {{"{cycles:D,instructions}", "0:0 pinned + 0:0x1"},
                                      {"{cycles,instructions:D}", "conflict"},
                                      {"{cycles:pp,instructions}:pp", "out_of_range"},
                                      {"{cycles,instructions}:c=1", "unknown_term"}});
}

}  // namespace
}  // namespace pmucat::test
