// What the driver programs for each event. The event is encoded from the VM's sysfs and opened with a bare system call.
// The expected bits are the catalogue's, from a Machine that reads no sysfs.
#include <gmock/gmock.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <pmucat/list.hpp>
#include <pmucat/notes.hpp>

#include <algorithm>
#include <bit>
#include <cstring>
#include <iostream>
#include <map>
#include <sstream>

#include "tests/vm/x86/known_differences.hpp"
#include "tests/vm/x86/vm.hpp"

namespace pmucat::test {
namespace {

// Bits of an event-select register.
constexpr std::uint64_t user_bit = 1 << 16;
constexpr std::uint64_t kernel_bit = 1 << 17;
constexpr std::uint64_t interrupt_bit = 1 << 20;
constexpr std::uint64_t any_thread_bit = 1 << 21;
constexpr std::uint64_t enable_bit = 1 << 22;
constexpr std::uint64_t umc_enable_bit = 1U << 31;

std::string hex(std::uint64_t value) {
  std::ostringstream text;
  text << std::hex << std::showbase << value;
  return text.str();
}

/// The one counter that is running, as the driver left its registers.
struct Programmed {
  bool fixed = false;
  unsigned counter = 0;
  std::uint64_t select = 0;  ///< For a fixed counter, only the bits for user, kernel and any thread
};

std::optional<Programmed> running_counter(std::string_view pmu, bool amd) {
  struct Bank {
    unsigned first, stride, count;
    std::uint64_t enable;
  };
  Bank bank = amd ? Bank{0xc001'0200, 2, 6, enable_bit} : Bank{0x186, 1, 10, enable_bit};
  if (pmu == "amd_l3") bank = {0xc001'0230, 2, 6, enable_bit};
  if (pmu == "amd_df") bank = {0xc001'0240, 2, 16, enable_bit};
  if (pmu.starts_with("amd_umc")) bank = {0xc001'0800, 2, 64, umc_enable_bit};
  for (unsigned i = 0; i < bank.count; ++i) {
    const std::uint64_t select = simpmu(SIMPMU_MSR, bank.first + i * bank.stride);
    if ((select & bank.enable) != 0) return Programmed{.counter = i, .select = select & ~(bank.enable | interrupt_bit)};
  }

  // Each fixed counter has four bits: kernel, user, any thread and interrupt.
  const auto controls = static_cast<std::uint32_t>(simpmu(SIMPMU_MSR, 0x38d));
  if (controls == 0) return std::nullopt;
  const auto counter = static_cast<unsigned>(std::countr_zero(controls)) / 4;
  const std::uint32_t bits = controls >> 4 * counter;
  return Programmed{
      true, counter,
      ((bits & 1) != 0 ? kernel_bit : 0) | ((bits & 2) != 0 ? user_bit : 0) | ((bits & 4) != 0 ? any_thread_bit : 0)};
}

/// The values of Intel's registers for offcore and off-module responses, load latency, the front end and snoops.
std::vector<std::uint64_t> extra_registers() {
  std::vector<std::uint64_t> values;
  for (const unsigned number : {0x1a6U, 0x1a7U, 0x3e0U, 0x3e1U, 0x3e2U, 0x3e3U, 0x3f6U, 0x3f7U, 0x1328U, 0x1329U}) {
    values.push_back(simpmu(SIMPMU_MSR, number));
  }
  return values;
}

struct Outcome {
  std::string failure;  ///< Empty if the event opened and counted
  std::optional<Programmed> programmed;
  std::vector<std::uint64_t> extra;
};

class Driver : public testing::Test {
 protected:
  Driver() {
    simpmu(SIMPMU_CLOCK, 0);
    // While one event is open, the driver need not set up its buffers again for each of the others.
    idle_event_ = open(host_.encode_all("instructions").value().front(), -1);
  }
  ~Driver() override { close(idle_event_); }

  static int open(const Encoding& encoding, int leader) {
    perf_event_attr attr = to_attr(encoding).value();
    attr.disabled = leader < 0;
    return static_cast<int>(encoding.cpu_wide ? syscall(SYS_perf_event_open, &attr, -1, sched_getcpu(), leader, 0)
                                              : syscall(SYS_perf_event_open, &attr, 0, -1, leader, 0));
  }

  /// Opens the event on a CPU of its PMU, and lets the simulated PMU count some work.
  [[nodiscard]] Outcome run(const Encoding& encoding, const Encoding* leader = nullptr) const {
    cpu_set_t cpus{};
    CPU_SET(encoding.cpus.empty() ? 0 : std::stoul(std::string(encoding.cpus)), &cpus);
    EXPECT_EQ(sched_setaffinity(0, sizeof cpus, &cpus), 0);

    Outcome outcome;
    const int leader_fd = leader != nullptr ? open(*leader, -1) : -1;
    const int fd = open(encoding, leader_fd);
    if (fd < 0) {
      outcome.failure = std::string("does not open: ") + std::strerror(errno);
    } else {
      ioctl(leader != nullptr ? leader_fd : fd, PERF_EVENT_IOC_ENABLE, 0);
      simpmu(encoding.exclude_user ? SIMPMU_KERNEL_WORK : SIMPMU_USER_WORK, 1000);
      outcome.programmed = running_counter(encoding.pmu, host_.cpu().starts_with("AuthenticAMD"));
      if (encoding.config[1] != 0) outcome.extra = extra_registers();
      std::uint64_t count = 0;
      if (read(fd, &count, sizeof count) != sizeof count || count == 0) outcome.failure = "opens, but does not count";
      close(fd);
    }
    if (leader_fd >= 0) close(leader_fd);
    return outcome;
  }

  /// How the driver differs from what pmucat says of one event; empty if it does not.
  [[nodiscard]] std::string difference(const std::string& text, const EventInfo& event) const;

  /// Expects no difference for any of the events, and prints how many there were.
  void expect_agreement(const std::vector<EventInfo>& events) const;

  Machine host_ = Machine::open().value();
  Machine catalogue_ = Machine::open({.cpu = std::string(host_.cpu())}).value();
  int idle_event_ = -1;
};

/// The two codes that may stand for each fixed counter: the event's own, and a made-up one that only the driver knows.
constexpr std::array<std::array<std::uint64_t, 2>, 7> fixed_codes{
    {{0xc0, 0x100}, {0x3c, 0x200}, {0x13c, 0x300}, {0x1a4, 0x400}, {0x73, 0x500}, {0x19c, 0x600}, {0x2c2, 0x700}}};

/// The driver of amd_l3 counts on every core and slice unless the event names some.
constexpr std::uint64_t l3_default_masks = ~std::uint64_t{0} << 46;

std::string wrong_bits(const Encoding& wanted, const Outcome& outcome) {
  if (!outcome.programmed) return "no counter is running";
  const auto [fixed, counter, select] = *outcome.programmed;
  const std::uint64_t levels =
      !wanted.core ? 0 : (wanted.exclude_user ? 0 : user_bit) | (wanted.exclude_kernel ? 0 : kernel_bit);
  const std::uint64_t bits = wanted.config[0] | levels;
  if (fixed) {
    const auto [own, made_up] = fixed_codes.at(counter);
    if (bits != (select | own) && bits != (select | made_up)) {
      return hex(wanted.config[0]) + " is on fixed counter " + std::to_string(counter);
    }
  } else if ((wanted.pmu == "amd_l3" ? select & (bits | ~l3_default_masks) : select) != bits) {
    return "the register holds " + hex(select) + " for " + hex(bits);
  }
  if (wanted.config[1] != 0 && std::ranges::count(outcome.extra, wanted.config[1]) == 0) {
    return "no extra register holds " + hex(wanted.config[1]);
  }
  return "";
}

bool has_note(const Encoding& encoding, std::string_view code) {
  return std::ranges::count(notes(encoding), code, &Note::code) != 0;
}

bool is_generic(const Encoding& encoding) {
  return encoding.generic_type || encoding.type == PERF_TYPE_HARDWARE || encoding.type == PERF_TYPE_HW_CACHE;
}

/// Top-down's metrics are read from one register, beside `slots`.
bool is_topdown_metric(const Encoding& encoding) {
  return encoding.core && !is_generic(encoding) && (encoding.config[0] & ~std::uint64_t{0x700}) == 0x8000;
}

std::string Driver::difference(const std::string& text, const EventInfo& event) const {
  const auto encodings = host_.encode_all(text);
  if (!encodings) return "refused: " + encodings.error().message;
  const Encoding& encoding = encodings->front();
  if (is_topdown_metric(encoding)) {
    const auto slots = host_.encode(event.pmu + "/slots/");
    return slots ? run(encoding, &*slots).failure : "has no slots to lead it";
  }

  const Outcome outcome = run(encoding);
  if (has_note(encoding, "not_in_driver")) return outcome.failure.empty() ? "counts, but a note says it will not" : "";
  // A driver that does not know the CPU has no codes for the generic cache events.
  if (encoding.type == PERF_TYPE_HW_CACHE && !driver_knows_cpu()) return "";
  if (!outcome.failure.empty()) return outcome.failure;
  // The driver chooses the bits of a generic event.
  return is_generic(*event.encoding) ? "" : wrong_bits(*event.encoding, outcome);
}

void Driver::expect_agreement(const std::vector<EventInfo>& events) const {
  ASSERT_FALSE(events.empty());
  const bool knows_cpu = driver_knows_cpu();
  int known = 0;
  int refused = 0;
  for (const EventInfo& event : events) {
    const bool has_pmu = event.name.find('/') != std::string::npos;
    const std::string text =
        has_pmu || event.pmu == "cpu" || !knows_cpu ? event.name : event.pmu + "/" + event.name + "/";
    const std::string found = difference(text, event);
    if (found.empty()) continue;
    // Such a driver lacks fields and core types. pmucat may refuse an event there, but not change its bits.
    if (!knows_cpu && found.starts_with("refused")) {
      ++refused;
    } else if (is_known_difference(event.pmu, event.name)) {
      ++known;
    } else {
      ADD_FAILURE() << vm_model() << ' ' << text << ": " << found;
    }
  }
  std::cout << events.size() << " events, " << known << " known differences, " << refused
            << " too new for the driver\n";
}

bool is_in_vm(std::string_view pmu) {
  static const std::vector<std::string> pmus = simulated_pmus();
  static const bool knows_cpu = driver_knows_cpu();
  if (pmu.starts_with("cpu") && !knows_cpu) return true;  // One PMU stands for every core type.
  return std::ranges::count(pmus, pmu == "amd_umc" ? "amd_umc_0" : pmu) != 0;
}

// Generic events, aliases and the vendor's names.
TEST_F(Driver, ProgramsTheCataloguesBitsForEveryEvent) {
  std::vector<EventInfo> events = list_events(catalogue_).value();
  std::erase_if(events, [](const EventInfo& event) { return !is_in_vm(event.pmu); });
  expect_agreement(events);
}

TEST_F(Driver, ProgramsTheCataloguesBitsForEveryPortableEvent) {
  std::vector<EventInfo> events;
  const std::vector<PortableInfo> portables = list_portable(catalogue_).value();
  for (const PortableInfo& portable : portables) {
    if (!portable.encoding || !is_in_vm(portable.pmu)) continue;
    events.push_back(
        {.name = std::string(portable.name), .pmu = std::string(portable.pmu), .encoding = portable.encoding});
  }
  expect_agreement(events);
}

// Intel's and AMD's manuals put these bits in the same places.
TEST_F(Driver, ProgramsTheLevelsAndTheCounterMask) {
  for (const auto& [modifiers, bits] : std::map<std::string, std::uint64_t>{{"/", 0x3'00c4},
                                                                            {"/u", 0x1'00c4},
                                                                            {"/k", 0x2'00c4},
                                                                            {",cmask=0xff/u", 0xff01'00c4},
                                                                            {",cmask=2,inv/u", 0x281'00c4},
                                                                            {",cmask=1,edge/u", 0x105'00c4}}) {
    for (const std::string& pmu : simulated_pmus()) {
      if (!pmu.starts_with("cpu")) continue;
      const Outcome outcome = run(host_.encode(pmu + "/event=0xc4" + modifiers).value());
      ASSERT_EQ(outcome.failure, "") << pmu << modifiers;
      EXPECT_EQ(hex(outcome.programmed.value().select), hex(bits)) << pmu << modifiers;
    }
  }
}

}  // namespace
}  // namespace pmucat::test
