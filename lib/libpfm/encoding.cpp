// The calls that encode.
#include <linux/perf_event.h>
#include <perfmon/pfmlib_perf_event.h>

#include <cstdlib>
#include <cstring>

#include "lib/libpfm/answer.hpp"
#include "lib/libpfm/boundary.hpp"
#include "lib/libpfm/full_name.hpp"
#include "lib/libpfm/registers.hpp"

namespace pmucat::libpfm {
namespace {

constexpr int all_levels = PFM_PLM0 | PFM_PLM1 | PFM_PLM2 | PFM_PLM3 | PFM_PLMH;

/// The caller frees it.
bool hand_out_full_name(const Library& library, const Answer& answer, int os, int levels, char** place) {
  if (place != nullptr) *place = strdup(full_name(library, answer, os, levels).c_str());
  return place == nullptr || *place != nullptr;
}

/// As in libpfm, most fields that the string does not speak of keep the caller's value. `attr` has `size` bytes.
void merge_into(perf_event_attr& attr, std::size_t size, const perf_event_attr& event, const Encoding& encoding) {
  attr.type = event.type;
  attr.config = event.config;
  attr.exclude_user = event.exclude_user;
  attr.exclude_kernel = event.exclude_kernel;
  attr.exclude_hv = event.exclude_hv;
  attr.exclude_host = event.exclude_host;
  attr.exclude_guest = event.exclude_guest;
  attr.pinned = event.pinned;
  // A core PMU ignores the further words of an event that has no use for them. Others filter by them.
  const bool filters = !encoding.core && event.type != PERF_TYPE_SOFTWARE;
  if (filters || event.config1 != 0) attr.config1 = event.config1;
  if (size == PERF_ATTR_SIZE_VER1 && (filters || event.config2 != 0)) attr.config2 = event.config2;
  if (event.bp_type != 0) attr.bp_type = event.bp_type;
  if (event.precise_ip != 0) attr.precise_ip = event.precise_ip;
  if (event.sample_period != 0) {
    attr.sample_period = event.sample_period;
    attr.freq = event.freq;
  }
  if (event.exclude_idle) attr.exclude_idle = 1;
  if (event.exclusive) attr.exclusive = 1;
}

int encode_for_perf(const Library& library, const char* text, int os, int levels, pfm_perf_encode_arg_t* argument) {
  if (!is_valid(argument) || argument->attr == nullptr) return PFM_ERR_INVAL;
  const std::size_t stated = argument->attr->size != 0 ? argument->attr->size : PERF_ATTR_SIZE_VER0;
  if (stated < PERF_ATTR_SIZE_VER0) return PFM_ERR_INVAL;
  Answer answer;
  if (const int status = encode(library, text, levels, answer); status != PFM_SUCCESS) return status;

  // Nothing past `config2` is written.
  const std::size_t size = std::min<std::size_t>(stated, PERF_ATTR_SIZE_VER1);
  const Encoding& encoding = *answer.encoding;
  perf_event_attr event;
  if (const auto done = to_attr(encoding, &event, size); !done) {
    return done.error().code == Code::out_of_range ? PFM_ERR_TOOSMALL : PFM_ERR_NOTSUPP;
  }
  if (!hand_out_full_name(library, answer, os, levels, argument->fstr)) return PFM_ERR_NOMEM;
  merge_into(*argument->attr, size, event, encoding);
  argument->idx = answer.id.index();
  argument->cpu = encoding.cpu ? static_cast<int>(*encoding.cpu) : -1;
  return PFM_SUCCESS;
}

int encode_for_hardware(const Library& library, const char* text, int levels, pfm_pmu_encode_arg_t* argument) {
  if (!is_valid(argument) || (argument->codes == nullptr && argument->count != 0)) return PFM_ERR_INVAL;
  Answer answer;
  if (const int status = encode(library, text, levels, answer); status != PFM_SUCCESS) return status;
  const Registers codes = registers_of(answer);
  if (codes.empty()) return PFM_ERR_ATTR;
  if (argument->codes != nullptr && argument->count < std::ssize(codes)) return PFM_ERR_TOOSMALL;

  std::unique_ptr<std::uint64_t, void (*)(void*)> fresh(nullptr, std::free);
  if (argument->codes == nullptr) fresh.reset(static_cast<std::uint64_t*>(std::calloc(codes.size(), sizeof codes[0])));
  if (argument->codes == nullptr && !fresh) return PFM_ERR_NOMEM;
  if (!hand_out_full_name(library, answer, PFM_OS_NONE, levels, argument->fstr)) return PFM_ERR_NOMEM;
  if (fresh) argument->codes = fresh.release();
  std::ranges::copy(codes, argument->codes);
  argument->count = static_cast<int>(codes.size());
  argument->idx = answer.id.index();
  return PFM_SUCCESS;
}

}  // namespace
}  // namespace pmucat::libpfm

namespace layer = pmucat::libpfm;

pfm_err_t pfm_get_os_event_encoding(const char* str, int dfl_plm, pfm_os_t os, void* args) {
  return layer::with_library([&](auto& library) {
    if (str == nullptr || args == nullptr || (dfl_plm & ~layer::all_levels) != 0) return PFM_ERR_INVAL;
    switch (layer::number_in(os)) {
      case PFM_OS_NONE:
        return layer::encode_for_hardware(library, str, dfl_plm, static_cast<pfm_pmu_encode_arg_t*>(args));
      case PFM_OS_PERF_EVENT:
      case PFM_OS_PERF_EVENT_EXT:
        return layer::encode_for_perf(library, str, layer::number_in(os), dfl_plm,
                                      static_cast<pfm_perf_encode_arg_t*>(args));
      default:
        return PFM_ERR_NOTSUPP;
    }
  });
}

pfm_err_t pfm_get_perf_event_encoding(const char* str, int dfl_plm, perf_event_attr* output, char** fstr, int* idx) {
  pfm_perf_encode_arg_t argument{.attr = output, .fstr = fstr};
  const int status = pfm_get_os_event_encoding(str, dfl_plm, PFM_OS_PERF_EVENT_EXT, &argument);
  if (status == PFM_SUCCESS && idx != nullptr) *idx = argument.idx;
  return status;
}

pfm_err_t pfm_get_event_encoding(const char* str, int dfl_plm, char** fstr, int* idx, uint64_t** codes, int* count) {
  if (codes == nullptr || count == nullptr) return PFM_ERR_INVAL;
  pfm_pmu_encode_arg_t argument{.codes = *codes, .fstr = fstr, .count = *count};
  const int status = pfm_get_os_event_encoding(str, dfl_plm, PFM_OS_NONE, &argument);
  if (status != PFM_SUCCESS) return status;
  *codes = argument.codes;
  *count = argument.count;
  if (idx != nullptr) *idx = argument.idx;
  return PFM_SUCCESS;
}
