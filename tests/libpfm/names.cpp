// The numbers are libpfm 4.13's, or Intel's where a test says that those win.
#include "tests/support/encodings.hpp"

namespace pmucat::test {
namespace {

TEST(LibpfmNames, ResolveWithDefaultUmasksAndModifiers) {
  expect_encodings(model("skylakex"), {{"UNHALTED_CORE_CYCLES:u", "4:0x3c -k -h"},
                                       {"fp_arith:scalar_double", "4:0x1c7"},
                                       {"UOPS_ISSUED", "4:0x10e"},
                                       {"L1D_PEND_MISS:EDGE", "4:0x1040148"},
                                       {"MEM_TRANS_RETIRED:LOAD_LATENCY", "4:0x1cd c1=0x3"},
                                       {"FRONTEND_RETIRED:IDQ_2_BUBBLES:fe_thres=9", "4:0x1c6 c1=0x200906"},
                                       {"cpu/unhalted_core_cycles/k", "4:0x3c -u -h"}});
  expect_encodings(model("amdzen4"), {{"RETIRED_INSTRUCTIONS", "4:0xc0"}, {"OP_CACHE_HIT_MISS", "4:0x20000078f"}});
}

TEST(LibpfmNames, GiveEveryIntelCpuTheArchitecturalEvents) {
  expect_encodings(model("emeraldrapids"), {{"LLC_MISSES", "4:0x412e"}, {"INSTRUCTION_RETIRED", "4:0xc0"}});
  expect_encodings(model("amdzen4"), {{"LLC_MISSES", "not_on_this_cpu"}});
}

TEST(LibpfmNames, YieldToTheVendorAndSoDoTheirSynonyms) {
  expect_encodings(model("sapphirerapids"), {{"TOPDOWN:BAD_SPEC_SLOTS", "4:0x4a4"}});
  expect_encodings(model("icelake"),
                   {{"MEM_LOAD_MISC_RETIRED", "4:0x4d4"}, {"TOPDOWN:BR_MISPREDICT_SLOTS", "4:0x8a4"}});
  expect_encodings(model("goldmont"), {{"CPU_CLK_UNHALTED", "4:0x3c"}});
}

TEST(LibpfmNames, ComeBeforeGenericCacheEventsOnlyInLibpfmsSpelling) {
  expect_encodings(model("haswell"), {{"hsw::L1D", "4:0x151"}, {"L1D", "3:0"}, {"perf::ITLB", "3:0x4"}});
}

TEST(LibpfmNames, DoNotLendAModelAnothersVendorNameInPerfsSpelling) {
  expect_encodings(model("skylakex"), {{"mem_load_uops_retired.l1_hit", "not_on_this_cpu"},
                                       {"MEM_LOAD_UOPS_RETIRED:L1_HIT", "4:0x1d1"},
                                       {"skx::mem_load_uops_retired.l1_hit", "4:0x1d1"}});
}

TEST(LibpfmNames, StayOutOfSuggestionsButSayWhichUmasksTheyNeed) {
  EXPECT_THAT(refusal(model("skylakex"), "UNHALTED_CORE_CYCLE").suggestions,
              testing::Not(testing::Contains("unhalted_core_cycles")));
  const Error error = refusal(model("amdzen4"), "MISALIGNED_LOADS");
  EXPECT_EQ(error.code, Code::missing_parameter);
  EXPECT_THAT(error.message, testing::HasSubstr("ma4k"));
}

TEST(LibpfmUmasks, TakeTheDefaultsOfOffcoreGroupsThatAreNotNamed) {
  expect_encodings(model("skylakex"), {{"OFFCORE_RESPONSE_0:DMND_DATA_RD:DMND_RFO", "4:0x1b7 c1=0x10003"},
                                       {"OFFCORE_RESPONSE_0:L3_HITM:DMND_RFO", "4:0x1b7 c1=0x3f80040002"},
                                       {"OFFCORE_RESPONSE_1:DMND_RFO:L3_HITM:SNP_HITM", "4:0x1bb c1=0x1000040002"},
                                       {"OFFCORE_RESPONSE_0:ANY_RESPONSE:SNP_HITM", "conflict"}});
  expect_encodings(model("skylake"), {{"OFFCORE_RESPONSE_0:DMND_DATA_RD:L3_HIT", "4:0x1b7 c1=0x3f801c0001"}});
  expect_encodings(model("goldmont"), {{"OFFCORE_RESPONSE_0:DMND_RFO:OUTSTANDING", "4:0x1b7 c1=0x4000000002"},
                                       {"OFFCORE_RESPONSE_0:L2_HIT:OUTSTANDING", "conflict"}});
}

TEST(LibpfmNames, HaveTheVendorsBitsWhereLibpfmsAreWrong) {
  const std::array<std::array<const char*, 3>, 7> cases = {{
      {"skylakex", "OFFCORE_RESPONSE_0:DMND_DATA_RD:L3_MISS", "offcore_response.demand_data_rd.l3_miss.any_snoop"},
      {"goldmont", "OFFCORE_RESPONSE_0:DMND_RFO:L2_HIT", "offcore_response.demand_rfo.l2_hit"},
      {"silvermont", "OFFCORE_RESPONSE_0:DMND_RFO:SNP_HITM", "offcore_response.demand_rfo.l2_miss.hitm_other_core"},
      {"knightslanding", "OFFCORE_RESPONSE_0:DMND_RFO:DDR_FAR", "offcore_response.demand_rfo.ddr_far"},
      {"haswell", "L2_RQSTS:DEMAND_RFO_HIT", "l2_rqsts.rfo_hit"},
      {"broadwellx", "L2_RQSTS:PF_MISS", "l2_rqsts.l2_pf_miss"},
      {"bonnell", "BUS_TRANS_MEM", "bus_trans_mem.self"},
  }};
  for (const auto& [cpu, libpfms, vendors] : cases) {
    EXPECT_EQ(encoded(model(cpu), libpfms), attr_text(model(cpu).encode(vendors).value())) << libpfms;
  }
}

// Bit 16, ANY_RESPONSE, would match whatever supplier or snoop result is named.
TEST(LibpfmUmasks, NeverAddAnyResponseToASupplierOrASnoopResult) {
  expect_encodings(model("skylake"), {{"OFFCORE_RESPONSE_0:DMND_DATA_RD:SNP_HITM", "4:0x1b7 c1=0x103ffe0001"},
                                      {"OFFCORE_RESPONSE_0:L3_HIT", "4:0x1b7 c1=0x3f801c8007"}});
}

TEST(LibpfmUmasks, CombineByGroupWithinTheUmaskField) {
  expect_encodings(model("bonnell"),
                   {{"L2_LD:PREFETCH:M_STATE:E_STATE", "4:0x5c29"}, {"L2_LD:ANY:PREFETCH", "conflict"}});
}

TEST(LibpfmUmasks, AreRefusedWhereTheirUnionIsAnotherEvent) {
  expect_encodings(model("amdzen4"), {{"PACKED_INT_OPS_RETIRED:INT128_ADD:INT128_SUB", "conflict"},
                                      {"RETIRED_X87_FP_OPS:ADD_SUB_OPS:MUL_OPS", "4:0x302"}});
  expect_encodings(model("icelake"), {{"OCR:DEMAND_RFO_DRAM:DEMAND_DATA_RD_DRAM", "conflict"}});
}

TEST(LibpfmUmasks, PutANumberWhereTheFamilyHasItsUmasks) {
  expect_encodings(model("sapphirerapids"), {{"OCR:0x10001", "4:0x12a c1=0x10001"},
                                             {"FRONTEND_RETIRED:0x11", "4:0x1c6 c1=0x11"},
                                             {"UNHALTED_CORE_CYCLES:0x1", "4:0x13c"}});
}

TEST(LibpfmUmasks, TakeAnOpcodeOnlyBesideItsQueue) {
  expect_encodings(model("skylakex"), {{"skx_unc_cha0::UNC_C_TOR_INSERTS:IPQ:OPC0_RFO", "conflict"}});
  EXPECT_TRUE(model("skylakex").encode("skx_unc_cha0::UNC_C_TOR_INSERTS:IA_MISS:OPC0_RFO"));
}

TEST(LibpfmModifiers, MayTurnOffABitThatThePmuLacks) {
  expect_encodings(model("icelake"),
                   {{"UOPS_ISSUED:ANY:t=0:intx=0", "4:0x10e"}, {"UOPS_ISSUED:ANY:t=1", "unknown_term"}});
}

}  // namespace
}  // namespace pmucat::test
