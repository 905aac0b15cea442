/* From an encoding back to words. <pmucat/explain.hpp> says what the members mean; a string that is not known is "".
 * The library owns the structs, which may grow at their end. An explanation may outlive its encodings. */
#ifndef PMUCAT_EXPLAIN_H
#define PMUCAT_EXPLAIN_H

#include <pmucat/machine.h>

#ifdef __cplusplus
extern "C" {
#endif

/* pmucat_encodings_canonical with each event as `rHEX`. PMUCAT_UNSUPPORTED if that would count something else. */
PMUCAT_API const char* pmucat_encodings_raw_codes(const pmucat_encodings* encodings, pmucat_error* error);

typedef struct pmucat_field_value {
  const char* name;
  const char* bits; /* As sysfs writes them: "config:0-7,32-35" */
  unsigned word;
  uint64_t mask;
  uint64_t value;
} pmucat_field_value;

typedef struct pmucat_origin {
  const char* layout; /* The sysfs folder that gave the fields */
  const char* model;  /* This and the next two name the table that gave the event */
  const char* source;
  const char* version;
  const char* stands_for;
  const char* errata;
} pmucat_origin;

/* Fields, and where they came from. */
typedef struct pmucat_explanation pmucat_explanation;

/* Which field fills which bits of the encoding at `index`. */
PMUCAT_API pmucat_explanation* pmucat_explain(const pmucat_encodings* encodings, size_t index, pmucat_error* error);

/* The same with every field of the encoding's PMU, set or not. A generic event has none. */
PMUCAT_API pmucat_explanation* pmucat_list_terms(const pmucat_encodings* encodings, size_t index, pmucat_error* error);

PMUCAT_API void pmucat_explanation_free(pmucat_explanation* explanation);

/* These three give 0 or NULL if the explanation is NULL or the index is past its end. */
PMUCAT_API const pmucat_origin* pmucat_explanation_origin(const pmucat_explanation* explanation);
PMUCAT_API size_t pmucat_explanation_size(const pmucat_explanation* explanation);
PMUCAT_API const pmucat_field_value* pmucat_explanation_at(const pmucat_explanation* explanation, size_t index);

#ifdef __cplusplus
}
#endif

#endif
