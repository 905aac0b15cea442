// A compiled header gives, byte for byte, what the library gives on the same machine.
#include <pmucat/cpu_rules.hpp>
#include <pmucat/notes.hpp>

#include <algorithm>
#include <set>
#include <span>

#include "tests/support/fake_sysfs.hpp"
#include "tests/tools/header/probe.hpp"

namespace pmucat::test {
namespace {

const std::vector<std::string> sample_events = {"l2_rqsts.all_demand_miss:u",
                                                "br_inst_retired.all_branches:kppD",
                                                "mem_trans_retired.load_latency_gt_4/period=97/",
                                                "ex_ret_brn:G",
                                                "l1d_cache/freq=9/IHe",
                                                "pm_run_inst_cmpl",
                                                "cycles:h",
                                                "L1-dcache-load-misses",
                                                "page-faults",
                                                "mem:0x1000/8:w",
                                                "unc_m_cas_count.rd",
                                                "llc_misses.mem_read"};

const Probe& sample_probe() {
  static const Probe probe(make_header(sample_events).out);
  return probe;
}

/// What probe.c would print if the library answered. A core PMU that sysfs lacks keeps its built-in name.
std::string library_answer(const Machine& machine, const std::string& event) {
  std::ostringstream text;
  text << event << ':';
  const auto all = machine.encode_all(event);
  if (!all) {
    const bool absent = all.error().code == Code::pmu_absent;
    text << ' ' << (absent ? PMUCAT_PMU_ABSENT : machine.model().empty() ? PMUCAT_UNKNOWN_CPU : PMUCAT_NOT_ON_THIS_CPU);
  }
  for (const Encoding& e : all ? *all : std::vector<Encoding>()) {
    text << ' ' << e.pmu << " [" << e.cpus << "] " << e.cpu_wide << ' ' << e.scale << " '" << e.unit << "' "
         << std::hex;
    const perf_event_attr attr = to_attr(e).value();
    for (const std::byte byte : std::as_bytes(std::span(&attr, 1))) text << static_cast<int>(byte) << ',';
  }
  return text.str() + '\n';
}

/// Each CPU with the tree at its index.
void expect_agreement(const std::vector<std::pair<std::string, std::string>>& machines) {
  std::string input;
  for (const auto& [cpu, sysfs] : machines)
    input.append(cpu.empty() ? "-" : cpu).append(" ").append(sysfs).append("\n");
  std::istringstream answers(sample_probe().answers(input));
  for (const auto& [cpu, sysfs] : machines) {
    const Machine machine = Machine::open({.cpu = cpu, .sysfs = sysfs}).value();
    for (const std::string& event : sample_events) {
      std::string line;
      std::getline(answers, line);
      ASSERT_EQ(line + '\n', library_answer(machine, event)) << cpu << " with " << sysfs;
    }
  }
}

void add_core_pmus(FakeSysfs& sysfs, const Machine& offline) {
  const auto cores = offline.encode_all("cycles").value();
  for (int index = 0; cores.size() > 1 && index < std::ssize(cores); ++index) {
    const std::string pmu(cores[index].pmu);
    const std::string cpu = std::to_string(index);
    if (pmu.starts_with("apple_")) {
      // Apple's PMUs are known for a core's only on a machine that shows a MIDR.
      sysfs.write("devices/system/cpu/cpu" + cpu + "/regs/identification/midr_el1", "0x610f0220\n");
      sysfs.pmu(pmu, {{"type", std::to_string(8 + index)}, {"cpus", cpu}, {"format/event", "config:0-7"}});
    } else {
      sysfs.intel_pmu(pmu, 4 + 6 * index, {{"cpus", cpu}, {"format/ldlat", "config1:0-15"}});
    }
  }
}

/// The library gives such a CPU its codes with a note, which a header could not pass on.
bool is_guess(const Machine& machine) {
  return std::ranges::count(notes(machine), std::string_view("guessed_table"), &Note::code) != 0;
}

/// The edges of a rule, and the CPUs just outside it.
std::vector<std::string> ids_around(const CpuRule& rule) {
  std::vector<std::string> ids = {rule.model};
  char id[64];
  for (const std::uint32_t midr : {rule.midr, rule.midr | 0xf0'000f, rule.midr + 0x10, rule.midr & ~0xf0'000fU}) {
    std::snprintf(id, sizeof id, "0x%016x", midr);
    if (rule.midr != 0) ids.emplace_back(id);
  }
  for (const int model : {rule.first_model - 1, +rule.first_model, +rule.last_model, rule.last_model + 1}) {
    for (int stepping = 0; stepping < (rule.steppings == 0xffff ? 1 : 16); ++stepping) {
      std::snprintf(id, sizeof id, "%s-%d-%X-%X", rule.vendor.c_str(), rule.family, model & 0xff, stepping);
      if (!rule.vendor.empty()) ids.emplace_back(id);
    }
  }
  return ids;
}

TEST(Header, AgreesWithTheLibraryOnEveryModelAndAroundEveryCpuRule) {
  std::set<std::string> cpus;
  for (const CpuRule& rule : cpu_rules().value()) {
    for (const std::string& id : ids_around(rule)) cpus.insert(id);
  }
  ASSERT_GT(cpus.size(), 200);
  std::map<std::string, FakeSysfs> trees;
  std::vector<std::pair<std::string, std::string>> machines;
  for (const std::string& cpu : cpus) {
    const Machine offline = Machine::open({.cpu = cpu}).value();
    if (is_guess(offline)) continue;
    const auto [tree, fresh] = trees.try_emplace(std::string(offline.model()));
    if (fresh) add_core_pmus(tree->second, offline);
    machines.emplace_back(cpu, tree->second.path());
  }
  expect_agreement(machines);
}

TEST(Header, DetectsThisHostsCpu) {
  const Machine host = Machine::open().value();
  if (is_guess(host)) GTEST_SKIP() << "needs a CPU that the tables know; this one's is a guess";
  FakeSysfs sysfs;
  add_core_pmus(sysfs, Machine::open({.cpu = std::string(host.cpu())}).value());
  expect_agreement({{"", sysfs.path()}});
}

TEST(Header, FindsEachInstanceOfAnUncorePmu) {
  FakeSysfs sysfs;
  sysfs.intel_pmu("uncore_imc_0", 20).intel_pmu("uncore_imc_2", 22).intel_pmu("uncore_imc_10", 30);
  sysfs.intel_pmu("uncore_imc_free_running_0", 40).intel_pmu("uncore_cha_0", 50);
  EXPECT_THAT(sample_probe().answers("skylakex " + sysfs.path().string()),
              testing::HasSubstr("uncore_imc_10 [0,28] 1"));
  expect_agreement({{"skylakex", sysfs.path()}, {"amdzen4", sysfs.path()}});
}

TEST(Header, GivesGenericEventsWhereAHybridCpuShowsOnePlainPmu) {
  FakeSysfs sysfs;
  sysfs.intel_pmu("cpu", 4);
  const std::string answers = sample_probe().answers("alderlake " + sysfs.path().string());
  EXPECT_THAT(answers, testing::HasSubstr(library_answer(sysfs.open("alderlake"), "cycles:h")));
  EXPECT_THAT(answers, testing::StartsWith("l2_rqsts.all_demand_miss:u: -7\n"));
}

TEST(Header, SkipsAGenericEventOfOneCoreTypeWhereAHybridCpuShowsOnePlainPmu) {
  FakeSysfs sysfs;
  sysfs.intel_pmu("cpu", 4);
  const Probe probe(make_header({"cpu_core/cycles/", "cpu_atom/L1-dcache-loads/u"}).out);
  EXPECT_EQ(probe.answers("alderlake " + sysfs.path().string()),
            "cpu_core/cycles/: -7\ncpu_atom/L1-dcache-loads/u: -7\n");
}

void add_arm_core(FakeSysfs& sysfs, const std::string& pmu, int cpu, const std::string& midr) {
  sysfs.pmu(pmu, {{"type", std::to_string(8 + cpu)},
                  {"cpus", std::to_string(cpu) + '-' + std::to_string(cpu + 1)},
                  {"format/event", "config:0-15"},
                  {"events/l1d_cache", "event=0x0004"}});
  // The first CPU of each PMU is offline.
  sysfs.write("devices/system/cpu/cpu" + std::to_string(cpu + 1) + "/regs/identification/midr_el1", midr + '\n');
}

TEST(Header, DetectsArmCoresByTheirMidr) {
  FakeSysfs server;
  add_arm_core(server, "armv8_pmuv3_0", 0, "0x00000000413fd0c1");
  FakeSysfs big_little;
  add_arm_core(big_little, "armv8_cortex_a53", 0, "0x00000000410fd034");
  add_arm_core(big_little, "armv8_cortex_a72", 2, "0x00000000410fd083");
  FakeSysfs half_known;
  add_arm_core(half_known, "armv8_cortex_a53", 0, "0x00000000410fd034");
  add_arm_core(half_known, "armv8_cortex_z99", 2, "0x00000000410ffff0");
  expect_agreement({{"", server.path()}, {"", big_little.path()}, {"", half_known.path()}});
}

TEST(Header, TellsAMissingPmuFromABrokenFile) {
  const Probe probe(make_header({"--cpu", "alderlake", "cpu_atom/br_inst_retired.all_branches/"}).out);
  FakeSysfs sysfs;
  const auto answer = [&](const std::string& cpu) { return probe.answers(cpu + ' ' + sysfs.path().string()); };
  EXPECT_THAT(answer("alderlake"), testing::EndsWith(": -7\n"));
  EXPECT_THAT(answer("GenuineIntel-6-55-4"), testing::EndsWith(": -5\n"));
  sysfs.pmu("cpu_atom", {{"type", "ten"}});
  EXPECT_THAT(answer("alderlake"), testing::EndsWith(": -14\n"));
}

TEST(Header, ForOneModelLeavesOutCpusThatAnEarlierRuleTakes) {
  // Zen 4's rule is all of family 25 that Zen 3's leaves.
  const Probe probe(make_header({"--cpu", "amdzen4", "--cpu", "GenuineIntel-6-55-4", "ex_ret_brn"}).out);
  EXPECT_THAT(probe.answers("AuthenticAMD-25-11-1 -"), testing::StartsWith("ex_ret_brn: cpu [] 0 1 '' 4,"));
  EXPECT_EQ(probe.answers("AuthenticAMD-25-1-1 -\nGenuineIntel-6-55-4 -"), "ex_ret_brn: -5\nex_ret_brn: -4\n");
}

}  // namespace
}  // namespace pmucat::test
