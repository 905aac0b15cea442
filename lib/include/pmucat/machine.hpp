// From event strings to encodings.
#pragma once

#include <pmucat/events.hpp>

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

namespace pmucat {

namespace machine {
class System;
}
class Tables;

/// A longer event string is refused with `Code::too_long`.
inline constexpr std::size_t max_event_length = std::size_t{256} * 1024;

/// Whose meaning the letters `e`, `I` and `H` have after an event.
enum class Dialect { automatic, perf, libpfm };

struct MachineOptions {
  /// A model ("skylakex") or a CPU id ("GenuineIntel-6-55-4"). Empty: this host's.
  /// Another model's events encode, but opening them gives `Code::not_on_this_cpu`.
  std::string cpu;
  /// A folder that stands for /sys. Empty: /sys if `cpu` is empty too, and otherwise none is read.
  std::string sysfs;
  Dialect dialect = Dialect::automatic;
  /// Event tables to use in place of the compiled-in ones: see <pmucat/tables.hpp>.
  std::shared_ptr<const Tables> tables;
};

/// A CPU and its PMUs. It reads sysfs as it needs to, and keeps what it read.
/// Copies share that state, and any number of threads may use one Machine.
class PMUCAT_API Machine {
 public:
  /// A well-formed CPU id that no table has is no error: generic and sysfs events still encode.
  static Result<Machine> open(const MachineOptions& options = {});

  /// Encodes a string that means one event on one PMU; `Code::several_encodings` otherwise.
  /// After the first call, a core event allocates nothing.
  Result<Encoding> encode(std::string_view events) const;

  /// Encodes any string: lists, groups, and events that several core types or uncore instances have.
  Result<Events> encode_all(std::string_view events) const;

  /// The CPU's id, or the name that the Machine was opened with.
  [[nodiscard]] std::string_view cpu() const;

  /// The name of the CPU's model; empty if no table has it.
  [[nodiscard]] std::string_view model() const;

 private:
  friend class machine::System;
  explicit Machine(std::shared_ptr<const machine::System> system) : system_(std::move(system)) {}

  std::shared_ptr<const machine::System> system_;
};

}  // namespace pmucat
