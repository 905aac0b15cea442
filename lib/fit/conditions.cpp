#include "lib/fit/conditions.hpp"

#include <bit>

#include "lib/machine/system.hpp"
#include "lib/os/files.hpp"

namespace pmucat::fitting {
namespace {

/// `path` is the file that has the state; empty if there is none.
void settle_switch(Settled& settled, Switch setting, std::optional<bool> given, const std::string& path) {
  bool& on = settled.conditions.*setting.member;
  if (given) {
    on = *given;
  } else {
    const auto state = path.empty() ? Result<std::uint64_t>(Error{}) : os::read_number(path, 1);
    setting.assumed = !state;
    if (state) on = *state != 0;
    settled.notes.push_back(
        {state ? "read_setting" : "assumed_setting", setting.name + (state ? " is " : " is assumed to be ") +
                                                         (on ? "on" : "off") + (state ? " on this machine" : "")});
  }
  settled.switches.push_back(std::move(setting));
}

#if defined(__x86_64__) || defined(__i386__)
constexpr bool is_x86 = true;
#else
constexpr bool is_x86 = false;
#endif

/// Takes the number of counters from the kernel, where that is not the model's or the model's is not known.
void settle_core_counters(Settled& settled, const machine::System& system) {
  const machine::Pmu& core = system.cores().front();
  if (core.assumed || core.name != "cpu" || !is_x86) return;
  const unsigned found = general_counters_of_host();
  const auto model_agrees = [&](catalog::Case in_case) {
    return std::popcount(PmuCounters(core, settled.conditions, in_case).general()) == static_cast<int>(found);
  };
  if (found == 0 || (model_agrees(catalog::Case::best) && model_agrees(catalog::Case::worst))) return;
  settled.conditions.core_counters = found;
  settled.notes.push_back({"read_setting", "this machine has " + std::to_string(found) + " general counters"});
}

}  // namespace

Result<Settled> settle_conditions(const Machine& machine, const FitOptions& options, bool for_plan) {
  if (options.counters > machine::first_fixed_counter)
    return Error{Code::out_of_range, "a PMU has at most 32 general counters"};
  const machine::System& system = machine::System::of(machine);
  const std::string smt_folder = system.sysfs().empty() ? "" : system.sysfs() + "/devices/system/cpu/smt/";
  const bool host = system.options().cpu.empty() && system.options().sysfs.empty();

  Settled settled{.conditions = {.counters = options.counters}};
  settled.conditions.watchdog = for_plan && !host;
  settle_switch(settled, {"SMT", &Conditions::smt}, options.smt, smt_folder.empty() ? "" : smt_folder + "active");
  settle_switch(settled, {"the NMI watchdog", &Conditions::watchdog}, options.watchdog,
                host ? "/proc/sys/kernel/nmi_watchdog" : "");
  if (!options.smt && !smt_folder.empty()) {
    const auto control = os::read_text(smt_folder + "control");
    settled.conditions.smt_in_firmware = control && control->ends_with("off");
  }
  // A caller who names a state of SMT may be asking about another state than the machine's.
  if (host && options.counters == 0 && !options.smt) settle_core_counters(settled, system);
  return settled;
}

}  // namespace pmucat::fitting
