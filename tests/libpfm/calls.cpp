// The calls' own contract, with our library linked in.
#include <gmock/gmock.h>
#include <linux/perf_event.h>
#include <perfmon/pfmlib_perf_event.h>

#include <atomic>
#include <cstring>
#include <thread>

namespace pmucat::test {
namespace {

class Calls : public testing::Test {
 protected:
  static int start(const char* forced) {
    pfm_terminate();
    setenv("LIBPFM_FORCE_PMU", forced, 1);
    return pfm_initialize();
  }

  void SetUp() override { ASSERT_EQ(start("skx"), PFM_SUCCESS); }
  void TearDown() override { unsetenv("LIBPFM_FORCE_PMU"); }

  int encode(const char* text, int levels = PFM_PLM3) {
    return pfm_get_os_event_encoding(text, levels, PFM_OS_PERF_EVENT_EXT, &argument);
  }

  static std::vector<std::string> present_core_pmus() {
    std::vector<std::string> names;
    pfm_pmu_info_t info{};
    for (int i = 0, status = 0; (status = pfm_get_pmu_info(static_cast<pfm_pmu_t>(i), &info)) != PFM_ERR_INVAL; ++i) {
      if (status == PFM_SUCCESS && info.is_present && info.type == PFM_PMU_TYPE_CORE && info.is_dfl) {
        names.emplace_back(info.name);
      }
    }
    return names;
  }

  perf_event_attr attr{.size = sizeof attr};
  pfm_perf_encode_arg_t argument{.attr = &attr};
};

TEST_F(Calls, NeedInitialisation) {
  pfm_terminate();
  EXPECT_EQ(encode("cycles"), PFM_ERR_NOINIT);
  EXPECT_EQ(pfm_find_event("cycles"), PFM_ERR_NOINIT);
  EXPECT_EQ(pfm_get_event_next(0), -1);
  EXPECT_EQ(pfm_get_version(), 0x40000);
  EXPECT_STREQ(pfm_strerror(PFM_ERR_TOOSMALL), "parameter is too small");
  EXPECT_STREQ(pfm_strerror(-13), "unknown error code");
  EXPECT_EQ(start("no-such-pmu"), PFM_ERR_NOTSUPP);
}

TEST_F(Calls, ShowExactlyOneDefaultCorePmuOnAnyCpu) {
  for (const auto& [forced, name] : {std::pair{"SKX,1", "skx"},
                                     {"knm", "knm"},
                                     {"tigerlake", "icl"},
                                     {"neoverse-n1", "arm_n1"},
                                     {"amdzen5", "amd64_fam1ah_zen5"},
                                     {"alderlake", "adl_glc"},
                                     {"adl_grt", "adl_grt"},
                                     {"meteorlake", "meteorlake"},
                                     {"skx_unc_imc0", "skx"},
                                     {"GenuineIntel-6-85-0", "knm"},
                                     {"0x410fd4f0", "arm_v2"},
                                     {"0x410fd490", "arm_n2"},
                                     {"GenuineIntel-6-FE-0", "cpu"}}) {
    ASSERT_EQ(start(forced), PFM_SUCCESS) << forced;
    EXPECT_THAT(present_core_pmus(), testing::ElementsAre(name));
  }
  ASSERT_EQ(start(""), PFM_SUCCESS);
  EXPECT_EQ(present_core_pmus().size(), 1);
}

TEST_F(Calls, LeaveOutTheEventsOfACoreTypeThatIsNotForced) {
  ASSERT_EQ(start("adl_grt"), PFM_SUCCESS);
  EXPECT_EQ(encode("L2_RQSTS:ALL_RFO"), PFM_ERR_NOTFOUND);
  EXPECT_EQ(encode("INST_RETIRED:PREC_DIST"), PFM_ERR_ATTR);
  EXPECT_EQ(encode("cycles"), PFM_SUCCESS);
  EXPECT_EQ(encode("r2724"), PFM_SUCCESS);
  ASSERT_EQ(start("adl_glc"), PFM_SUCCESS);
  EXPECT_EQ(encode("L2_RQSTS:ALL_RFO"), PFM_SUCCESS);
  EXPECT_EQ(encode("MEM_BOUND_STALLS:LOAD"), PFM_ERR_NOTFOUND);
}

TEST_F(Calls, RefuseWhatTheyCannotPassOn) {
  ASSERT_EQ(start("skx"), PFM_SUCCESS);
  for (const char* text :
       {"L2_RQSTS:MISS:P", "L2_RQSTS:MISS:S", "L2_RQSTS:MISS:b", "l2_rqsts.miss/percore/", "l2_rqsts.miss/cpu=0-1/"}) {
    EXPECT_EQ(encode(text), PFM_ERR_ATTR) << text;
  }
}

TEST_F(Calls, TakeVendorNamesAndNewerCpus) {
  ASSERT_EQ(encode("offcore_response.demand_data_rd.any_response"), PFM_SUCCESS);
  EXPECT_EQ(attr.config1, 0x10001);
  ASSERT_EQ(encode("cpu/event=0x24,umask=0x27/"), PFM_SUCCESS);
  EXPECT_EQ(attr.config, 0x2724);
  EXPECT_EQ(pfm_find_event(" skx::uops_issued.any\r\n"), pfm_find_event("UOPS_ISSUED"));
  EXPECT_EQ(encode("hsw::UOPS_ISSUED"), PFM_ERR_NOTFOUND);
  EXPECT_EQ(encode("cpu/event=1/,cpu/event=2/"), PFM_ERR_TOOMANY);
  ASSERT_EQ(start("amdzen5"), PFM_SUCCESS);
  ASSERT_EQ(encode("amdzen5::DE_NO_DISPATCH_PER_SLOT:NO_OPS_FROM_FRONTEND"), PFM_SUCCESS);
  EXPECT_EQ(attr.config, 0x1'0000'01a0);
  ASSERT_EQ(start("alderlake"), PFM_SUCCESS);
  ASSERT_EQ(encode("UNHALTED_CORE_CYCLES"), PFM_SUCCESS);
  EXPECT_EQ(attr.type, PERF_TYPE_RAW);
}

TEST_F(Calls, TakePortableEvents) {
  char* qualified = nullptr;
  ASSERT_EQ(pfm_get_perf_event_encoding("portable::l2_demand_misses:u", 0, &attr, &qualified, nullptr), PFM_SUCCESS);
  EXPECT_EQ(attr.config, 0x2724);
  EXPECT_STREQ(qualified, "portable::l2_demand_misses:u:mg=0:mh=1");
  std::free(qualified);
  EXPECT_EQ(encode("portable::lsd"), PFM_ERR_NOTFOUND);
}

TEST_F(Calls, KeepTheCallersOtherFieldsAndTouchNoMoreThanItsSize) {
  std::memset(&attr, 0xff, sizeof attr);
  attr.size = 0;
  perf_event_attr expected = attr;
  expected.type = PERF_TYPE_RAW;
  expected.config = 0xc0;
  expected.exclude_user = expected.exclude_hv = expected.exclude_host = expected.pinned = 0;
  ASSERT_EQ(encode("INSTRUCTION_RETIRED"), PFM_SUCCESS);
  const auto bytes = [](const perf_event_attr& of) {
    return std::string(reinterpret_cast<const char*>(&of), sizeof of);
  };
  EXPECT_EQ(bytes(attr), bytes(expected));
  EXPECT_EQ(encode("mem:0x1000"), PFM_ERR_TOOSMALL);
}

TEST_F(Calls, GiveAQualifiedStringThatMeansTheSameAtAnyDefaultLevel) {
  char* qualified = nullptr;
  int index = 0;
  ASSERT_EQ(pfm_get_perf_event_encoding("uops_issued:any:c=2", PFM_PLM0, &attr, &qualified, &index), PFM_SUCCESS);
  EXPECT_STREQ(qualified, "skx::UOPS_ISSUED:ANY:e=0:i=0:c=2:t=0:intx=0:intxcp=0:u=0:k=1:excl=0:mg=0:mh=1");
  EXPECT_EQ(index, pfm_find_event("UOPS_ISSUED"));
  EXPECT_EQ(encode(qualified, PFM_PLM3), PFM_SUCCESS);
  EXPECT_TRUE(attr.config == 0x200'010e && attr.exclude_user && !attr.exclude_kernel && attr.exclude_guest);
  std::free(qualified);
}

TEST_F(Calls, ApplyNoDefaultToAStringThatNamesEveryLevelHoweverItIsTyped) {
  ASSERT_EQ(start("amdzen4"), PFM_SUCCESS);
  for (const char* text : {"cycles:u:k:h", "cycles: u : k : h = 1", "cycles:ukh", "cpu/event=1/ukh",
                           "amd64_fam19h_zen4 :: EX_RET_INSTR :u:kh"}) {
    ASSERT_EQ(encode(text, PFM_PLM3), PFM_SUCCESS) << text;
    EXPECT_FALSE(attr.exclude_user || attr.exclude_kernel || attr.exclude_hv) << text;
  }
  ASSERT_EQ(encode("cycles: mg: mh"), PFM_SUCCESS);
  EXPECT_FALSE(attr.exclude_guest || attr.exclude_host);
  EXPECT_EQ(encode("EX_RET_INSTR:"), PFM_ERR_ATTR);
}

TEST_F(Calls, EncodeRegistersForNoOs) {
  pfm_pmu_encode_arg_t registers{};
  ASSERT_EQ(pfm_get_os_event_encoding("OFFCORE_RESPONSE_0:u", PFM_PLM0, PFM_OS_NONE, &registers), PFM_SUCCESS);
  EXPECT_THAT(std::vector(registers.codes, registers.codes + registers.count), testing::ElementsAre(0x5101b7, 0x185b7));
  registers.count = 1;
  EXPECT_EQ(pfm_get_os_event_encoding("OFFCORE_RESPONSE_0", PFM_PLM0, PFM_OS_NONE, &registers), PFM_ERR_TOOSMALL);
  std::free(registers.codes);
}

TEST_F(Calls, PutArmsLevelsWhereTheDriverDoesAndDropNoModifier) {
  ASSERT_EQ(start("arm_n1"), PFM_SUCCESS);
  std::uint64_t code = 0;
  std::uint64_t* codes = &code;
  int count = 1;
  ASSERT_EQ(pfm_get_event_encoding("CPU_CYCLES", PFM_PLM3, nullptr, nullptr, &codes, &count), PFM_SUCCESS);
  EXPECT_EQ(code, 0x8000'0011);  // ARMV8_PMU_EXCLUDE_EL1
  EXPECT_EQ(pfm_get_event_encoding("CPU_CYCLES:period=9", PFM_PLM3, nullptr, nullptr, &codes, &count), PFM_ERR_ATTR);
}

TEST_F(Calls, GiveGenericEventsTheLevelsOfTheCorePmu) {
  ASSERT_EQ(encode("cycles"), PFM_SUCCESS);
  EXPECT_TRUE(attr.exclude_kernel && !attr.exclude_hv);
  EXPECT_EQ(encode("cycles:h"), PFM_ERR_ATTR);
  ASSERT_EQ(start("amdzen4"), PFM_SUCCESS);
  ASSERT_EQ(encode("cycles"), PFM_SUCCESS);
  EXPECT_TRUE(attr.exclude_kernel && attr.exclude_hv);
  ASSERT_EQ(start("cf_z16"), PFM_SUCCESS);
  ASSERT_EQ(encode("cycles"), PFM_SUCCESS);
  EXPECT_FALSE(attr.exclude_kernel || attr.exclude_hv);
}

TEST_F(Calls, ListEachCoreTypeOfAHybridCpuThatLibpfmLacks) {
  ASSERT_EQ(start("meteorlake"), PFM_SUCCESS);
  pfm_pmu_encode_arg_t registers{};
  ASSERT_EQ(pfm_get_os_event_encoding("cpu_atom::BR_INST_RETIRED:COND", PFM_PLM3, PFM_OS_NONE, &registers),
            PFM_SUCCESS);
  EXPECT_EQ(registers.codes[0], 0x517ec4);
  pfm_event_info_t event{};
  pfm_pmu_info_t pmu{};
  ASSERT_EQ(pfm_get_event_info(registers.idx, PFM_OS_NONE, &event), PFM_SUCCESS);
  ASSERT_EQ(pfm_get_pmu_info(event.pmu, &pmu), PFM_SUCCESS);
  EXPECT_THAT(pmu.desc, testing::HasSubstr("E-Core"));
  ASSERT_EQ(pfm_get_os_event_encoding("BR_INST_RETIRED:COND", PFM_PLM3, PFM_OS_NONE, &registers), PFM_SUCCESS);
  EXPECT_EQ(registers.codes[0], 0x5111c4);
  std::free(registers.codes);
}

TEST_F(Calls, DescribeAnEventThatNeedsAUmask) {
  pfm_event_info_t event{};
  ASSERT_EQ(pfm_get_event_info(pfm_find_event("frontend_retired"), PFM_OS_PERF_EVENT_EXT, &event), PFM_SUCCESS);
  EXPECT_TRUE(event.pmu == 319 && event.code == 0xc6 && event.is_precise && event.size == PFM_EVENT_INFO_ABI0);
  std::vector<std::string> names;
  pfm_event_attr_info_t attribute{};
  while (pfm_get_event_attr_info(event.idx, static_cast<int>(names.size()), PFM_OS_PERF_EVENT_EXT, &attribute) == 0) {
    names.emplace_back(attribute.name);
  }
  EXPECT_EQ(std::ssize(names), event.nattrs);
  EXPECT_THAT(names, testing::IsSupersetOf({"DSB_MISS", "IDQ_4_BUBBLES", "fe_thres", "c", "u", "period"}));
  EXPECT_THAT(names, testing::Not(testing::Contains("ldlat")));
}

TEST_F(Calls, RefuseBadArguments) {
  EXPECT_EQ(encode(nullptr), PFM_ERR_INVAL);
  EXPECT_EQ(encode("cycles", 0x40), PFM_ERR_INVAL);
  EXPECT_EQ(encode(""), PFM_ERR_NOTFOUND);
  EXPECT_EQ(pfm_get_os_event_encoding("cycles", PFM_PLM3, PFM_OS_PERF_EVENT, nullptr), PFM_ERR_INVAL);
  EXPECT_EQ(pfm_get_os_event_encoding("cycles", PFM_PLM3, PFM_OS_MAX, &argument), PFM_ERR_NOTSUPP);
  EXPECT_EQ(pfm_get_perf_event_encoding("cycles", PFM_PLM3, nullptr, nullptr, nullptr), PFM_ERR_INVAL);
  argument.size = 8;
  EXPECT_EQ(encode("cycles"), PFM_ERR_INVAL);
  pfm_event_info_t event{};
  for (const int index : {-1, 0, pfm_find_event("r1") + 1}) {
    EXPECT_EQ(pfm_get_event_info(index, PFM_OS_NONE, &event), PFM_ERR_INVAL);
    EXPECT_EQ(pfm_get_event_next(index), -1);
  }
  EXPECT_EQ(pfm_get_pmu_info(PFM_PMU_PERF_EVENT, nullptr), PFM_ERR_INVAL);
  EXPECT_EQ(pfm_find_event(nullptr), PFM_ERR_INVAL);
  EXPECT_EQ(pfm_pmu_validate(PFM_PMU_PERF_EVENT, stdout), PFM_SUCCESS);
  EXPECT_EQ(pfm_pmu_validate(PFM_PMU_NONE, stdout), PFM_ERR_INVAL);
  EXPECT_EQ(pfm_get_event_encoding("cycles", PFM_PLM3, nullptr, nullptr, nullptr, nullptr), PFM_ERR_INVAL);
}

TEST_F(Calls, AreSafeWhileOtherThreadsStartAndStop) {
  ASSERT_EQ(start("clx"), PFM_SUCCESS);
  std::atomic<int> right = 0;
  std::atomic<int> wrong = 0;
  const auto work = [&] {
    for (int i = 0; i < 200; ++i) {
      perf_event_attr own{};
      pfm_initialize();
      const int status = pfm_get_perf_event_encoding("UOPS_ISSUED", PFM_PLM3, &own, nullptr, nullptr);
      if (status != PFM_ERR_NOINIT) ++(own.config == 0x10e ? right : wrong);
      if (i % 16 == 15) pfm_terminate();
    }
  };
  std::vector<std::thread> threads(4);
  for (std::thread& thread : threads) thread = std::thread(work);
  for (std::thread& thread : threads) thread.join();
  EXPECT_GT(right, 0);
  EXPECT_EQ(wrong, 0);
}

}  // namespace
}  // namespace pmucat::test
