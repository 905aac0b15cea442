#include <algorithm>
#include <array>
#include <cstring>

#include "tests/support/encodings.hpp"

namespace pmucat::test {
namespace {

TEST(ToAttr, SetsOnlyWhatWasAskedFor) {
  const perf_event_attr attr = to_attr(model("skylakex").encode("l2_rqsts.all_demand_miss:u").value()).value();
  perf_event_attr expected{.type = PERF_TYPE_RAW, .size = sizeof expected, .config = 0x2724};
  expected.exclude_kernel = 1;
  expected.exclude_hv = 1;
  const auto bytes = [](const perf_event_attr& of) {
    return std::string(reinterpret_cast<const char*>(&of), sizeof of);
  };
  EXPECT_EQ(bytes(attr), bytes(expected));
}

TEST(ToAttr, WritesTheCallersSizeAndRefusesAFieldBeyondIt) {
  const Machine machine = model("skylakex");
  const Encoding encoding = machine.encode("cpu/config=1,config3=7/").value();
  std::array<std::uint64_t, 20> words{};
  words.fill(~std::uint64_t{0});
  auto* attr = reinterpret_cast<perf_event_attr*>(words.data());
  EXPECT_EQ(to_attr(encoding, attr, 128).error().code, Code::out_of_range);
  EXPECT_EQ(to_attr(encoding, attr, 63).error().code, Code::invalid_argument);
  EXPECT_EQ(words[0], ~std::uint64_t{0});
  ASSERT_TRUE(to_attr(encoding, attr, 144));
  EXPECT_EQ(words[16], 7U);
  EXPECT_EQ(words[17], 0U);
  EXPECT_EQ(words[18], ~std::uint64_t{0});
}

TEST(ToAttr, NeedsTheTypeOfAPmuThatRawCodesDoNotReach) {
  const Machine hybrid = model("alderlake");
  Encoding atom = hybrid.encode("cpu_atom/branches/").value();
  EXPECT_EQ(to_attr(atom).error().code, Code::unknown_type);
  atom.bind(9);
  EXPECT_EQ(attr_text(atom), "0:0x900000004");
  EXPECT_EQ(hybrid.encode("branches").error().code, Code::several_encodings);
  EXPECT_EQ(to_attr(model("neoverse-n1").encode("inst_retired").value()).value().type, PERF_TYPE_RAW);
}

}  // namespace
}  // namespace pmucat::test
