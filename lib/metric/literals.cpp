#include "lib/metric/literals.hpp"

#include <sys/prctl.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <ctime>
#include <set>

#include "catalog/cpu.hpp"
#include "catalog/cpu_name.hpp"
#include "catalog/name.hpp"
#include "lib/metric/facts.hpp"
#include "lib/os/cpu_id.hpp"
#include "lib/os/cpu_list.hpp"
#include "lib/os/files.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::metric {
namespace {

constexpr std::string_view literal_names =
    "smt_on core_wide target_cpu num_cpus num_cpus_online num_cores num_dies num_packages system_tsc_freq has_pmem "
    "slots counted_cores counted_packages sve_vector_bytes cmem_read_bytes";
/// What else a caller can set. `instance` stands for the `?` in an event.
constexpr std::string_view other_settings = "source_count aggr_nr instance duration_time user_time system_time";

std::optional<double> number_in_file(const std::string& path) {
  const auto number = os::read_number(path, UINT32_MAX);
  return number ? std::optional(static_cast<double>(*number)) : std::nullopt;
}

std::optional<os::CpuSet> cpus_in_file(const std::string& path) {
  const auto text = os::read_text(path);
  return text ? os::parse_cpu_list(*text) : std::nullopt;
}

/// The different lists of CPUs that `cpus` have in their topology's `file`. Empty if one cannot be read.
std::vector<os::CpuSet> siblings_of(os::CpuSet cpus, const std::string& folder, const char* file) {
  std::vector<os::CpuSet> lists;
  for (std::size_t cpu = 0; cpu < cpus.size(); ++cpu) {
    if (!cpus.test(cpu)) continue;
    const auto siblings = cpus_in_file(folder + "cpu" + std::to_string(cpu) + "/topology/" + file);
    if (!siblings) return {};
    cpus &= ~lists.emplace_back(*siblings);
  }
  return lists;
}

std::optional<double> count_siblings(const std::string& folder, const char* file) {
  const auto lists = siblings_of(cpus_in_file(folder + "online").value_or(os::CpuSet()), folder, file);
  return lists.empty() ? std::nullopt : std::optional(static_cast<double>(lists.size()));
}

/// The calling thread's, which a command that it starts has too unless it sets another.
std::optional<double> host_sve_vector_bytes() {
  const int setting = prctl(PR_SVE_GET_VL, 0, 0, 0, 0);
  return setting > 0 ? std::optional(static_cast<double>(setting & PR_SVE_VL_LEN_MASK)) : std::nullopt;
}

#if defined(__x86_64__) || defined(__i386__)
struct ClockSample {
  std::uint64_t ticks = 0;
  std::int64_t nanoseconds = 0;
};

/// The TSC and the kernel's clock at one moment. Of several tries it keeps the quickest, which nothing interrupted.
ClockSample sample_clocks() {
  ClockSample best;
  std::uint64_t quickest = UINT64_MAX;
  for (int i = 0; i < 16; ++i) {
    timespec now{};
    const std::uint64_t before = __builtin_ia32_rdtsc();
    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    const std::uint64_t took = __builtin_ia32_rdtsc() - before;
    if (took >= quickest) continue;
    quickest = took;
    best = {before + took / 2, std::int64_t{now.tv_sec} * 1'000'000'000 + now.tv_nsec};
  }
  return best;
}

/// In Hz, to the nearest MHz. It is timed for 2 ms, because many CPUs and most guests do not state it in CPUID.
std::optional<double> host_tsc_frequency() {
  const ClockSample start = sample_clocks();
  ClockSample end = start;
  while (end.nanoseconds - start.nanoseconds < 2'000'000) end = sample_clocks();
  const auto ticks = static_cast<double>(end.ticks - start.ticks);
  return std::round(ticks * 1e3 / static_cast<double>(end.nanoseconds - start.nanoseconds)) * 1e6;
}
#else
std::optional<double> host_tsc_frequency() { return std::nullopt; }
#endif

std::optional<double> read_literal(const machine::System& system, std::string_view name, CoreType core_type) {
  if (system.sysfs().empty()) return std::nullopt;
  const bool host = system.options().cpu.empty() && system.options().sysfs.empty();
  const std::string folder = system.sysfs() + "/devices/system/cpu/";
  if (name == "smt_on") return number_in_file(folder + "smt/active");
  if (name == "num_cores") return count_siblings(folder, "thread_siblings_list");
  if (name == "num_dies") return count_siblings(folder, "die_cpus_list");
  if (name == "num_packages") return count_siblings(folder, "core_siblings_list");
  if (name == "num_cpus" || name == "num_cpus_online") {
    const auto cpus = cpus_in_file(folder + (name == "num_cpus" ? "present" : "online"));
    return cpus ? std::optional(static_cast<double>(cpus->count())) : std::nullopt;
  }
  if (name == "has_pmem") {
    if (const auto tables = os::list_optional_folder(system.sysfs() + "/firmware/acpi/tables")) {
      return static_cast<double>(std::ranges::count(*tables, "NFIT"));
    }
    // A container hides /sys/firmware. The driver for an NFIT registers a bus of persistent memory.
    const auto buses = os::list_optional_folder(system.sysfs() + "/bus/nd/devices");
    return host && (!buses || buses->empty()) ? std::optional(0.0) : std::nullopt;
  }
  if (name == "slots") {
    const machine::Pmu& core = core_type != nullptr ? *core_type : system.cores().front();
    const auto slots = core.folder.empty() ? std::nullopt : number_in_file(core.folder + "/caps/slots");
    return slots == 0.0 ? std::nullopt : slots;
  }
  if (name == "sve_vector_bytes" && host) return host_sve_vector_bytes();
  return name == "system_tsc_freq" && host ? host_tsc_frequency() : std::nullopt;
}

std::optional<std::uint64_t> midr_in(std::string_view id) {
  std::uint64_t midr = 0;
  if (!id.starts_with("0x") && !id.starts_with("0X")) return std::nullopt;
  const char* end = id.data() + id.size();
  return std::from_chars(id.data() + 2, end, midr, 16).ptr == end ? std::optional(midr) : std::nullopt;
}

}  // namespace

Result<Literals> Literals::make(const machine::System& system, const MetricOptions& options) {
  Literals literals(system);
  if (options.fit.smt) literals.given_["smt_on"] = *options.fit.smt ? 1 : 0;
  for (const std::string_view setting : syntax::split(options.set, ",")) {
    const std::size_t equals = std::min(setting.find('='), setting.size());
    std::string name = catalog::folded(syntax::trimmed(setting.substr(0, equals)));
    if (name.starts_with('#')) name.erase(0, 1);
    if (!is_literal(name) && !catalog::lists_name(other_settings, name)) {
      return Error{Code::invalid_argument, "cannot set " + syntax::quoted(name) + ": it is none of " +
                                               std::string(literal_names) + " " + std::string(other_settings)};
    }
    const std::string_view text = syntax::trimmed(setting.substr(std::min(equals + 1, setting.size())));
    double value = 0;
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
    const bool in_range = value >= 0 && value < 1e18;
    if (failure != std::errc() || end != text.data() + text.size() || !in_range) {
      return Error{Code::invalid_argument, "cannot set " + syntax::quoted(setting) + ": write " + name + "=NUMBER"};
    }
    literals.given_[name] = value;
  }
  return literals;
}

bool Literals::is_literal(std::string_view name) { return catalog::lists_name(literal_names, name); }

std::optional<double> Literals::given(std::string_view name) const {
  const auto found = given_.find(name);
  return found != given_.end() ? std::optional(found->second) : std::nullopt;
}

Literal Literals::get(const std::string& name, CoreType core_type) {
  if (const auto value = given(name)) return {value};
  const auto [at, is_new] = known_.try_emplace({name, core_type});
  Literal& literal = at->second;
  if (is_new) literal.value = read_literal(*system_, name, core_type);
  if (name == "core_wide" || name == "target_cpu") literal = {0, true};
  if (name == "counted_cores" || name == "counted_packages") {
    // 0 leaves it to the formula, which can work it out for one CPU and for whole cores of the whole machine.
    const bool of_some_cpus = given("target_cpu").value_or(0) > given("core_wide").value_or(0);
    literal = {of_some_cpus && given("aggr_nr") != 1.0 ? std::nullopt : std::optional(0.0)};
  }
  return literal;
}

Result<std::string> facts_of(const Machine& machine, const MetricOptions& options) {
  return os::catch_read_failure([&]() -> Result<std::string> {
    const machine::System& system = machine::System::of(machine);
    auto literals = Literals::make(system, options);
    if (!literals) return std::move(literals).error();
    std::string facts;
    for (const std::string_view name : syntax::split(literal_names, " ")) {
      if (name == "slots" && system.cores().size() > 1) continue;  // Each core type has its own
      const Literal literal = literals->get(std::string(name), nullptr);
      if (!literal.value || literal.assumed) continue;
      facts.append(facts.empty() ? "" : ",").append(name).append("=");
      facts += std::to_string(std::llround(*literal.value));
    }
    return facts;
  });
}

Result<std::string> counted_parts_of(const Machine& machine, std::string_view cpus, Per per) {
  if (per == Per::cpu || per == Per::core) return std::string("counted_cores=1,counted_packages=1");
  return os::catch_read_failure([&]() -> Result<std::string> {
    const std::string folder = machine::System::of(machine).sysfs() + "/devices/system/cpu/";
    const os::CpuSet online = cpus_in_file(folder + "online").value_or(os::CpuSet());
    std::string list = catalog::folded(cpus);
    std::erase(list, ' ');
    const os::CpuSet counted = list.empty() || list == "all" ? online : os::parse_cpu_list(list).value_or(os::CpuSet());
    const std::vector<os::CpuSet> packages = siblings_of(counted, folder, "core_siblings_list");
    std::set<std::size_t> cores;
    for (const os::CpuSet& row : per == Per::socket ? packages : std::vector{counted}) {
      cores.insert(siblings_of(counted & row, folder, "thread_siblings_list").size());
    }
    if (packages.empty()) return std::string();
    std::string facts = "counted_packages=" + std::to_string(per == Per::socket ? 1 : packages.size());
    if (cores.size() == 1) facts += ",counted_cores=" + std::to_string(*cores.begin());
    return facts;
  });
}

std::optional<double> instance_count(const machine::System& system, bool of_cores) {
  if (system.sysfs().empty()) return std::nullopt;
  const std::string folder = system.sysfs() + "/bus/event_source/devices/hv_24x7/interface/";
  if (of_cores) return number_in_file(folder + "coresperchip");
  const auto sockets = number_in_file(folder + "sockets");
  return sockets ? std::optional(*sockets * number_in_file(folder + "chipspersocket").value_or(1)) : std::nullopt;
}

std::optional<bool> cpu_is(const machine::System& system, CoreType core_type, std::string_view id) {
  std::string own = system.cpu();
  if (core_type != nullptr && system.arch() == catalog::Arch::arm64) {
    own = os::arm64_id(system.sysfs(), core_type->blank().cpus);
  }
  // A name such as graviton4 stands for an id, but tells no revision.
  const bool by_name = !catalog::arch_of_id(own);
  if (by_name) {
    const std::vector<std::string_view> ids = catalog::meanings_of(system.catalog(), own);
    if (ids.size() != 1 || !midr_in(ids.front())) return std::nullopt;
    own = ids.front();
  }
  if (catalog::arch_of_id(own) != catalog::Arch::arm64) {
    return catalog::same_name(own, id) || catalog::same_name(own.substr(0, own.rfind('-')), id);
  }
  const auto midr = midr_in(own);
  const auto least = midr_in(id);
  constexpr std::uint64_t revision = 0x00f0'000f;  // The variant, then the revision
  if (!midr || !least || (*midr & ~revision) != (*least & ~revision)) return false;
  if (by_name && (*least & revision) != 0) return std::nullopt;
  return (*midr & revision) >= (*least & revision);
}

}  // namespace pmucat::metric
