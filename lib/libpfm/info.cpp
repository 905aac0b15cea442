// The calls that walk PMUs, events and attributes.
#include "lib/libpfm/boundary.hpp"
#include "lib/libpfm/request.hpp"

namespace pmucat::libpfm {
namespace {

bool is_os(int os) { return os >= PFM_OS_NONE && os < PFM_OS_MAX; }

std::vector<const Modifier*> modifiers_for(EventId id, int os) {
  std::vector<const Modifier*> shown = id.event().modifiers;
  std::erase_if(shown, [&](const Modifier* modifier) {
    const std::string_view name = modifier->name;
    if (name == "h" && !id.pmu->has_hypervisor_level) return true;
    if (os == PFM_OS_NONE) return !modifier->of_hardware && name != "u" && name != "k";
    return os == PFM_OS_PERF_EVENT && modifier->extended;
  });
  return shown;
}

int pmu_info(const Library& library, int number, pfm_pmu_info_t* info) {
  if (number < 0 || number >= std::max<int>(pmu_numbers, PFM_PMU_MAX) || !is_valid(info)) return PFM_ERR_INVAL;
  const Pmu* pmu = library.pmu_numbered(number);
  if (pmu == nullptr) return PFM_ERR_NOTSUPP;
  const bool core = pmu->kind == PmuKind::core;
  *info = {.name = pmu->name.c_str(),
           .desc = pmu->description.c_str(),
           .size = sizeof *info,
           .pmu = static_cast<pfm_pmu_t>(number),
           .type = core ? PFM_PMU_TYPE_CORE : PFM_PMU_TYPE_OS_GENERIC,
           .first_event = -1,
           .max_encoding = core ? 2 : 1};
  info->is_present = pmu->present;
  info->is_dfl = core && pmu->present;
  // Every client asks for all PMUs when it starts, so those that it cannot use are not listed.
  if (!library.is_usable(*pmu)) return PFM_SUCCESS;
  const EventTable& table = pmu->table();
  info->nevents = static_cast<int>(table.events.size());
  if (!table.events.empty()) info->first_event = EventId{pmu, 0}.index();
  info->num_cntrs = table.general_counters;
  info->num_fixed_cntrs = table.fixed_counters;
  return PFM_SUCCESS;
}

int event_info(EventId id, int os, pfm_event_info_t* info) {
  if (id.pmu == nullptr || !is_os(os) || !is_valid(info)) return PFM_ERR_INVAL;
  const Event& event = id.event();
  *info = {.name = event.name.c_str(),
           .desc = event.description.c_str(),
           .equiv = event.equivalent.empty() ? nullptr : event.equivalent.c_str(),
           .size = sizeof *info,
           .code = event.code,
           .pmu = static_cast<pfm_pmu_t>(id.pmu->number),
           .dtype = PFM_DTYPE_UINT64,
           .idx = id.index(),
           .nattrs = static_cast<int>(event.umasks.size() + modifiers_for(id, os).size())};
  info->is_precise = event.precise;
  return PFM_SUCCESS;
}

/// An event's attributes are its umasks, then its modifiers.
int attribute_info(EventId id, int place, int os, pfm_event_attr_info_t* info) {
  if (id.pmu == nullptr || !is_os(os) || !is_valid(info)) return PFM_ERR_INVAL;
  const std::vector<Umask>& umasks = id.event().umasks;
  const std::vector<const Modifier*> modifiers = modifiers_for(id, os);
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
  info->name = modifier.name;
  info->desc = modifier.description;
  info->type = modifier.takes_number ? PFM_ATTR_MOD_INTEGER : PFM_ATTR_MOD_BOOL;
  if (!modifier.of_hardware && os != PFM_OS_NONE) info->ctrl = PFM_ATTR_CTRL_PERF_EVENT;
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
      [&](auto& library) { return layer::event_info(library.event_at(idx), layer::number_in(os), output); });
}

pfm_err_t pfm_get_event_attr_info(int eidx, int aidx, pfm_os_t os, pfm_event_attr_info_t* output) {
  return layer::with_library(
      [&](auto& library) { return layer::attribute_info(library.event_at(eidx), aidx, layer::number_in(os), output); });
}

int pfm_get_event_next(int idx) {
  const int next = layer::with_library([&](auto& library) {
    return library.event_at(idx).pmu != nullptr && library.event_at(idx + 1).pmu != nullptr ? idx + 1 : -1;
  });
  return std::max(next, -1);
}

int pfm_find_event(const char* str) {
  return layer::with_library([&](auto& library) {
    if (str == nullptr) return PFM_ERR_INVAL;
    // An event is found even if it cannot be counted without a umask.
    const layer::Answer answer = layer::encode(library, str, PFM_PLM3);
    return answer.status == PFM_SUCCESS || answer.status == PFM_ERR_UMASK ? answer.id.index() : answer.status;
  });
}
