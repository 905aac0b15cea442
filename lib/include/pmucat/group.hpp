// Counting events in the calling thread. Only `Group::open` from a string links the event tables.
#pragma once

#include <pmucat/detail/read.h>
#include <sys/types.h>
#include <pmucat/events.hpp>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

namespace pmucat {

namespace reading {
struct State;
}

/// Whether a read worked. Unlike a Result it fits in a register, and only `error()` allocates.
class [[nodiscard]] ReadStatus {
 public:
  constexpr explicit ReadStatus(int code) : code_(code) {}

  constexpr explicit operator bool() const { return code_ == PMUCAT_OK; }
  /// After a failure: `off_pmu`, `wrong_thread`, `forked`, `invalid_argument` or `system`.
  [[nodiscard]] constexpr Code code() const { return static_cast<Code>(code_); }
  [[nodiscard]] PMUCAT_API Error error() const;

 private:
  int code_;
};

/// A count, or why there is none. `value()` throws std::runtime_error if there is none.
class [[nodiscard]] Count : public ReadStatus {
 public:
  constexpr Count(ReadStatus status, std::uint64_t value) : ReadStatus(status), value_(value) {}

  [[nodiscard]] constexpr bool has_value() const { return static_cast<bool>(*this); }
  [[nodiscard]] std::uint64_t value() const {
    if (!has_value()) throw std::runtime_error(error().message);
    return value_;
  }
  std::uint64_t operator*() const { return value(); }

  /// What was counted between two reads; a failure if either failed.
  friend constexpr Count operator-(Count end, Count start) {
    return {start ? ReadStatus(end) : ReadStatus(start), end.value_ - start.value_};
  }

 private:
  std::uint64_t value_;
};

/// In nanoseconds for which the thread ran. They differ by its time on core types that lack the event.
struct Times {
  std::uint64_t enabled = 0;
  std::uint64_t running = 0;
};

/// Counters that are pinned to the PMU and count the thread that opened them, from zero, until the Group ends.
///
/// Only that thread can read them: another gets `Code::wrong_thread`, and a forked child `Code::forked`. Any thread,
/// and a child, may ask for names and destroy the Group. Reads do not allocate or lock, and are safe in a signal
/// handler. A Group that was moved from may only be assigned to or destroyed.
class PMUCAT_API Group {
 public:
  static constexpr std::size_t max_size = PMUCAT_GROUP_MAX_SIZE;

  /// One counter for each event of the string, in its order. An event that several core types have is their sum.
  static Result<Group> open(std::string_view events);
  static Result<Group> open(const Machine& machine, std::string_view events);

  /// Opens events that are encoded already, or compile-time encodings. The Group keeps nothing of them.
  static Result<Group> open(const Events& events);
  /// For encodings of `text` that the program has picked or changed itself.
  static Result<Group> open(std::span<const Encoding> encodings, std::string_view text) {
    return open(Events(encodings, text));
  }

  /// One counter for each of `count` attrs of `size` bytes. The Group sets `disabled`, `pinned` and `read_format`;
  /// any other field that an Encoding lacks must be 0.
  static Result<Group> open(const perf_event_attr* attrs, std::size_t count, std::size_t size);

  Group(Group&& other) noexcept;
  Group& operator=(Group&& other) noexcept;
  ~Group();

  [[nodiscard]] std::size_t size() const noexcept;
  /// The `name=` term, or else the event as it was written. These three throw std::out_of_range past `size()`.
  /// The strings are NUL-terminated and live as long as the Group.
  [[nodiscard]] std::string_view name(std::size_t index) const;
  [[nodiscard]] std::string_view unit(std::size_t index) const;
  /// A count times this is in `unit`.
  [[nodiscard]] double scale(std::size_t index) const;

  [[gnu::always_inline]] Count read(std::size_t index) const noexcept {
    std::uint64_t value = 0;
    const ReadStatus status(pmucat_detail_read(reader_, index, &value, nullptr));
    return {status, value};
  }

  /// Fills the first `size()` values, one after another. After a failure they mean nothing.
  [[gnu::always_inline]] ReadStatus read_all(std::span<std::uint64_t> values) const noexcept {
    return ReadStatus(pmucat_detail_read_all(reader_, values.data(), values.size(), nullptr));
  }

  /// `read_all`, less the values of an earlier `read_all`. The two may be one array.
  ReadStatus read_since(std::span<const std::uint64_t> start, std::span<std::uint64_t> values) const noexcept {
    const std::size_t count = std::min(start.size(), values.size());
    return ReadStatus(pmucat_detail_read_since(reader_, start.data(), values.data(), count, nullptr));
  }

  /// Reads that wait for all earlier instructions to finish, and hold back later ones.
  [[gnu::always_inline]] Count read_serialized(std::size_t index) const noexcept {
    pmucat_detail_serialize();
    const Count count = read(index);
    pmucat_detail_serialize();
    return count;
  }
  [[gnu::always_inline]] ReadStatus read_all_serialized(std::span<std::uint64_t> values) const noexcept {
    pmucat_detail_serialize();
    const ReadStatus status = read_all(values);
    pmucat_detail_serialize();
    return status;
  }

  /// Makes a system call.
  Result<Times> times(std::size_t index) const;

  /// Succeeds if the counter is now read with no system call. Otherwise the error says why not, and what to change.
  Result<void> fast_path(std::size_t index) const;

 private:
  friend struct reading::State;
  explicit Group(std::unique_ptr<reading::State> state);

  const pmucat_detail_reader* reader_;
  std::unique_ptr<reading::State> state_;
};

/// What `open_counter` counts: the arguments of perf_event_open(2), and two flags of the attr.
struct CounterTarget {
  pid_t pid = 0;    ///< 0: the calling thread. -1: everything on `cpu`
  int cpu = -1;     ///< -1: wherever `pid` runs
  int leader = -1;  ///< The file descriptor of the group to join
  bool inherit = false;
  bool enable_on_exec = false;
  int cgroup = -1;  ///< With a `pid` of -1: the descriptor of a cgroup's folder, to count only its threads
};

/// For what a Group does not count: other processes and whole CPUs. Returns a close-on-exec file descriptor, or an
/// error that names the fix. A leader starts disabled, and reads in the format PERF_FORMAT_GROUP with both times.
/// The caller acts on the encoding's `cpu`, `cpus`, `cpu_wide`, `leader_index` and `weak_group`.
PMUCAT_API Result<int> open_counter(const Encoding& encoding, const CounterTarget& target);

}  // namespace pmucat
