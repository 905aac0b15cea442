// What every tool's text is like on a terminal.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <pty.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <sstream>

#include "tests/support/process.hpp"
#include "tests/support/temp_dir.hpp"
#include "tools/cli/terminal.hpp"

namespace pmucat::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// What a tool writes to a terminal of 80 columns, with no colour and plain line ends.
std::string on_terminal(const std::string& tool, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"env", "NO_COLOR=1", PMUCAT_BINARY_DIR "/bin/" + tool});
  std::vector<char*> argv(arguments.size() + 1);
  std::ranges::transform(arguments, argv.begin(), [](std::string& word) { return word.data(); });
  const winsize size{.ws_row = 24, .ws_col = 80};
  int terminal = -1;
  const pid_t child = forkpty(&terminal, nullptr, nullptr, &size);
  if (child < 0) return "no terminal";
  if (child == 0) _exit(execvp(argv[0], argv.data()));
  std::string text;
  char chunk[4096];
  for (ssize_t count = 0; (count = read(terminal, chunk, sizeof chunk)) > 0;) text.append(chunk, count);
  close(terminal);
  waitpid(child, nullptr, 0);
  std::erase(text, '\r');
  return text;
}

std::size_t widest_line(const std::string& text) {
  std::istringstream lines(text);
  std::size_t widest = 0;
  for (std::string line; std::getline(lines, line);) widest = std::max(widest, line.size());
  return widest;
}

std::vector<std::string> built_tools() {
  std::vector<std::string> tools;
  for (const auto& file : std::filesystem::directory_iterator(PMUCAT_BINARY_DIR "/bin")) {
    if (const std::string name = file.path().filename(); name.starts_with("pmu-")) tools.push_back(name);
  }
  return tools;
}

TEST(Terminal, HelpFitsEightyColumns) {
  ASSERT_THAT(built_tools(), testing::Contains("pmu-list"));
  for (const std::string& tool : built_tools()) {
    const std::string help = on_terminal(tool, {"--help"});
    EXPECT_THAT(help, HasSubstr("Usage: " + tool));
    EXPECT_LE(widest_line(help), 80) << help;
    EXPECT_EQ(run_tool(tool, {"--help"}).out, help);
  }
}

TEST(Terminal, HelpFillsTheLinesOfASentence) {
  EXPECT_THAT(on_terminal("pmu-stat", {"--help"}), HasSubstr("cannot be run or found"));
}

TEST(Terminal, ListingsFitEightyColumns) {
  for (const auto& arguments : std::vector<std::vector<std::string>>{{"--models"},
                                                                     {"--portable", "--models", "lake"},
                                                                     {"--portable", "--cpu", "amdzen4"},
                                                                     {"--across", "l2_rqsts.*miss"},
                                                                     {"--compare", "skylakex", "icelakex", "tlb"},
                                                                     {"--cpu", "skylakex", "l2_rqsts.miss"},
                                                                     {"--cpu", "cascadelakex", "L3", "miss"}}) {
    const std::string listing = on_terminal("pmu-list", arguments);
    EXPECT_GT(listing.size(), 200) << listing;
    EXPECT_LE(widest_line(listing), 80) << listing;
  }
}

TEST(Terminal, ASearchShowsOneScreenAndCountsTheRest) {
  const std::string listing = on_terminal("pmu-list", {"--cpu", "skylakex", "miss"});
  const std::size_t note = listing.find("more match");
  ASSERT_NE(note, std::string::npos) << listing;
  EXPECT_LE(std::ranges::count(listing.substr(0, note), '\n'), 21) << listing;
  EXPECT_THAT(on_terminal("pmu-list", {"--cpu", "skylakex", "*miss*"}), Not(HasSubstr("more match")));
}

TEST(Terminal, AnswersInProseFitEightyColumns) {
  for (const std::string& text :
       {on_terminal("pmu-encode", {"--cpu", "sapphirerapids", "--explain", "unc_cha_tor_inserts.ia_miss_drd",
                                   "ocr.demand_data_rd.l3_miss:upp"}),
        on_terminal("pmu-fit", {"--cpu", "haswell", "l1d_pend_miss.pending", "cycle_activity.stalls_l1d_pending"}),
        on_terminal("pmu-metric", {"--cpu", "skylakex", "backend_bound"}), on_terminal("pmu-stat", {"--check"})}) {
    EXPECT_GT(text.size(), 100) << text;
    EXPECT_LE(widest_line(text), 80) << text;
  }
}

/// The text without its blanks, line ends and the backslashes before those.
std::string squeezed(std::string text) {
  std::erase_if(text, [](char c) { return c == ' ' || c == '\n' || c == '\\'; });
  return text;
}

TEST(Terminal, PlansAndExplanationsWrapBetweenEventsAndLoseNone) {
  const std::string events =
      "mem_load_retired.l1_miss:u,mem_load_retired.l2_miss:u,mem_load_retired.l3_miss:u,mem_load_retired.fb_hit:u,"
      "offcore_requests_outstanding.cycles_with_l3_miss_demand_data_rd/cmask=2,inv=1,name=few_reads_wait/u";
  for (const auto& [tool, arguments] : std::vector<std::pair<std::string, std::vector<std::string>>>{
           {"pmu-fit", {"--cpu", "skylakex", events}}, {"pmu-encode", {"--cpu", "skylakex", events}}}) {
    const std::string text = on_terminal(tool, arguments);
    const std::string in_a_pipe = run_tool(tool, arguments).out;
    ASSERT_GT(widest_line(in_a_pipe), 80) << in_a_pipe;
    EXPECT_LE(widest_line(text), 80) << text;
    EXPECT_EQ(squeezed(text), squeezed(in_a_pipe));
    EXPECT_THAT(text, HasSubstr("offcore_requests_outstanding.cycles_with_l3_miss_demand_data_rd"));
  }
}

TEST(Terminal, AComparisonOfManyCpusIsSeveralTables) {
  std::vector<std::string> arguments;
  const std::vector<std::string> cpus{"skylakex", "icelakex", "sapphirerapids", "graniterapids", "alderlake",
                                      "amdzen3",  "amdzen4",  "neoverse-n1",    "neoverse-v1"};
  for (const std::string& cpu : cpus) arguments.insert(arguments.end(), {"--cpu", cpu});
  const std::string text = on_terminal("pmu-metric", arguments);
  EXPECT_LE(widest_line(text), 80) << text;
  for (const std::string& cpu : cpus) EXPECT_THAT(text, testing::ContainsRegex("METRIC[^\n]* " + cpu));
}

TEST(Terminal, ACountsMarksGoUnderItsRow) {
  const TempDir folder;
  const std::string name = "faults_of_a_program_with_a_name_that_takes_most_of_the_line";
  const std::string event = "page-faults/name=" + name + "/u";
  const std::string before = folder.write("before.json", "");
  const Outcome first = run_tool("pmu-stat", {"-r", "2", "-e", event, "--format", "json", "-o", before, "true"});
  ASSERT_EQ(first.status, 0) << first.err;
  const std::string text = on_terminal("pmu-stat", {"-r", "2", "-e", event, "--baseline", before, "true", name, name});
  EXPECT_LE(widest_line(text), 80) << text;
  EXPECT_THAT(text, testing::ContainsRegex(name + "\n +\\(\\+- [0-9.]+%, median [0-9,]+\\)\n"));
  EXPECT_THAT(text, HasSubstr("before"));
}

TEST(Terminal, AWordThatIsTooWideForItsIndentationIsIndentedLess) {
  EXPECT_EQ(cli::wrapped("one eighteen_character two", 20, 6, 6), "one\n  eighteen_character\n      two");
}

TEST(Terminal, AWrappedCommandHasTheSameWordsForAShell) {
  const std::string command = "printf '%s|' first_event,second_event,third_event -- ./program";
  const std::string lines = cli::wrapped_command(command, 24, 0);
  EXPECT_LE(widest_line(lines), 24) << lines;
  EXPECT_EQ(run({"/bin/sh", "-c", lines}).out, "first_event,second_event,third_event|--|./program|");
}

TEST(Terminal, APlanForPerfHasNoControlCharacter) {
  EXPECT_EQ(run_tool("pmu-fit", {"--cpu", "skylakex", "--format", "perf", "cpu/event=0x3c,name='\x1b[m'/"}).out,
            "cpu/event=0x3c,name='?[m'/\n");
}

TEST(Terminal, AFewLongCellsDoNotCrowdTheOtherRows) {
  // The names of the free-running PMUs are twice as long as the rest.
  EXPECT_THAT(
      on_terminal("pmu-list", {"--cpu", "skylakex", "unc_[im]*[ft]*"}),
      testing::ContainsRegex("\nunc_m3upi_txc_ad_spec_arb_new_msg.vn0_wb +uncore_m3upi +uncore interconnect\n"));
}

TEST(Terminal, ADescriptionWrapsBetweenWordsAndLosesNone) {
  std::string description = "Gremlins";
  for (int i = 0; i < 40; ++i) description += " word" + std::to_string(i);
  const TempDir folder;
  const std::string table = folder.write(
      "extra.json", R"([{"EventName": "MY.EVENT", "EventCode": "0x77", "BriefDescription": ")" + description + "\"}]");
  const std::string listing = on_terminal("pmu-list", {"--cpu", "skylake", "--tables", table, "my.event"});
  EXPECT_LE(widest_line(listing), 80);
  std::istringstream words(listing);
  std::string joined;
  for (std::string word; words >> word;) joined += ' ' + word;
  EXPECT_THAT(joined, HasSubstr(description));
}

TEST(Terminal, NoToolEchoesAControlCharacter) {
  // An escape, then the one-character CSI in UTF-8 and as a bare byte, then DEL.
  const std::string controls = "\x1b[31m\xc2\x9b\x9b\x7f";
  const auto has_control = testing::AnyOf(HasSubstr("\x1b"), HasSubstr("\x9b"), HasSubstr("\x7f"));
  for (const std::string& tool : built_tools()) {
    for (const auto& arguments :
         std::vector<std::vector<std::string>>{{"--" + controls},
                                               {"--format", controls, "r1"},
                                               {"--tables", controls, "r1"},
                                               {"--cpu", controls, "r1"},
                                               {"--format", "json", "--cpu", "skylake", controls}}) {
      const Outcome outcome = run_tool(tool, arguments);
      EXPECT_THAT(outcome.out + outcome.err, Not(has_control)) << tool << ' ' << arguments.front();
    }
  }
  const TempDir folder;
  const std::string table =
      folder.write("extra.json", R"([{"EventName": "MY.EVENT", "EventCode": "0x77", "BriefDescription": "a\u009bz"}])");
  EXPECT_THAT(run_tool("pmu-list", {"--cpu", "skylake", "--tables", table, "my.event"}).out, HasSubstr("a?z"));
  EXPECT_THAT(run_tool("pmu-list", {"--cpu", "skylake", "--tables", table, "--format", "json", "my.event"}).out,
              HasSubstr(R"(a\u009Bz)"));
}

}  // namespace
}  // namespace pmucat::test
