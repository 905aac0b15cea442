/* The C API. <pmucat/error.h> states the conventions that all its calls follow. */
#ifndef PMUCAT_PMUCAT_H
#define PMUCAT_PMUCAT_H

#include <pmucat/counters.h>
#include <pmucat/cpu_rules.h>
#include <pmucat/decode.h>
#include <pmucat/error.h>
#include <pmucat/explain.h>
#include <pmucat/fit.h>
#include <pmucat/group.h>
#include <pmucat/list.h>
#include <pmucat/machine.h>
#include <pmucat/metrics.h>
#include <pmucat/plan.h>
#include <pmucat/regions.h>
#include <pmucat/tables.h>
#include <pmucat/trace.h>

#endif
