#include <gmock/gmock.h>
#include <rapidjson/reader.h>
#include <pmucat/machine.hpp>

#include <algorithm>

#include "tests/support/fake_sysfs.hpp"
#include "tests/support/process.hpp"

namespace pmucat::test {
namespace {

using testing::HasSubstr;
using testing::Not;

Outcome encode(std::vector<std::string> arguments, std::string_view input = {}) {
  if (std::ranges::count(arguments, "--cpu") == 0) arguments.insert(arguments.begin(), {"--cpu", "skylakex"});
  return run_tool("pmu-encode", arguments, input);
}

TEST(PmuEncode, PrintsShortText) {
  const Outcome outcome = encode({"l2_rqsts.all_demand_miss:u"});
  EXPECT_EQ(outcome.out, "l2_rqsts.all_demand_miss:u\n  cpu: type 4, config 0x2724, exclude_kernel, exclude_hv\n");
  EXPECT_EQ(outcome.err, "");
  EXPECT_EQ(outcome.status, 0);
}

TEST(PmuEncode, AnswersTheRestAfterARefusal) {
  const Outcome outcome = encode({"--format", "raw", "cycles,l2_rqsts.all_demand_mis:u", "uops_issued.any:k"});
  EXPECT_EQ(outcome.err,
            "pmu-encode: skylakex has no event 'l2_rqsts.all_demand_mis'\n"
            "  cycles,l2_rqsts.all_demand_mis:u\n"
            "         ^~~~~~~~~~~~~~~~~~~~~~~\n"
            "did you mean l2_rqsts.all_demand_miss?\n");
  EXPECT_EQ(outcome.out, "r10e:k\n");
  EXPECT_EQ(outcome.status, 1);
}

TEST(PmuEncode, CarriesAllThatAStringAsksInEveryFormat) {
  const std::string event = "{cpu/event=0x24,name=l2m,cpu=3/P,r3c}";
  EXPECT_EQ(encode({"--format", "perf", event}).out, "{cpu/event=0x24,cpu=3,name=l2m/P,cpu/event=0x3c/}\n");
  EXPECT_EQ(encode({"--format", "raw", event}).out, "{r24/cpu=3,name=l2m/P,r3c}\n");
  for (const char* format : {"c", "text"}) {
    const std::string out = encode({"--format", format, event}).out;
    EXPECT_THAT(out, HasSubstr("precise_max, cpu 3, name l2m"));
    EXPECT_THAT(out, HasSubstr("member of the group above"));
  }
}

TEST(PmuEncode, GivesNotesInJsonAndEachOnceOnStandardError) {
  const Outcome outcome = encode({"--format", "json", "node-prefetches", "node-prefetches:u"});
  EXPECT_THAT(outcome.out, HasSubstr(R"("notes":[{"code":"not_in_driver","message":")"));
  EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
}

#ifndef __powerpc__
TEST(PmuEncode, AnswersForTheOneModelThatAPrefixNamesAndSaysSo) {
  const Outcome outcome = run_tool("pmu-encode", {"--format", "raw", "power10::PM_CYC"});
  EXPECT_EQ(outcome.out, "r100f0\n");
  EXPECT_THAT(outcome.err, HasSubstr("answering for power10"));
  EXPECT_EQ(run_tool("pmu-encode", {"power10::PM_CYC,power9::PM_CYC"}).status, 1);
}
#endif

TEST(PmuEncode, ExitsWith2ForAWrongCall) {
  for (const std::vector<std::string>& arguments :
       std::vector<std::vector<std::string>>{{},
                                             {" "},
                                             {"--bogus", "cs"},
                                             {"--format", "xml", "cs"},
                                             {"--cpu", "skylakx", "cs"},
                                             {"--sysfs", "/no/such", "cs"},
                                             {"--explain", "--format", "c", "cs"}}) {
    const Outcome outcome = encode(arguments);
    EXPECT_EQ(outcome.status, 2) << outcome.err;
    EXPECT_EQ(outcome.out, "");
  }
  EXPECT_THAT(encode({"--help"}).out, HasSubstr("Examples:"));
  EXPECT_THAT(encode({"--version"}).out, HasSubstr("pmu-encode (pmucat) "));
}

TEST(PmuEncode, RefusesARawCodeThatWouldCountSomethingElse) {
  for (const char* event : {"frontend_retired.dsb_miss", "instructions", "cs", "unc_m_cas_count.rd"}) {
    const Outcome outcome = encode({"--format", "raw", event});
    EXPECT_EQ(outcome.out, "") << event;
    EXPECT_EQ(outcome.status, 1);
  }
  EXPECT_EQ(encode({"--cpu", "alderlake", "--format", "raw", "uops_issued.any"}).status, 1);
  EXPECT_EQ(encode({"--cpu", "neoverse-n1", "--format", "raw", "{inst_retired,cpu_cycles}:u"}).out, "{r8:u,r11:u}\n");
}

TEST(PmuEncode, WritesAnInitialiserThatCompilesAsCAndCpp) {
  const TempDir dir;
  const std::string attrs =
      encode({"--format", "c", "cp*/frontend_retired.dsb_miss,period=5/upp", "mem:0x10:w,cs"}).out;
  const auto source =
      dir.write("attrs.c", "#include <linux/perf_event.h>\nstruct perf_event_attr a[] = {\n" + attrs + R"(};
    int main(void) { return !(a[0].config == 0x1c6 && a[0].config1 == 0x11 && a[0].precise_ip == 2 && a[0].sample_period == 5 &&
                              a[1].bp_addr == 0x10 && a[2].type == 1 && a[2].size == sizeof a[2]); })");
  for (const char* language : {"c", "c++"}) {
    const Outcome compiled = run({"cc", "-Wall", "-Werror", "-x", language, source, "-o", dir.path() / "attrs"});
    ASSERT_EQ(compiled.status, 0) << compiled.err;
    EXPECT_EQ(run({dir.path() / "attrs"}).status, 0);
  }
  EXPECT_THAT(encode({"--format", "c", "unc_m_cas_count.rd"}).out, HasSubstr(".type = uncore_imc_type,"));
}

TEST(PmuEncode, ReadsLinesAsEditorsSaveThem) {
  const Outcome clean = encode({"--format", "json", "-"}, "cycles\ncycels\ncs:u\n");
  const Outcome untidy = encode({"--format", " JSON", "-"}, "\xef\xbb\xbf cycles\r\n\r\n \t\r\n  cycels \r\ncs:u");
  EXPECT_EQ(std::ranges::count(clean.out, '\n'), 3);
  EXPECT_EQ(untidy.out, clean.out);
  EXPECT_EQ(untidy.status, 1);
}

TEST(PmuEncode, RefusesAnOverlongLineAndGoesOn) {
  const std::string padding(2 * max_event_length, ' ');
  const Outcome outcome = encode({"--format", "json", "-"},
                                 std::string(3 * max_event_length, 'x') + '\n' + padding + "cs" + padding + '\n');
  EXPECT_THAT(outcome.out, testing::MatchesRegex(R"(.*"too_long".*\{"event":"cs","ok":true.*)"));
  EXPECT_EQ(std::ranges::count(outcome.out, '\n'), 2);
  EXPECT_LT(outcome.out.size(), 2000U);
}

TEST(PmuEncode, WritesValidJsonWhateverBytesComeIn) {
  std::string bytes = "x";
  for (int byte = 0; byte < 256; ++byte) bytes += byte == '\n' || byte == '\r' ? '"' : static_cast<char>(byte);
  for (const std::string& line : {bytes, std::string("cs/name='\xff\"\\\xed\xa0\x80'/"), std::string("cs\xe2\x88")}) {
    const std::string out = encode({"--format", "json", "--explain", "-"}, line).out;
    rapidjson::StringStream stream(out.c_str());
    rapidjson::BaseReaderHandler<> ignore;
    EXPECT_TRUE(rapidjson::Reader().Parse<rapidjson::kParseValidateEncodingFlag>(stream, ignore)) << out;
  }
}

TEST(PmuEncode, NotesAMissingCorePmuOnceAndADeprecatedEvent) {
  const FakeSysfs empty;
  const Outcome outcome =
      encode({"--cpu", "sapphirerapids", "--sysfs", empty.path(), "cycles", "arith.divider_active"});
  EXPECT_THAT(outcome.err, testing::MatchesRegex("[^\n]*no core PMU[^\n]*\n[^\n]*deprecated arith.divider_active\n"));
  EXPECT_EQ(outcome.status, 0);
}

TEST(PmuEncode, ColoursOnlyATerminalThatWantsIt) {
  const auto on_terminal = [](const std::string& no_color) {
    return run({"script", "-qc", "NO_COLOR=" + no_color + " '" PMUCAT_BINARY_DIR "/bin/pmu-encode' cycels",
                "/dev/null"})
        .out;
  };
  EXPECT_THAT(on_terminal(""), HasSubstr("\033["));
  EXPECT_THAT(on_terminal("1"), testing::AllOf(HasSubstr("did you mean"), Not(HasSubstr("\033["))));
  EXPECT_THAT(encode({"cycels\033[2J"}).err, Not(HasSubstr("\033")));
}

TEST(PmuEncode, FailsIfItsOutputIsLost) {
  const Outcome outcome = run({"sh", "-c", "\"$0\" cs > /dev/full", PMUCAT_BINARY_DIR "/bin/pmu-encode"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("cannot write"));
}

}  // namespace
}  // namespace pmucat::test
