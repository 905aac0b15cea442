#include <gmock/gmock.h>

#include "catalog/text.hpp"
#include "lib/machine/system.hpp"
#include "lib/machine/unknown_cpu.hpp"
#include "tests/support/encodings.hpp"

namespace pmucat::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(CpuName, OfEveryReleasedModelStillOpens) {
  for (const std::string_view name : catalog::split(
           "alderlake alderlaken amdzen1 amdzen2 amdzen3 amdzen4 amdzen5 bonnell broadwell broadwellde broadwellx "
           "cascadelakex elkhartlake emeraldrapids goldmont goldmontplus grandridge graniterapids haswell haswellx "
           "icelake icelakex ivybridge ivytown jaketown knightslanding lunarlake meteorlake nehalemep nehalemex "
           "rocketlake sandybridge sapphirerapids sierraforest silvermont skylake skylakex snowridgex tigerlake "
           "westmereep-dp westmereep-sp westmereex a64fx ampereone ampereonex cortex-a34 cortex-a35 cortex-a510 "
           "cortex-a53 cortex-a55 cortex-a57-a72 cortex-a65-e1 cortex-a710 cortex-a73 cortex-a75 cortex-a76 "
           "cortex-a77 cortex-a78 cortex-x1 cortex-x2 emag hip08 neoverse-n1 neoverse-n2-v2 neoverse-v1 thunderx2 "
           "power10 power8 power9 cf_z10 cf_z13 cf_z14 cf_z15 cf_z16 cf_z196 cf_zec12 ax45 c900-legacy dubhe-80 u74 "
           "tmt wsm_dp bdw_ep icl cortex-a57 cortex-a72 cortex-a65 neoverse-e1 neoverse-n2 neoverse-v2 z10 z196 "
           "zec12 z13 z14 z15 z16 cpum_cf sifive-u74 thead-c900-legacy starfive-dubhe-80 andes-ax45 ")) {
    EXPECT_TRUE(Machine::open({.cpu = std::string(name)})) << name;
  }
}

TEST(CpuName, MayBeACpuidSignatureWithoutHidingPvrsAndMidrs) {
  for (const auto& [cpu, expected] : {std::pair{"0xb06d0", "lunarlake"},
                                      {"GenuineIntel,6,85,4", "skylakex"},
                                      {"50657", "cascadelakex"},
                                      {"0x000806F8", "sapphirerapids"},
                                      {"0x300f10", "novalake"},
                                      {"A10F11", "amdzen4"},
                                      {"0x800f12", "amdzen1"},
                                      {"0x800200", "power10"},
                                      {"0x004e1202", "power9"},
                                      {"0x410fd0c1", "neoverse-n1"}}) {
    EXPECT_EQ(model(cpu).model(), expected) << cpu;
  }
}

TEST(CpuName, ThatIsAmbiguousIsRefusedWithTheChoices) {
  const Error error = Machine::open({.cpu = "Golden Cove"}).error();
  EXPECT_EQ(error.code, Code::unknown_cpu);
  EXPECT_THAT(error.suggestions, ElementsAre("alderlake", "sapphirerapids"));
}

TEST(CpuName, WithNoTableIsRefusedWithItsId) {
  EXPECT_THAT(Machine::open({.cpu = "Cannon Lake"}).error().message, HasSubstr("GenuineIntel-6-66"));
}

TEST(CpuName, TellsArrowLakesApartByTheirCoreTypes) {
  const auto core_types = [](const char* cpu) { return model(cpu).encode_all("br_inst_retired.all_branches")->size(); };
  EXPECT_EQ(core_types("Arrow Lake H"), 3U);
  EXPECT_EQ(core_types("Arrow Lake S"), 2U);
  EXPECT_EQ(core_types("GenuineIntel-6-C6"), 2U);
}

TEST(UnknownId, GetsAHintIfItIsInDecimalOrNeedsItsStepping) {
  EXPECT_THAT(machine::hint_for_id("GenuineIntel-6-143-8"), HasSubstr("GenuineIntel-6-8F-8, which is sapphirerapids"));
  EXPECT_THAT(machine::hint_for_id("GenuineIntel-6-55"), HasSubstr("cascadelakex"));
  EXPECT_THAT(Machine::open({.cpu = "GenuineIntel-6-142-10"}).error().message, HasSubstr("GenuineIntel-6-8E-A"));
  for (const char* id : {"GenuineIntel-6-F0-0", "GenuineIntel-6-999-0", "0x410fdff0", ""}) {
    EXPECT_EQ(machine::hint_for_id(id), "") << id;
  }
}

TEST(Table, IsAGuessOnlyOutsideTheRangesThatTheKernelKnows) {
  const auto is_guess = [](const char* cpu) { return !machine::System::of(model(cpu)).family().empty(); };
  for (const char* cpu :
       {"AuthenticAMD-23-80-0", "AuthenticAMD-25-B0", "AuthenticAMD-26-30-0", "AuthenticAMD-26-F0-1"}) {
    EXPECT_TRUE(is_guess(cpu)) << cpu;
  }
  for (const char* cpu : {"AuthenticAMD-23-31-0", "AuthenticAMD-25-A0", "AuthenticAMD-26-50-0", "amdzen6", "genoa"}) {
    EXPECT_FALSE(is_guess(cpu)) << cpu;
  }
}

}  // namespace
}  // namespace pmucat::test
