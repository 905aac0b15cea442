#include <sys/inotify.h>
#include <unistd.h>

#include "tests/support/encodings.hpp"
#include "tests/support/fake_sysfs.hpp"

namespace pmucat::test {
namespace {

TEST(Sysfs, DescribesAnyPmu) {
  FakeSysfs sysfs;
  sysfs.pmu("gadget_0.1", {{"type", "33"},
                           {"cpumask", "2"},
                           {"format/event", "config:4-7,60"},
                           {"format/port", "config2:8-11"},
                           {"events/Bytes", "event=0x1f,port=?"},
                           {"events/Bytes.scale", "6.25e-2"},
                           {"events/Bytes.unit", "KiB"}});
  const Machine machine = sysfs.open("skylake");
  expect_encodings(machine, {{"gadget_0.1/bytes,port=3/", "33:0x10000000000000f0 c2=0x300"},
                             {"bytes", "missing_parameter"},
                             {"bytes.unit", "unknown_event"}});
  const Encoding encoding = machine.encode("bytes/port=0/").value();
  EXPECT_EQ(encoding.scale, 0.0625);
  EXPECT_EQ(encoding.unit, "KiB");
  EXPECT_EQ(encoding.cpus, "2");
  EXPECT_TRUE(encoding.cpu_wide);
}

TEST(Sysfs, TakesAnAliasThatIsPaddedWithNulBytes) {
  FakeSysfs sysfs;
  sysfs.intel_pmu("cpu", 4).write(sysfs.folder_of("cpu") / "events/padded", "event=0x12" + std::string(9, '\0'));
  expect_encodings(sysfs.open("skylake"), {{"padded", "4:0x12"}});
}

// Linux registers both PMUs of a hybrid model, even on a CPU that has P-cores only.
TEST(Sysfs, LeavesOutACoreTypeThatHasNoCpu) {
  FakeSysfs sysfs;
  sysfs.intel_pmu("cpu_core", 4, {{"cpus", "0-11"}}).intel_pmu("cpu_atom", 10, {{"cpus", ""}});
  expect_encodings(sysfs.open("alderlake"), {{"cycles", "0:0x400000000"},
                                             {"br_inst_retired.all_branches", "4:0xc4"},
                                             {"topdown_fe_bound.all", "pmu_absent"},
                                             {"cpu_atom/cycles/", "pmu_absent"}});
}

TEST(Sysfs, FindsAUnitUnderTheDriversNameForIt) {
  FakeSysfs sysfs;
  sysfs.intel_pmu("uncore_mdf_sbo_0", 21)
      .intel_pmu("uncore_imc_0", 22, {{"alias", "uncore_type_6_0"}})
      .intel_pmu("uncore_imc_free_running_0", 23);
  expect_encodings(sysfs.open("graniterapids"), {{"unc_mdf_clockticks", "21:0x1"},
                                                 {"uncore_mdf/event=2/", "21:0x2"},
                                                 {"uncore_type_6/event=2/", "22:0x2"},
                                                 {"imc/event=2/", "22:0x2"}});
}

TEST(Sysfs, FindsEachOfManyAliasesInAnyCase) {
  FakeSysfs sysfs;
  sysfs.intel_pmu("nest", 9);
  for (int i = 0; i < 100; ++i) sysfs.pmu("nest", {{"events/A" + std::to_string(i), "event=" + std::to_string(i)}});
  expect_encodings(sysfs.open("skylake"),
                   {{"nest/A9/,nest/A10/,nest/a99/", "9:0x9, 9:0xa, 9:0x63"}, {"nest/A100/", "unknown_event"}});
}

TEST(Sysfs, MatchesASocTableByTheIdentifier) {
  FakeSysfs sysfs;
  const FakeSysfs::Files formats = {
      {"format/type", "config:0-15"}, {"format/eventid", "config:16-26"}, {"cpumask", "0"}};
  sysfs.pmu("arm_cmn_0", formats).pmu("arm_cmn_0", {{"type", "11"}, {"identifier", "43403"}});
  sysfs.pmu("arm_cmn_1", formats).pmu("arm_cmn_1", {{"type", "12"}, {"identifier", "99901"}});
  expect_encodings(sysfs.open("neoverse-n1"), {{"hnf_cache_miss", "11:0x10005"}});
}

TEST(Sysfs, RefusesBitsThatTheKernelWouldDrop) {
  FakeSysfs sysfs;
  sysfs.intel_pmu("cpu", 4).intel_pmu("uncore_cha_0", 9);
  expect_encodings(sysfs.open("sapphirerapids"), {{"frontend_retired.dsb_miss", "unknown_term"},
                                                  {"unc_cha_tor_inserts.ia_miss_drd", "out_of_range"}});
}

TEST(Sysfs, WithNoCorePmuLeavesTheBuiltInLayout) {
  const Machine machine = FakeSysfs().open("skylakex");
  const Encoding encoding = machine.encode("l2_rqsts.all_demand_miss").value();
  EXPECT_EQ(attr_text(encoding), "4:0x2724");
  EXPECT_TRUE(encoding.assumed);
  EXPECT_FALSE(model("skylakex").encode("cycles").value().assumed);
}

TEST(Sysfs, ABadFileSpoilsOnlyTheEventsThatNeedIt) {
  FakeSysfs sysfs;
  sysfs.intel_pmu("cpu", 4,
                  {{"format/cmask", "config:31-x"},
                   {"events/odd", "event=0x100"},
                   {"events/scaled", "event=1"},
                   {"events/scaled.scale", "much"},
                   {"events/folder/x", ""},
                   {"events/good", "event=0x3c\r"}});
  sysfs.intel_pmu("uncore_imc_0", 9, {{"type", "-1"}}).intel_pmu("uncore_cha_0", 10);
  const Machine machine = sysfs.open("skylakex");
  expect_encodings(machine, {{"uops_issued.any,good,unc_cha_requests.reads", "4:0x10e, 4:0x3c, 10:0x350"}});
  for (const auto& [event, file] : std::initializer_list<Case>{{"uops_issued.stall_cycles", "cpu/format/cmask"},
                                                               {"good:c=1", "cpu/format/cmask"},
                                                               {"odd", "cpu/events/odd"},
                                                               {"scaled", "cpu/events/scaled.scale"},
                                                               {"folder", "cpu/events/folder"},
                                                               {"unc_m_cas_count.rd", "uncore_imc_0/type"}}) {
    const Error error = refusal(machine, event);
    EXPECT_EQ(error.code, Code::bad_file) << event;
    EXPECT_THAT(error.message, testing::HasSubstr(sysfs.folder_of(std::string(file)).string()));
  }
}

TEST(Sysfs, APmuWithAGenericTypeLeavesGenericEventsAsTheyAre) {
  FakeSysfs sysfs;
  sysfs.pmu("cpu", {{"type", "0"}, {"cpus", "none"}});
  expect_encodings(sysfs.open("skylake"), {{"cycles", "0:0"}});
}

TEST(Sysfs, ThatIsNotThereIsAnError) {
  EXPECT_THAT(Machine::open({.sysfs = "/no/such/folder"}).error().message, testing::HasSubstr("/no/such/folder"));
}

TEST(Sysfs, ACoreEventReadsNoUncoreFile) {
  FakeSysfs sysfs;
  sysfs.intel_pmu("cpu", 4, {{"events/mem-stores", "event=0xd0,umask=0x82"}})
      .intel_pmu("uncore_imc_0", 9, {{"events/ticks", "event=0xff"}});
  const int watch = inotify_init1(IN_NONBLOCK);
  ASSERT_GE(inotify_add_watch(watch, sysfs.folder_of("uncore_imc_0").c_str(), IN_OPEN), 0);
  const auto was_opened = [&] {
    std::array<char, 4096> events{};
    return read(watch, events.data(), events.size()) > 0;
  };
  const Machine machine = sysfs.open("skylakex");
  for (const char* event : {"uops_issued.any:u:c=1", "UOPS_ISSUED:ANY", "uops_issued.any/inv/", "cpu/event=1/",
                            "mem-stores", "{cycles,cs}", "r1a8/inv/"}) {
    EXPECT_TRUE(machine.encode_all(event)) << event;
    EXPECT_FALSE(was_opened()) << event;
  }
  EXPECT_TRUE(machine.encode("ticks"));
  EXPECT_TRUE(was_opened());
  close(watch);
}

}  // namespace
}  // namespace pmucat::test
