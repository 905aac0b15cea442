// Strings that could be read as something that their writer did not mean.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/encodings.hpp"

namespace pmucat::test {
namespace {

TEST(Misreadings, AUmaskThatThisCpuLacksDoesNotBecomeAModifier) {
  expect_encodings(model("skylakex"), {{"br_inst_retired:any", "not_on_this_cpu"},
                                       {"br_inst_retired:all_branches:any", "not_on_this_cpu"},
                                       {"idq:mite_uops:any", "unknown_event"},
                                       {"L2_LINES_IN:S", "not_on_this_cpu"},
                                       {"uops_issued:any", "4:0x10e"},
                                       {"br_inst_retired.all_branches:any=1", "4:0x2000c4"},
                                       {"br_inst_retired:t", "4:0x2000c4"},
                                       {"cpu_clk_unhalted.thread_p:any", "4:0x20003c"}});
}

TEST(Misreadings, AUmaskOfZeroDoesNotVanishAmongOthers) {
  expect_encodings(model("skylakex"), {{"br_inst_retired:all_branches:near_call", "conflict"},
                                       {"br_inst_retired:near_call:all_branches", "conflict"},
                                       {"br_inst_retired.all_branches:0x2", "conflict"},
                                       {"br_inst_retired:near_call:0x0", "conflict"},
                                       {"br_inst_retired:near_call:near_return", "4:0xac4"}});
}

TEST(Misreadings, UmasksThatAreNumbersAreNotOred) {
  expect_encodings(model("sapphirerapids"), {{"unc_cha_tor_inserts:ia_miss_drd:ia_miss_rfo", "conflict"},
                                             {"unc_iio_bandwidth_in:part1_freerun:part2_freerun", "conflict"}});
  EXPECT_EQ(encoded(model("skylakex"), "unc_p_power_state_occupancy:cores_c0:cores_c3"), "conflict");
  EXPECT_EQ(encoded(model("sierraforest"), "br_inst_retired:cond:near_taken"), "conflict");
  expect_encodings(model("amdzen4"), {{"de_no_dispatch_per_slot:no_ops_from_frontend:backend_stalls", "conflict"},
                                      {"fp_ops_retired_by_type:scalar_add:0x2", "conflict"}});
}

TEST(Misreadings, AFilterThatWouldDoNothingIsRefused) {
  expect_encodings(model("skylakex"), {{"unc_cha_clockticks:tf=0", "unknown_term"},
                                       {"cycles:dnid=0", "unknown_term"},
                                       {"unc_cha_clockticks:opc=0x202", "conflict"}});
  EXPECT_EQ(encoded(model("sierraforest"), "uops_retired.all:snoop_rsp=1"), "conflict");
}

TEST(Misreadings, AnExtraRegisterIsRefusedWhereTheKernelWouldIgnoreIt) {
  expect_encodings(model("skylakex"), {{"cycles:ldlat=3", "conflict"},
                                       {"cycles/ldlat=3/", "conflict"},
                                       {"LLC-loads/offcore_rsp=1/", "conflict"},
                                       {"uops_issued.any:frontend=5", "conflict"},
                                       {"cpu/mem-stores,ldlat=3/", "conflict"},
                                       {"cpu/mem-loads,ldlat=30/", "4:0x1cd c1=0x1e"},
                                       {"cpu/event=0x24,ldlat=30/", "4:0x24 c1=0x1e"}});
  EXPECT_EQ(encoded(model("neoverse-n1"), "cycles/long/"), "0:0 c1=0x1");
}

TEST(Misreadings, AFixedCountersEventTakesNoFieldOfAGeneralCounter) {
  expect_encodings(model("skylakex"), {{"cpu_clk_unhalted.ref_tsc:c=1", "conflict"},
                                       {"cpu_clk_unhalted.ref_tsc/edge/", "conflict"},
                                       {"cpu_clk_unhalted.ref_tsc:c=0:t", "4:0x200300"},
                                       {"inst_retired.any:c=1", "4:0x10000c0"}});
  expect_encodings(
      model("icelakex"),
      {{"slots:i=1", "conflict"}, {"topdown-retiring:c1", "conflict"}, {"unc_u_clockticks:c1", "conflict"}});
  EXPECT_EQ(encoded(model("amdzen2"), "fpu_pipe_assignment.total:c=1"), "4:0x1000f00");
}

TEST(Misreadings, AnotherModelsLongerNameIsNotOnThisCpu) {
  expect_encodings(model("icelake"), {{"idq_uops_not_delivered.cycles_le_1_uop_deliv.core", "not_on_this_cpu"},
                                      {"IDQ_UOPS_NOT_DELIVERED:CYCLES_LE_1_UOP_DELIV:CORE:u", "not_on_this_cpu"}});
  EXPECT_EQ(encoded(model("skylakex"), "OFFCORE_RESPONSE:request=DEMAND_DATA_RD:response=SUPPLIER_NONE.SNOOP_NONE"),
            "not_on_this_cpu");
}

TEST(Misreadings, PerfsL2IsNotTakenForTheLastLevel) {
  expect_encodings(model("alderlake"),
                   {{"L2", "unknown_event"}, {"l2-loads:u", "unknown_event"}, {"cpu_core/L2-loads/", "unknown_event"}});
  EXPECT_EQ(model("skylakex").encode("L2-load-misses").error().suggestions,
            (std::vector<std::string>{"LLC-load-misses", "portable::l2_demand_misses"}));
}

}  // namespace
}  // namespace pmucat::test
