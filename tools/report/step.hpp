// What a trace says, without its format: each record is a step from the one before it in its thread.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace pmucat::report_tool {

/// Gives equal things one number, counting from 0.
template <typename T>
class Numbered {
 public:
  std::size_t add(const T& item) {
    const auto [at, is_new] = numbers_.try_emplace(item, items_.size());
    if (is_new) items_.push_back(&at->first);
    return at->second;
  }
  [[nodiscard]] const T& operator[](std::size_t number) const { return *items_[number]; }
  [[nodiscard]] std::size_t size() const { return items_.size(); }

 private:
  std::map<T, std::size_t> numbers_;
  std::vector<const T*> items_;
};

struct Counter {
  std::string event;  ///< As it was written
  std::string unit;
  double scale = 1;        ///< A count times this is in `unit`
  std::size_t repeat = 0;  ///< How often the same event came before it in its list

  friend auto operator<=>(const Counter&, const Counter&) = default;
};

/// What a process counted, and on which CPU.
struct Setup {
  std::string cpu;  ///< Empty if the trace does not say
  std::vector<std::size_t> counters;

  friend auto operator<=>(const Setup&, const Setup&) = default;
};

/// What the processes of all traces share. Everything else refers to these by number.
struct Names {
  Numbered<std::string> tracepoints;
  Numbered<Counter> counters;
  Numbered<Setup> setups;
  std::int64_t origin = 0;  ///< When the first trace began, in nanoseconds since 1970. Other times count from here
};

struct Process {
  std::size_t number = 0;  ///< Unique among all hosts, unlike `pid`
  std::string folder;
  std::string host;
  std::string program;
  std::int64_t pid = 0;
  std::size_t setup = 0;
  bool grows = false;  ///< Between a thread's packets, the tracer was adding a file
};

struct Thread {
  std::size_t number = 0;  ///< Unique among all hosts, and never used again, unlike `tid`
  const Process* process = nullptr;
  std::uint64_t tid = 0;
  std::string name;
};

struct Difference {
  std::size_t counter = 0;
  std::uint64_t count = 0;
};

struct Step {
  const Thread* thread = nullptr;
  std::size_t tracepoint = 0;
  std::uint64_t time = 0;
  std::optional<std::uint64_t> elapsed;  ///< Empty if it is not known which record came before
  std::vector<Difference> differences;   ///< Of the counters that both records have, in the order of the setup
  bool read_failed = false;
  std::optional<std::uint64_t> value;
};

/// Receives a trace's threads, steps and losses in the order of time.
class Listener {
 public:
  virtual ~Listener() = default;

  /// Comes before the thread's first step.
  virtual void add_thread(const Thread& thread) = 0;
  virtual void add_step(const Step& step) = 0;
  /// The records were made at `time` or later.
  virtual void add_loss(const Process& process, std::uint64_t records, std::uint64_t time) = 0;
  virtual void finish() = 0;
};

/// Reads the processes' folders to their end, and gives the notes for the user. `names` is filled before `listener`
/// hears of what is in it.
std::vector<std::string> read_steps(std::span<const std::string> folders, Names& names, Listener& listener);

[[nodiscard]] inline double seconds(std::uint64_t nanoseconds) { return static_cast<double>(nanoseconds) / 1e9; }

/// In UTC, as in 2026-12-25T20:14:32.423657745Z.
[[nodiscard]] std::string date_text(std::int64_t nanoseconds_since_1970);

}  // namespace pmucat::report_tool
