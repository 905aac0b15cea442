#include "lib/os/cpu_id.hpp"

#include "tests/support/encodings.hpp"
#include "tests/support/fake_sysfs.hpp"

namespace pmucat::test {
namespace {

TEST(CpuId, AddsX86sExtendedFamilyAndModel) {
  EXPECT_EQ(os::x86_id("GenuineIntel", 0x50654), "GenuineIntel-6-55-4");
  EXPECT_EQ(os::x86_id("AuthenticAMD", 0xa10f11), "AuthenticAMD-25-11-1");
  EXPECT_EQ(os::x86_id("GenuineIntel", 0x10543), "GenuineIntel-5-4-3");
}

TEST(CpuId, ComesFromCpuinfoOnPowerAndRiscV) {
  EXPECT_EQ(model(os::cpuinfo_id("cpu\t\t: POWER10 (architected)\nrevision\t: 2.0 (pvr 0080 0200)\n")).model(),
            "power10");
  EXPECT_EQ(os::cpuinfo_id("hart\t: 1\nmvendorid\t: 0x489\nmarchid\t\t: 0x8000000000000007\nmimpid\t\t: 0x20181004\n"),
            "0x489-0x8000000000000007-0x20181004");
  EXPECT_EQ(os::cpuinfo_id("processor : 0\n"), "");
}

TEST(CpuId, ComesFromCpuinfoOn32BitArm) {
  EXPECT_EQ(os::cpuinfo_id("CPU implementer\t: 0x41\nCPU architecture: 7\nCPU variant\t: 0x2\nCPU part\t: 0xc09\n"
                           "CPU revision\t: 10\n"),
            "0x412fc09a");
}

TEST(CpuId, ComesFromSysinfoOnS390) {
  constexpr std::string_view sysinfo =
      "Manufacturer:         IBM\nType:                 3931\nModel:                704              A01\nModel "
      "Capacity:       704 1\n";
  EXPECT_EQ(os::s390_id(sysinfo, "VM: z/VM\nCPU-MF: Counter facility: version=3.7 authorization=002f\n"),
            "IBM,3931,704,A01,3.7,002f");
  EXPECT_EQ(os::s390_id(sysinfo, ""), "IBM,3931,704,A01");
}

TEST(CpuId, OfThisHostAgreesWithTheKernels) {
  const std::string cpuinfo = read_file("/proc/cpuinfo");
  const std::string id(Machine::open().value().cpu());
  if (cpuinfo.find("vendor_id") == std::string::npos) GTEST_SKIP() << "needs an x86 host";
  const std::size_t dash = id.find('-');
  EXPECT_THAT(cpuinfo,
              testing::HasSubstr("vendor_id\t: " + id.substr(0, dash) +
                                 "\ncpu family\t: " + std::to_string(std::stoi(id.substr(dash + 1))) + "\nmodel\t\t: " +
                                 std::to_string(std::stoi(id.substr(id.find('-', dash + 1) + 1), nullptr, 16)) + '\n'));
}

TEST(CpuId, GivesEachKindOfArmCoreItsOwnTable) {
  FakeSysfs sysfs;
  sysfs.pmu("armv8_cortex_a53", {{"type", "8"}, {"cpus", "0-3"}, {"format/event", "config:0-15"}});
  sysfs.pmu("armv8_cortex_a72", {{"type", "9"}, {"cpus", "4-5"}, {"format/event", "config:0-15"}});
  sysfs.write("devices/system/cpu/cpu0/regs/identification/midr_el1", "0x00000000410fd034\n");
  sysfs.write("devices/system/cpu/cpu5/regs/identification/midr_el1", "0x00000000410fd082\n");
  for (const char* cpu : {"", "cortex-a53"}) {
    expect_encodings(
        sysfs.open(cpu),
        {{"prefetch_linefill", "8:0xc2"}, {"ase_spec", "9:0x74"}, {"cycles", "0:0x800000000, 0:0x900000000"}});
  }
}

}  // namespace
}  // namespace pmucat::test
