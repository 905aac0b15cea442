/* Events and metrics for named regions of code. <pmucat/regions.hpp> says what the calls and members mean. */
#ifndef PMUCAT_REGIONS_H
#define PMUCAT_REGIONS_H

#include <pmucat/detail/read.h>
#include <pmucat/machine.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pmucat_regions pmucat_regions;

/* One pass through a region. Keep it on the stack from enter to leave; its members are the library's. */
typedef struct pmucat_region_scope {
  void* region;
  uint64_t elements;
  uint64_t time;
  uint64_t counts[PMUCAT_GROUP_MAX_SIZE];
} pmucat_region_scope;

/* These two are the library's, and may grow at their end. */
typedef struct pmucat_region_value {
  const char* name;
  const char* unit;
  const char* reason;
  double total; /* NaN if there is no value, as is `per_element` */
  double per_element;
} pmucat_region_value;

typedef struct pmucat_region_row {
  const char* name;
  uint64_t calls;
  uint64_t elements;
  const pmucat_region_value* const* values; /* The time first. They end with NULL */
} pmucat_region_row;

typedef struct pmucat_region_rows pmucat_region_rows;

/* `text` is a list of events and metrics. `machine` may be NULL, for this host. */
PMUCAT_API pmucat_regions* pmucat_regions_open(const pmucat_machine* machine, const char* text, pmucat_error* error);
/* No thread may be in a region then. */
PMUCAT_API void pmucat_regions_close(pmucat_regions* regions);

/* Fails only for a NULL argument, or if memory runs out. Leaving the scope then does nothing. */
PMUCAT_API int pmucat_regions_enter(const pmucat_regions* regions, const char* name, uint64_t elements,
                                    pmucat_region_scope* scope);
PMUCAT_API void pmucat_regions_leave(pmucat_region_scope* scope);

/* What has been measured so far: a row for each name. */
PMUCAT_API pmucat_region_rows* pmucat_regions_rows(const pmucat_regions* regions, pmucat_error* error);
PMUCAT_API void pmucat_region_rows_free(pmucat_region_rows* rows);

/* These four give 0 or NULL if `rows` is NULL or the index is past its end. */
PMUCAT_API size_t pmucat_region_rows_size(const pmucat_region_rows* rows);
PMUCAT_API const pmucat_region_row* pmucat_region_rows_at(const pmucat_region_rows* rows, size_t index);
PMUCAT_API const pmucat_region_row* pmucat_region_rows_empty_region(const pmucat_region_rows* rows);
PMUCAT_API const char* pmucat_region_rows_table(const pmucat_region_rows* rows);

#ifdef __cplusplus
}
#endif

#endif
