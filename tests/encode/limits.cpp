#include "tests/support/encodings.hpp"
#include "tests/support/fake_sysfs.hpp"

namespace pmucat::test {
namespace {

std::string repeated(std::string_view text, std::size_t count) {
  std::string result;
  for (std::size_t i = 0; i < count; ++i) result += text;
  return result;
}

TEST(Limits, TakeAStringOfExactlyTheLongestLength) {
  const Machine machine = model("skylake");
  const std::string longest = "cs" + repeated(":u", max_event_length / 2 - 1);
  EXPECT_EQ(encoded(machine, longest), "1:0x3 -k -h");
  EXPECT_EQ(encoded(machine, longest + ' '), "too_long");
}

TEST(Limits, AnswerLongStringsOfEveryShape) {
  const Machine machine = model("skylakex");
  EXPECT_EQ(machine.encode_all("{cs" + repeated(",cs", 20'000) + '}').value().size(), 20'001U);
  EXPECT_EQ(encoded(machine, "MEM_LOAD_RETIRED" + repeated(":L1_HIT:L2_HIT:0x4", 10'000)), "4:0x7d1");
  EXPECT_EQ(encoded(machine, "cpu/" + repeated("event=1,", 30'000) + "inv/"), "4:0x800001");
  EXPECT_EQ(encoded(machine, repeated("{", 200'000)), "syntax");
  EXPECT_EQ(encoded(machine, repeated("*a", 100'000) + "/event=1/"), "unknown_pmu");
  const Error error = refusal(machine, repeated("a.", 100'000));
  EXPECT_EQ(error.code, Code::unknown_event);
  EXPECT_LT(error.message.size(), 500U);
}

TEST(Limits, RefuseAStringWhoseWildcardsGiveTooManyEncodings) {
  EXPECT_EQ(encoded(model("skylakex"), "cs" + repeated(",*//", 20'000)), "too_long");
}

TEST(Limits, IgnoreAByteOrderMarkAndBlanks) {
  EXPECT_EQ(encoded(model("skylake"), "\xef\xbb\xbf { cycles :u , cpu/ event = 1 / } \r\n"), "0:0 -k -h + 4:0x1");
  EXPECT_EQ(encoded(model(" SkyLake\n"), "L2_RQSTS : MISS : c = 1"), "4:0x1003f24");
}

}  // namespace
}  // namespace pmucat::test
