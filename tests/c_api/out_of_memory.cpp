// Each allocation of a task fails in turn. The task must then give its usual answer or PMUCAT_NO_MEMORY, and its usual
// answer when it is done again on the same machine. The tracer and libpfm.so.4 have such tests of their own.
#include <pmucat/tables.h>

#include <climits>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <sstream>
#include <utility>

#include "tests/c_api/failing_allocator.hpp"
#include "tests/c_api/handles.hpp"
#include "tests/count/watched.hpp"
#include "tests/support/fake_sysfs.hpp"

namespace pmucat::test {
namespace {

/// One go at a task. It ends at the first call that fails.
class Attempt {
 public:
  struct Ended {};

  pmucat_error error{};
  std::ostringstream answer;

  void write(const auto&... values) {
    Shortage* const paused = std::exchange(shortage, nullptr);
    ((answer << values << ' '), ...);
    shortage = paused;
  }

  static void need(int status) {
    if (status != PMUCAT_OK) throw Ended{};
  }

  template <typename T>
  static Owner<T> need(T* handle, void (*end)(T*)) {
    if (handle == nullptr) throw Ended{};
    return own(handle, end);
  }

  /// For the calls that take no pmucat_error, and give NULL if memory runs out.
  template <typename T>
  const T* need(const T* view) {
    if (view != nullptr) return view;
    error.code = PMUCAT_NO_MEMORY;
    throw Ended{};
  }
};

using Task = std::function<void(Attempt&, const pmucat_machine*)>;

struct Setting {
  const char* cpu = nullptr;
  const char* sysfs = nullptr;
  const char* tables = nullptr;
};

Owner<pmucat_machine> open_in(const Setting& setting, pmucat_error* error) {
  Owner<pmucat_tables> tables{nullptr, pmucat_tables_free};
  if (setting.tables != nullptr) {
    tables = Attempt::need(pmucat_open_tables(&setting.tables, 1, nullptr, nullptr, error), pmucat_tables_free);
  }
  const pmucat_machine_options options{.cpu = setting.cpu, .sysfs = setting.sysfs, .tables = tables.get()};
  return Attempt::need(pmucat_open_with(&options, sizeof options, error), pmucat_close);
}

constexpr std::string_view no_memory = "no_memory";

/// The answer, which may end with an error; or else `no_memory`. It opens `machine` if that is null.
std::string outcome(const Setting& setting, const Task& task, Owner<pmucat_machine>& machine, Shortage* planned) {
  Attempt attempt;
  shortage = planned;
  try {
    if (!machine) machine = open_in(setting, &attempt.error);
    attempt.write(pmucat_model(machine.get()));
    task(attempt, machine.get());
  } catch (const Attempt::Ended&) {
    attempt.write(pmucat_code_name(attempt.error.code), attempt.error.message);
  }
  shortage = nullptr;
  return attempt.error.code == PMUCAT_NO_MEMORY ? std::string(no_memory) : attempt.answer.str();
}

std::ptrdiff_t open_descriptors() { return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {}); }

/// A task with more allocations fails at this many of them, evenly spread, unless PMUCAT_FAIL_EVERY_ALLOCATION is set.
long most_failures() {
  if (std::getenv("PMUCAT_FAIL_EVERY_ALLOCATION") != nullptr) return LONG_MAX;
#ifdef NDEBUG
  return 1500;
#else
  return 50;
#endif
}

/// `expected` is a part of the usual answer.
void sweep(const Setting& setting, const std::string& expected, const Task& task) {
  Owner<pmucat_machine> machine{nullptr, pmucat_close};
  Shortage none;
  const std::string usual = outcome(setting, task, machine, &none);
  ASSERT_THAT(usual, testing::HasSubstr(expected));
  ASSERT_GT(none.asked, 0);
  const std::ptrdiff_t descriptors = open_descriptors();
  for (long first = 0; first < none.asked; first += 1 + none.asked / most_failures()) {
    for (const long in_a_row : {LONG_MAX, 1L}) {
      machine.reset();
      Shortage planned{.first = first, .count = in_a_row};
      ASSERT_THAT(outcome(setting, task, machine, &planned), testing::AnyOf(usual, no_memory))
          << in_a_row << " failed from allocation " << first;
    }
    if (!machine) continue;
    ASSERT_EQ(outcome(setting, task, machine, nullptr), usual) << "after allocation " << first << " failed";
  }
  EXPECT_EQ(open_descriptors(), descriptors);
  std::cout << none.asked << " allocations\n";
}

Owner<pmucat_encodings> encoded(Attempt& attempt, const pmucat_machine* machine, const char* events) {
  return Attempt::need(pmucat_encode_all(machine, events, &attempt.error), pmucat_encodings_free);
}

Task encoding(const char* events) {
  return [events](Attempt& attempt, const pmucat_machine* machine) {
    const auto all = encoded(attempt, machine, events);
    attempt.write(attempt.need(pmucat_encodings_canonical(all.get())));
    for (std::size_t i = 0; i < pmucat_encodings_size(all.get()); ++i) {
      perf_event_attr attr;
      Attempt::need(pmucat_encodings_bind(all.get(), i, 77, &attempt.error));
      Attempt::need(pmucat_encodings_attr(all.get(), i, &attr, sizeof attr, &attempt.error));
      attempt.write(attr.type, attr.config, attr.config1, attempt.need(pmucat_encodings_at(all.get(), i))->scale);
    }
  };
}

TEST(OutOfMemory, EncodingEachDialect) {
  sweep({"GenuineIntel-6-55-4"}, "4 16164", encoding("{l2_rqsts.miss,UOPS_ISSUED:ANY:c=1}:u,unc_m_cas_count.rd"));
  sweep({"alderlake"}, "cpu_atom", encoding("cycles,br_inst_retired.all_branches"));
}

TEST(OutOfMemory, ChoosingAModel) {
  sweep({"IBM,8561,703,T01,3.6,002f"}, "z15", [](Attempt&, const pmucat_machine*) {});
  sweep({"0x00000000410fd0c0"}, "n1", encoding("cpu_cycles"));
}

TEST(OutOfMemory, ReadingSysfs) {
  FakeSysfs sysfs;
  sysfs.intel_pmu("cpu", 4).intel_pmu("uncore_imc_0", 12,
                                      {{"events/reads", "event=4"}, {"events/reads.scale", "0.25"}});
  sweep({"skylakex", sysfs.path().c_str()}, "12 4 0 0.25", encoding("l2_rqsts.miss,uncore_imc/reads/"));
}

TEST(OutOfMemory, Refusing) {
  sweep({"skylakex"}, "did you mean l2_rqsts.miss", encoding("cycles,l2_rqsts.mis"));
  sweep({"skylakex"}, "syntax", encoding("{cycles"));
}

TEST(OutOfMemory, Explaining) {
  sweep({"skylakex"}, "not_in_driver", [](Attempt& attempt, const pmucat_machine* machine) {
    pmucat_error* error = &attempt.error;
    const auto all = encoded(attempt, machine, "L1-dcache-store-misses,l2_rqsts.miss");
    attempt.write(attempt.need(pmucat_encodings_note(all.get(), 0))->code);
    const std::size_t second = 1;
    const auto part = Attempt::need(pmucat_encodings_select(all.get(), &second, 1, error), pmucat_encodings_free);
    attempt.write(attempt.need(pmucat_encodings_raw_codes(part.get(), error)));
    for (const auto explain : {pmucat_explain, pmucat_list_terms}) {
      attempt.write(
          pmucat_explanation_size(Attempt::need(explain(part.get(), 0, error), pmucat_explanation_free).get()));
    }
    attempt.write(Attempt::need(pmucat_encodings_pmu_rule(part.get(), 0, error), pmucat_pmu_rule_free)->names[0]);
  });
}

TEST(OutOfMemory, Listing) {
  sweep({"bonnell"}, "l2_ads.self", [](Attempt& attempt, const pmucat_machine* machine) {
    const pmucat_event_filter filter{.pattern = "l2_ads.*"};
    const auto list =
        Attempt::need(pmucat_search_events(machine, &filter, sizeof filter, &attempt.error), pmucat_event_list_free);
    for (std::size_t i = 0; const pmucat_event_info* event = pmucat_event_list_at(list.get(), i); ++i) {
      attempt.write(event->name, event->canonical, event->counters);
    }
  });
}

TEST(OutOfMemory, ListingPortableEvents) {
  sweep({"amdzen4"}, "amdzen4", [](Attempt& attempt, const pmucat_machine* machine) {
    const auto list = Attempt::need(pmucat_list_portable(machine, nullptr, &attempt.error), pmucat_portable_list_free);
    for (std::size_t i = 0; const pmucat_portable_info* event = pmucat_portable_list_at(list.get(), i); ++i) {
      attempt.write(event->name, event->canonical);
    }
  });
}

TEST(OutOfMemory, Decoding) {
  sweep({"bonnell"}, "l2_ads.self", [](Attempt& attempt, const pmucat_machine* machine) {
    const auto list = Attempt::need(pmucat_decode(machine, "r4021", &attempt.error), pmucat_decoded_list_free);
    for (std::size_t i = 0; const pmucat_decoded* answer = pmucat_decoded_list_at(list.get(), i); ++i) {
      attempt.write(answer->event, answer->canonical);
    }
  });
}

TEST(OutOfMemory, FittingAndPlanning) {
  sweep({"haswell"}, "compete", [](Attempt& attempt, const pmucat_machine* machine) {
    const char* events = "l1d_pend_miss.pending,cycle_activity.stalls_l1d_pending";
    const auto fit = Attempt::need(pmucat_fit(machine, events, nullptr, 0, &attempt.error), pmucat_fit_result_free);
    attempt.write(pmucat_fit_result_verdict(fit.get())->reason, pmucat_fit_result_verdict(fit.get())->split);
    const auto plan = Attempt::need(pmucat_plan(machine, events, nullptr, 0, &attempt.error), pmucat_plan_result_free);
    for (std::size_t i = 0; const pmucat_planned_run* run = pmucat_plan_result_at(plan.get(), i); ++i) {
      attempt.write(run->events);
    }
  });
}

TEST(OutOfMemory, PlanningMetrics) {
  sweep({"bonnell"}, "instructions", [](Attempt& attempt, const pmucat_machine* machine) {
    const auto plan = Attempt::need(pmucat_metric_plan_make(machine, "portable::ipc", nullptr, 0, &attempt.error),
                                    pmucat_metric_plan_free);
    attempt.write(pmucat_metric_plan_events(plan.get()));
  });
}

TEST(OutOfMemory, EvaluatingMetrics) {
  sweep({"bonnell"}, "2.5", [](Attempt& attempt, const pmucat_machine* machine) {
    const std::string_view counts = R"({"counter-value": "10", "event": "instructions"})"
                                    "\n"
                                    R"({"counter-value": "4", "event": "cycles"})"
                                    "\n";
    const auto report = Attempt::need(
        pmucat_evaluate_metrics(machine, "portable::ipc", counts.data(), counts.size(), nullptr, 0, &attempt.error),
        pmucat_metric_report_free);
    pmucat_metric_value value;
    Attempt::need(pmucat_metric_report_value(report.get(), 0, 0, &value, &attempt.error));
    attempt.write(value.value);
  });
}

TEST(OutOfMemory, LoadingTables) {
  const TempDir folder;
  const auto file = folder.write("mine.json", R"([{"EventName": "my.event", "EventCode": "0x11", "UMask": "0x2"}])");
  sweep({"bonnell", nullptr, file.c_str()}, "4 529", encoding("my.event"));
}

TEST(OutOfMemory, ChoosingAModelOfATree) {
  const TempDir tree;
  tree.write("x86/mapfile.csv", "Family-model,Version,Filename,EventType\nGenuineIntel-6-(1C|26),v1,bonnell,core\n");
  tree.write("x86/bonnell/mine.json", R"([{"EventName": "my.event", "EventCode": "0x11", "UMask": "0x2"}])");
  sweep({"GenuineIntel-6-1C-0", nullptr, tree.path().c_str()}, "4 529", encoding("my.event"));
}

using OutOfMemoryWhileCounting = NeedsBreakpoints;

TEST_F(OutOfMemoryWhileCounting, InAGroup) {
  const std::string event = watched_event();
  sweep({}, " 3 ", [&](Attempt& attempt, const pmucat_machine* machine) {
    const auto group = Attempt::need(pmucat_group_open_on(machine, event.c_str(), &attempt.error), pmucat_group_close);
    write_watched(3);
    std::uint64_t count = 0;
    Attempt::need(pmucat_group_read(group.get(), 0, &count, &attempt.error));
    attempt.write(count);
  });
}

TEST_F(OutOfMemoryWhileCounting, InCounters) {
  const std::string event = watched_event();
  sweep({}, " 3 ", [&](Attempt& attempt, const pmucat_machine* machine) {
    pmucat_error* error = &attempt.error;
    const auto counters =
        Attempt::need(pmucat_counters_open_on(machine, event.c_str(), nullptr, 0, error), pmucat_counters_close);
    Attempt::need(pmucat_counters_start(counters.get(), error));
    write_watched(3);
    const auto readings =
        Attempt::need(pmucat_counters_read(counters.get(), PMUCAT_PER_EVENT, error), pmucat_readings_free);
    attempt.write(pmucat_readings_at(readings.get(), 0)->count);
  });
}

}  // namespace
}  // namespace pmucat::test
