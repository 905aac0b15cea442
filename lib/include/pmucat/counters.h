/* Counting events in processes, threads or CPUs, through read(2). */
#ifndef PMUCAT_COUNTERS_H
#define PMUCAT_COUNTERS_H

#include <pmucat/error.h>
#include <pmucat/machine.h>
#include <sys/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Counters that any thread may start, pause and read, also at the same time; a forked child gets PMUCAT_FORKED.
 * Events in braces run together. If there are more events than counters, the kernel takes them in turns. */
typedef struct pmucat_counters pmucat_counters;

/* What to count: up to 65,536 processes and threads, or a command, or CPUs, or a cgroup; see <pmucat/counters.hpp>.
 * With none of them, the calling process. */
typedef struct pmucat_counters_options {
  const pid_t* processes; /* Each with all its threads. 0 is the calling process */
  size_t process_count;
  const pid_t* threads; /* 0 is the calling thread */
  size_t thread_count;
  const char* cpus;      /* Everything that runs on a list such as "0-3,8", or on "all" that are online. Not "" */
  pid_t command;         /* A child that waits to call exec. It is counted from its exec on */
  bool delayed;          /* Count the command from pmucat_counters_start on, not from its exec */
  bool no_inherit;       /* Leave out the threads and processes that are started after the open */
  bool skip_unsupported; /* An event that the kernel lacks or forbids is marked, and the rest are counted */
  const char* cgroup;    /* Everything in this cgroup and those below it, on `cpus` or else on all */
} pmucat_counters_options;

/* What one reading sums. */
typedef enum pmucat_per {
  PMUCAT_PER_EVENT,
  PMUCAT_PER_CPU,
  PMUCAT_PER_SOCKET,
  PMUCAT_PER_CORE,
  PMUCAT_PER_THREAD
} pmucat_per;

/* What one event counted, summed over its threads, core types and PMU instances. It may grow at its end. */
typedef struct pmucat_reading {
  const char* name; /* The `name=` term, or else the event as it was written */
  const char* unit;
  const char* reason; /* Why there is no value. Beside a value, why that may fall short. Usually "" */
  double value;       /* In `unit`, and scaled to the whole time if it was multiplexed. NaN unless `has_value` */
  double scale;       /* A count times this is in `unit` */
  uint64_t count;     /* As the kernel gave it */
  uint64_t enabled;   /* Nanoseconds, summed over threads or CPUs */
  uint64_t running;   /* The part of `enabled` for which it counted */
  size_t event_index; /* Which event of the string it is. The tracepoints of one wildcard share it */
  int cpu;            /* With PMUCAT_PER_CPU; -1 for an event that follows threads */
  int socket;         /* The same with PMUCAT_PER_SOCKET and PMUCAT_PER_CORE */
  unsigned cpus;      /* How many CPUs it sums; 0 for an event that follows threads */
  bool has_value;
  bool scaled;          /* `value` is an estimate */
  bool supported;       /* False if it was skipped */
  bool includes_kernel; /* It is a clock with `:u`, which counts the time in the kernel all the same */
  int die, core;        /* With PMUCAT_PER_CORE; else -1 */
  pid_t thread;         /* With PMUCAT_PER_THREAD; else -1 */
} pmucat_reading;

typedef struct pmucat_readings pmucat_readings;

/* They are paused until they are started. Each event takes a file descriptor for each thread or CPU. */
PMUCAT_API pmucat_counters* pmucat_counters_open(const char* events, const pmucat_counters_options* options,
                                                 size_t size, pmucat_error* error);

/* The same on a machine that is open already. It may be closed before the counters. */
PMUCAT_API pmucat_counters* pmucat_counters_open_on(const pmucat_machine* machine, const char* events,
                                                    const pmucat_counters_options* options, size_t size,
                                                    pmucat_error* error);

/* The same from a string that is encoded already, or from a part of it, such as one run of a plan. The encodings may be
 * freed before the counters. */
PMUCAT_API pmucat_counters* pmucat_counters_open_encodings(const pmucat_encodings* encodings,
                                                           const pmucat_counters_options* options, size_t size,
                                                           pmucat_error* error);

PMUCAT_API void pmucat_counters_close(pmucat_counters* counters);

/* Starts counting, or goes on after a pause. For a command, call it before the exec. */
PMUCAT_API int pmucat_counters_start(pmucat_counters* counters, pmucat_error* error);
PMUCAT_API int pmucat_counters_pause(pmucat_counters* counters, pmucat_error* error);
/* Sets the counts and times to zero, whether they are paused or not. */
PMUCAT_API int pmucat_counters_reset(pmucat_counters* counters, pmucat_error* error);

/* What was counted since the last reset, also by threads that have ended. The events are in the order of the string,
 * and a wildcard gives a reading for each tracepoint. */
PMUCAT_API pmucat_readings* pmucat_counters_read(const pmucat_counters* counters, pmucat_per per, pmucat_error* error);
/* Both at one instant, so that no event falls between two intervals. */
PMUCAT_API pmucat_readings* pmucat_counters_read_and_reset(pmucat_counters* counters, pmucat_per per,
                                                           pmucat_error* error);

PMUCAT_API void pmucat_readings_free(pmucat_readings* readings);

/* These give 0 or NULL if `readings` is NULL or the index is past its end. */
PMUCAT_API size_t pmucat_readings_size(const pmucat_readings* readings);
PMUCAT_API const pmucat_reading* pmucat_readings_at(const pmucat_readings* readings, size_t index);

#ifdef __cplusplus
}
#endif

#endif
