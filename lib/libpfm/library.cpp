#include "lib/libpfm/library.hpp"

#include <algorithm>
#include <forward_list>
#include <mutex>

namespace pmucat::libpfm {
namespace {

std::string_view without_number(std::string_view name) {
  return name.substr(0, name.find_last_not_of("0123456789") + 1);
}

bool have_same_events(const PmuFacts& left, const PmuFacts& right) {
  return left.kind == PmuKind::uncore && left.present == right.present && left.model == right.model &&
         without_number(left.name) == without_number(right.name);
}

}  // namespace

const Library* Library::get(const Settings& settings) {
  static std::mutex mutex;
  static auto* const all = new std::forward_list<Library>;
  const std::lock_guard lock(mutex);
  if (const auto made = std::ranges::find(*all, settings, &Library::settings); made != all->end()) return &*made;
  const auto host = open_machine("");
  auto pmus = host ? list_pmus(*host, settings.forced_pmu) : std::nullopt;
  return pmus ? &all->emplace_front(settings, *std::move(pmus)) : nullptr;
}

Library::Library(Settings from, std::vector<PmuFacts> all) : settings(std::move(from)) {
  const Pmu* first = nullptr;
  for (PmuFacts& facts : all) {
    if (first != nullptr && !have_same_events(*first, facts)) first = nullptr;
    const Pmu& pmu = pmus_.emplace_back(std::move(facts), first);
    if (first == nullptr) first = &pmu;
    by_number_[pmu.number] = &pmu;
    if (pmu.kind == PmuKind::generic) generic_ = &pmu;
    if (pmu.kind == PmuKind::raw) raw_ = &pmu;
    if (!pmu.present) continue;
    present_.push_back(&pmu);
    kernel_pmus_.push_back(&pmu == generic_ || &pmu == raw_ ? nullptr : find_kernel_pmu(pmu.system(), pmu));
  }
}

const Pmu* Library::pmu_numbered(int number) const {
  const auto found = by_number_.find(number);
  return found != by_number_.end() ? found->second : nullptr;
}

const Pmu* Library::pmu_named(std::string_view name) const {
  if (!name.empty() && catalog::same_name(core().model, name)) return &core();
  const auto found = std::ranges::find_if(pmus_, [&](const Pmu& pmu) { return catalog::same_name(pmu.name, name); });
  return found != pmus_.end() && is_usable(*found) ? &*found : nullptr;
}

const Pmu* Library::pmu_for(const machine::Pmu* kernel_pmu) const {
  const auto found = std::ranges::find(kernel_pmus_, kernel_pmu);
  return kernel_pmu != nullptr && found != kernel_pmus_.end() ? present_[found - kernel_pmus_.begin()] : nullptr;
}

EventId Library::event_at(int index) const {
  const EventId id{pmu_numbered(index >> EventId::place_bits), index & ((1 << EventId::place_bits) - 1)};
  return id.pmu != nullptr && id.pmu->event_at(id.place) != nullptr ? id : EventId{};
}

}  // namespace pmucat::libpfm
