// A header is short, and keeps the rules of the kernel's style that its generator could break.
#include <regex>

#include "tests/tools/header/probe.hpp"

namespace pmucat::test {
namespace {

TEST(HeaderStyle, HasALicenceTabsAndShortLines) {
  const Outcome header = make_header({"cycles:u", "portable::l2_demand_misses", "unc_m_cas_count.rd", "msr/tsc/",
                                      "cycles/name=" + std::string(200, 'a') + '/'});
  ASSERT_EQ(header.status, 0) << header.err;
  EXPECT_THAT(header.out, testing::StartsWith("/* SPDX-License-Identifier: GPL-2.0 AND MIT */\n"));
  const std::regex only_a_string(R"(\s*"[^"]*",?)");
  std::istringstream lines(header.out);
  for (std::string line; std::getline(lines, line);) {
    std::size_t width = 0;
    for (const char c : line) width = c == '\t' ? width / 8 * 8 + 8 : width + 1;
    EXPECT_TRUE(width <= 100 || std::regex_match(line, only_a_string)) << line;
    EXPECT_FALSE(line.starts_with("  ") || line.ends_with(' ') || line.find("//") != std::string::npos) << line;
  }
  EXPECT_THAT(Probe(header.out + "\n").answers("skylakex -"), testing::HasSubstr("aaa/: cpu "));
}

TEST(HeaderStyle, LeavesOutCodeThatNoEventNeeds) {
  EXPECT_THAT(make_header({"page-faults"}).out, testing::Not(testing::HasSubstr("cpuid")));
  EXPECT_THAT(make_header({"ex_ret_brn"}).out, testing::Not(testing::ContainsRegex("readdir|glob\\(")));
}

}  // namespace
}  // namespace pmucat::test
