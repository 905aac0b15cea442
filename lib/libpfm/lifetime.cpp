// Starting and stopping, and the calls that need neither.
#include <atomic>
#include <cstdlib>
#include <exception>
#include <string_view>

#include "catalog/text.hpp"
#include "lib/libpfm/boundary.hpp"

namespace pmucat::libpfm {
namespace {

constinit std::atomic<const Library*> current{nullptr};

/// After dlopen, a thread's first exception makes the loader allocate the C++ runtime's state, and abort if it cannot.
/// This has the thread that loads the library do so now, and not when memory has run out.
[[gnu::constructor]] void prepare_to_throw() { [[maybe_unused]] const volatile int count = std::uncaught_exceptions(); }

/// A set-user-ID program ignores the variables, so that its caller cannot choose what it counts.
Settings settings_from_environment() {
  const char* forced = secure_getenv("LIBPFM_FORCE_PMU");
  const char* inactive = secure_getenv("LIBPFM_ENCODE_INACTIVE");
  // libpfm allows a PMU's own options after a comma.
  const std::string_view name = forced != nullptr ? forced : "";
  return {std::string(catalog::trimmed(name.substr(0, name.find(',')))),
          inactive != nullptr && std::string_view(inactive) != "0"};
}

}  // namespace

const Library* current_library() { return current.load(); }

}  // namespace pmucat::libpfm

namespace layer = pmucat::libpfm;

pfm_err_t pfm_initialize() {
  return layer::without_exceptions([] {
    if (layer::current_library() != nullptr) return PFM_SUCCESS;
    const layer::Library* library = layer::Library::get(layer::settings_from_environment());
    if (library == nullptr) return PFM_ERR_NOTSUPP;
    layer::current = library;
    return PFM_SUCCESS;
  });
}

void pfm_terminate() { layer::current = nullptr; }

int pfm_get_version() { return LIBPFM_VERSION; }

const char* pfm_strerror(int code) {
  // In the order of the error numbers, from 0 down.
  static constexpr char messages[][48] = {
      "success",
      "not supported",
      "invalid parameters",
      "pfmlib not initialized",
      "event not found",
      "invalid combination of model specific features",
      "invalid or missing unit mask",
      "out of memory",
      "invalid event attribute",
      "invalid event attribute value",
      "attribute value already set",
      "too many parameters",
      "parameter is too small",
  };
  return code <= 0 && code > -std::ssize(messages) ? messages[-code] : "unknown error code";
}

// The tables are checked when they are built, so it is enough that the PMU's events can be listed.
pfm_err_t pfm_pmu_validate(pfm_pmu_t pmu_id, FILE* fp) {
  return layer::with_library([&](auto& library) {
    const layer::Pmu* pmu = library.pmu_numbered(layer::number_in(pmu_id));
    return fp != nullptr && pmu != nullptr && pmu->event_count() > 0 ? PFM_SUCCESS : PFM_ERR_INVAL;
  });
}
