// What pfm_initialize sets up. It never changes afterwards, so any thread may use it.
#pragma once

#include <deque>
#include <string>

#include "lib/libpfm/pmu.hpp"

namespace pmucat::libpfm {

/// PFM_PMU_MAX of libpfm 4.13.
inline constexpr int pmu_numbers = 517;

struct Settings {
  std::string forced_pmu;        ///< LIBPFM_FORCE_PMU
  bool encode_inactive = false;  ///< LIBPFM_ENCODE_INACTIVE

  friend bool operator==(const Settings&, const Settings&) = default;
};

/// An event of a PMU. Its index, as clients see it, is the PMU's number above the event's place.
struct EventId {
  const Pmu* pmu = nullptr;
  int place = 0;

  static constexpr int place_bits = 21;
  [[nodiscard]] int index() const { return pmu->number << place_bits | place; }
  [[nodiscard]] const Event& event() const { return pmu->table().events[place]; }
};

class Library {
 public:
  /// The library for these settings; null if they force a PMU that is not known. It is never destroyed, since clients
  /// keep the strings that it hands out.
  [[nodiscard]] static const Library* get(const Settings& settings);

  Library(Settings from, const Machine& host, const Machine& core);

  /// The one default core PMU, `perf` and `perf_raw`, then the core PMUs of other CPUs.
  [[nodiscard]] const std::deque<Pmu>& pmus() const { return pmus_; }
  [[nodiscard]] const Pmu& core() const { return pmus_[0]; }
  [[nodiscard]] const Pmu& raw() const { return pmus_[2]; }
  [[nodiscard]] bool is_usable(const Pmu& pmu) const { return pmu.present || settings.encode_inactive; }

  /// Null if there is none.
  [[nodiscard]] const Pmu* pmu_numbered(int number) const;
  /// Its PMU is null if the index is not valid.
  [[nodiscard]] EventId event_at(int index) const;

  const Settings settings;

 private:
  std::deque<Pmu> pmus_;
};

}  // namespace pmucat::libpfm
