// libpfm's names for PMUs, its uncore umasks and modifiers, and its names for generic events.
// The numbers are those of libpfm 4.13.0+git106, except where a test says that libpfm is wrong.
#include "lib/encode/other_model.hpp"
#include "tests/support/encodings.hpp"
#include "tests/support/fake_sysfs.hpp"

namespace pmucat::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

TEST(LibpfmPrefix, NamesTheCorePmuOfEachArchitecture) {
  expect_encodings(model("graniterapids"), {{"gnr::UNHALTED_CORE_CYCLES", "4:0x3c"}, {"spr::cycles", "conflict"}});
  expect_encodings(model("amdzen5"), {{"amd64_fam1ah_zen5::RETIRED_INSTRUCTIONS", "4:0xc0"}});
  expect_encodings(model("cortex-a72"), {{"arm_ac72::DATA_MEM_ACCESS", "armv8_pmuv3:0x13"}});
  expect_encodings(model("power10"), {{"power10::PM_DATA_FROM_RL3_MOD_ALT2", "4:0xcc040000002c040"}});
  expect_encodings(model("z16"),
                   {{"cpum_cf::SHA_CYCLES", "cpum_cf:0x45"}, {"cpum_sf::SF_CYCLES_BASIC", "cpum_sf:0xb0000"}});
}

TEST(LibpfmPrefix, ChoosesOneKindOfCore) {
  expect_encodings(model("alderlake"), {{"adl_grt::INST_RETIRED:ANY_P", "cpu_atom:0xc0"},
                                        {"adl_glc::INST_RETIRED:ANY_P", "4:0xc0"},
                                        {"alderlake::INST_RETIRED:ANY_P", "4:0xc0, cpu_atom:0xc0"},
                                        {"adl_grt::INT_MISC:RECOVERY_CYCLES", "not_on_this_cpu"}});
  for (const char* event : {"adl_grt::cycles", "adl_grt::PERF_COUNT_HW_CPU_CYCLES"})
    EXPECT_EQ(model("alderlake").encode(event).value().pmu, "cpu_atom");
}

TEST(LibpfmPrefix, ChoosesOneInstanceThatTheKernelShows) {
  FakeSysfs sysfs;
  sysfs.intel_pmu("cpu", 4).intel_pmu("uncore_imc_1", 21).intel_pmu("uncore_imc_2", 22);
  sysfs.intel_pmu("uncore_irp_0", 30).intel_pmu("uncore_irp_1", 31);
  expect_encodings(sysfs.open("skylakex"), {{"skx_unc_imc2::UNC_M_CAS_COUNT:RD", "22:0x304"},
                                            {"SKX_UNC_IMC1::unc_m_cas_count.rd", "21:0x304"},
                                            {"UNC_M_CAS_COUNT:RD", "21:0x304, 22:0x304"},
                                            {"skx_unc_irp::UNC_I_CLOCKTICKS", "30:0x1, 31:0x1"},
                                            {"skx_unc_imc0::UNC_M_CAS_COUNT:RD", "pmu_absent"},
                                            {"UNC_M2_IMC_WRITES:ALL", "pmu_absent"},
                                            {"skx_unc_imc1::UNC_I_CLOCKTICKS", "not_on_this_cpu"},
                                            {"skx_unc_imc1::cycles", "unknown_event"}});
}

TEST(LibpfmPrefix, NeedsNoSysfs) {
  expect_encodings(model("skylakex"), {{"skx_unc_cha27::UNC_C_TXR_VERT_STARVED:AK_AG0", "uncore_cha_27:0x29a"},
                                       {"skx_unc_cha28::UNC_C_CLOCKTICKS", "unknown_pmu"},
                                       {"skx_unc_cha::UNC_C_CLOCKTICKS", "unknown_pmu"},
                                       {"skx_unc_cha01::UNC_C_CLOCKTICKS", "unknown_pmu"},
                                       {"icx_unc_cha0::UNC_CHA_CLOCKTICKS", "conflict"}});
  expect_encodings(model("sandybridge"), {{"snb_unc_cbo0::UNC_CLOCKTICKS", "uncore_cbox_0:0xff"},
                                          {"snb_unc_cbo1::UNC_CLOCKTICKS", "not_on_this_cpu"}});
  expect_encodings(model("thunderx2"), {{"tx2_llc1::UNC_LLC_READ", "uncore_l3c_1:0xd"}});
  EXPECT_EQ(model("hip08").encode("hisi_sccl1_ddrc2::flux_rd").value().pmu, "hisi_sccl1_ddrc2");
}

TEST(LibpfmPrefix, ChoosesTheModelIfTheUserHasNot) {
  const FakeSysfs empty;
  const Machine host = Machine::open({.sysfs = empty.path()}).value();
  const auto encoded_for_prefix = [&](const char* event) {
    return encoded(encode::other_machine_for(host, event).value_or(host), event);
  };
  // Two architectures, so that at least one is not this host's.
  const bool x86 = encoded_for_prefix("knl_unc_cha3::UNC_H_RING_BOUNCES_VERT:BL") == "uncore_cha_3:0x4a0";
  const bool arm = encoded_for_prefix("tx2_dmc0::UNC_DMC_READS") == "uncore_dmc_0:0xf";
  EXPECT_TRUE(x86 || host.model() == "knightslanding");
  EXPECT_TRUE(arm || host.model() == "thunderx2");
}

TEST(LibpfmPrefix, GivesTheArchitecturalPmuItsOwnMeaningOfAName) {
  expect_encodings(model("skylakex"), {{"ix86arch::UNHALTED_REFERENCE_CYCLES:c=1", "4:0x100013c"},
                                       {"UNHALTED_REFERENCE_CYCLES", "4:0x300"},
                                       {"ix86arch::UOPS_ISSUED:ANY", "unknown_event"}});
  expect_encodings(model("lunarlake"), {{"ix86arch::LLC_MISSES", "4:0x412e, cpu_atom:0x412e"}});
  expect_encodings(model("amdzen4"), {{"ix86arch::LLC_MISSES", "not_on_this_cpu"}});
}

TEST(LibpfmPrefix, GivesRaplTheDomainsOfTheModelInJoules) {
  const Machine machine = model("skylakex");
  const Encoding dram = machine.encode("rapl::RAPL_ENERGY_DRAM").value();
  EXPECT_EQ(attr_text(dram), "power:0x3");
  EXPECT_EQ(dram.unit, "Joules");
  EXPECT_EQ(dram.scale, 0x1p-32);
  expect_encodings(model("skylakex"), {{"rapl::RAPL_ENERGY_GPU", "not_on_this_cpu"}});
  expect_encodings(model("bonnell"), {{"rapl::RAPL_ENERGY_PKG", "not_on_this_cpu"}});
}

TEST(LibpfmPrefix, BringsLibpfmsNamesIntoSuggestions) {
  const Machine machine = model("skylakex");
  EXPECT_THAT(refusal(machine, "skx_unc_imx3::UNC_M_CAS_COUNT:RD").suggestions, Contains("skx_unc_imc3"));
  EXPECT_THAT(refusal(machine, "skx_unc_m2m0::UNC_M2_IMC_WRITES:AL").suggestions, Contains("unc_m2_imc_writes.all"));
  EXPECT_THAT(refusal(machine, "UNC_M2_IMC_WRITES").message, HasSubstr("needs a umask"));
}

TEST(LibpfmUncore, LeavesTheVendorsNamesTheirBitsAndTheirPmus) {
  // libpfm has 0x1004 and 0x2004 the other way round.
  expect_encodings(model("ivytown"), {{"ivbep_unc_imc0::UNC_M_CAS_COUNT:RD_RMM", "uncore_imc_0:0x2004"}});
  expect_encodings(model("haswellx"), {{"UNC_C_BOUNCE_CONTROL", "uncore_cbox:0xa"},
                                       {"hswep_unc_sbo1::UNC_C_BOUNCE_CONTROL", "uncore_sbox_1:0xa"},
                                       {"unc_m_rd_cas_rank3.bank9", "not_on_this_cpu"},
                                       {"UNC_M_RD_CAS_RANK3:BANK9", "uncore_imc:0x9b3"}});
}

TEST(LibpfmUncore, FillsFiltersBesideAnOrdinaryUmask) {
  expect_encodings(model("broadwellx"),
                   {{"UNC_C_LLC_LOOKUP:STATE_M", "uncore_cbox:0x1134 c1=0x100000"},
                    {"UNC_C_LLC_LOOKUP:STATE_I:READ:STATE_S", "uncore_cbox:0x2134 c1=0x60000"},
                    {"UNC_C_LLC_LOOKUP:STATE_M:0x3", "uncore_cbox:0x334 c1=0x100000"},
                    {"UNC_C_TOR_INSERTS:MISS_OPCODE:OPC_CRD", "uncore_cbox:0x335 c1=0x1810000000000000"},
                    {"UNC_C_TOR_INSERTS:OPCODE:OPC_CRD:OPC_DRD", "conflict"},
                    {"UNC_C_TOR_INSERTS:ALL:OPC_CRD", "conflict"}});
}

TEST(LibpfmUncore, TakesTheDefaultsOfGroupsThatAreNotNamed) {
  expect_encodings(model("sandybridge"), {{"UNC_CBO_CACHE_LOOKUP:STATE_E", "uncore_cbox:0x8234"},
                                          {"UNC_CBO_CACHE_LOOKUP:READ_FILTER:STATE_E", "uncore_cbox:0x1234"}});
  expect_encodings(model("skylakex"), {{"UNC_IO_COMP_BUF_INSERTS:PORT0:PORT1:FC_CMPL", "uncore_iio:0x4030000004c2"}});
}

TEST(LibpfmUncore, DoesNotCopyLibpfmsFaults) {
  // The vendor's UNC_M_RD_CAS_RANK0.BANK12 has umask 0xc, and its opcode events have 0x33 in the filter.
  expect_encodings(model("haswellx"), {{"UNC_M_RD_CAS_RANK3:BANK12", "uncore_imc:0xcb3"},
                                       {"UNC_C_TOR_INSERTS:NID_ALL:nf=1", "uncore_cbox:0x4835 c1=0x100000000"}});
  expect_encodings(model("skylakex"),
                   {{"UNC_C_TOR_INSERTS:IA_MISS:OPC0_DRD", "uncore_cha:0x2135 c1=0x4043300000000"},
                    {"UNC_UPI_RXL_BASIC_HDR_MATCH:NCB_OPC_NCWR:FILT_LOCAL", "uncore_upi:0x300000e05"}});
  expect_encodings(model("sapphirerapids"), {{"UNC_M_RDB_FULL:RDB_3_ELEM", "uncore_imc:0x319"},
                                             {"UNC_M_RDB_FULL:RDB_24_ELEM", "uncore_imc:0x1819"},
                                             {"UNC_M_RDB_FULL:RDB_1_ELEM:RDB_2_ELEM", "conflict"}});
  EXPECT_EQ(encoded(model("haswellx"), "UNC_C_RING_BOUNCES:AD_IRQ"),
            encoded(model("haswellx"), "unc_c_ring_bounces.ad"));
  EXPECT_EQ(encoded(model("skylakex"), "UNC_C_TOR_INSERTS:IRQ"), encoded(model("skylakex"), "unc_cha_tor_inserts.irq"));
  expect_encodings(model("jaketown"), {{"snbep_unc_pcu::UNC_P_FREQ_TRANS_CYCLES:C3", "unknown_event"}});
}

TEST(LibpfmUncoreModifiers, ReadTAsTheThreshold) {
  expect_encodings(model("skylakex"), {{"UNC_M_CAS_COUNT.RD:t=200:i", "uncore_imc:0xc8800304"},
                                       {"UNC_M_CAS_COUNT.RD:t=256", "out_of_range"},
                                       {"UNC_M_CAS_COUNT:RD:t", "missing_parameter"},
                                       {"UOPS_ISSUED:ANY:t=y", "4:0x20010e"},
                                       {"UOPS_ISSUED:ANY:t=2", "out_of_range"}});
  expect_encodings(model("sapphirerapids"),
                   {{"spr_unc_cha0::UNC_CHA_LLC_LOOKUP:M_STATE:e:t=1", "uncore_cha_0:0x1044034"}});
}

TEST(LibpfmUncoreModifiers, EnableTheFilterThatTheySet) {
  expect_encodings(model("haswellx"), {{"UNC_C_TOR_INSERTS:ALL:cf=3:tf=1", "uncore_cbox:0x80835 c1=0x7"},
                                       {"UNC_C_TOR_INSERTS:ALL:tf=0", "uncore_cbox:0x80835"},
                                       {"UNC_C_TOR_INSERTS:ALL:cf=32", "out_of_range"}});
}

TEST(LibpfmUncoreModifiers, AskForNothingWithTheZerosOfAFullName) {
  expect_encodings(model("haswellx"), {{"UNC_C_TOR_INSERTS:ALL:e=0:t=0:tf=0:isoc=0:nc=0:cf=0", "uncore_cbox:0x835"}});
  expect_encodings(model("skylakex"),
                   {{"UNC_UPI_RXL_BASIC_HDR_MATCH:NCB:FILT_NONE:e=0:i=0:t=0:dnid=0:rcsnid=0", "uncore_upi:0xe05"}});
}

TEST(LibpfmUncoreModifiers, DependOnTheEvent) {
  expect_encodings(model("jaketown"), {{"UNC_P_FREQ_BAND3_CYCLES:ff=20", "uncore_pcu:0xe c1=0x14000000"},
                                       {"UNC_P_FREQ_BAND0_CYCLES:ff=20:e", "uncore_pcu:0x4000b c1=0x14"},
                                       {"UNC_P_POWER_STATE_OCCUPANCY:CORES_C0:e", "uncore_pcu:0x80004080"},
                                       {"UNC_P_CLOCKTICKS:ff=20", "conflict"},
                                       {"UNC_C_TOR_INSERTS:MISS_ALL:nf=3", "conflict"},
                                       {"UNC_M_CAS_COUNT:RD:ff=20", "unknown_term"}});
}

TEST(LibpfmUncoreModifiers, NarrowTheDefaultFilterWithoutEmptyingIt) {
  expect_encodings(model("skylakex"), {{"UNC_C_TOR_INSERTS:IA:loc", "uncore_cha:0x3135 c1=0x3a00000000"},
                                       {"UNC_C_TOR_INSERTS:IA:loc:rem:lmem", "uncore_cha:0x3135 c1=0x1b00000000"},
                                       {"UNC_C_TOR_INSERTS:IA:isoc=0:loc=0", "uncore_cha:0x3135 c1=0x3b00000000"}});
}

TEST(LibpfmConstants, NameTheGenericEvents) {
  expect_encodings(model("neoverse-n1"), {{"PERF_COUNT_HW_INSTRUCTIONS:u", "0:0x1 -k -h"},
                                          {"perf::perf_count_sw_task_clock", "1:0x1"},
                                          {"{PERF_COUNT_HW_CPU_CYCLES,PERF_COUNT_HW_BRANCH_MISSES}", "0:0 + 0:0x5"}});
  EXPECT_THAT(refusal(model("skylakex"), "PERF_COUNT_HW_INSTRUCTION").suggestions,
              Contains("PERF_COUNT_HW_INSTRUCTIONS"));
}

TEST(LibpfmConstants, TakeACachesOperationAndResultAsUmasks) {
  expect_encodings(model("skylakex"), {{"PERF_COUNT_HW_CACHE_L1D", "3:0x10000"},
                                       {"PERF_COUNT_HW_CACHE_LL:WRITE", "3:0x10102"},
                                       {"PERF_COUNT_HW_CACHE_L1D:u:ACCESS.prefetch", "3:0x200 -k -h"},
                                       {"PERF_COUNT_HW_CACHE_L1D:READ:WRITE", "conflict"},
                                       {"PERF_COUNT_HW_CACHE_L1I:WRITE", "unknown_event"}});
}

TEST(LibpfmOnlyNames, OfOtherModelsAreNotOnThisCpu) {
  expect_encodings(model("skylakex"), {{"RETIRED_X87_FP_OPS:ADD_SUB_OPS:MUL_OPS:u", "not_on_this_cpu"},
                                       {"MISALIGNED_LOADS", "not_on_this_cpu"},
                                       {"DATA_MEM_ACCESS", "not_on_this_cpu"}});
}

}  // namespace
}  // namespace pmucat::test
