#include "tools/stat/workload.hpp"

#include <algorithm>

namespace pmucat::stat_tool {

Workload::Workload(const Options& options) : options_(options) {
  if (!options.command.empty()) {
    command_.emplace(options.command);
    return;
  }
  sigemptyset(&stop_signals_);
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGPIPE}) sigaddset(&stop_signals_, signal);
  sigprocmask(SIG_BLOCK, &stop_signals_, nullptr);
}

CountersOptions Workload::counters_options() const {
  CountersOptions counters = options_.counters;
  if (options_.counts_command()) counters.command = command_->pid();
  counters.delayed = options_.delay.has_value();
  return counters;
}

std::optional<Ending> Workload::release() {
  const auto status = command_ ? command_->release(tool) : std::nullopt;
  if (!status) return std::nullopt;
  return Ending{*status, true};
}

std::optional<Ending> Workload::wait(std::optional<Clock::time_point> until) {
  if (!command_) return wait_without_command(until);
  const auto status = command_->wait(until);
  if (!status) return std::nullopt;
  return Ending{*status, command_->asked_to_stop(), command_->interrupted() ? SIGINT : 0, command_->killed_by()};
}

std::optional<Ending> Workload::wait_without_command(std::optional<Clock::time_point> until) {
  // Only a parent is told when a process ends, and nobody when a thread does.
  const Clock::duration step = std::chrono::milliseconds(options_.names_threads() ? 10 : 3'600'000);
  for (;;) {
    const Clock::duration left = until ? std::clamp(*until - Clock::now(), {}, step) : step;
    const timespec timeout = cli::to_timespec(left);
    if (const int signal = sigtimedwait(&stop_signals_, nullptr, &timeout); signal > 0) {
      return Ending{128 + signal, true, signal};
    }
    if (options_.names_threads() && !count::any_is_running(options_.counters)) return Ending{};
    if (until && Clock::now() >= *until) return std::nullopt;
  }
}

std::optional<CpuTimes> Workload::cpu_times() {
  if (!options_.names_threads() && (!options_.counts_command() || options_.counters.no_inherit)) return std::nullopt;
  if (options_.names_threads() || !command_->usage()) {
    if (!cpu_clock_) {
      cpu_clock_.emplace(options_.names_threads() ? options_.counters : CountersOptions{.command = command_->pid()});
    }
    return cpu_clock_->read();
  }
  return count::times_of(*command_->usage());
}

}  // namespace pmucat::stat_tool
