// What a header gives for one CPU of a machine, and for one model.
#include "tests/support/fake_sysfs.hpp"
#include "tests/tools/header/probe.hpp"

namespace pmucat::test {
namespace {

/// What a C program prints whose `main` is `body`.
std::string output_of(const std::string& header, const std::string& body, const std::string& argument = "") {
  const TempDir folder;
  folder.write("main.c", header + "int main(int argc, char **argv) {\n" + body + "\nreturn 0;\n}\n");
  const Outcome compiled = run({C_COMPILER, "-std=c99", "-o", folder.path() / "main", folder.path() / "main.c"});
  EXPECT_EQ(compiled.status, 0) << compiled.err;
  return run({folder.path() / "main", argument}).out;
}

TEST(HeaderOnOneCpu, ChoosesTheCoreTypeThatListsIt) {
  FakeSysfs sysfs;
  sysfs.intel_pmu("cpu_core", 4, {{"cpus", "0-3,16"}}).intel_pmu("cpu_atom", 10, {{"cpus", "4-11"}});
  sysfs.intel_pmu("uncore_imc_0", 20).intel_pmu("uncore_imc_1", 21).intel_pmu("uncore_arb", 30);
  const Outcome header = make_header({"--cpu", "alderlake", "branches/name=both/", "cpu_atom/event=0xc4,name=atom/",
                                      "unc_m_clockticks/name=imc/", "unc_arb_trk_requests.all/name=arb/"});
  ASSERT_EQ(header.status, 0) << header.err;
  const std::string body = R"(
    const struct pmu_event *events[] = {&pmu_event_both, &pmu_event_atom, &pmu_event_imc, &pmu_event_arb};
    const int cpus[] = {3, 4, 12, 16};
    for (int e = 0; e < 4; e++, puts("")) {
      struct pmu_encoding found[8];
      const int count = pmu_encode_all(events[e], "alderlake", argv[1], found, 8);
      for (int c = 0; c < 4; c++) {
        struct perf_event_attr attr;
        const int code = pmu_detail_choose(found, count, cpus[c], &attr);
        code ? printf(" %d", code) : printf(" %u:%llx", attr.type, (unsigned long long)attr.config);
      }
    })";
  EXPECT_EQ(output_of(header.out, body, sysfs.path()),
            " 0:400000004 0:a00000004 -4 0:400000004\n"
            " -4 10:c4 -4 -4\n"
            " -12 -12 -12 -12\n"
            " 30:181 30:181 30:181 30:181\n");
}

TEST(HeaderOnOneCpu, GivesASoftwareEventOnThisHostAndRefusesWrongArguments) {
  const std::string body = R"(
    struct perf_event_attr attr;
    printf("%d %d", pmu_encode_on_cpu(&pmu_event_faults, -1, &attr), pmu_encode_on_cpu(&pmu_event_faults, 0, NULL));
    printf(" %d", pmu_encode_on_cpu(&pmu_event_faults, 0, &attr));
    printf(" %d", attr.type == PERF_TYPE_SOFTWARE && attr.config == PERF_COUNT_SW_PAGE_FAULTS);)";
  EXPECT_EQ(output_of(make_header({"faults"}).out, body), "-16 -16 0 1");
}

TEST(HeaderConstants, HoldEachWordOfACodeForOneModel) {
  const Outcome header = make_header(
      {"--cpu", "skylakex", "l2_rqsts.all_demand_miss:u", "mem_trans_retired.load_latency_gt_4/name=slow/"});
  const std::string body = R"(
    printf("%d %llx %llx %llx", PMU_EVENT_L2_RQSTS_ALL_DEMAND_MISS_U_TYPE, PMU_EVENT_L2_RQSTS_ALL_DEMAND_MISS_U_CONFIG,
           PMU_EVENT_SLOW_CONFIG, PMU_EVENT_SLOW_CONFIG1);)";
  EXPECT_EQ(output_of(header.out + header.out, body), "4 2724 1cd 4");
}

TEST(HeaderConstants, NameTheCoreTypeOfAHybridCpu) {
  const std::string header = make_header({"--cpu", "alderlake", "cpu_atom/event=0xc4,name=atom/"}).out;
  EXPECT_THAT(header, testing::HasSubstr("#define PMU_EVENT_ATOM_CONFIG_CPU_ATOM 0xc4ULL\n"));
  EXPECT_THAT(header, testing::Not(testing::HasSubstr("PMU_EVENT_ATOM_TYPE")));
}

TEST(HeaderConstants, AreLeftOutWhereNoOneNumberIsRight) {
  const std::vector<std::string> calls[] = {{"l2_rqsts.miss"},
                                            {"--cpu", "skylakex", "--cpu", "haswellx", "l2_rqsts.miss"},
                                            {"--cpu", "alderlake", "cycles", "msr/tsc/"}};
  for (const auto& call : calls) {
    const Outcome header = make_header(call);
    EXPECT_EQ(header.status, 0) << header.err;
    EXPECT_THAT(header.out, testing::Not(testing::HasSubstr("#define PMU_EVENT_")));
  }
}

}  // namespace
}  // namespace pmucat::test
