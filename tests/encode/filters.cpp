// Filters, and events whose tables have wrong bits. Expected values are from libpfm's own tests, Intel's descriptions
// and the fields of Linux's uncore driver.
#include <gtest/gtest.h>
#include <pmucat/notes.hpp>

#include "tests/support/encodings.hpp"

namespace pmucat::test {
namespace {

using testing::HasSubstr;

TEST(Filters, LetALookupCountEveryStateUnlessTheUserNamesSome) {
  expect_encodings(model("jaketown"), {{"unc_c_llc_lookup.data_read", "uncore_cbox:0x334 c1=0x7c0000"}});
  expect_encodings(model("ivytown"), {{"unc_c_llc_lookup.any", "uncore_cbox:0x1134 c1=0x7e0000"}});
  expect_encodings(model("haswellx"), {{"unc_c_llc_lookup.any", "uncore_cbox:0x1134 c1=0xfe0000"},
                                       {"unc_c_llc_lookup.any/filter_state=1/", "uncore_cbox:0x1134 c1=0x20000"},
                                       {"UNC_C_LLC_LOOKUP:DATA_READ:STATE_M", "uncore_cbox:0x334 c1=0x100000"}});
  expect_encodings(model("ivytown"), {{"UNC_C_LLC_LOOKUP:WRITE:NID:nf=3", "uncore_cbox:0x4534 c1=0x3007e0000"}});
  expect_encodings(model("skylakex"), {{"unc_cha_llc_lookup.data_read", "uncore_cha:0x334 c1=0x1fe0000"},
                                       {"UNC_C_LLC_LOOKUP:STATE_CACHE_ANY", "uncore_cha:0x1134 c1=0x1fe0000"}});
}

TEST(Filters, GiveWayToTheUsersChoiceOfPlaceAndOpcode) {
  expect_encodings(model("cascadelakex"),
                   {{"unc_cha_tor_inserts.ia_miss", "uncore_cha:0x2135 c1=0x3b00000000"},
                    {"unc_cha_tor_inserts.ia_miss/filter_opc0=0x202/", "uncore_cha:0x2135 c1=0x4043300000000"},
                    {"unc_cha_tor_inserts.ia_miss:opc=0x202", "uncore_cha:0x2135 c1=0x4043300000000"},
                    {"unc_cha_tor_inserts.ia_miss:filter1=0x40431", "uncore_cha:0x2135 c1=0x4043100000000"},
                    {"unc_cha_tor_inserts.ia_miss/filter_loc=1/", "uncore_cha:0x2135 c1=0x3a00000000"},
                    {"unc_cha_tor_inserts.ia_miss/filter_rem=0/", "uncore_cha:0x2135 c1=0x3a00000000"},
                    {"unc_cha_tor_inserts.ia_miss/filter_loc=1,filter_rem=1/", "uncore_cha:0x2135 c1=0x3b00000000"},
                    {"unc_cha_tor_inserts.ia_miss_drd", "uncore_cha:0x2135 c1=0x4043300000000"}});
  expect_encodings(model("knightslanding"), {{"unc_h_tor_inserts.irq", "uncore_cha:0x3135 c1=0x800000000"}});
}

TEST(Filters, ThatMatchNothingAreRefusedByName) {
  const Machine machine = model("haswellx");
  for (const auto& [events, field] : {Case{"unc_c_tor_inserts.opcode", "filter_opc"},
                                      {"unc_c_tor_inserts.nid_opcode/filter_opc=0x182/", "filter_nid"},
                                      {"unc_c_llc_victims.nid", "filter_nid"},
                                      {"unc_c_llc_lookup.any/filter_state=0/", "filter_state"},
                                      {"unc_p_freq_band2_cycles", "filter_band2"},
                                      {"offcore_response", "offcore_rsp"},
                                      {"offcore_response:u", "offcore_rsp"}}) {
    const Error error = refusal(machine, events);
    EXPECT_EQ(error.code, Code::missing_parameter) << events;
    EXPECT_THAT(error.message, HasSubstr(field)) << events;
  }
  expect_encodings(machine, {{"unc_p_freq_band2_cycles:ff=20", "uncore_pcu:0xd c1=0x140000"},
                             {"UNC_C_TOR_INSERTS:OPCODE:OPC_DRD", "uncore_cbox:0x135 c1=0x1820000000000000"},
                             {"offcore_response/offcore_rsp=0x10001/", "4:0x1b7 c1=0x10001"},
                             {"uncore_cbox/event=0x35,umask=1/", "uncore_cbox:0x135"}});
  // Some of Linux's metrics have the filter in the wrong half of the word.
  EXPECT_EQ(encoded(model("skylakex"), "unc_cha_tor_inserts.ia_miss/config1=0x40431/"), "missing_parameter");
}

TEST(Filters, ThatTheDriverWouldDropAreRefusedByName) {
  const Machine machine = model("haswellx");
  for (const auto& [events, field] : {Case{"unc_c_llc_lookup:data_read:write", "filter_state"},
                                      {"unc_c_tor_inserts.all/filter_nid=1/", "filter_nid"},
                                      {"unc_c_clockticks/filter_opc=0x182/", "filter_opc"},
                                      {"unc_c_clockticks/filter_tid=1/", "tid_en"}}) {
    const Error error = refusal(machine, events);
    EXPECT_EQ(error.code, Code::conflict) << events;
    EXPECT_THAT(error.message, HasSubstr(field)) << events;
  }
  expect_encodings(machine, {{"unc_c_clockticks/filter_tid=1,tid_en=1/", "uncore_cbox:0x80000 c1=0x1"},
                             {"llc_references.pcie_write", "uncore_cbox:0x80135 c1=0x1c8000000000003e"},
                             {"uncore_cbox/event=0x34,umask=7,filter_state=1/", "uncore_cbox:0x734 c1=0x20000"}});
  expect_encodings(model("sapphirerapids"), {{"unc_cha_clockticks/filter_tid=1/", "conflict"},
                                             {"unc_cha_llc_lookup.data_read_f", "unsupported"}});
}

TEST(WrongBits, AreCorrectedWhereASourceHasTheRightOnes) {
  expect_encodings(model("amdzen5"), {{"fp_ret_sse_avx_ops.packed_double_flops", "4:0xaf03"},
                                      {"fp_ret_sse_avx_ops:packed_double_flops:mult_flops", "4:0xa203"}});
  expect_encodings(model("amdzen6"), {{"fp_ret_sse_avx_ops.scalar_single_flops", "4:0x4f03"}});
  expect_encodings(model("power8"),
                   {{"pm_l1miss_lat_exc_1024", "4:0x67200301ea"}, {"pm_rc_lifetime_exc_1024", "4:0xde200301ea"}});
  expect_encodings(model("bonnell"), {{"uops_retired.stalled_cycles", "4:0x18010c2"}});
  expect_encodings(model("skylakex"), {{"fp_arith_inst_retired.8_flops", "4:0x60c7"}});
}

TEST(WrongBits, AreOtherwiseRefusedWithTheTablesCodeAsTheWayOut) {
  const Machine machine = model("amdzen6");
  const Error error = refusal(machine, "fp_ret_sse_avx_ops.packed_half_flops:u");
  EXPECT_EQ(error.code, Code::unsupported);
  EXPECT_THAT(error.message, testing::EndsWith("write cpu/event=0x3,umask=0xa0/"));
  EXPECT_EQ(encoded(machine, "cpu/event=0x3,umask=0xa0/"), "4:0xa003");
  EXPECT_EQ(encoded(model("haswellx"), "unc_u_filter_match.enable"), "unsupported");
}

TEST(Notes, SayThatTheDriverLacksThePmu) {
  for (const auto& [event, cpu] : {Case{"unc_clock.socket", "lunarlake"},
                                   {"unc_m2hbm_clockticks", "sapphirerapids"},
                                   {"unc_chacms_clockticks", "sierraforest"}}) {
    const Machine machine = model(std::string(cpu));
    const auto all = notes(machine.encode_all(event).value());
    ASSERT_EQ(all.size(), 1U) << event;
    EXPECT_EQ(all[0].code, "not_in_driver");
  }
}

}  // namespace
}  // namespace pmucat::test
