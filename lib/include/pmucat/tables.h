/* Event tables read at run time, as their vendors publish them. Link with pmucat-tables. */
#ifndef PMUCAT_TABLES_H
#define PMUCAT_TABLES_H

#include <pmucat/machine.h>

#ifdef __cplusplus
extern "C" {
#endif

/* `message` lasts until the function returns. */
typedef void pmucat_on_warning(const char* message, void* context);

/* pmucat_open with the tables at `paths`. Each is Linux's tools/perf/pmu-events/arch, a checkout of Intel's perfmon or
 * of Arm's data, or one JSON file of events to add to the machine's model. A tree's table for a CPU replaces that of
 * earlier trees and the compiled-in one.
 *
 * `on_warning` hears of what is not understood in a tree, such as a new key; if it is NULL, that is an error. It may
 * be called, with `context`, until the machine is closed. */
PMUCAT_API pmucat_machine* pmucat_open_with_tables(const char* cpu, const char* sysfs, const char* const* paths,
                                                   size_t path_count, pmucat_on_warning* on_warning, void* context,
                                                   pmucat_error* error);

#ifdef __cplusplus
}
#endif

#endif
