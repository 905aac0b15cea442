// The calls that walk PMUs, events and attributes.
#include "lib/libpfm/answer.hpp"
#include "lib/libpfm/boundary.hpp"
#include "lib/libpfm/modifiers.hpp"
#include "lib/libpfm/registers.hpp"

namespace pmucat::libpfm {
namespace {

bool is_os(int os) { return os >= PFM_OS_NONE && os < PFM_OS_MAX; }

pfm_pmu_type_t type_of(const Pmu& pmu) {
  if (pmu.kind == PmuKind::core && !pmu.passes_as_generic) return PFM_PMU_TYPE_CORE;
  return pmu.kind == PmuKind::uncore ? PFM_PMU_TYPE_UNCORE : PFM_PMU_TYPE_OS_GENERIC;
}

int pmu_info(const Library& library, int number, pfm_pmu_info_t* info) {
  if (number < 0 || number > std::max(library.last_number(), PFM_PMU_MAX - 1) || !is_valid(info)) return PFM_ERR_INVAL;
  const Pmu* pmu = library.pmu_numbered(number);
  if (pmu == nullptr) return PFM_ERR_NOTSUPP;
  const int events = pmu->event_count();
  *info = {.name = pmu->name.c_str(),
           .desc = pmu->description.c_str(),
           .size = sizeof *info,
           .type = type_of(*pmu),
           .nevents = events,
           .first_event = events > 0 ? EventId{pmu, 0}.index() : -1,
           .max_encoding = pmu == &library.generic() || pmu == &library.raw() ? 1 : most_registers,
           .num_cntrs = pmu->general_counters,
           .num_fixed_cntrs = pmu->fixed_counters};
  set_number(info->pmu, number);
  info->is_present = pmu->present;
  info->is_dfl = pmu == &library.core();
  return PFM_SUCCESS;
}

int event_info(const Library& library, int index, int os, pfm_event_info_t* info) {
  const EventId id = library.event_at(index);
  if (id.pmu == nullptr || !is_os(os) || !is_valid(info)) return PFM_ERR_INVAL;
  const Event& event = id.event();
  *info = {.name = event.name.c_str(),
           .desc = event.description.c_str(),
           .equiv = event.equivalent.empty() ? nullptr : event.equivalent.c_str(),
           .size = sizeof *info,
           .code = event.code,
           .dtype = PFM_DTYPE_UINT64,
           .idx = id.index(),
           .nattrs = static_cast<int>(event.umasks.size() + modifiers_of(id, os).size())};
  set_number(info->pmu, id.pmu->number);
  info->is_precise = event.precise;
  return PFM_SUCCESS;
}

/// An event's attributes are its umasks, then its modifiers.
int attribute_info(const Library& library, int index, int place, int os, pfm_event_attr_info_t* info) {
  const EventId id = library.event_at(index);
  if (id.pmu == nullptr || !is_os(os) || !is_valid(info)) return PFM_ERR_INVAL;
  const std::vector<Umask>& umasks = id.event().umasks;
  const std::vector<const Modifier*> modifiers =
      place < std::ssize(umasks) ? std::vector<const Modifier*>() : modifiers_of(id, os);
  if (place < 0 || place >= std::ssize(umasks) + std::ssize(modifiers)) return PFM_ERR_INVAL;
  *info = {.size = sizeof *info, .type = PFM_ATTR_UMASK, .idx = place, .ctrl = PFM_ATTR_CTRL_PMU};
  if (place < std::ssize(umasks)) {
    const Umask& umask = umasks[place];
    info->name = umask.name.c_str();
    info->desc = umask.description.c_str();
    info->code = umask.code;
    info->is_dfl = umask.is_default;
    info->is_precise = umask.precise;
    return PFM_SUCCESS;
  }
  const Modifier& modifier = *modifiers[place - umasks.size()];
  info->name = modifier.key;
  info->desc = modifier.description;
  info->type = takes_number(modifier, *id.pmu) ? PFM_ATTR_MOD_INTEGER : PFM_ATTR_MOD_BOOL;
  if (sets_attr(modifier) && os != PFM_OS_NONE) info->ctrl = PFM_ATTR_CTRL_PERF_EVENT;
  return PFM_SUCCESS;
}

}  // namespace
}  // namespace pmucat::libpfm

namespace layer = pmucat::libpfm;

pfm_err_t pfm_get_pmu_info(pfm_pmu_t pmu, pfm_pmu_info_t* output) {
  return layer::with_library([&](auto& library) { return layer::pmu_info(library, layer::number_in(pmu), output); });
}

pfm_err_t pfm_get_event_info(int idx, pfm_os_t os, pfm_event_info_t* output) {
  return layer::with_library(
      [&](auto& library) { return layer::event_info(library, idx, layer::number_in(os), output); });
}

pfm_err_t pfm_get_event_attr_info(int eidx, int aidx, pfm_os_t os, pfm_event_attr_info_t* output) {
  return layer::with_library(
      [&](auto& library) { return layer::attribute_info(library, eidx, aidx, layer::number_in(os), output); });
}

int pfm_get_event_next(int idx) {
  const int next = layer::with_library([&](auto& library) {
    const layer::EventId id = library.event_at(idx);
    return id.pmu != nullptr && id.place + 1 < id.pmu->event_count() ? idx + 1 : -1;
  });
  return std::max(next, -1);
}

int pfm_find_event(const char* str) {
  return layer::with_library([&](auto& library) {
    if (str == nullptr) return PFM_ERR_INVAL;
    // An event is found even if it cannot be counted without a umask.
    layer::Answer answer;
    const int status = layer::encode(library, str, PFM_PLM3, answer);
    return status == PFM_SUCCESS || status == PFM_ERR_UMASK ? answer.id.index() : status;
  });
}
