// A header's opening comment says where it came from, and what its events count.
#include <regex>

#include "tests/tools/header/probe.hpp"

namespace pmucat::test {
namespace {

/// The opening comment, with each wrapped line joined to the one before it.
std::string comment_of(const std::string& header) {
  return std::regex_replace(header.substr(0, header.find("\n */")), std::regex(R"(\n \*   +(?! |- ))"), " ");
}

TEST(HeaderComment, GivesTheVersionAndTheLicencesCopyrightLine) {
  const std::string comment = comment_of(make_header({"cycles"}).out);
  std::smatch found;
  const std::string licence = read_file(PMUCAT_SOURCE_DIR "/LICENSE");
  ASSERT_TRUE(std::regex_search(licence, found, std::regex("Copyright .*")));
  EXPECT_THAT(comment, testing::HasSubstr(found.str()));
  const std::string version = run_tool("pmu-encode", {"--version"}).out;
  ASSERT_TRUE(std::regex_search(version, found, std::regex("[0-9.]+")));
  EXPECT_THAT(comment, testing::HasSubstr("pmucat " + found.str()));
}

TEST(HeaderComment, GivesACommandThatMakesTheSameHeader) {
  const Outcome first = make_header({"--cpu", "skylakex", "--cpu", "amdzen4", "--prefix", "my_", "--dialect", "perf",
                                     "cycles:u", "uncore_imc/cas_count_read*/", "branches/name='a;b'/"});
  ASSERT_EQ(first.status, 0) << first.err;
  const std::string comment = comment_of(first.out);
  std::smatch command;
  ASSERT_TRUE(std::regex_search(comment, command, std::regex("pmu-encode .*")));
  EXPECT_EQ(run({"/bin/sh", "-c", "\"$0\"/" + command.str(), PMUCAT_BINARY_DIR "/bin"}).out, first.out);
}

TEST(HeaderComment, PutsANoteUnderItsEvent) {
  EXPECT_THAT(make_header({"--cpu", "skylakex", "portable::l2_demand_misses"}).out,
              testing::HasSubstr(" *   pmu_event_portable_l2_demand_misses\n *   - skylakex: "));
}

TEST(HeaderComment, GivesTheReasonForEachCloseStandIn) {
  const std::string comment = comment_of(make_header({"portable::l2_demand_misses"}).out);
  for (const std::string model : {"amdzen4", "haswellx", "neoverse-n3", "power9"}) {
    const std::string note = run_tool("pmu-encode", {"--cpu", model, "portable::l2_demand_misses"}).err;
    std::smatch reason;
    ASSERT_TRUE(std::regex_search(note, reason, std::regex(R"(\S+ is only close to .*)"))) << note;
    const std::size_t at = comment.find(reason.str());
    ASSERT_NE(at, std::string::npos) << reason.str();
    const std::size_t line = comment.rfind('\n', at);
    EXPECT_THAT(comment.substr(line, at - line), testing::HasSubstr(model));
  }
}

}  // namespace
}  // namespace pmucat::test
