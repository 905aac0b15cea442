#include "lib/libpfm/registers.hpp"

namespace pmucat::libpfm {
namespace {

constexpr std::uint64_t bit(int place, bool set = true) { return std::uint64_t{set} << place; }

constexpr std::uint64_t x86_interrupt_and_enable = bit(20) | bit(22);

std::uint64_t x86_core_bits(const Encoding& encoding, bool amd) {
  const std::uint64_t guest_or_host_only = bit(40, encoding.exclude_host) | bit(41, !encoding.exclude_hv);
  return x86_interrupt_and_enable | bit(16, !encoding.exclude_user) | bit(17, !encoding.exclude_kernel) |
         (amd ? guest_or_host_only : 0);
}

/// Those of PMEVTYPER, as Linux's driver sets them. libpfm swaps the first two, and inverts the third.
std::uint64_t arm_core_bits(const Encoding& encoding) {
  return bit(31, encoding.exclude_kernel) | bit(30, encoding.exclude_user) | bit(27, !encoding.exclude_hv);
}

/// The bits of the event-select register that perf_event leaves to the kernel.
std::uint64_t control_bits(const Answer& answer, std::optional<catalog::Arch> arch) {
  const Encoding& encoding = *answer.encoding;
  const Pmu& pmu = *answer.id.pmu;
  if (pmu.kind == PmuKind::core && arch == catalog::Arch::x86)
    return x86_core_bits(encoding, pmu.levels == Levels::all);
  if (has_level_bits(pmu) && arch == catalog::Arch::arm64) return arm_core_bits(encoding);
  if (pmu.kind != PmuKind::uncore) return 0;
  // libpfm enables only the uncore counters whose register is laid out like a core's.
  const bool like_core = encoding.source.pmu->layout().find("cmask") != nullptr || encoding.pmu.starts_with("amd_");
  return like_core ? x86_interrupt_and_enable : 0;
}

/// Modifiers that leave everything as it is, such as `u=1:k=1` or `mg=0:mh=1`, need no bits.
bool needs_perf_event(const Answer& answer, std::optional<catalog::Arch> arch) {
  const Encoding& encoding = *answer.encoding;
  const Pmu& pmu = *answer.id.pmu;
  const bool has_guest_bit = has_level_bits(pmu) && arch == catalog::Arch::x86 && pmu.levels == Levels::all;
  const bool leaves_out_level = encoding.levels_named && (encoding.exclude_user || encoding.exclude_kernel);
  const bool counts_guests = encoding.modes_named && !encoding.exclude_guest;
  return encoding.sample_period != 0 || encoding.precise_ip != 0 || encoding.cpu || encoding.pinned ||
         encoding.exclusive || encoding.exclude_idle || (leaves_out_level && !has_level_bits(pmu)) ||
         (counts_guests && !(has_guest_bit && encoding.exclude_host));
}

}  // namespace

bool has_level_bits(const Pmu& pmu) {
  const std::optional<catalog::Arch> arch = pmu.system().arch();
  return pmu.kind == PmuKind::core && !pmu.refuses_exclusion &&
         (arch == catalog::Arch::x86 || arch == catalog::Arch::arm64);
}

Registers registers_of(const Answer& answer) {
  const Encoding& encoding = *answer.encoding;
  const std::optional<catalog::Arch> arch = answer.id.pmu->system().arch();
  if (needs_perf_event(answer, arch)) return {};
  Registers registers{encoding.config[0] | control_bits(answer, arch), encoding.config[1], encoding.config[2]};
  if (answer.id.pmu->kind == PmuKind::uncore && encoding.config[2] == 0) {
    // The kernel has a box's two filter registers in one word.
    registers[1] = encoding.config[1] & 0xffff'ffff;
    registers[2] = encoding.config[1] >> 32;
  }
  while (registers.size() > 1 && registers.back() == 0) registers.pop_back();
  return registers;
}

}  // namespace pmucat::libpfm
