/* From event strings to perf_event_attr. */
#ifndef PMUCAT_MACHINE_H
#define PMUCAT_MACHINE_H

#include <linux/perf_event.h>
#include <pmucat/error.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A CPU and its PMUs. Any number of threads may use one. */
typedef struct pmucat_machine pmucat_machine;

/* Event tables that are read at run time: see <pmucat/tables.h>. */
typedef struct pmucat_tables pmucat_tables;

/* Whose meaning the letters `e`, `I` and `H` have after an event. */
typedef enum pmucat_dialect { PMUCAT_DIALECT_AUTOMATIC, PMUCAT_DIALECT_PERF, PMUCAT_DIALECT_LIBPFM } pmucat_dialect;

typedef struct pmucat_machine_options {
  const char* cpu;
  const char* sysfs;
  pmucat_dialect dialect;
  const pmucat_tables* tables; /* They may be freed before the machine is closed */
} pmucat_machine_options;

/* `cpu` is a model or a CPU id, and `sysfs` a folder that stands for /sys. With both NULL, the machine is this host;
 * with `cpu` alone, no sysfs is read. */
PMUCAT_API pmucat_machine* pmucat_open(const char* cpu, const char* sysfs, pmucat_error* error);

/* The same with every option. */
PMUCAT_API pmucat_machine* pmucat_open_with(const pmucat_machine_options* options, size_t size, pmucat_error* error);

PMUCAT_API void pmucat_close(pmucat_machine* machine);

/* Overwrites the `size` bytes at `attr`. A string that gives several attrs fails: see pmucat_encode_all. So does
 * one that asks for what no field of an attr can say, such as `:P` and `cpu=`. */
PMUCAT_API int pmucat_encode(const pmucat_machine* machine, const char* event, struct perf_event_attr* attr,
                             size_t size, pmucat_error* error);

/* The CPU's id, or the name that it was opened with; and its model, which is "" if no table has it.
 * Both give NULL if the machine is NULL. */
PMUCAT_API const char* pmucat_cpu(const pmucat_machine* machine);
PMUCAT_API const char* pmucat_model(const pmucat_machine* machine);

/* All that a string means: lists, groups, and events that several core types or uncore instances have. */
typedef struct pmucat_encodings pmucat_encodings;

/* What goes with one attr. The library owns it, and may add members at its end. No string is NULL. */
typedef struct pmucat_encoding {
  const char* pmu;
  const char* cpus;      /* A list such as "0-3,8"; "" if unknown or all */
  const char* name;      /* Of the event or alias that it started from; "" if none */
  const char* label;     /* The value of its `name=` term; "" if none */
  const char* canonical; /* A string in perf's spelling that encodes to the same attr on the same machine */
  const char* unit;
  double scale;              /* A count times this is in `unit` */
  uint64_t suggested_period; /* The table's; 0 if it has none */
  size_t leader_index;       /* Its group's leader; its own index if it is alone */
  size_t offset;             /* The event in the string, in bytes */
  size_t length;
  int cpu;       /* `cpu=`, if it names one CPU; else -1 */
  bool core;     /* The PMU is a CPU core's */
  bool cpu_wide; /* The PMU counts for a package or a device, not a thread: open it on each of `cpus` */
  bool assumed;  /* This kernel shows no core PMU, so the model's built-in layout was used */
  bool deprecated;
  /* What the string asks of whoever opens the event: `:P`, `:S`, `:W`, `:b` and `percore`. */
  bool precise_max, sample_read, weak_group, bpf_counter, percore;
  bool dont_regroup;    /* `:X` */
  bool snapshot;        /* It reads a level, such as a temperature: show it as read, not as a difference */
  bool per_package;     /* Every CPU of a package gives the same count, so take it once */
  size_t event_index;   /* Which event of the string it came from, counting from 0 */
  const char* cpu_list; /* `cpu=`, if it names several CPUs: "1,4-7"; else "" */
  /* The numbers as they were encoded, which are known even if there is no attr yet. Binding does not change them. */
  int64_t type;         /* -1 if the PMU gets its type at boot and no sysfs was read */
  int64_t generic_type; /* Of a generic event on one core type of a hybrid CPU; else -1 */
  uint64_t config[4];
  uint64_t config4;
  bool accepts_raw;  /* PERF_TYPE_RAW reaches this PMU too, and stands in for an unknown `type` */
  bool levels_named; /* The string named any of user, kernel and hypervisor, even if it excludes none */
  bool modes_named;  /* The same for host and guest */
} pmucat_encoding;

/* Something to know about an event that encodes, but may not count what was meant. It may grow at its end. */
typedef struct pmucat_note {
  const char* code; /* Such as "guessed_table". Codes are only ever added */
  const char* message;
  size_t index; /* The first of the encodings that it is about */
} pmucat_note;

/* What to know about a machine's tables, whichever events are asked for: NULL past the last, or if memory runs out. */
PMUCAT_API const pmucat_note* pmucat_machine_note(const pmucat_machine* machine, size_t index);

/* `machine` may be closed before the encodings are freed. */
PMUCAT_API pmucat_encodings* pmucat_encode_all(const pmucat_machine* machine, const char* events, pmucat_error* error);

/* A copy of those at `count` rising indices, such as one group or one core type, to fit, plan or open on their own.
 * The first that is taken from a group leads the rest of it. */
PMUCAT_API pmucat_encodings* pmucat_encodings_select(const pmucat_encodings* encodings, const size_t* indices,
                                                     size_t count, pmucat_error* error);

/* The encodings of both, which one machine must have made, as if their strings had a comma between them. */
PMUCAT_API pmucat_encodings* pmucat_encodings_join(const pmucat_encodings* first, const pmucat_encodings* second,
                                                   pmucat_error* error);

PMUCAT_API void pmucat_encodings_free(pmucat_encodings* encodings);

/* These four give 0 or NULL if `encodings` is NULL, the index is past its end, or memory runs out. */
PMUCAT_API size_t pmucat_encodings_size(const pmucat_encodings* encodings);
PMUCAT_API const pmucat_encoding* pmucat_encodings_at(const pmucat_encodings* encodings, size_t index);
/* One string for them all, with their groups. */
PMUCAT_API const char* pmucat_encodings_canonical(const pmucat_encodings* encodings);

/* The notes on all the encodings, each once: NULL past the last. They cost nothing until this is called. */
PMUCAT_API const pmucat_note* pmucat_encodings_note(const pmucat_encodings* encodings, size_t index);

/* Overwrites the `size` bytes at `attr`. PMUCAT_UNKNOWN_TYPE if the PMU gets its type at boot and none is bound. */
PMUCAT_API int pmucat_encodings_attr(const pmucat_encodings* encodings, size_t index, struct perf_event_attr* attr,
                                     size_t size, pmucat_error* error);

/* Completes an encoding that was made without sysfs with the number in its PMU's `type` file.
 * One that has its type already stays as it is. */
PMUCAT_API int pmucat_encodings_bind(pmucat_encodings* encodings, size_t index, uint32_t pmu_type, pmucat_error* error);

#ifdef __cplusplus
}
#endif

#endif
