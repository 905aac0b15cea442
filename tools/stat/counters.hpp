// The events of one run of pmu-stat, opened on the command or on CPUs.
#pragma once

#include <sys/types.h>
#include <pmucat/encoding.hpp>

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "tools/stat/cpu_list.hpp"
#include "tools/stat/estimate.hpp"

namespace pmucat::stat_tool {

/// One event as the user wrote it, summed over its PMUs and CPUs.
struct Row {
  std::string event;
  std::string unit;
  double scale = 1;
  Estimate estimate;
  std::string reason;  ///< Why there is no total
};

/// How a group failed to run.
enum class Failure { too_large, never_ran, lost };

struct Request {
  std::string events;
  std::vector<Encoding> encodings;  ///< Of `events`
  pid_t command = 0;                ///< Counting starts when it calls exec
  bool all_cpus = false;
  /// Words for a group of `encodings` that failed to run.
  std::function<std::string(std::span<const Encoding>, Failure)> explain;
};

class Counters {
 public:
  explicit Counters(Request request) : request_(std::move(request)) {}
  Counters(const Counters&) = delete;
  Counters& operator=(const Counters&) = delete;
  ~Counters() { close_from(0); }

  Result<void> open();

  /// Starts the events that count CPUs.
  Result<void> start();

  /// What was counted since the last call, in the order of the string. `command_has_run` says that it is past
  /// its exec by now, so that counters which have seen nothing of it never will.
  Result<std::vector<Row>> take(bool command_has_run);

 private:
  using Members = std::vector<Encoding>;

  /// A group of the kernel's, on one CPU or on the command.
  struct Opened {
    Members members;
    bool follows_command = false;
    int cpu = -1;
    Cpus reach;  ///< Where it can count
    std::vector<int> fds;
    std::vector<std::uint64_t> totals;  ///< As read(2) last gave them
    std::vector<Sample> samples;        ///< What they grew by, for each member
  };

  void open_witness();
  Result<void> open_group_or_members(const Members& members);
  Result<void> open_group(const Members& members);
  Result<void> open_on(const Members& members, bool follows_command, int cpu, const Cpus& reach);
  void close_from(std::size_t first);
  Result<void> update(Opened& group) const;
  [[nodiscard]] Row row_of(const Encoding& event) const;
  [[nodiscard]] std::string label_of(const Encoding& encoding) const;
  [[nodiscard]] Error about(const Encoding& encoding, Error error) const;

  Request request_;
  Cpus online_ = online_cpus();
  std::vector<Encoding> events_;  ///< The first encoding of each row
  std::vector<Opened> opened_;
  bool has_witness_ = false;  ///< The first of `opened_` is no row: it tells whether and for how long the command ran
  bool detached_ = false;     ///< The kernel took the counters off the command at its exec
};

}  // namespace pmucat::stat_tool
