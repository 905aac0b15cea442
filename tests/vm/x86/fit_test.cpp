// What `fit`, `plan` and the notes say, against what the driver does. Events are opened with bare system calls.
#include <gmock/gmock.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <pmucat/metrics.hpp>
#include <pmucat/notes.hpp>
#include <pmucat/plan.hpp>

#include <cstring>
#include <fstream>
#include <iostream>

#include "tests/vm/x86/random_events.hpp"
#include "tests/vm/x86/vm.hpp"

namespace pmucat::test {
namespace {

using testing::HasSubstr;

/// The only reasons for which `fit` may give no answer in these VMs.
const auto is_accepted_doubt =
    testing::AnyOf(HasSubstr("depends on the other thread"),  // Haswell's erratum
                   HasSubstr("hands it to IBS"),              // The VM has no IBS
                   HasSubstr("branch trace store"),           // Nor that
                   HasSubstr("the CPU itself names"));        // The counters for acr_mask are in CPUID

/// What Linux 6.12 refuses, and the rules allow as 7.3 does.
bool needs_newer_kernel(const std::string& event) {
  const auto has = [&](const char* term) { return event.find(term) != std::string::npos; };
  if (!kernel_before(7, 3)) return false;
  // It has no metrics_clear.
  if (has("event=0x0,umask=0x4,") && has("config1=")) return true;
  // It allows only bits 0-37 of Gracemont's offcore registers.
  if (vm_model() == "alderlake") return has("cpu_atom/") && (has("streaming_wr") || has("config1="));
  // It keeps Lion Cove's offcore events on the first four counters.
  return vm_model() == "lunarlake" && has("cpu_core/") &&
         (has("event=0x2a,") || has("event=0x2b,") || has("/ocr.") || has("LLC-") || has("node-"));
}

/// The events that are not compared with the driver.
bool is_left_out(const std::string& event) {
  const auto has = [&](const char* term) { return event.find(term) != std::string::npos; };
  if (needs_newer_kernel(event)) return true;
  // `fit` is wrong on both. The driver refuses `any` on version 2 of the PMU, but its sysfs has the field all the same.
  // With no slots counter, it takes slots' code with a flag such as cmask for an ordinary event.
  if (vm_model() == "kvm-guest") return has(",any") || has("event=0x0,umask=0x4,");
  // This crashes Linux 7.3: with the model's CPUID, the driver never allocates the list that dyn_constraint uses.
  return vm_model() == "arrowlake-h" && has("acr_mask");
}

/// The encodings of one PMU, opened and not yet enabled. A precise event gets a period, as a sampler would give it.
class OpenEvents {
 public:
  OpenEvents(std::span<const Encoding> encodings, std::string_view pmu, std::uint64_t sample_type = 0) {
    for (std::size_t i = 0; i < encodings.size() && refusal_.empty(); ++i) {
      if (encodings[i].pmu != pmu) continue;
      const auto leader = fds_.find(encodings[i].leader_index);
      perf_event_attr attr = to_attr(encodings[i]).value();
      if (attr.precise_ip != 0 && attr.sample_period == 0) attr.sample_period = 0x7fff'ffff;
      attr.wakeup_events = 1;  // Or the driver takes a precise event's count from PEBS records, and the VM has none.
      attr.sample_type = sample_type;
      attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
      attr.disabled = leader == fds_.end();
      const long fd = syscall(SYS_perf_event_open, &attr, 0, -1, attr.disabled ? -1 : leader->second, 0);
      if (fd < 0) {
        refusal_ = "event " + std::to_string(i) + " does not open: " + std::strerror(errno);
      } else {
        fds_[i] = static_cast<int>(fd);
        if (attr.disabled) leaders_.push_back(fds_[i]);
      }
    }
  }
  OpenEvents(const OpenEvents&) = delete;
  OpenEvents& operator=(const OpenEvents&) = delete;
  ~OpenEvents() {
    for (auto event = fds_.rbegin(); event != fds_.rend(); ++event) close(event->second);
  }

  /// Empty if all opened.
  [[nodiscard]] const std::string& refusal() const { return refusal_; }

  /// Empty if all opened, and counted from when they were enabled until they were read.
  [[nodiscard]] std::string failure_to_count() const {
    if (!refusal_.empty()) return refusal_;
    for (const int fd : leaders_) ioctl(fd, PERF_EVENT_IOC_ENABLE, 0);
    simpmu(SIMPMU_USER_WORK, 1000);
    simpmu(SIMPMU_KERNEL_WORK, 1000);
    for (const auto& [index, fd] : fds_) {
      struct {
        std::uint64_t count, enabled, running;
      } reading{};
      if (read(fd, &reading, sizeof reading) != sizeof reading || reading.count == 0 ||
          reading.running != reading.enabled)
        return "event " + std::to_string(index) + " opens, and does not count for the whole time";
    }
    return {};
  }

 private:
  std::map<std::size_t, int> fds_;  ///< By position among the encodings
  std::vector<int> leaders_;
  std::string refusal_;
};

class OnTheDriver : public testing::Test {
 protected:
  struct CoreType {
    std::string pmu;
    int cpu;
    RandomEvents events;
  };

  static const Machine& machine() {
    static const Machine host = Machine::open().value();
    return host;
  }

  static std::vector<CoreType> list_core_types() {
    std::vector<CoreType> types;
    for (const Encoding& encoding : machine().encode_all("instructions").value()) {
      const std::string pmu(encoding.pmu);
      const int cpu = encoding.cpus.empty() ? 0 : std::stoi(std::string(encoding.cpus));
      types.push_back({pmu, cpu, RandomEvents(machine(), pmu)});
    }
    return types;
  }

  static void SetUpTestSuite() {
    simpmu(SIMPMU_CLOCK, 0);
    // While an event is open the driver keeps its buffers, which are slow to set up.
    static const OpenEvents kept(machine().encode_all("instructions").value(),
                                 machine().encode_all("instructions").value()[0].pmu);
  }

  /// Calls `test` on a CPU of each core type, with events whose draw does not depend on the other tests.
  static void on_each_core_type(auto test) {
    static const std::vector<CoreType> types = list_core_types();
    for (CoreType type : types) {
      cpu_set_t cpus{};
      CPU_SET(type.cpu, &cpus);
      ASSERT_EQ(sched_setaffinity(0, sizeof cpus, &cpus), 0);
      test(type.pmu, type.events);
    }
  }

  /// The same with the NMI watchdog off and then on. `fit` must find that out itself.
  static void with_and_without_watchdog(auto test) {
    on_each_core_type([&](const std::string& pmu, RandomEvents& events) {
      for (const bool on : {false, true}) {
        ASSERT_TRUE(std::ofstream("/proc/sys/kernel/nmi_watchdog") << on << std::flush);
        SCOPED_TRACE(on ? "watchdog on" : "watchdog off");
        test(pmu, events);
      }
    });
  }

  /// `failure` is what the driver made of the events; empty if nothing went wrong.
  void expect_agreement(const std::string& events, const std::string& failure) {
    const Fit answer = fit(machine(), events).value();
    if (answer.fits == Fits::unknown) {
      ++totals_["unknown"];
      EXPECT_THAT(answer.reason, is_accepted_doubt) << events;
      return;
    }
    // For :ppp, tnt_get_event_constraints ignores that the event did not get its register. It then counts wrongly.
    const bool lacks_register = answer.reason.find("need different values") != std::string::npos;
    if (failure.empty() && lacks_register && events.find("/ppp") != std::string::npos) return;
    ++totals_[failure.empty() ? "yes" : "no"];
    // Linux 6.12 lacks some constraints, such as those of the fixed counters' codes, and so accepts more.
    if (failure.empty() && kernel_before(7, 3)) return;
    EXPECT_EQ(answer.fits == Fits::yes, failure.empty())
        << events << "\n fit: " << answer.reason << "\n driver: " << failure;
  }

  void expect_to_count(const PlannedRun& run, const std::string& pmu) {
    if (needs_newer_kernel(run.as_written)) return;
    ++totals_["runs"];
    EXPECT_EQ(OpenEvents(run.encodings, pmu).failure_to_count(), "") << run.as_written;
  }

  void TearDown() override {
    for (const auto& [name, total] : totals_) std::cout << "  " << name << ": " << total << '\n';
  }

  std::map<std::string, int> totals_;
};

TEST_F(OnTheDriver, AGroupFitsIfAndOnlyIfItCounts) {
  with_and_without_watchdog([&](const std::string& pmu, RandomEvents& events) {
    for (int round = 0; round < (whole_sweep() ? 500 : 20); ++round) {
      const unsigned size = events.size(11);
      const std::string group = '{' + (round % 2 == 0 ? events.named(size) : events.raw(size)) + '}';
      const auto encodings = machine().encode_all(group);
      if (encodings && !is_left_out(group)) expect_agreement(group, OpenEvents(*encodings, pmu).failure_to_count());
    }
  });
  EXPECT_GT(totals_["yes"], 5);
  EXPECT_GT(totals_["no"], 5);
}

TEST_F(OnTheDriver, AnEventWithUnusualSettingsFitsIfAndOnlyIfItOpens) {
  on_each_core_type([&](const std::string& pmu, RandomEvents& events) {
    for (int round = 0; round < (whole_sweep() ? 1000 : 60); ++round) {
      const std::string event = events.unusual();
      if (is_left_out(event)) continue;
      const auto encodings = machine().encode_all(event);
      if (encodings) expect_agreement(event, OpenEvents(*encodings, pmu).refusal());
    }
  });
  EXPECT_GT(totals_["yes"], 5);
  EXPECT_GT(totals_["no"], 0);
}

TEST_F(OnTheDriver, EveryRunOfAPlanCountsForTheWholeTime) {
  with_and_without_watchdog([&](const std::string& pmu, RandomEvents& events) {
    for (int round = 0; round < (whole_sweep() ? 20 : 2); ++round) {
      const unsigned size = 7 + events.size(23);
      const auto planned = plan(machine(), events.named(size));
      ASSERT_TRUE(planned) << planned.error().message;
      for (const PlannedRun& run : planned->runs) {
        const Fit answer = planned->fits == Fits::yes ? Fit{.fits = Fits::yes} : fit(machine(), run.as_written).value();
        if (answer.fits != Fits::unknown) expect_to_count(run, pmu);
      }
    }
  });
  EXPECT_GT(totals_["runs"], 4);
}

TEST_F(OnTheDriver, EveryRunOfTheBuiltInMetricsCountsForTheWholeTime) {
  std::string names;
  const std::vector<Metric> metrics = list_metrics(machine()).value();
  for (std::size_t i = 0; i < metrics.size(); i += whole_sweep() ? 1 : 4)
    names += (i == 0 ? "" : ",") + metrics[i].name;
  with_and_without_watchdog([&](const std::string& pmu, RandomEvents&) {
    const auto planned = MetricPlan::make(machine(), names);
    ASSERT_TRUE(planned) << planned.error().message;
    for (const std::string& run : planned->runs()) {
      ++totals_["runs"];
      EXPECT_EQ(OpenEvents(machine().encode_all(run).value(), pmu).failure_to_count(), "") << run;
    }
  });
  EXPECT_GE(totals_["runs"], 2);
}

// The string at the end of a note must open as perf mem opens it: with the data source.
TEST_F(OnTheDriver, AdviceAboutPreciseEventsOpens) {
  on_each_core_type([&](const std::string& pmu, RandomEvents&) {
    for (const EventInfo& event :
         list_events(machine(), {.pattern = whole_sweep() ? "" : "mem-loads", .pmu = pmu}).value()) {
      if (!event.encoding) continue;
      for (const Note& note : notes({&*event.encoding, 1})) {
        const std::size_t takes = note.message.find(" takes ");
        if (note.code != "needs_precise" || takes == std::string::npos) continue;
        ++totals_["advice"];
        const auto advised = machine().encode_all(note.message.substr(note.message.rfind(' ') + 1)).value();
        EXPECT_EQ(OpenEvents(advised, pmu, PERF_SAMPLE_DATA_SRC).failure_to_count(), "") << note.message;
        for (const Note& next : notes(advised))
          EXPECT_THAT(next.code, testing::AnyOf("deprecated", "errata")) << next.message;
      }
    }
  });
  EXPECT_EQ(totals_["advice"] != 0, machine().encode_all("mem-loads").has_value());
}

}  // namespace
}  // namespace pmucat::test
