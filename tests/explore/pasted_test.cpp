#include <pmucat/decode.hpp>

#include "lib/members/members.hpp"
#include "tests/support/encodings.hpp"
#include "tests/support/fake_sysfs.hpp"

namespace pmucat::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

/// Each answer, after the index of its event.
std::vector<std::string> answers_to(const Machine& machine, std::string_view text) {
  std::vector<std::string> lines;
  for (const Decoded& answer : decode(machine, text).value()) {
    lines.push_back(std::to_string(answer.encoding.event_index) + ' ' + answer.event);
  }
  return lines;
}

std::string note_on(const Machine& machine, std::string_view text) {
  return joined_notes(decode(machine, text).value().at(0).notes, "; ");
}

std::string strace_line(const std::string& type, const std::string& rest) {
  return "[pid 7] perf_event_open({type=" + type + ", size=PERF_ATTR_SIZE_VER7, " + rest + "}, 0, -1, -1, 0) = 3";
}

TEST(DecodePasted, TakesListsAndGroups) {
  const Machine machine = model("skylakex");
  for (const char* text : {"r2724,r20d1", "{r2724, r20d1}", "r2724 r20d1", "r2724,0x20d1", "0x2724,0x20d1"}) {
    EXPECT_THAT(answers_to(machine, text), ElementsAre("0 l2_rqsts.all_demand_miss", "1 mem_load_retired.l3_miss"))
        << text;
  }
  EXPECT_THAT(
      answers_to(machine, "{r2724,r20d1:k}:uD,cpu/event=0x24,umask=0x27/"),
      ElementsAre("0 l2_rqsts.all_demand_miss:uD", "1 mem_load_retired.l3_miss:uk", "2 l2_rqsts.all_demand_miss"));
  EXPECT_THAT(answers_to(model("alderlake"), "{cpu/config=0x20d1/}:u"),
              ElementsAre("0 mem_load_retired.l3_miss:u", "0 mem_load_uops_retired.hitm:u"));
  EXPECT_EQ(decode(machine, "r2724,r20d1")->back().encoding.span, (Span{6, 5}));
  EXPECT_EQ(decode(machine, "r2724,0xzz").error().span, (Span{6, 4}));
}

TEST(DecodePasted, RefusesAListPastItsLimit) {
  std::string list = "r1";
  for (int i = 0; i < 1024; ++i) list += ",r1";
  EXPECT_EQ(decode(model("skylakex"), list).error().code, Code::too_long);
  EXPECT_EQ(decode(model("skylakex"), std::string(max_event_length + 1, '1')).error().code, Code::too_long);
}

TEST(DecodePasted, ReadsDecimalWhereOnlyThatFits) {
  EXPECT_THAT(answers_to(model("skylakex"), "10020"), ElementsAre("0 l2_rqsts.all_demand_miss"));
  EXPECT_THAT(note_on(model("skylakex"), "10020"), HasSubstr("decimal, which is 0x2724"));
  EXPECT_THAT(answers_to(model("sapphirerapids"), "298,65537"), ElementsAre("0 ocr.demand_data_rd.any_response"));
  EXPECT_THAT(answers_to(model("sapphirerapids"), std::to_string(0xc817fe00000135)),
              Contains("0 unc_cha_tor_inserts.ia_miss_drd"));
  EXPECT_EQ(decode(model("skylakex"), "010020").error().code, Code::syntax);
}

TEST(DecodePasted, ReadsAnAttrAsEachProgramPrintsIt) {
  for (const std::string& text : std::vector<std::string>{
           strace_line("PERF_TYPE_HW_CACHE",
                       "config=PERF_COUNT_HW_CACHE_RESULT_MISS<<16|PERF_COUNT_HW_CACHE_OP_READ<<8|"
                       "PERF_COUNT_HW_CACHE_LL, exclude_kernel=1, exclude_hv=1, ..."),
           strace_line("0x3 /* PERF_TYPE_HW_CACHE */",
                       "config=0x1 /* MISS */<<16|0<<8|0x2, exclude_kernel=1, exclude_hv=1"),
           "perf_event_attr:\r\n  type   3 (PERF_TYPE_HW_CACHE)\r\n  size   136\r\n  config   0x10002 (A | B | C)\r\n"
           "  exclude_kernel   1\r\n  exclude_hv   1\r\n",
           "x/config=5,freq=9/: type: 3, size: 128, config: 0x10002, sample_type: IP, exclude_kernel: 1, exclude_hv: 1",
           "$1 = {type = 3, size = 128, config = 65538, {sample_period = 0, sample_freq = 0}, exclude_kernel = 1, "
           "exclude_hv = 1}"}) {
    EXPECT_THAT(answers_to(model("skylakex"), text), ElementsAre("0 LLC-load-misses:u")) << text;
  }
}

TEST(DecodePasted, ReadsAListOfFieldsWhereverItsLineIsBroken) {
  const Machine machine = model("skylakex");
  for (const std::string& text : std::vector<std::string>{
           strace_line("0x4 /* PERF_TYPE_RAW */", "config=0x27<<8|0x24, sample_type=0, exclude_kernel=1, exclude_hv=1"),
           "r2724:u: type: 4, size: 128, config: 0x2724, sample_type: IP, exclude_kernel: 1, exclude_hv: 1",
           "$1 = {type = 4, size = 128, config = 10020, {sample_period = 0, sample_freq = 0}, exclude_kernel = 1, "
           "exclude_hv = 1}"}) {
    for (std::size_t at = 0; at <= text.size(); ++at) {
      for (const char* line_break : {"\n", "\r\n>   "}) {
        const std::string wrapped = std::string(text).insert(at, line_break);
        EXPECT_THAT(answers_to(machine, wrapped), ElementsAre("0 l2_rqsts.all_demand_miss:u")) << wrapped;
      }
    }
  }
}

TEST(DecodePasted, TellsTheEndOfTheLastNumberFromTheTextAfterAnAttr) {
  const Machine machine = model("skylakex");
  const std::string start = "type: 4, size: 128, config: 0x27";
  for (const char* rest : {"\n24", "\n24\n", "24\n\n1", "24\n1 event", "24\n\nEd\n", "24\nThanks, all", "24\n$ ",
                           "24\n# Tip: x", "24\ndisabled: 1"}) {
    EXPECT_THAT(answers_to(machine, start + rest), ElementsAre("0 l2_rqsts.all_demand_miss")) << rest;
  }
}

TEST(DecodePasted, ReadsTheUnionsAndOmissionsOfPerf) {
  const Machine machine = model("sapphirerapids");
  EXPECT_THAT(answers_to(machine, "size 128\n{ sample_period, sample_freq }   4000\nfreq 1\nprecise_ip 2"),
              ElementsAre("0 cycles/freq=4000/pp"));
  EXPECT_THAT(answers_to(machine, "type 4\nsize 128\nconfig 0x12a\n{ bp_addr, config1 }   0x10001"),
              ElementsAre("0 ocr.demand_data_rd.any_response"));
  EXPECT_THAT(answers_to(machine, "type 5\nsize 128\nbp_type 2\n{ bp_addr, config1 } 0x1000\n{ bp_len, config2 } 0x4"),
              ElementsAre("0 mem:0x1000/4:w"));
}

TEST(DecodePasted, PrivilegeBitsInAnAttrsConfigAreNoModifiers) {
  EXPECT_THAT(answers_to(model("skylakex"), strace_line("PERF_TYPE_RAW", "config=0x512724, ...")),
              ElementsAre("0 l2_rqsts.all_demand_miss"));
}

TEST(DecodePasted, SaysWhenStraceHidAWordThatMatters) {
  const Machine machine = model("skylakex");
  EXPECT_THAT(note_on(machine, strace_line("PERF_TYPE_RAW", "config=0x1b7, ...")), HasSubstr("strace -v"));
  EXPECT_EQ(note_on(machine, strace_line("PERF_TYPE_RAW", "config=0x1b7, config1=0x10001")), "");
  EXPECT_EQ(note_on(machine, strace_line("PERF_TYPE_RAW", "config=0x2724, ...")), "");
}

TEST(DecodePasted, DoesNotTrustTheLastFieldOfALineThatIsCutShort) {
  const Machine machine = model("skylakex");
  const std::string start = "perf_event_open({type=PERF_TYPE_RAW, size=0x88, config=0x27";
  EXPECT_FALSE(decode(machine, start));
  EXPECT_FALSE(decode(machine, start + "\n42 fstat(1, {st_size=0, ...}) = 0"));
  EXPECT_THAT(answers_to(machine, start + "24, sample_period=40"), ElementsAre("0 l2_rqsts.all_demand_miss"));
  EXPECT_THAT(note_on(machine, start + "24, sample_period=40"), HasSubstr("cut short"));
}

TEST(DecodePasted, FindsThePmuOfATypeOrSaysThatItGuessed) {
  const std::string line = strace_line("0xc /* PERF_TYPE_??? */", "config=0x304, config1=0");
  EXPECT_THAT(answers_to(model("skylakex"), line), Contains("0 unc_m_cas_count.rd"));
  EXPECT_THAT(note_on(model("skylakex"), line), HasSubstr("guess"));
  EXPECT_EQ(note_on(model("skylakex"), "type 12 (uncore_imc_3)\nsize 136\nconfig 0x304"), "");
  FakeSysfs sysfs;
  const Machine machine = sysfs.intel_pmu("uncore_imc_0", 12).open("skylakex");
  EXPECT_THAT(answers_to(machine, line), ElementsAre("0 llc_misses.mem_read", "0 unc_m_cas_count.rd"));
  EXPECT_EQ(note_on(machine, line), "");
  EXPECT_EQ(decode(machine, "type 12 (gpu)\nsize 136\nconfig 0x304")->front().match, Match::fields);
}

TEST(DecodePasted, FindsTheCoreTypeOfAGenericEvent) {
  const Machine machine = model("alderlake");
  const auto line = [](const std::string& type) {
    return strace_line("PERF_TYPE_HARDWARE", "config=" + type + "<<32|PERF_COUNT_HW_INSTRUCTIONS, ...");
  };
  EXPECT_THAT(answers_to(machine, line("0x4")), ElementsAre("0 cpu_core/instructions/"));
  EXPECT_THAT(answers_to(machine, line("0xa")), ElementsAre("0 cpu_atom/instructions/"));
  EXPECT_THAT(answers_to(machine, line("0")), ElementsAre("0 instructions"));
}

TEST(DecodePasted, RefusesAnAttrThatItCannotBeSureOf) {
  for (const std::string& text : std::vector<std::string>{
           "perf_event_open({type=PERF_TYPE_RAW, size=0x88, con", strace_line("PERF_TYPE_NEW", "config=1"),
           strace_line("4", "config=1<<64"), strace_line("4", "config=1+2"), strace_line("0x100000004", "config=1"),
           "size 128\nsize 128\nconfig 0x1", "cache size : 512 KB"}) {
    EXPECT_FALSE(decode(model("skylakex"), text)) << text;
  }
}

}  // namespace
}  // namespace pmucat::test
