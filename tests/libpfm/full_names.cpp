// `fstr`, and what else comes from data/libpfm/spellings.txt. Expected strings and numbers are libpfm's own.
#include <gmock/gmock.h>
#include <linux/perf_event.h>
#include <perfmon/pfmlib_perf_event.h>
#include <pmucat/machine.hpp>

#include <cstring>

#include "tests/libpfm/json_objects.hpp"

namespace pmucat::test {
namespace {

class FullNames : public testing::Test {
 protected:
  struct Encoded {
    int status = 0;
    std::string name;
    std::string bits;
  };

  static void start(const char* forced) {
    pfm_terminate();
    setenv("LIBPFM_FORCE_PMU", forced, 1);
    ASSERT_EQ(pfm_initialize(), PFM_SUCCESS);
  }
  void TearDown() override {
    unsetenv("LIBPFM_FORCE_PMU");
    unsetenv("LIBPFM_ENCODE_INACTIVE");
  }

  static Encoded encode(const std::string& text, pfm_os_t os = PFM_OS_NONE) {
    char* name = nullptr;
    std::array<std::uint64_t, 3> codes{};
    perf_event_attr attr{.size = sizeof attr};
    pfm_pmu_encode_arg_t for_none{.codes = codes.data(), .fstr = &name, .count = 3};
    pfm_perf_encode_arg_t for_perf{.attr = &attr, .fstr = &name};
    void* argument = os == PFM_OS_NONE ? static_cast<void*>(&for_none) : &for_perf;
    Encoded encoded{pfm_get_os_event_encoding(text.c_str(), PFM_PLM0 | PFM_PLM3, os, argument)};
    if (name != nullptr) encoded.name = name;
    std::free(name);
    encoded.bits.append(reinterpret_cast<const char*>(codes.data()), sizeof codes);
    encoded.bits.append(reinterpret_cast<const char*>(&attr), sizeof attr);
    return encoded;
  }

  /// `machine` stands for the tools.
  static void expect_round_trip(const Machine& machine, const std::string& name) {
    const auto own = machine.encode_all(name);
    for (const pfm_os_t os : {PFM_OS_NONE, PFM_OS_PERF_EVENT, PFM_OS_PERF_EVENT_EXT}) {
      const Encoded first = encode(name, os);
      if (first.status != PFM_SUCCESS) continue;
      const Encoded again = encode(first.name, os);
      EXPECT_TRUE(again.status == PFM_SUCCESS && again.bits == first.bits) << name << " as " << first.name;
      const auto in_tools = machine.encode_all(first.name);
      EXPECT_TRUE(in_tools && (!own || in_tools->front().config == own->front().config))
          << first.name << " in the tools";
    }
  }

  static pfm_pmu_info_t pmu_named(std::string_view name) {
    pfm_pmu_info_t pmu{};
    for (int number = 0; number < PFM_PMU_MAX; ++number) {
      if (pfm_get_pmu_info(static_cast<pfm_pmu_t>(number), &pmu) == PFM_SUCCESS && pmu.name == name) return pmu;
    }
    return {.first_event = -1};
  }

  /// Each event alone, and with each of its umasks.
  static std::vector<std::string> names_of(const pfm_pmu_info_t& pmu) {
    std::vector<std::string> names;
    for (int index = pmu.first_event; index != -1; index = pfm_get_event_next(index)) {
      pfm_event_info_t event{};
      EXPECT_EQ(pfm_get_event_info(index, PFM_OS_NONE, &event), PFM_SUCCESS);
      const std::string name = std::string(pmu.name) + "::" + event.name;
      names.push_back(name);
      pfm_event_attr_info_t umask{};
      for (int i = 0; pfm_get_event_attr_info(index, i, PFM_OS_NONE, &umask) == PFM_SUCCESS; ++i) {
        if (umask.type == PFM_ATTR_UMASK) names.push_back(name + ':' + umask.name);
      }
    }
    return names;
  }
};

TEST_F(FullNames, HaveLibpfmsNamesDefaultsAndOrder) {
  start("snb");
  EXPECT_EQ(encode("cpl_cycles:ring0_trans:u").name, "snb::CPL_CYCLES:RING0:k=0:u=1:e=1:i=0:c=1:t=0");
  EXPECT_EQ(encode("offcore_response_0:llc_hite:dmnd_rfo").name,
            "snb::OFFCORE_RESPONSE_0:DMND_RFO:LLC_HITE:SNP_ANY:k=1:u=1:e=0:i=0:c=0:t=0");
  start("amd64_fam19h_zen4");
  EXPECT_EQ(encode("retired_ops").name, "amd64_fam19h_zen4::RETIRED_OPS:k=1:u=1:e=0:i=0:c=0:h=0:g=0");
  EXPECT_EQ(encode("retired_ops", PFM_OS_PERF_EVENT).name,
            "amd64_fam19h_zen4::RETIRED_OPS:e=0:i=0:c=0:g=0:u=1:k=1:h=0:mg=0:mh=1");
  EXPECT_EQ(encode("perf::cs", PFM_OS_PERF_EVENT_EXT).name,
            "perf::PERF_COUNT_SW_CONTEXT_SWITCHES:u=1:k=1:excl=0:mg=0:mh=1");
}

TEST_F(FullNames, KeepWhatLibpfmLoses) {
  start("spr");
  EXPECT_EQ(
      encode("UOPS_ISSUED:ANY:freq=3:pinned:cpu=1", PFM_OS_PERF_EVENT_EXT).name,
      "spr::UOPS_ISSUED:ANY:e=0:i=0:c=0:intx=0:intxcp=0:u=1:k=1:freq=3:excl=0:mg=0:mh=1:hw_smpl=0:cpu=1:pinned=1");
}

TEST_F(FullNames, OfEveryNameAreTakenBackWithTheSameBits) {
  setenv("LIBPFM_ENCODE_INACTIVE", "1", 1);
  int count = 0;
  for (const JsonObject& entry : read_json_objects(SOURCE_FOLDER "/data/libpfm/pmus.json")) {
    const std::string models = entry.contains("Model") ? entry.at("Model") : "skylakex";
    const std::string model = models.substr(0, models.find(' '));
    start(model.c_str());
    const Machine machine = Machine::open({.cpu = model}).value();
    pfm_pmu_info_t pmu{};
    ASSERT_EQ(pfm_get_pmu_info(static_cast<pfm_pmu_t>(std::stoi(entry.at("Numbers"))), &pmu), PFM_SUCCESS);
    for (const std::string& name : names_of(pmu)) {
      if (++count % (SANITIZED ? 50 : 1) == 0) expect_round_trip(machine, name);
    }
  }
  EXPECT_GT(count, 40'000);
}

TEST_F(FullNames, OfGenericEventsAreTakenBackWithTheSameBits) {
  start("spr");
  const Machine machine = Machine::open({.cpu = "sapphirerapids"}).value();
  for (const std::string& name : names_of(pmu_named("perf"))) {
    // This host's tracepoints are in lower case.
    if (std::ranges::none_of(name.substr(6), [](char c) { return std::islower(c) != 0; }))
      expect_round_trip(machine, name);
  }
}

TEST_F(FullNames, RefuseWhatWouldCountSomethingElse) {
  start("hsw");
  EXPECT_EQ(encode("cycle_activity:cycles_l2_pending:c=8").status, PFM_ERR_ATTR_SET);
  EXPECT_EQ(encode("mem_trans_retired:load_latency:ldlat=0").status, PFM_ERR_ATTR_VAL);
  EXPECT_EQ(encode("offcore_response_0:0x7fffffffff").status, PFM_ERR_ATTR);
  start("snb");
  EXPECT_EQ(encode("INST_RETIRED:ANY_P:e").status, PFM_ERR_ATTR);
  EXPECT_EQ(encode("INST_RETIRED:ANY_P:e:c=1").status, PFM_SUCCESS);
}

TEST_F(FullNames, ComeWithLibpfmsMetadata) {
  start("spr");
  pfm_event_info_t event{};
  ASSERT_EQ(pfm_get_event_info(pfm_find_event("MEM_INST_RETIRED"), PFM_OS_NONE, &event), PFM_SUCCESS);
  EXPECT_TRUE(event.is_precise);
  const pfm_pmu_info_t absent = pmu_named("slm");
  EXPECT_FALSE(absent.is_present);
  EXPECT_THAT(names_of(absent), testing::Contains("slm::NO_ALLOC_CYCLES:ANY"));
  EXPECT_THAT(event.desc, testing::StartsWith("with its default umask ANY: "));
  start("ix86arch");
  EXPECT_THAT(encode("UNHALTED_CORE_CYCLES").name, testing::StartsWith("ix86arch::UNHALTED_CORE_CYCLES:k=1:u=1"));
}

}  // namespace
}  // namespace pmucat::test
