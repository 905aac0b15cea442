// Counting events in processes, threads or CPUs, through read(2).
#pragma once

#include <sys/types.h>
#include <pmucat/machine.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pmucat {

/// More processes and threads than this in one CountersOptions are refused with `Code::invalid_argument`.
inline constexpr std::size_t max_counted_ids = 65536;

/// What to count: processes and threads, or a command, or CPUs, or a cgroup. With none, the calling process.
/// An event of a CPU-wide PMU, such as an uncore one, counts all that runs on the packages or cores of those CPUs.
struct CountersOptions {
  std::vector<pid_t> processes;   ///< Each with all its threads. 0 is the calling process
  std::vector<pid_t> threads;     ///< 0 is the calling thread
  pid_t command = 0;              ///< A child that waits to call exec. It is counted from its exec on
  std::string cpus;               ///< Everything that runs on a list such as "0-3,8", or on "all" that are online
  bool delayed = false;           ///< Count the command from `start` on, not from its exec
  bool no_inherit = false;        ///< Leave out the threads and processes that are started after `open`
  bool skip_unsupported = false;  ///< An event that the machine lacks or forbids is marked, and the rest are counted
  /// Everything in a cgroup and those below it, on `cpus` or else on all. It is a path such as
  /// "system.slice/a.service".
  std::string cgroup;
};

/// What one Reading sums.
enum class Per { event, cpu, socket, core, thread };

/// What one event counted, summed over its threads, core types and PMU instances.
struct Reading {
  std::string name;  ///< The `name=` term, or else the event as it was written
  std::string unit;
  /// In `unit`, and scaled to the whole time if the event was multiplexed. Empty if it was not counted.
  std::optional<double> value;
  /// Why there is no value. Beside a value, why that may fall short. Usually empty.
  std::string reason;
  bool scaled = false;          ///< `value` is an estimate
  bool supported = true;        ///< False if it was skipped
  std::uint64_t count = 0;      ///< As the kernel gave it
  double scale = 1;             ///< A count times this is in `unit`
  std::uint64_t enabled = 0;    ///< Nanoseconds, summed over threads or CPUs
  std::uint64_t running = 0;    ///< The part of `enabled` for which it counted
  std::size_t event_index = 0;  ///< As `Encoding::event_index`. The tracepoints of one wildcard share it
  int cpu = -1;                 ///< With `Per::cpu`; -1 for an event that follows threads
  int socket = -1;              ///< The same with `Per::socket` and `Per::core`
  int die = -1;                 ///< With `Per::core`
  int core = -1;                ///< With `Per::core`
  /// With `Per::thread`: a thread that existed at the open, with those that it has started since. -1 for other events.
  pid_t thread = -1;
  bool includes_kernel = false;  ///< It is a clock with `:u`, which counts the time in the kernel all the same
  unsigned cpus = 0;             ///< How many CPUs it sums; 0 for an event that follows threads
};

/// Counters that any thread may start, pause and read, also at the same time; a forked child gets `Code::forked`.
/// Events in braces run together. If there are more events than counters, the kernel takes them in turns.
/// Counters that were moved from may only be assigned to or destroyed.
class PMUCAT_API Counters {
 public:
  /// They are paused until `start`. Each event takes a file descriptor for each thread or CPU.
  static Result<Counters> open(const Events& events, const CountersOptions& options = {});
  /// These two take what `Events::parse` does.
  static Result<Counters> open(std::string_view events, const CountersOptions& options = {});
  static Result<Counters> open(const Machine& machine, std::string_view events, const CountersOptions& options = {});
  /// For encodings of `text` that the program has picked or changed itself.
  static Result<Counters> open(const Machine& machine, std::span<const Encoding> encodings, std::string_view text,
                               const CountersOptions& options = {}) {
    return open(Events(encodings, text, &machine), options);
  }

  Counters(Counters&& other) noexcept;
  Counters& operator=(Counters&& other) noexcept;
  ~Counters();

  /// Starts counting, or goes on after a pause. For a command, call it before the exec.
  Result<void> start();
  Result<void> pause();
  /// Sets the counts and times to zero, whether they are paused or not.
  Result<void> reset();

  /// What was counted since the last reset, also by threads that have ended. The events are in the order of the string,
  /// and a wildcard gives a Reading for each tracepoint.
  Result<std::vector<Reading>> read(Per per = Per::event) const;
  /// Both at one instant, so that no event falls between two intervals.
  Result<std::vector<Reading>> read_and_reset(Per per = Per::event);

 private:
  struct State;
  explicit Counters(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace pmucat
