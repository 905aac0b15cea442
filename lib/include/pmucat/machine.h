/* From event strings to perf_event_attr. */
#ifndef PMUCAT_MACHINE_H
#define PMUCAT_MACHINE_H

#include <linux/perf_event.h>
#include <pmucat/error.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A CPU and its PMUs. Any number of threads may use one. */
typedef struct pmucat_machine pmucat_machine;

/* `cpu` is a model or a CPU id, and `sysfs` a folder that stands for /sys. With both NULL, the machine is this host;
 * with `cpu` alone, no sysfs is read. */
PMUCAT_API pmucat_machine* pmucat_open(const char* cpu, const char* sysfs, pmucat_error* error);

PMUCAT_API void pmucat_close(pmucat_machine* machine);

/* Overwrites the `size` bytes at `attr`. A string that gives several attrs fails: see pmucat_encode_all. */
PMUCAT_API int pmucat_encode(const pmucat_machine* machine, const char* event, struct perf_event_attr* attr,
                             size_t size, pmucat_error* error);

#ifdef __cplusplus
}
#endif

#endif
