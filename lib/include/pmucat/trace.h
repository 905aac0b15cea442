/* Tracepoints that record the time and the calling thread's counters to a CTF trace.
 *
 *   PMUCAT_TRACE("rx");                        every counter
 *   PMUCAT_TRACE_VALUE("rx", packets);         and a 64-bit value
 *   PMUCAT_TRACE_ONE("rx", 1);                 one counter, by its index in the event list
 *   PMUCAT_TRACE_ONE_VALUE("rx", 1, packets);
 *
 * The name is a string literal. A tracepoint that is off costs one branch and evaluates no argument; with
 * PMUCAT_NO_TRACE defined it is compiled out. It is on while a trace runs whose pattern matches its name: one that the
 * program started, or the one in the folder that the environment variable PMUCAT_TRACE_DIR names, as under pmu-trace.
 *
 * A thread's first record opens its counters and its buffer. Every later one takes no lock, allocates nothing and is
 * safe in a signal handler. It makes system calls only if a counter needs read(2), or to add a file to a trace that
 * grows.
 */
#ifndef PMUCAT_TRACE_H
#define PMUCAT_TRACE_H

#include <pmucat/detail/tracepoint.h>
#include <pmucat/error.h>

#define PMUCAT_TRACE(name) PMUCAT_DETAIL_TRACE(name, 0, 0, 0)
#define PMUCAT_TRACE_VALUE(name, value) PMUCAT_DETAIL_TRACE(name, PMUCAT_DETAIL_VALUE, 0, value)
#define PMUCAT_TRACE_ONE(name, index) PMUCAT_DETAIL_TRACE(name, PMUCAT_DETAIL_ONE, index, 0)
#define PMUCAT_TRACE_ONE_VALUE(name, index, value) \
  PMUCAT_DETAIL_TRACE(name, PMUCAT_DETAIL_ONE | PMUCAT_DETAIL_VALUE, index, value)

#define PMUCAT_TRACE_DIR_VARIABLE "PMUCAT_TRACE_DIR"

#ifdef __cplusplus
extern "C" {
#endif

/* What a thread does when its buffer is full. The trace counts the records that were dropped. */
typedef enum pmucat_trace_mode {
  PMUCAT_TRACE_AUTOMATIC = 0, /* The trace grows, to half of the free space. With a `buffer_size`, it overwrites */
  PMUCAT_TRACE_DISCARD = 1,   /* Drops new records */
  PMUCAT_TRACE_OVERWRITE = 2  /* Drops the oldest records */
} pmucat_trace_mode;

/* Only `dir` has no default. */
typedef struct pmucat_trace_options {
  const char* dir;    /* Made if it is missing. It must not hold a trace. */
  const char* events; /* An event string; with none, records hold only the time and the value */
  const char* points; /* An extended regular expression to search names for; with none, all are on.
                         In DPDK's form, PATTERN\|e=EVENTS, it gives the events too. */
  pmucat_trace_mode mode;
  size_t buffer_size; /* Bytes kept for each thread, 4 KiB to 16 GiB. A `mode` alone keeps 131,072 records or more */
} pmucat_trace_options;

/* Starts the process's trace. Starts and stops nest, from any thread; while a trace runs, a start with
 * other options is PMUCAT_CONFLICT. */
PMUCAT_API int pmucat_trace_start(const pmucat_trace_options* options, size_t size, pmucat_error* error);

/* Undoes one start. The last ends the trace and, though it has ended, fails with the first thing that went wrong in any
 * of its threads and processes, or else with PMUCAT_UNKNOWN_TRACEPOINT if the pattern matched nothing. */
PMUCAT_API int pmucat_trace_stop(pmucat_error* error);

/* Opens the calling thread's counters and buffer now, rather than at its first record. Does nothing if no trace runs.
 * A thread whose first record could come from a signal handler must call this. */
PMUCAT_API int pmucat_trace_attach(pmucat_error* error);

#ifdef __cplusplus
}
#endif

#endif
