// What pfm_initialize sets up. It never changes afterwards, so any thread may use it.
#pragma once

#include <deque>
#include <map>
#include <string>

#include "lib/libpfm/pmu.hpp"

#include <optional>
#include <string_view>
#include <vector>

namespace pmucat::libpfm {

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
  [[nodiscard]] const Event& event() const { return *pmu->event_at(place); }
};

class Library {
 public:
  /// The library for these settings; null if they force a PMU that is not known. It is never destroyed, since clients
  /// keep the strings that it hands out.
  [[nodiscard]] static const Library* get(const Settings& settings);

  Library(Settings from, std::vector<PmuFacts> all);

  /// In the order in which a name with no prefix is looked for.
  [[nodiscard]] const std::vector<const Pmu*>& present() const { return present_; }
  /// The one default core PMU.
  [[nodiscard]] const Pmu& core() const { return *present_.front(); }
  [[nodiscard]] const Pmu& generic() const { return *generic_; }
  [[nodiscard]] const Pmu& raw() const { return *raw_; }
  /// This host, whatever PMU is forced.
  [[nodiscard]] const machine::System& host() const { return generic_->system(); }
  [[nodiscard]] bool is_usable(const Pmu& pmu) const { return pmu.present || settings.encode_inactive; }
  [[nodiscard]] int last_number() const { return by_number_.rbegin()->first; }

  // Each is null if there is none.
  [[nodiscard]] const Pmu* pmu_numbered(int number) const;
  /// Takes any case, and leaves out those that are not usable. The default PMU also goes by its model's name.
  [[nodiscard]] const Pmu* pmu_named(std::string_view name) const;
  /// The present PMU that stands for one of the kernel's.
  [[nodiscard]] const Pmu* pmu_for(const machine::Pmu* kernel_pmu) const;

  /// Its PMU is null if the index is not valid.
  [[nodiscard]] EventId event_at(int index) const;

  const Settings settings;

 private:
  std::deque<Pmu> pmus_;
  std::map<int, const Pmu*> by_number_;
  std::vector<const Pmu*> present_;
  std::vector<const machine::Pmu*> kernel_pmus_;  ///< For each of `present_`
  const Pmu* generic_ = nullptr;
  const Pmu* raw_ = nullptr;
};

// Which PMUs there are, and which of them are present.

/// The present ones come first: the default core PMU, other core PMUs, `perf`, `perf_raw`, then uncore PMUs.
/// `forced` is the name in LIBPFM_FORCE_PMU, or empty. Gives nothing if that names no PMU and no CPU.
[[nodiscard]] std::optional<std::vector<PmuFacts>> list_pmus(const Machine& host, std::string_view forced);

}  // namespace pmucat::libpfm
