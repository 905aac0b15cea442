#include "tests/c_api/handles.hpp"
#include "tests/support/fake_sysfs.hpp"

namespace pmucat::test {
namespace {

using testing::HasSubstr;
using MachinePtr = Owner<pmucat_machine>;
using EncodingsPtr = Owner<pmucat_encodings>;

perf_event_attr attr_at(const EncodingsPtr& all, std::size_t index) {
  perf_event_attr attr{};
  EXPECT_EQ(pmucat_encodings_attr(all.get(), index, &attr, sizeof attr, nullptr), 0);
  return attr;
}

TEST(CMachine, EncodesOneEventAndNamesItsModel) {
  const MachinePtr machine = open_machine("GenuineIntel-6-55-4");
  EXPECT_STREQ(pmucat_cpu(machine.get()), "GenuineIntel-6-55-4");
  EXPECT_STREQ(pmucat_model(machine.get()), "skylakex");
  EXPECT_STREQ(pmucat_model(open_machine("GenuineIntel-99-1-0").get()), "");
  perf_event_attr attr;
  ASSERT_EQ(pmucat_encode(machine.get(), "l2_rqsts.all_demand_miss:u", &attr, sizeof attr, nullptr), 0);
  EXPECT_EQ(attr.type, PERF_TYPE_RAW);
  EXPECT_EQ(attr.size, sizeof attr);
  EXPECT_EQ(attr.config, 0x2724);
  EXPECT_TRUE(attr.exclude_kernel);
}

TEST(CMachine, ReportsCodePlaceAndSuggestion) {
  const MachinePtr machine = open_machine("skylakex");
  const char* events = "cycles,l2_rqsts.all_demand_mis";
  pmucat_error error;
  EXPECT_EQ(pmucat_encode_all(machine.get(), events, &error), nullptr);
  EXPECT_EQ(error.code, PMUCAT_UNKNOWN_EVENT);
  EXPECT_EQ(error.offset, 7);
  EXPECT_THAT(error.message, HasSubstr("did you mean l2_rqsts.all_demand_miss?"));
}

TEST(CMachine, GivesEachCoreTypeWithItsCpusAndLeader) {
  FakeSysfs sysfs;
  sysfs.intel_pmu("cpu_core", 4, {{"cpus", "0-15"}}).intel_pmu("cpu_atom", 10, {{"cpus", "16-23"}});
  const char* event = "br_inst_retired.all_branches";
  perf_event_attr attr;
  pmucat_error error;
  EXPECT_EQ(pmucat_encode(open_machine("alderlake", sysfs.path().c_str()).get(), event, &attr, sizeof attr, &error),
            PMUCAT_SEVERAL_ENCODINGS);
  EXPECT_THAT(error.message, HasSubstr("pmucat_encode_all"));

  const EncodingsPtr all = encode_all("alderlake", "{cycles,br_inst_retired.all_branches}", sysfs.path().c_str());
  ASSERT_EQ(pmucat_encodings_size(all.get()), 4);
  const pmucat_encoding& last = *pmucat_encodings_at(all.get(), 3);
  EXPECT_STREQ(last.pmu, "cpu_atom");
  EXPECT_STREQ(last.cpus, "16-23");
  EXPECT_STREQ(last.name, event);
  EXPECT_EQ(last.leader_index, 2);
  EXPECT_EQ(last.offset, 8);
  EXPECT_EQ(last.cpu, -1);
  EXPECT_TRUE(last.core);
  EXPECT_EQ(attr_at(all, 2).config, 10ULL << 32);
  EXPECT_EQ(attr_at(all, 3).type, 10);
  EXPECT_EQ(attr_at(all, 3).config, 0xc4);
  EXPECT_EQ(pmucat_encodings_at(all.get(), 4), nullptr);
}

TEST(CMachine, GivesScaleUnitAndLabel) {
  FakeSysfs sysfs;
  sysfs.pmu("power", {{"type", "9"},
                      {"cpumask", "0"},
                      {"format/event", "config:0-7"},
                      {"events/energy-pkg", "event=2"},
                      {"events/energy-pkg.scale", "0.25"},
                      {"events/energy-pkg.unit", "Joules"}});
  const EncodingsPtr all = encode_all("skylakex", "power/energy-pkg,name=socket/", sysfs.path().c_str());
  ASSERT_EQ(pmucat_encodings_size(all.get()), 1);
  const pmucat_encoding& energy = *pmucat_encodings_at(all.get(), 0);
  EXPECT_EQ(energy.scale, 0.25);
  EXPECT_STREQ(energy.unit, "Joules");
  EXPECT_STREQ(energy.label, "socket");
  EXPECT_TRUE(energy.cpu_wide);
}

TEST(CMachine, CanonicalStringsEncodeToTheSame) {
  const EncodingsPtr all = encode_all("skylakex", "{cycles,skx::L2_RQSTS:MISS:c=1:i}");
  const EncodingsPtr again = encode_all("skylakex", pmucat_encodings_canonical(all.get()));
  ASSERT_EQ(pmucat_encodings_size(again.get()), 2);
  EXPECT_EQ(pmucat_encodings_at(again.get(), 1)->leader_index, 0);
  EXPECT_EQ(attr_at(again, 1).config, 0x180'3f24);
  EXPECT_EQ(attr_at(encode_all("skylakex", pmucat_encodings_at(all.get(), 1)->canonical), 0).config, 0x180'3f24);
}

TEST(CMachine, BindsOnlyATypeThatIsUnknown) {
  const EncodingsPtr all = encode_all("alderlake", "instructions");
  perf_event_attr attr;
  EXPECT_EQ(pmucat_encodings_attr(all.get(), 1, &attr, sizeof attr, nullptr), PMUCAT_UNKNOWN_TYPE);
  EXPECT_EQ(pmucat_encodings_bind(all.get(), 0, 8, nullptr), 0);
  EXPECT_EQ(pmucat_encodings_bind(all.get(), 1, 8, nullptr), 0);
  EXPECT_EQ(attr_at(all, 0).config, 0x4'0000'0001);
  EXPECT_EQ(attr_at(all, 1).config, 0x8'0000'0001);
}

TEST(CMachine, ChoosesTheDialect) {
  for (const pmucat_dialect dialect : {PMUCAT_DIALECT_PERF, PMUCAT_DIALECT_LIBPFM}) {
    const pmucat_machine_options options{.cpu = "skylakex", .dialect = dialect};
    const MachinePtr machine(pmucat_open_with(&options, sizeof options, nullptr), pmucat_close);
    perf_event_attr attr;
    ASSERT_EQ(pmucat_encode(machine.get(), "l2_rqsts.miss:e", &attr, sizeof attr, nullptr), 0);
    EXPECT_EQ(attr.config, dialect == PMUCAT_DIALECT_PERF ? 0x3f24 : 0x4'3f24);
    EXPECT_EQ(attr.exclusive, dialect == PMUCAT_DIALECT_PERF);
  }
}

TEST(CMachine, TakesALaterReleasesOptionsIfTheirNewMembersAreUnset) {
  struct {
    pmucat_machine_options known{.cpu = "skylakex"};
    const char* later = nullptr;
  } options;
  const auto opens = [&](std::size_t size) {
    return MachinePtr(pmucat_open_with(&options.known, size, nullptr), pmucat_close) != nullptr;
  };
  EXPECT_TRUE(opens(sizeof options));
  options.later = "set";
  EXPECT_FALSE(opens(sizeof options));
  EXPECT_TRUE(opens(sizeof options.known));
  EXPECT_FALSE(opens(sizeof options.known - 1));
  options.known.dialect = static_cast<pmucat_dialect>(PMUCAT_DIALECT_PERF | PMUCAT_DIALECT_LIBPFM);
  EXPECT_FALSE(opens(sizeof options.known));
}

TEST(CMachine, RefusesNullsShortBuffersAndBadIndexes) {
  const MachinePtr machine = open_machine("skylakex");
  const EncodingsPtr all = encode_all("skylakex", "cycles");
  perf_event_attr attr;
  EXPECT_THAT((std::vector{pmucat_encode(nullptr, "cycles", &attr, sizeof attr, nullptr),
                           pmucat_encode(machine.get(), nullptr, &attr, sizeof attr, nullptr),
                           pmucat_encode(machine.get(), "cycles", nullptr, sizeof attr, nullptr),
                           pmucat_encode(machine.get(), "cycles", &attr, 63, nullptr),
                           pmucat_encodings_attr(nullptr, 0, &attr, sizeof attr, nullptr),
                           pmucat_encodings_attr(all.get(), 1, &attr, sizeof attr, nullptr),
                           pmucat_encodings_bind(all.get(), 1, 8, nullptr)}),
              testing::Each(PMUCAT_INVALID_ARGUMENT));
  EXPECT_EQ(pmucat_encode_all(nullptr, "cycles", nullptr), nullptr);
  EXPECT_EQ(pmucat_encode_all(machine.get(), nullptr, nullptr), nullptr);
  EXPECT_EQ(pmucat_encodings_size(nullptr), 0);
  EXPECT_EQ(pmucat_encodings_canonical(nullptr), nullptr);
  EXPECT_EQ(pmucat_model(nullptr), nullptr);
  pmucat_close(nullptr);
  pmucat_encodings_free(nullptr);
}

TEST(CApi, GivesTheNumbersOfAnEventThatHasNoAttrYet) {
  const EncodingsPtr all = encode_all("skylakex", "unc_m_cas_count.rd");
  const pmucat_encoding& reads = *pmucat_encodings_at(all.get(), 0);
  EXPECT_EQ(reads.type, -1);
  EXPECT_EQ(reads.generic_type, -1);
  EXPECT_EQ(reads.config[0], 0x304);
  EXPECT_FALSE(reads.accepts_raw);
}

TEST(CApi, SelectsEncodingsWithTheirGroupsLabelsAndBoundTypes) {
  EncodingsPtr all = encode_all("skylakex", "cycles,{instructions,branches/name=b/,cache-misses},unc_m_cas_count.rd");
  ASSERT_EQ(pmucat_encodings_bind(all.get(), 4, 21, nullptr), 0);
  for (const std::vector<std::size_t>& bad : {std::vector<std::size_t>{}, {1, 1}, {2, 1}, {5}}) {
    EXPECT_EQ(part_of(all, bad), nullptr);
  }
  const EncodingsPtr part = part_of(all, {2, 3, 4});
  all.reset();
  ASSERT_EQ(pmucat_encodings_size(part.get()), 3);
  EXPECT_STREQ(pmucat_encodings_at(part.get(), 0)->label, "b");
  EXPECT_EQ(pmucat_encodings_at(part.get(), 1)->leader_index, 0);
  EXPECT_EQ(pmucat_encodings_at(part.get(), 2)->leader_index, 2);
  EXPECT_EQ(attr_at(part, 2).type, 21);
}

TEST(CApi, GivesNotesAndWhatTheStringAsksOfWhoeverOpensIt) {
  const EncodingsPtr all = encode_all("skylakex", "cycles/cpu=1-2,name=c/X,L1-dcache-store-misses");
  EXPECT_STREQ(pmucat_encodings_at(all.get(), 0)->cpu_list, "1-2");
  EXPECT_STREQ(pmucat_encodings_at(all.get(), 0)->canonical, "cycles/cpu=1-2,name=c/X");
  EXPECT_EQ(pmucat_encodings_at(all.get(), 1)->event_index, 1U);
  const pmucat_note* note = pmucat_encodings_note(all.get(), 0);
  ASSERT_NE(note, nullptr);
  EXPECT_STREQ(note->code, "not_in_driver");
  EXPECT_EQ(note->index, 1U);
  EXPECT_EQ(pmucat_encodings_note(all.get(), 1), nullptr);
  EXPECT_EQ(pmucat_encodings_note(nullptr, 0), nullptr);
}

TEST(CApi, GivesNoBareAttrThatLeavesOutAPartOfTheString) {
  pmucat_machine* machine = pmucat_open("skylakex", nullptr, nullptr);
  perf_event_attr attr;
  for (const char* event : {"cycles:P", "cycles:S", "cycles/cpu=1/", "cycles/cpu=1-2/", "cycles/percore/"}) {
    pmucat_error error;
    EXPECT_EQ(pmucat_encode(machine, event, &attr, sizeof attr, &error), PMUCAT_UNSUPPORTED) << event;
    EXPECT_THAT(error.message, testing::HasSubstr("pmucat_encode_all"));
  }
  pmucat_close(machine);
}

}  // namespace
}  // namespace pmucat::test
