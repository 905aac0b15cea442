/* What a CPU can count. <pmucat/list.hpp> says what the members mean; a string that is not known is "".
 * The library owns the structs, which may grow at their end. A list may outlive its machine. */
#ifndef PMUCAT_LIST_H
#define PMUCAT_LIST_H

#include <pmucat/machine.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pmucat_event_info {
  const char* name;
  const char* pmu;
  const char* model;
  const char* topic;
  const char* counters;
  const char* precise;
  const char* description;
  const char* canonical; /* Its encoding in perf's spelling: "cpu/event=0x24,umask=0x27/" */
  const char* stands_for;
  const char* errata;
} pmucat_event_info;

typedef struct pmucat_event_list pmucat_event_list;

/* What is NULL matches everything. */
typedef struct pmucat_event_filter {
  const char* pattern;
  const char* pmu;
  const char* topic;
  bool libpfm_names; /* Also give the names that only libpfm has */
  bool portable;     /* Also give the portable events */
} pmucat_event_filter;

PMUCAT_API pmucat_event_list* pmucat_list_events(const pmucat_machine* machine, const pmucat_event_filter* filter,
                                                 size_t size, pmucat_error* error);

/* The same with descriptions, which are searched too. Only this call and the next link them into a static program. */
PMUCAT_API pmucat_event_list* pmucat_search_events(const pmucat_machine* machine, const pmucat_event_filter* filter,
                                                   size_t size, pmucat_error* error);

/* False if the machine is NULL. */
PMUCAT_API bool pmucat_has_descriptions(const pmucat_machine* machine);

typedef enum pmucat_found { PMUCAT_FOUND_NOWHERE, PMUCAT_FOUND_IN_DESCRIPTION, PMUCAT_FOUND_IN_NAME } pmucat_found;

/* Looks for a pattern as pmucat_search_events does, in something that is no event. `description` may be NULL. */
PMUCAT_API int pmucat_find_pattern(const char* pattern, const char* name, const char* description, pmucat_found* found,
                                   pmucat_error* error);

/* What one name means on every model that has it. */
PMUCAT_API pmucat_event_list* pmucat_list_across(const pmucat_machine* machine, const char* name, pmucat_error* error);

PMUCAT_API void pmucat_event_list_free(pmucat_event_list* list);

/* These give 0 or NULL if the list is NULL or the index is past its end. */
PMUCAT_API size_t pmucat_event_list_size(const pmucat_event_list* list);
PMUCAT_API const pmucat_event_info* pmucat_event_list_at(const pmucat_event_list* list, size_t index);

typedef struct pmucat_portable_info {
  const char* name;
  const char* means;
  const char* pmu;
  const char* model;
  const char* event;
  const char* close;
  const char* canonical;
} pmucat_portable_info;

typedef struct pmucat_portable_list pmucat_portable_list;

/* For each core type of the machine, or of `model` if it is not NULL, every portable event, even those that it lacks.
 */
PMUCAT_API pmucat_portable_list* pmucat_list_portable(const pmucat_machine* machine, const char* model,
                                                      pmucat_error* error);

PMUCAT_API void pmucat_portable_list_free(pmucat_portable_list* list);

/* These give 0 or NULL if the list is NULL or the index is past its end. */
PMUCAT_API size_t pmucat_portable_list_size(const pmucat_portable_list* list);
PMUCAT_API const pmucat_portable_info* pmucat_portable_list_at(const pmucat_portable_list* list, size_t index);

typedef struct pmucat_model_info {
  const char* name;
  const char* arch;
  const char* source;
  const char* version;
  size_t events;
  unsigned general_counters; /* Of its fastest core type; 0 if not known */
  unsigned fixed_counters;
  const char* other_names; /* Space-separated, as are the ids */
  const char* ids;
} pmucat_model_info;

typedef struct pmucat_model_list pmucat_model_list;

PMUCAT_API pmucat_model_list* pmucat_list_models(const pmucat_machine* machine, pmucat_error* error);

PMUCAT_API void pmucat_model_list_free(pmucat_model_list* list);

/* These give 0 or NULL if the list is NULL or the index is past its end. */
PMUCAT_API size_t pmucat_model_list_size(const pmucat_model_list* list);
PMUCAT_API const pmucat_model_info* pmucat_model_list_at(const pmucat_model_list* list, size_t index);

#ifdef __cplusplus
}
#endif

#endif
