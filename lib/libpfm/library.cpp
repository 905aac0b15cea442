#include "lib/libpfm/library.hpp"

#include <algorithm>
#include <forward_list>

namespace pmucat::libpfm {
namespace {

/// Names and numbers are libpfm's ABI. The numbers are written out, since older headers lack the later constants.
struct KnownPmu {
  char name[20];
  int number;
};

constexpr KnownPmu intel_pmus[] = {
    {"atom", 14},   {"nhm", 15},  {"nhm_ex", 16},  {"wsm", 52},  {"wsm_dp", 53}, {"snb", 68},
    {"snb_ep", 71}, {"ivb", 74},  {"ivb_ep", 103}, {"hsw", 104}, {"slm", 111},   {"hsw_ep", 154},
    {"bdw", 155},   {"skl", 200}, {"bdw_ep", 201}, {"glm", 202}, {"knl", 203},   {"skx", 319},
    {"knm", 371},   {"clx", 437}, {"tmt", 446},    {"icl", 447}, {"icx", 453},   {"spr", 512},
};
constexpr KnownPmu other_pmus[] = {
    {"amd64_fam17h_zen1", 444},
    {"amd64_fam17h", 317},
    {"amd64_fam17h_zen2", 445},
    {"amd64_fam19h_zen3", 450},
    {"amd64_fam19h_zen4", 514},
    {"arm_ac53", 152},
    {"arm_ac57", 151},
    {"arm_xgene", 156},
    {"arm_thunderx2", 436},
    {"arm_a64fx", 448},
    {"arm_n1", 449},
    {"arm_n2", 454},
    {"arm_kunpeng", 455},
    {"arm_v1", 515},
    {"arm_v2", 516},
    {"power8", 109},
    {"power9", 268},
    {"power10", 513},
    {"cpum_cf", 101},
};
constexpr int generic_number = 51;
constexpr int raw_number = 114;
/// A CPU that libpfm does not know takes the number of PFM_PMU_AMD64, which no PMU has any more. Clients look no
/// further than their own PFM_PMU_MAX, so a new number would not be found.
constexpr int spare_number = 5;

Result<Machine> open_machine(std::string_view cpu) {
  return Machine::open({.cpu = std::string(cpu), .dialect = Dialect::libpfm});
}

std::vector<PmuFacts> known_pmus() {
  std::vector<PmuFacts> all;
  for (const auto& [name, number] : intel_pmus) all.push_back({number, name, PmuKind::core, false, false});
  for (const auto& [name, number] : other_pmus) all.push_back({number, name});
  return all;
}

PmuFacts default_pmu(const Machine& machine, std::string_view forced) {
  const std::vector<PmuFacts> all = known_pmus();
  auto known = std::ranges::find(all, upper_case(forced), [](const PmuFacts& pmu) { return upper_case(pmu.name); });
  // A Machine for one model takes just the prefixes that name that model.
  if (const auto model = open_machine(machine.model()); known == all.end() && !machine.model().empty() && model) {
    known =
        std::ranges::find_if(all, [&](const PmuFacts& pmu) { return model->encode(pmu.name + "::cs").has_value(); });
  }
  PmuFacts facts{spare_number, std::string(machine.model().empty() ? "cpu" : machine.model())};
  if (known != all.end()) facts = *known;
  facts.present = true;
  return facts;
}

}  // namespace

const Library* Library::get(const Settings& settings) {
  static std::mutex mutex;
  static auto* const all = new std::forward_list<Library>;
  const std::lock_guard lock(mutex);
  if (const auto made = std::ranges::find(*all, settings, &Library::settings); made != all->end()) return &*made;
  const auto host = open_machine("");
  const auto core = settings.forced_pmu.empty() ? host : open_machine(settings.forced_pmu);
  return host && core ? &all->emplace_front(settings, *host, *core) : nullptr;
}

Library::Library(Settings from, const Machine& host, const Machine& core) : settings(std::move(from)) {
  pmus_.emplace_back(default_pmu(core, settings.forced_pmu), core);
  pmus_.emplace_back(PmuFacts{generic_number, "perf", PmuKind::generic, true}, host);
  pmus_.emplace_back(PmuFacts{raw_number, "perf_raw", PmuKind::raw, true}, host);
  for (PmuFacts& facts : known_pmus()) {
    if (facts.number == pmus_.front().number) continue;
    // A build with PMUCAT_MODELS lacks some.
    if (auto machine = open_machine(facts.name)) pmus_.emplace_back(std::move(facts), *std::move(machine));
  }
}

const Pmu* Library::pmu_numbered(int number) const {
  const auto found = std::ranges::find(pmus_, number, &Pmu::number);
  return found != pmus_.end() ? &*found : nullptr;
}

EventId Library::event_at(int index) const {
  const EventId id{pmu_numbered(index >> EventId::place_bits), index & ((1 << EventId::place_bits) - 1)};
  return id.pmu != nullptr && id.place < std::ssize(id.pmu->table().events) ? id : EventId{};
}

}  // namespace pmucat::libpfm
