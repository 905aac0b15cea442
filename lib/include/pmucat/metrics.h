/* Metrics: formulas over counts. <pmucat/metrics.hpp> says what the names, the options and the members mean. */
#ifndef PMUCAT_METRICS_H
#define PMUCAT_METRICS_H

#include <pmucat/counters.h>
#include <pmucat/fit.h>
#include <pmucat/machine.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pmucat_metric_options {
  const char* set; /* "NAME=VALUE", with commas between several */
  pmucat_setting smt;
  pmucat_setting watchdog;
  unsigned counters;
  bool with_parents;
  bool user_only;
} pmucat_metric_options;

/* One metric on one core type. The library owns it, and may add members at its end. Each array ends with NULL. */
typedef struct pmucat_metric {
  const char* name;
  const char* pmu;
  const char* unit;
  double scale;
  const char* formula;
  const char* threshold;
  const char* description;
  const char* const* groups;
  unsigned level;
  const char* parent;
  const char* const* events;
  const pmucat_error* error; /* Why it cannot be had; NULL if it can. Its offset is in `formula` */
  const pmucat_note* const* notes;
} pmucat_metric;

/* It may outlive its machine. */
typedef struct pmucat_metric_list pmucat_metric_list;

/* The metrics that have each of `count` words in their name, groups or description, without their events. */
PMUCAT_API pmucat_metric_list* pmucat_list_metrics(const pmucat_machine* machine, const char* const* words,
                                                   size_t count, pmucat_error* error);

/* The named metrics with their events. One that cannot be had, or a name that is unknown, comes with an `error`. */
PMUCAT_API pmucat_metric_list* pmucat_find_metrics(const pmucat_machine* machine, const char* names,
                                                   const pmucat_metric_options* options, size_t size,
                                                   pmucat_error* error);

PMUCAT_API void pmucat_metric_list_free(pmucat_metric_list* list);

/* These give 0 or NULL if the list is NULL or the index is past its end. */
PMUCAT_API size_t pmucat_metric_list_size(const pmucat_metric_list* list);
PMUCAT_API const pmucat_metric* pmucat_metric_list_at(const pmucat_metric_list* list, size_t index);

/* In seconds, for formulas that use `duration_time`, `user_time` or `system_time`. This struct never changes. */
typedef struct pmucat_metric_times {
  double duration; /* 0 if it is not known */
  double user;
  double system;
  bool has_user; /* These two say that the time is known, since it may be 0 */
  bool has_system;
} pmucat_metric_times;

/* It never changes, so it may live on the stack. */
typedef struct pmucat_metric_value {
  double value;       /* In the metric's unit */
  int over_threshold; /* 1 or 0; -1 if there is no threshold, or that is unknown */
  bool multiplexed;
  bool impossible; /* It is a share, and far outside 0 to 100% */
  bool user_mode;  /* It rests on counts that leave out the kernel */
} pmucat_metric_value;

/* The events to count for some metrics, and the way back from their counts. It may outlive its machine, and any number
 * of threads may use it. */
typedef struct pmucat_metric_plan pmucat_metric_plan;

PMUCAT_API pmucat_metric_plan* pmucat_metric_plan_make(const pmucat_machine* machine, const char* names,
                                                       const pmucat_metric_options* options, size_t size,
                                                       pmucat_error* error);

PMUCAT_API void pmucat_metric_plan_free(pmucat_metric_plan* plan);

/* These six give 0 or NULL if the plan is NULL or the index is past its end. */
PMUCAT_API size_t pmucat_metric_plan_size(const pmucat_metric_plan* plan);
PMUCAT_API const pmucat_metric* pmucat_metric_plan_at(const pmucat_metric_plan* plan, size_t index);
PMUCAT_API size_t pmucat_metric_plan_run_count(const pmucat_metric_plan* plan);
PMUCAT_API const char* pmucat_metric_plan_run_at(const pmucat_metric_plan* plan, size_t index);
/* All runs as one string: for pmucat_counters_open, or for pmucat_group_open if there is one run. */
PMUCAT_API const char* pmucat_metric_plan_events(const pmucat_metric_plan* plan);
PMUCAT_API size_t pmucat_metric_plan_event_count(const pmucat_metric_plan* plan);

/* The value of the metric at `index`, from `count` counts in the order of the plan's events. `times` may be NULL.
 * If the metric has no value, they give PMUCAT_NO_VALUE and the reason. They allocate nothing.
 * Readings of other events, or in another order, are PMUCAT_INVALID_ARGUMENT. */
PMUCAT_API int pmucat_metric_plan_evaluate(const pmucat_metric_plan* plan, size_t index, const uint64_t* counts,
                                           size_t count, const pmucat_metric_times* times, pmucat_metric_value* value,
                                           pmucat_error* error);
PMUCAT_API int pmucat_metric_plan_evaluate_readings(const pmucat_metric_plan* plan, size_t index,
                                                    const pmucat_readings* readings, const pmucat_metric_times* times,
                                                    pmucat_metric_value* value, pmucat_error* error);

/* One interval on one CPU or other part of the machine, or the whole. It may grow at its end. */
typedef struct pmucat_metric_row {
  double time;       /* When the interval ended, in seconds; NaN if the counts have no intervals */
  const char* place; /* Such as "CPU3" or "S0"; "" for the whole */
  unsigned run;      /* From 1 if the counts repeat a measurement; otherwise 0 */
} pmucat_metric_row;

/* A value for each row and metric. It may outlive its machine. */
typedef struct pmucat_metric_report pmucat_metric_report;

/* Evaluates the `length` bytes at `counts`, which `perf stat` wrote in any format, or `pmu-stat` as CSV or JSON. */
PMUCAT_API pmucat_metric_report* pmucat_evaluate_metrics(const pmucat_machine* machine, const char* names,
                                                         const char* counts, size_t length,
                                                         const pmucat_metric_options* options, size_t size,
                                                         pmucat_error* error);

PMUCAT_API void pmucat_metric_report_free(pmucat_metric_report* report);

/* These three give 0 or NULL if the report is NULL or the index is past its end. The report owns the list. */
PMUCAT_API const pmucat_metric_list* pmucat_metric_report_metrics(const pmucat_metric_report* report);
PMUCAT_API size_t pmucat_metric_report_size(const pmucat_metric_report* report);
PMUCAT_API const pmucat_metric_row* pmucat_metric_report_at(const pmucat_metric_report* report, size_t index);

/* If the metric has no value in that row, it gives PMUCAT_NO_VALUE and the reason. */
PMUCAT_API int pmucat_metric_report_value(const pmucat_metric_report* report, size_t row, size_t metric,
                                          pmucat_metric_value* value, pmucat_error* error);

#ifdef __cplusplus
}
#endif

#endif
