#include <pmucat/notes.hpp>

#include "tests/tables/trees.hpp"

namespace pmucat::test {
namespace {

TEST(IntelTree, EncodesTheCoreOfAModelThatNoRuleKnows) {
  const IntelTree tree(R"(
    {"EventName": "A.WIDE", "EventCode": "0xC4", "UMask": "0x01", "UMaskExt": "0x02", "Equal": "1", "CounterMask": "10"},
    {"EventName": "A.RENAMED", "EventCode": "0xC4", "UMask": "0x00", "UMask2": "0x01"},
    {"EventName": "OMR.ANY", "EventCode": "0x2A", "UMask": "0x01,0x02,0x04,0x08", "MSRIndex": "0x3E0,0x3E1,0x3E2,0x3E3",
     "MSRValue": "0xFF03F000000001", "ProgrammingRestriction": "MSRIndex-UMask"},
    {"EventName": "OMR.THIRD", "EventCode": "0x2A", "UMask": "0x01,0x02,0x04,0x08", "MSRIndex": "0x3E2", "MSRValue": "5"},
    {"EventName": "OCR.SECOND", "EventCode": "0xB7, 0xBB", "UMask": "0x01", "MSRIndex": "0x1a7", "MSRValue": "0x10 "},
    {"EventName": "OCR:request=A:response=B", "EventCode": "0xB7", "UMask": "1", "MSRIndex": "0x1a6", "MSRValue": "2"},
    {"EventName": "TOPDOWN_RETIRING.ALL", "EventCode": "0x00", "UMask": "0x07", "Counter": "Fixed counter 6"})");
  for (const char* cpu : {"futurelake", "GenuineIntel-6-F0-2"}) {
    expect_encodings(with_tables(cpu, {tree.path()}), {{"a.wide", "4:0x2100a0001c4"},
                                                       {"a.renamed", "4:0x100000000c4"},
                                                       {"omr.any", "4:0x12a c1=0xff03f000000001"},
                                                       {"omr.third", "4:0x42a c1=0x5"},
                                                       {"ocr.second", "4:0x1bb c1=0x10"},
                                                       {"OCR:request=A:response=B", "4:0x1b7 c1=0x2"},
                                                       {"topdown_retiring.all", "4:0x2c2"}});
  }
}

TEST(IntelTree, GetsTheFiltersAndRefusalsOfItsModel) {
  const std::string events = R"(
    {"Unit": "CBO", "EventName": "UNC_C.LOOKUP", "EventCode": "0x34", "UMask": "0x3", "Filter": "CBoFilter0[23:17]"},
    {"Unit": "CBO", "EventName": "UNC_C.OPCODE", "EventCode": "0x35", "UMask": "0x1", "Filter": "CBoFilter1[28:20]"},
    {"Unit": "HA", "EventName": "UNC_H.MATCH", "EventCode": "0x20", "UMask": "0x2", "Filter": "HA_OpcodeMatch[5:0]"})";
  expect_encodings(with_tables("haswellx", {IntelTree("", events, "haswellx").path()}),
                   {{"unc_c.lookup", "uncore_cbox:0x334 c1=0xfe0000"},
                    {"unc_c.opcode", "missing_parameter"},
                    {"unc_h.match", "unsupported"}});
}

TEST(IntelTree, EncodesUncoreEventsByTheModelsLayout) {
  const std::string events = R"(
    {"Unit": "IIO", "EventName": "UNC_IIO.A", "EventCode": "0x83", "UMask": "1", "PortMask": "0x01", "FCMask": "0x07",
     "Filter": "fc, chnl"},
    {"Unit": "CHA", "EventName": "UNC_CHA.A", "EventCode": "0x35", "UMask": "0x21", "Filter": "Filter1",
     "FILTER_VALUE": "0x40433"},
    {"Unit": "UPI LL", "EventName": "UNC_UPI.A", "EventCode": "0x04", "UMask": "0x00", "UMaskExt": "0x08"},
    {"Unit": "UBOX", "EventName": "UNC_U_CLOCKTICKS", "EventCode": "0x00", "UMask": "0x01", "Counter": "FIXED"},
    {"Unit": "IIO", "EventName": "UNC_IIO_BANDWIDTH_IN.PART1_FREERUN", "Counter": "2", "CounterType": "FREERUN"})";
  expect_encodings(with_tables("futurelake", {IntelTree("", events).path()}),
                   {{"unc_iio.a", "uncore_iio:0x7001000000183"},
                    {"unc_upi.a", "uncore_upi:0x800000004"},
                    {"unc_u_clockticks", "uncore_ubox:0xff"},
                    {"unc_iio_bandwidth_in.part1_freerun", "uncore_iio_free_running:0x21ff"}});
  expect_encodings(with_tables("skylakex", {IntelTree("", events, "skylakex").path()}),
                   {{"unc_iio.a", "uncore_iio:0x701000000183"}, {"unc_cha.a", "uncore_cha:0x2135 c1=0x4043300000000"}});
}

TEST(IntelTree, KnowsWhichUmasksAreNumbers) {
  const std::string uncore = R"(
    {"Unit": "PCU", "EventName": "UNC_P_STATE.ONE", "EventCode": "0x80", "UMask": "0x40"},
    {"Unit": "PCU", "EventName": "UNC_P_STATE.TWO", "EventCode": "0x80", "UMask": "0x80"},
    {"Unit": "iMC", "EventName": "UNC_M_RD_CAS_RANK9.ONE", "EventCode": "0xb0", "UMask": "1"},
    {"Unit": "iMC", "EventName": "UNC_M_RD_CAS_RANK9.TWO", "EventCode": "0xb0", "UMask": "2"})";
  const Machine machine = with_tables("skylakex", {IntelTree("", uncore, "skylakex").path()});
  EXPECT_EQ(encoded(machine, "unc_p_state:one:two"), "conflict");
  EXPECT_EQ(encoded(machine, "unc_m_rd_cas_rank9:one:two"), "conflict");
}

TEST(IntelTree, GivesEachIdTheCoreTypesThatItHas) {
  const TempDir tree;
  tree.write("mapfile.csv",
             "GenuineIntel-18-1,V1,/twolake_small_core.json,hybridcore,0x20,0x3,Atom\n"
             "GenuineIntel-18-1,V1,/twolake_big_core.json,hybridcore,0x40,0x3,Core\n"
             "GenuineIntel-18-3,V1,/twolake_tiny_core.json,hybridcore,0x20,0x2,LowPower_Atom\n"
             "GenuineIntel-18-3,V1,/twolake_small_core.json,hybridcore,0x20,0x3,Atom\n"
             "GenuineIntel-18-3,V1,/twolake_big_core.json,hybridcore,0x40,0x3,Core\n");
  tree.write("twolake_big_core.json", intel_file(R"({"EventName": "A.B", "EventCode": "1"})"));
  tree.write("twolake_small_core.json", intel_file(R"({"EventName": "A.B", "EventCode": "2"})"));
  tree.write("twolake_tiny_core.json", intel_file(R"({"EventName": "A.B", "EventCode": "3"})"));
  EXPECT_EQ(encoded(with_tables("GenuineIntel-18-1-0", {tree.path()}), "a.b"), "4:0x1, cpu_atom:0x2");
  EXPECT_EQ(encoded(with_tables("GenuineIntel-18-3-0", {tree.path()}), "a.b"), "4:0x1, cpu_atom:0x2, cpu_lowpower:0x3");
  EXPECT_EQ(encoded(with_tables("twolake", {tree.path()}), "a.b"), "4:0x1, cpu_atom:0x2, cpu_lowpower:0x3");
}

TEST(ArmTree, FindsACpuByItsMidrAndParsesNoOtherCpusEvents) {
  const TempDir tree;
  tree.write("pmu/neoverse-z9.json", R"({"cpuid": "0x41dfe", "counters": 6, "events": [
    {"code": 16388, "name": "MADE_UP", "refs": [0, 1], "architectural": true, "description": "Counts."},
    {"code": 192, "description": "Has no name."}, {"name": "NO_CODE"}]})");
  tree.write("pmu/cortex-z1.json", R"({"timestamp": "t", "cpuid": "0x41dfd", "architecture": "armv9-a", "events": [)");
  tree.write("pmu/common_armv9.json", R"({"events": [{"code": 0, "name": "SW_INCR"}]})");
  for (const char* cpu : {"neoverse-z9", "0x00000000411fdfe2"}) {
    const Machine machine = with_tables(cpu, {tree.path()});
    EXPECT_EQ(encoded(machine, "made_up"), "armv8_pmuv3:0x4004");
    EXPECT_EQ(encoded(machine, "no_code"), "unknown_event");
  }
}

TEST(LinuxTree, ResolvesStandardEventsAndSkipsMetrics) {
  const TempDir tree;
  const std::filesystem::path arch = "tools/perf/pmu-events/arch";
  tree.write(arch / "common/common/tool.json", R"([{"Unit": "tool", "EventName": "user_time", "ConfigCode": "2"}])");
  tree.write(arch / "arm64/mapfile.csv", "# Comment\n0x00000000460f0990,v1,maker/newcore,core\n");
  tree.write(arch / "arm64/standard.json", R"([{"EventName": "STD", "EventCode": "0x11"}, {"MetricName": "ipc"}])");
  tree.write(arch / "arm64/maker/newcore/metricgroups.json", R"({"Group": "Text"})");
  tree.write(arch / "arm64/maker/newcore/cycle.json",
             R"([{"ArchStdEvent": "std"}, {"ArchStdEvent": "IPC"}, {"MetricName": "m", "MetricExpr": "1"}])");
  for (const auto& path : {tree.path(), tree.path() / arch, tree.path() / arch / "arm64"}) {
    EXPECT_EQ(encoded(with_tables("0x460f0990", {path}), "std"), "armv8_pmuv3:0x11");
  }
}

TEST(LinuxTree, IsCorrectedOnlyWhereItHasTheFault) {
  const auto drs_data = [](const std::string& code) {
    const LinuxTree tree(
        "GenuineIntel-6-3F", "haswellx",
        R"([{"EventName": "UNC_Q_RxL_FLITS_G1.DRS_DATA", "Unit": "QPI", "UMask": "0x8", "EventCode": ")" + code +
            "\"}]");
    return encoded(with_tables("haswellx", {tree.path()}), "unc_q_rxl_flits_g1.drs_data");
  };
  EXPECT_EQ(drs_data("0x2"), "uncore_qpi:0x200802");
  EXPECT_EQ(drs_data("0x3"), "uncore_qpi:0x803");
}

TEST(LaterTree, ReplacesTheWholeTableButNotTheModelsOtherNames) {
  const IntelTree first(R"({"EventName": "FIRST", "EventCode": "1"}, {"EventName": "BOTH", "EventCode": "1"})", "",
                        "icelake");
  const LinuxTree second("GenuineIntel-6-7E", "icelake", R"([{"EventName": "BOTH", "EventCode": "2"}])");
  for (const char* cpu : {"icelake", "icl", "GenuineIntel-6-7D", "GenuineIntel-6-F0"}) {
    const Machine machine = with_tables(cpu, {first.path(), second.path()});
    EXPECT_EQ(encoded(machine, "both,slots"), "4:0x2, 4:0x400") << cpu;
    EXPECT_EQ(encoded(machine, "first"), "unknown_event") << cpu;
    EXPECT_FALSE(machine.encode("uops_executed.thread")) << cpu;
  }
  EXPECT_EQ(encoded(with_tables("icelake", {second.path(), first.path()}), "both"), "4:0x1");
}

TEST(LaterTree, TakesOnlyTheIdsThatItNames) {
  const LinuxTree tree("AuthenticAMD-26-[5-9A-F][[:xdigit:]]", "amdzen6",
                       R"([{"EventName": "a", "EventCode": "0x1a0"}])");
  EXPECT_EQ(encoded(with_tables("AuthenticAMD-26-50-0", {tree.path()}), "a"), "4:0x1000000a0");
  EXPECT_EQ(with_tables("AuthenticAMD-26-2-0", {tree.path()}).model(), "amdzen5");
  EXPECT_EQ(encoded(with_tables("skylakex", {tree.path()}), "l2_rqsts.all_demand_miss"), "4:0x2724");
  EXPECT_EQ(with_tables("cmn", {tree.path()}).model(), "cmn");
  EXPECT_THAT(try_with_tables("amdzen66", {tree.path()}).error().suggestions, testing::Contains("amdzen6"));
}

TEST(Tables, AreFoundByTheCommonNamesOfTheirCpus) {
  const LinuxTree tree("GenuineIntel-19-1", "oakstream", R"([{"EventName": "A", "EventCode": "0x3c"}])");
  EXPECT_EQ(with_tables("Diamond Rapids", {tree.path()}).model(), "oakstream");
  EXPECT_EQ(with_tables("genoa", {tree.path()}).model(), "amdzen4");
  EXPECT_EQ(try_with_tables("axion", {tree.path()}).error().suggestions.size(), 2U);
  const LinuxTree own("GenuineIntel-6-F0", "genoa", R"([{"EventName": "A", "EventCode": "0x3c"}])");
  EXPECT_EQ(with_tables("genoa", {own.path()}).model(), "genoa");
}

}  // namespace
}  // namespace pmucat::test
