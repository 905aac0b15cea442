#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <pmucat/notes.hpp>

#include "tests/support/encodings.hpp"

namespace pmucat::test {
namespace {

std::string note_codes(const std::string& cpu, std::string_view events) {
  const Machine machine = model(cpu);
  std::string codes;
  for (const Note& note : notes(machine.encode_all(events).value()))
    codes.append(codes.empty() ? "" : " ").append(note.code);
  return codes;
}

TEST(Notes, AreAbsentWhereThereIsNothingToSay) {
  EXPECT_EQ(note_codes("skylakex", "{cycles,l2_rqsts.miss}:u,LLC-loads,mem-loads:p,r2724,77:1,faults"), "");
  EXPECT_TRUE(notes(model("AuthenticAMD-25-11-1")).empty());
}

// arch/x86/kernel/cpu/amd.c knows no model 0xf0 of family 26.
TEST(Notes, SayThatATableIsAGuessOnlyOfItsEvents) {
  EXPECT_EQ(note_codes("AuthenticAMD-26-F0-0", "ex_ret_instr,ex_ret_brn"), "guessed_table");
  EXPECT_EQ(note_codes("AuthenticAMD-26-F0-0", "cycles"), "");
  EXPECT_EQ(note_codes("AuthenticAMD-26-50-0", "ex_ret_instr"), "");
  EXPECT_EQ(notes(model("AuthenticAMD-26-F0-0")).at(0).code, "guessed_table");
}

TEST(Notes, SayThatAnUnknownIdIsAKnownOneInDecimal) {
  EXPECT_THAT(notes(model("GenuineIntel-6-143-8")).at(0).message, testing::HasSubstr("sapphirerapids"));
}

TEST(Notes, AskForSlotsAsTheLeaderOfTopdownMetrics) {
  EXPECT_EQ(note_codes("sapphirerapids", "topdown-retiring"), "needs_leader");
  EXPECT_EQ(note_codes("sapphirerapids", "slots,r8000"), "needs_leader");
  EXPECT_EQ(note_codes("sapphirerapids", "{cycles,slots,topdown-retiring}"), "needs_leader");
  EXPECT_EQ(note_codes("sapphirerapids", "cycles,{topdown.slots,PERF_METRICS.RETIRING}"), "");
  EXPECT_EQ(note_codes("alderlake", "cpu_atom/topdown-retiring/"), "");
}

TEST(Notes, AskForTheAuxiliaryEventBeforeMemLoads) {
  EXPECT_EQ(note_codes("sapphirerapids", "cpu/mem-loads,ldlat=30/pp"), "needs_leader");
  EXPECT_EQ(note_codes("sapphirerapids", "{mem-loads-aux,cpu/mem-loads,ldlat=30/pp}"), "");
  EXPECT_EQ(note_codes("icelakex", "cpu/mem-loads,ldlat=30/pp"), "");
}

TEST(Notes, AskForPreciseSamplingWhereAnEventNeedsIt) {
  EXPECT_EQ(note_codes("skylakex", "mem_trans_retired.load_latency_gt_32"), "needs_precise");
  EXPECT_EQ(note_codes("icelakex", "mem_trans_retired.load_latency_gt_32"), "needs_precise");
  EXPECT_EQ(note_codes("skylakex", "mem_trans_retired.load_latency_gt_32:P"), "");
}

std::string note_on(const std::string& cpu, const std::string& event) {
  const Machine machine = model(cpu);
  const std::vector<Note> all = notes(machine.encode_all(event).value());
  return all.empty() ? "no note" : all.back().message;
}

TEST(Notes, GiveTheWholeStringThatASamplerNeeds) {
  EXPECT_THAT(note_on("sapphirerapids", "mem-loads:u"), testing::EndsWith(" {cpu/mem-loads-aux/u,cpu/mem-loads/up}"));
  EXPECT_THAT(note_on("graniterapids", "mem-loads"), testing::EndsWith(" cpu/mem-loads/p"));
  EXPECT_THAT(note_on("skylakex", "inst_retired.total_cycles_ps"), testing::HasSubstr("nor does it open with :p"));
}

TEST(Notes, SayThatTheDriverRefusesAnEvent) {
  EXPECT_EQ(note_codes("skylakex", "inst_retired.total_cycles_ps:p"), "errata refused_by_driver");
  EXPECT_EQ(note_codes("amdzen4", "branches:p"), "refused_by_driver");
  EXPECT_EQ(note_codes("amdzen4", "cycles:p,branches:P"), "");
}

TEST(Notes, GiveAGenericEventTheErrataOfTheVendorsEvent) {
  EXPECT_THAT(note_on("ampereone", "stalled-cycles-frontend"), testing::HasSubstr("AC03_CPU_29"));
  EXPECT_EQ(note_codes("skylakex", "instructions"), "");
}

TEST(Notes, DoNotAskForPreciseSamplingOfArchitecturalEvents) {
  EXPECT_EQ(note_codes("goldmont", "inst_retired.any_p"), "");
}

TEST(Notes, SayThatADriverRefusesLevels) { EXPECT_EQ(note_codes("skylakex", "unc_m_cas_count.rd:u"), "no_exclusions"); }

TEST(Notes, SayThatTheDriverLacksAGenericEvent) {
  EXPECT_EQ(note_codes("amdzen4", "LLC-load-misses"), "not_in_driver");
}

TEST(Notes, PointToTheFirstEncodingThatTheyAreAbout) {
  const Machine machine = model("skylakex");
  const auto all = notes(machine.encode_all("cycles,node-prefetches,node-prefetches:u").value());
  ASSERT_EQ(all.size(), 1U);
  EXPECT_EQ(all[0].index, 1U);
}

}  // namespace
}  // namespace pmucat::test
