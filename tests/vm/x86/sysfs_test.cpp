// The built-in layouts and aliases, which serve where no sysfs is read, beside the files that the driver shows.
#include <gmock/gmock.h>
#include <pmucat/list.hpp>

#include <filesystem>
#include <fstream>
#include <map>
#include <set>

#include "tests/support/encodings.hpp"
#include "tests/vm/x86/known_differences.hpp"
#include "tests/vm/x86/vm.hpp"

namespace pmucat::test {
namespace {

using Texts = std::map<std::string, std::string>;

/// The first word of each file in one of a PMU's folders, by the file's name.
Texts files_in(const std::string& pmu, const std::string& folder) {
  Texts files;
  std::error_code absent;
  for (const auto& file : std::filesystem::directory_iterator(pmu_folder(pmu) / folder, absent)) {
    std::ifstream(file.path()) >> files[file.path().filename()];
  }
  return files;
}

std::string text_in(const Texts& texts, const std::string& name) {
  return texts.contains(name) ? texts.at(name) : "absent";
}

void expect_same(const Texts& built_in, const Texts& driver, const std::string& pmu) {
  Texts either = built_in;
  either.insert(driver.begin(), driver.end());
  for (const auto& [name, text] : either) {
    if (text_in(built_in, name) == text_in(driver, name) || is_known_difference(pmu, name)) continue;
    ADD_FAILURE() << vm_model() << ' ' << pmu << '/' << name << " is " << text_in(built_in, name) << " built in, and "
                  << text_in(driver, name) << " in sysfs";
  }
}

class Sysfs : public testing::Test {
 protected:
  void SetUp() override {
    if (!driver_knows_cpu()) GTEST_SKIP() << "needs a kernel that knows this CPU";
  }

  Machine host_ = Machine::open().value();
  Machine built_in_ = model(std::string(host_.cpu()));
};

TEST_F(Sysfs, HasTheBuiltInFields) {
  ASSERT_FALSE(simulated_pmus().empty());
  for (const std::string& pmu : simulated_pmus()) {
    Texts fields;
    if (const auto blank = built_in_.encode(pmu + "/event=0/")) {
      for (const FieldValue& field : list_terms(*blank)) fields[field.name] = field.bits;
    }
    expect_same(fields, files_in(pmu, "format"), pmu);
  }
}

std::string bits_and_scale(const Result<Encoding>& alias) {
  if (!alias) return alias.error().message;
  return testing::PrintToString(alias->config) + " times " + std::to_string(alias->scale);
}

TEST_F(Sysfs, HasTheBuiltInAliases) {
  // The driver lists these too, but they need no alias.
  const std::set<std::string> generic_events{
      "branch-instructions", "branch-misses", "bus-cycles", "cache-misses",           "cache-references",
      "cpu-cycles",          "instructions",  "ref-cycles", "stalled-cycles-backend", "stalled-cycles-frontend"};
  for (const std::string& pmu : simulated_pmus()) {
    if (!pmu.starts_with("cpu")) continue;
    Texts built_in;
    const std::vector<EventInfo> aliases = list_events(built_in_, {.pmu = pmu, .topic = "alias"}).value();
    for (const EventInfo& event : aliases) {
      const std::string name(event.encoding.value().name);
      built_in[name] = bits_and_scale(built_in_.encode(pmu + '/' + name + '/'));
    }
    Texts driver;
    for (const auto& [name, terms] : files_in(pmu, "events")) {
      if (name.ends_with(".scale") || generic_events.contains(name)) continue;
      driver[name] = bits_and_scale(host_.encode(pmu + '/' + name + '/'));
    }
    expect_same(built_in, driver, pmu);
  }
}

// The driver of a hybrid CPU registers cpu_atom even if there is no E-core.
TEST_F(Sysfs, GivesAnEventOnlyTheCoreTypesThatHaveCpus) {
  std::set<std::string> with_cpus;
  for (const std::string& pmu : simulated_pmus()) {
    if (pmu.starts_with("cpu")) with_cpus.insert(pmu);
  }
  for (const char* event : {"instructions", "portable::branches"}) {
    const Events encodings = host_.encode_all(event).value();
    std::set<std::string> encoded_on;
    for (const Encoding& encoding : encodings) encoded_on.emplace(encoding.pmu);
    EXPECT_EQ(encoded_on, with_cpus) << vm_model() << ' ' << event;
  }
}

}  // namespace
}  // namespace pmucat::test
