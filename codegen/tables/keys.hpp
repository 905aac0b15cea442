// The keys of an event, by what they do.
#pragma once

#include <string_view>

namespace pmucat::codegen {

struct FieldKey {
  char key[12];
  char fields[24];  ///< Space-separated names that drivers have for the field
};

/// Keys whose value goes into one field as it is.
inline constexpr FieldKey field_keys[] = {
    {"ConfigCode", "config"},
    {"EventidCode", "eventid"},
    {"NodeType", "type"},
    {"EdgeDetect", "edge"},
    {"AnyThread", "any"},
    {"Invert", "inv"},
    {"Equal", "eq"},
    {"CounterMask", "cmask thresh threshold"},
    {"PortMask", "ch_mask"},
    {"FCMask", "fc_mask"},
    {"RdWrMask", "rdwrmask"},
    {"EnAllCores", "enallcores"},
    {"SliceId", "sliceid"},
    {"EnAllSlices", "enallslices"},
    {"ThreadMask", "threadmask"},
};

/// The other keys that the catalogue is made from.
inline constexpr std::string_view used_keys =
    "EventName EventCode UMask Unit Counter SampleAfterValue MSRIndex MSRValue Deprecated Enumerated UMaskExt UMask2 "
    "ExtSel Filter FILTER_VALUE CounterType CounterHTOff PEBS Precise CollectPEBSRecord ScaleUnit Compat "
    "ProgrammingRestriction UMaskGroup Errata";

/// Prose, and keys that are known to have no bearing on an encoding. The importer leaves them out.
inline constexpr std::string_view unused_keys =
    "BriefDescription PublicDescription BriefDescript6ion PublicDescrition Description PerPkg Data_LA Offcore "
    "Offmodule ELLC TakenAlone PEBScounters PDISTCounter PDIR_COUNTER PRECISE_STORE L1_Hit_Indication Speculative "
    "Experimental AggregationMode RetirementLatencyMean RetirementLatencyMin RetirementLatencyMax DefaultShowEvents "
    "MetricName MetricExpr MetricGroup MetricThreshold MetricConstraint MetricgroupNoGroup DefaultMetricgroupName";

}  // namespace pmucat::codegen
