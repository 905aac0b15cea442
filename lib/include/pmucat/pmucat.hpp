// The C++ API.
#pragma once

#include <pmucat/constant_encoding.hpp>
#include <pmucat/counters.hpp>
#include <pmucat/cpu_rules.hpp>
#include <pmucat/decode.hpp>
#include <pmucat/encoding.hpp>
#include <pmucat/error.hpp>
#include <pmucat/events.hpp>
#include <pmucat/explain.hpp>
#include <pmucat/fit.hpp>
#include <pmucat/group.hpp>
#include <pmucat/list.hpp>
#include <pmucat/machine.hpp>
#include <pmucat/metrics.hpp>
#include <pmucat/notes.hpp>
#include <pmucat/plan.hpp>
#include <pmucat/regions.hpp>
#include <pmucat/tables.hpp>
#include <pmucat/trace.hpp>
