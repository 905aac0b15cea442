#include <pmucat/tables.h>

#include <cmath>

#include "tests/c_api/handles.hpp"
#include "tests/support/temp_dir.hpp"

namespace pmucat::test {
namespace {

class CMetrics : public testing::Test {
 protected:
  CMetrics() {
    const std::string file = folder_.write("mine.json", R"([
      {"MetricName": "per_second", "MetricExpr": "instructions / duration_time", "MetricGroup": "mine",
       "ScaleUnit": "2things", "MetricThreshold": "per_second > 10"},
      {"MetricName": "seven", "MetricExpr": "7 + dummy"},
      {"MetricName": "lacking", "MetricExpr": "1 + no_such_event", "MetricGroup": "mine"}])");
    const char* path = file.c_str();
    const auto tables = own(pmucat_open_tables(&path, 1, nullptr, nullptr, nullptr), pmucat_tables_free);
    const pmucat_machine_options options{.cpu = "skylakex", .tables = tables.get()};
    machine_.reset(pmucat_open_with(&options, sizeof options, nullptr));
  }

  TempDir folder_;
  Owner<pmucat_machine> machine_{nullptr, pmucat_close};
  pmucat_error error_{};
  pmucat_metric_value value_{};
};

TEST_F(CMetrics, AreListedByWords) {
  const char* words[] = {"mine", "second", nullptr};
  const auto list = own(pmucat_list_metrics(machine_.get(), words, 2, &error_), pmucat_metric_list_free);
  EXPECT_EQ(pmucat_list_metrics(machine_.get(), words, 3, nullptr), nullptr);
  machine_.reset();
  ASSERT_EQ(pmucat_metric_list_size(list.get()), 1) << error_.message;
  const pmucat_metric& metric = *pmucat_metric_list_at(list.get(), 0);
  EXPECT_STREQ(metric.formula, "instructions / duration_time");
  EXPECT_STREQ(metric.unit, "things");
  EXPECT_EQ(metric.scale, 2);
  EXPECT_THAT(strings_in(metric.groups), testing::ElementsAre("mine"));
}

TEST_F(CMetrics, AreFoundWithTheirEventsOrAnError) {
  const auto list =
      own(pmucat_find_metrics(machine_.get(), "per_second,lacking", nullptr, 0, &error_), pmucat_metric_list_free);
  ASSERT_EQ(pmucat_metric_list_size(list.get()), 2) << error_.message;
  EXPECT_THAT(strings_in(pmucat_metric_list_at(list.get(), 0)->events), testing::Contains("instructions"));
  EXPECT_EQ(pmucat_metric_list_at(list.get(), 0)->error, nullptr);
  const pmucat_error* lacking = pmucat_metric_list_at(list.get(), 1)->error;
  ASSERT_NE(lacking, nullptr);
  EXPECT_EQ(lacking->code, PMUCAT_UNKNOWN_EVENT);
}

TEST_F(CMetrics, TakeTheirTimeFromTheCaller) {
  const auto plan =
      own(pmucat_metric_plan_make(machine_.get(), "per_second", nullptr, 0, &error_), pmucat_metric_plan_free);
  const std::uint64_t count = 100;
  const pmucat_metric_times times{.duration = 4};
  ASSERT_EQ(pmucat_metric_plan_evaluate(plan.get(), 0, &count, 1, &times, &value_, &error_), 0) << error_.message;
  EXPECT_EQ(value_.value, 50);
  EXPECT_EQ(value_.over_threshold, 1);
  EXPECT_EQ(pmucat_metric_plan_evaluate(plan.get(), 0, &count, 1, nullptr, &value_, nullptr), PMUCAT_NO_VALUE);
}

TEST_F(CMetrics, TakeOnlyTheReadingsOfTheirPlan) {
  const pmucat_metric_options options{.user_only = true};
  const auto plan =
      own(pmucat_metric_plan_make(machine_.get(), "seven", &options, sizeof options, &error_), pmucat_metric_plan_free);
  ASSERT_NE(plan, nullptr) << error_.message;
  const auto evaluate = [&](const std::string& events) -> int {
    const auto counters = own(pmucat_counters_open(events.c_str(), nullptr, 0, &error_), pmucat_counters_close);
    if (counters == nullptr) return error_.code;
    EXPECT_EQ(pmucat_counters_start(counters.get(), nullptr), 0);
    const auto readings = own(pmucat_counters_read(counters.get(), PMUCAT_PER_EVENT, nullptr), pmucat_readings_free);
    return pmucat_metric_plan_evaluate_readings(plan.get(), 0, readings.get(), nullptr, &value_, &error_);
  };
  const std::string events = pmucat_metric_plan_events(plan.get());
  const int code = evaluate(events + ",task-clock:u");
  if (code == PMUCAT_PERMISSION) GTEST_SKIP() << error_.message;
  EXPECT_EQ(code, 0) << error_.message;
  EXPECT_EQ(value_.value, 7);
  EXPECT_EQ(evaluate("task-clock:u," + events), PMUCAT_INVALID_ARGUMENT);
}

TEST_F(CMetrics, AreEvaluatedForEachPlaceOfAFile) {
  const std::string_view counts = "CPU0,30,,instructions\nCPU0,10,,cycles\nCPU1,5,,instructions\nCPU1,0,,cycles\n";
  const auto report =
      own(pmucat_evaluate_metrics(machine_.get(), "portable::ipc", counts.data(), counts.size(), nullptr, 0, &error_),
          pmucat_metric_report_free);
  machine_.reset();
  ASSERT_EQ(pmucat_metric_report_size(report.get()), 2) << error_.message;
  EXPECT_EQ(pmucat_metric_list_size(pmucat_metric_report_metrics(report.get())), 1);
  EXPECT_STREQ(pmucat_metric_report_at(report.get(), 1)->place, "CPU1");
  EXPECT_TRUE(std::isnan(pmucat_metric_report_at(report.get(), 1)->time));
  EXPECT_EQ(pmucat_metric_report_value(report.get(), 0, 0, &value_, nullptr), 0);
  EXPECT_EQ(value_.value, 3);
  EXPECT_EQ(pmucat_metric_report_value(report.get(), 1, 0, &value_, nullptr), PMUCAT_NO_VALUE);
  EXPECT_EQ(pmucat_metric_report_value(report.get(), 2, 0, &value_, nullptr), PMUCAT_INVALID_ARGUMENT);
  EXPECT_EQ(pmucat_metric_report_value(report.get(), 0, 1, &value_, nullptr), PMUCAT_INVALID_ARGUMENT);
}

}  // namespace
}  // namespace pmucat::test
