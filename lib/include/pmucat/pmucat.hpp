// The C++ API.
#pragma once

#include <pmucat/encoding.hpp>
#include <pmucat/error.hpp>
#include <pmucat/explain.hpp>
#include <pmucat/group.hpp>
#include <pmucat/machine.hpp>
#include <pmucat/tables.hpp>
#include <pmucat/trace.hpp>
