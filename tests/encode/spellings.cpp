#include "tests/support/encodings.hpp"

namespace pmucat::test {
namespace {

TEST(LibpfmSpelling, TakesEveryModifier) {
  expect_encodings(model("skylakex"),
                   {{"skx::L2_RQSTS:ALL_DEMAND_MISS:u:c=1:i", "4:0x1802724 -k -h"},
                    {"l2_rqsts.miss.e=y.t.c=0x10", "4:0x10243f24"},
                    {"L2_RQSTS:u:MISS:intx:intxcp=1", "4:0x300003f24 -k -h"},
                    {"L2_RQSTS:MISS:mg", "4:0x3f24 -host"},
                    {"L2_RQSTS:MISS:excl:pinned:precise=2:period=9", "4:0x3f24 period=9 pp pinned exclusive"},
                    {"mem_trans_retired:load_latency_gt_4:ldlat=77", "4:0x1cd c1=0x4d"},
                    {"frontend_retired:latency_ge_2:fe_thres=5", "4:0x1c6 c1=0x400506"},
                    {"perf::task-clock:u", "1:0x1 -k -h"}});
  EXPECT_EQ(model("skylakex").encode("L2_RQSTS:MISS:cpu=3").value().cpu, 3U);
}

TEST(LibpfmSpelling, DoesNotCopyLibpfmsFaults) {
  expect_encodings(model("skylakex"), {{"L2_RQSTS:MISS:k=0", "4:0x3f24 -k"},
                                       {"L2_RQSTS:MISS:mg=0", "4:0x3f24 -guest"},
                                       {"L2_RQSTS:MISS:c=010", "4:0xa003f24"},
                                       {"L2_RQSTS:MISS:period=-1", "syntax"},
                                       {"L2_RQSTS:MISS:u:u=0", "conflict"},
                                       {"L2_RQSTS:MISS:mg=0:mh=0", "conflict"}});
}

TEST(LibpfmSpelling, RefusesAnExtraRegisterThatTheEventDoesNotUse) {
  expect_encodings(model("skylakex"), {{"L2_RQSTS:MISS:ldlat=3", "conflict"},
                                       {"frontend_retired.dsb_miss:ocr_msr_val=1", "conflict"},
                                       {"offcore_response:ocr_msr_val=0x10001", "4:0x1b7 c1=0x10001"}});
}

TEST(LibpfmSpelling, CombinesUmasksThatDifferInNothingElse) {
  expect_encodings(model("skylakex"), {{"MEM_LOAD_RETIRED:L1_HIT:L2_HIT:k", "4:0x3d1 -u -h"},
                                       {"MEM_LOAD_RETIRED:0x11", "4:0x11d1"},
                                       {"MEM_LOAD_RETIRED:L1_HIT:0x10", "4:0x11d1"},
                                       {"MEM_LOAD_RETIRED:0x100", "out_of_range"},
                                       {"UOPS_ISSUED:ANY:STALL_CYCLES", "conflict"},
                                       {"FRONTEND_RETIRED:DSB_MISS:L2_MISS", "conflict"}});
}

// 1 is an addition and 2 a subtraction, but 3 is a multiplication.
TEST(LibpfmSpelling, RefusesToOrUmasksThatAreNumbers) {
  expect_encodings(model("amdzen4"), {{"fp_ops_retired_by_type:scalar_add:scalar_sub", "conflict"},
                                      {"fp_ops_retired_by_type:scalar_add:scalar_add", "4:0x10a"},
                                      {"packed_int_op_type:int128_add:int128_sub", "conflict"},
                                      {"op_cache_hit_miss:op_cache_hit:op_cache_miss", "4:0x20000078f"}});
  expect_encodings(model("amdzen5"), {{"sse_avx_ops_retired:mmx_add:mmx_sub", "conflict"},
                                      {"fp_ret_sse_avx_ops:bfloat16_flops:scalar_single_flops", "conflict"},
                                      {"fp_ret_sse_avx_ops:mult_flops:packed_double_flops", "4:0xa203"}});
}

TEST(LibpfmSpelling, SelectsTheModelOfAPrefixUnlessACpuWasChosen) {
  expect_encodings(model("tigerlake"), {{"icl::UOPS_ISSUED:ANY", "4:0x10e"},
                                        {"skx::UOPS_ISSUED:ANY", "conflict"},
                                        {"ikl::UOPS_ISSUED:ANY", "unknown_pmu"}});
}

TEST(IntelSpelling, TakesTheSuffixesOfMetricFiles) {
  expect_encodings(model("skylakex"),
                   {{"UOPS_EXECUTED.THREAD:c1:i1:e1", "4:0x18401b1"},
                    {"UOPS_EXECUTED.THREAD:u0x03:SUP", "4:0x3b1 -u -h"},
                    {"UNC_CHA_TOR_OCCUPANCY.IA_MISS:c1", "uncore_cha:0x1002136 c1=0x3b00000000"},
                    {"UNC_CHA_TOR_INSERTS.IA_MISS:filter1=0x40433", "uncore_cha:0x2135 c1=0x4043300000000"}});
  expect_encodings(model("haswellx"),
                   {{"UNC_C_TOR_INSERTS.OPCODE:opc=0x1c8:tid=0x3e", "uncore_cbox:0x80135 c1=0x1c8000000000003e"}});
}

TEST(IntelSpelling, RefusesByNameWhatHasNoEncoding) {
  for (const std::string suffix : {"perf_metrics", "retire_latency", "percore", "one_unit", "R"}) {
    const Error error = refusal(model("sapphirerapids"), "TOPDOWN.SLOTS:" + suffix);
    EXPECT_EQ(error.code, Code::unknown_term);
    EXPECT_THAT(error.message, testing::HasSubstr("'" + suffix + "'"));
  }
}

TEST(IntelSpelling, ResolvesNamesWithColonsAndEqualSigns) {
  expect_encodings(
      model("cascadelakex"),
      {{"OFFCORE_RESPONSE:request=DEMAND_DATA_RD:response=SUPPLIER_NONE.SNOOP_NONE", "4:0x1b7 c1=0x80020001"},
       {"OFFCORE_RESPONSE:request=DEMAND_DATA_RD:response=ANY_RESPONSE:u", "4:0x1b7 c1=0x10001 -k -h"}});
}

TEST(Dialects, GivePerfsMeaningToWhatPerfAccepts) {
  expect_encodings(model("skylakex"), {{"uops_issued.any:e", "4:0x10e exclusive"},
                                       {"uops_issued.any:I", "4:0x10e -idle"},
                                       {"uops_issued.any:H", "4:0x10e -guest"}});
}

TEST(Dialects, GiveLibpfmsMeaningWhereItsSpellingShows) {
  expect_encodings(model("skylakex"), {{"uops_issued:any:e", "4:0x4010e"},
                                       {"skx::uops_issued.any:I", "4:0x80010e"},
                                       {"uops_issued.any:c=1:e", "4:0x104010e"},
                                       {"uops_issued.any:e:i", "4:0x84010e"},
                                       {"uops_issued:any:H", "4:0x10e -u -k"}});
}

TEST(Dialects, RefuseALetterThatCouldBeEithers) {
  expect_encodings(model("skylakex"), {{"uops_issued.any:u:e", "conflict"},
                                       {"uops_issued:any:ue", "conflict"},
                                       {"uops_issued.any:u:G", "4:0x10e -k -h -host"},
                                       {"uops_issued.any:u:pp", "4:0x10e pp -k -h"}});
}

TEST(Dialects, AreSettledByTheOption) {
  expect_encodings(model("skylakex", Dialect::libpfm),
                   {{"uops_issued.any:e", "4:0x4010e"}, {"cpu/event=1/e", "4:0x1 exclusive"}});
  expect_encodings(model("skylakex", Dialect::perf), {{"skx::uops_issued:any:e", "4:0x10e exclusive"}});
}

TEST(Dialects, DoNotReadAnotherModelsUmaskAsAModifier) {
  expect_encodings(model("skylake"), {{"l2_lines_in.e", "not_on_this_cpu"}});
}

TEST(Dialects, ReadAWordAsAUmaskBeforeAModifier) {
  expect_encodings(
      model("haswell"),
      {{"L2_LINES_IN:I", "4:0x1f1"}, {"l2_lines_in.all:I", "4:0x7f1 -idle"}, {"l2_lines_in.e:e", "4:0x4f1 exclusive"}});
}

}  // namespace
}  // namespace pmucat::test
