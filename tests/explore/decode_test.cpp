#include <pmucat/decode.h>
#include <pmucat/decode.hpp>

#include <set>

#include "tests/support/encodings.hpp"
#include "tests/support/fake_sysfs.hpp"

namespace pmucat::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> decoded(const Machine& machine, std::string_view raw) {
  std::vector<std::string> events;
  for (const Decoded& answer : decode(machine, raw).value()) events.push_back(answer.event);
  return events;
}

std::vector<std::string> decoded(const std::string& cpu, std::string_view raw) { return decoded(model(cpu), raw); }

TEST(Decode, TakesEverySpellingOfACode) {
  for (const char* raw : {"r2724", "0x2724", " 0X2724 ", "cpu/event=0x24,umask=0x27/", "event=0x24, umask=0x27",
                          "config=0x2724", "4:0x2724", "0x532724", "r532724", "L2_RQSTS:ALL_DEMAND_MISS"}) {
    EXPECT_THAT(decoded("skylakex", raw), ElementsAre("l2_rqsts.all_demand_miss")) << raw;
  }
  EXPECT_THAT(decoded("skylakex", "20d1"), ElementsAre("mem_load_retired.l3_miss"));
}

TEST(Decode, DigitsAloneAreAmbiguous) {
  const Error error = decode(model("skylakex"), "2724").error();
  EXPECT_EQ(error.code, Code::syntax);
  EXPECT_THAT(error.suggestions, ElementsAre("0x2724", "0xaa4"));
}

TEST(Decode, PrivilegeBitsOfARegisterBecomeModifiers) {
  EXPECT_THAT(decoded("skylakex", "0x512724"), ElementsAre("l2_rqsts.all_demand_miss:u"));
  EXPECT_THAT(decoded("skylakex", "0x422724"), ElementsAre("l2_rqsts.all_demand_miss:k"));
  // The kernel ignores a raw code's usr bit.
  EXPECT_THAT(decoded("skylakex", "r512724"), ElementsAre("l2_rqsts.all_demand_miss"));
  EXPECT_THAT(decoded("skylakex", "cpu/config=0x512724/"), ElementsAre("l2_rqsts.all_demand_miss"));
  EXPECT_THAT(decoded("skylakex", "r512724:k"), ElementsAre("l2_rqsts.all_demand_miss:k"));
  EXPECT_THAT(decode(model("skylakex"), "0x402724")->front().notes.at(0).message, HasSubstr("counts nothing"));
  EXPECT_THAT(decoded("amdzen4", "0x200005100c0"), ElementsAre("ex_ret_instr:uH"));
}

TEST(Decode, OtherArchitecturesHaveNoSuchBits) {
  EXPECT_THAT(decoded("power10", "0x100f8"), ElementsAre("pm_disp_stall_cyc"));
}

TEST(Decode, JoinsAmdsSplitEventField) {
  EXPECT_THAT(decoded("amdzen4", "0x1000001a0"), ElementsAre("de_no_dispatch_per_slot.no_ops_from_frontend"));
  EXPECT_EQ(decode(model("amdzen4"), "0x1a0")->front().match, Match::fields);
}

TEST(Decode, TakesConfig1) {
  for (const char* raw : {"0x12a,0x10001", "0x53012a 0x10001", "config=0x12a,config1=0x10001", "0x12a,config1=0x10001",
                          "cpu/event=0x2a,umask=1,offcore_rsp=0x10001/"}) {
    EXPECT_THAT(decoded("sapphirerapids", raw), ElementsAre("ocr.demand_data_rd.any_response")) << raw;
  }
  EXPECT_THAT(decoded("sapphirerapids", "0x12b,0x10001"), ElementsAre("ocr.demand_data_rd.any_response/event=0x2b/"));
}

TEST(Decode, AddsTermsToTheNearestName) {
  EXPECT_THAT(decoded("skylakex", "0x2d12724"), ElementsAre("l2_rqsts.all_demand_miss/inv=1,cmask=2/u"));
  EXPECT_THAT(decoded("skylakex", "0x1cd,0x5"), ElementsAre(testing::EndsWith("/ldlat=5/")));
  EXPECT_THAT(decoded("skylakex", "0x1b7,0x123"), ElementsAre("offcore_response/offcore_rsp=0x123/"));
  EXPECT_THAT(decoded("skylakex", "r2724/period=1000/pp"), ElementsAre("l2_rqsts.all_demand_miss/period=1000/pp"));
}

TEST(Decode, DoesNotLendANameToAnotherEvent) {
  const Decoded answer = decode(model("skylakex"), "r9924")->front();
  EXPECT_EQ(answer.event, "cpu/event=0x24,umask=0x99/");
  EXPECT_THAT(answer.notes.back().message, HasSubstr("l2_rqsts"));
  EXPECT_EQ(decode(model("sapphirerapids"), "0x12a,0x123")->front().match, Match::fields);
  EXPECT_EQ(decode(model("skylakex"), "0x8000000000002724")->front().match, Match::fields);
}

TEST(Decode, AnswersForEachCoreType) {
  for (const char* raw : {"re12", "0xe12", "cpu/event=0x12,umask=0xe/"}) {
    EXPECT_THAT(decoded("alderlake", raw),
                ElementsAre("cpu_core/dtlb_load_misses.walk_completed/", "cpu_atom/event=0x12,umask=0xe/"));
  }
  EXPECT_THAT(decoded("alderlake", "cpu_atom/re08/"), ElementsAre("cpu_atom/dtlb_load_misses.walk_completed/"));
}

TEST(Decode, LooksOnUncorePmusWhenNoCoreEventMatches) {
  EXPECT_THAT(decoded("sapphirerapids", "0xc817fe00000135"), Contains("unc_cha_tor_inserts.ia_miss_drd"));
  EXPECT_THAT(decoded("skylakex", "uncore_imc_2/config=0x400304/"), Contains("unc_m_cas_count.rd"));
}

TEST(Decode, KnowsAliasesAndGenericEvents) {
  FakeSysfs sysfs;
  sysfs.intel_pmu("uncore_imc_0", 12, {{"events/cas_count_read", "event=0x04,umask=0x03"}});
  sysfs.intel_pmu("uncore_imc_1", 13, {{"events/cas_count_read", "event=0x04,umask=0x03"}});
  const auto names = decoded(sysfs.open("skylakex"), "imc/event=4,umask=3/");
  EXPECT_EQ(std::ranges::count(names, "uncore_imc/cas_count_read/"), 1);
  EXPECT_THAT(decoded("skylakex", "0:1"), ElementsAre("instructions"));
  EXPECT_THAT(decoded("skylakex", "3:0x10002"), ElementsAre("LLC-load-misses"));
}

TEST(Decode, PointsAtWhatIsWrong) {
  const Machine machine = model("skylakex");
  EXPECT_EQ(decode(machine, "event=0x24,umsk=1").error().span.offset, 11);
  EXPECT_EQ(decode(machine, "0x10000000000000000").error().code, Code::out_of_range);
  for (const char* raw : {"", "0x", "0xzz", "r1,{r2", "0x1,0x2,0x3,0x4,0x5,0x6", "event=1/,r2/"})
    EXPECT_FALSE(decode(machine, raw)) << raw;
}

TEST(Decode, AcrossModelsOneCodeHasManyNames) {
  std::set<std::string> names;
  const Machine machine = model("amdzen4");
  for (const Decoded& answer : decode_across(machine, "0x20d1").value()) names.emplace(answer.encoding.name);
  EXPECT_THAT(names, testing::IsSupersetOf({"mem_load_retired.l3_miss", "mem_load_uops_retired.l3_miss",
                                            "mem_load_uops_retired.llc_miss", "mem_load_uops_retired.hitm"}));
}

TEST(DecodeInC, GivesAListThatOutlivesItsMachine) {
  pmucat_machine* machine = pmucat_open("skylakex", nullptr, nullptr);
  pmucat_error error;
  EXPECT_EQ(pmucat_decode(machine, nullptr, &error), nullptr);
  EXPECT_EQ(error.code, PMUCAT_INVALID_ARGUMENT);
  pmucat_decoded_list* list = pmucat_decode(machine, "r1002724", &error);
  pmucat_close(machine);
  ASSERT_EQ(pmucat_decoded_list_size(list), 1);
  EXPECT_EQ(pmucat_decoded_list_at(list, 1), nullptr);
  EXPECT_STREQ(pmucat_decoded_list_at(list, 0)->event, "l2_rqsts.all_demand_miss/cmask=1/");
  EXPECT_EQ(pmucat_decoded_list_at(list, 0)->match, PMUCAT_MATCH_MODIFIED);
  pmucat_decoded_list_free(list);
}

}  // namespace
}  // namespace pmucat::test
