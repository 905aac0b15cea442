// What one thread needs to make a record.
#pragma once

#include <pmucat/trace.h>
#include <pmucat/group.hpp>

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>

#include "lib/trace/clock.hpp"
#include "lib/trace/stream.hpp"

namespace pmucat::trace {

struct Recorder {
  /// Makes a record, and then clears `busy`. The caller has nothing left to do, so it need not save a register.
  using Writer = void (*)(Recorder& recorder, std::size_t index, std::uint64_t value, std::uint32_t id,
                          std::atomic<bool>& busy);

  Clock clock;
  std::size_t counters = 0;
  std::optional<Stream> stream;               ///< Without one, records are counted as lost
  std::optional<Group> group;                 ///< Without one, records have `read_failed`
  std::shared_ptr<ProcessFolder> folder;      ///< Null if it could not be made
  std::optional<Error> problem;               ///< Why the stream or the group is missing
  const pmucat_detail_slot* slots = nullptr;  ///< The group's, one for each counter
  std::array<Writer, 4> writers{};            ///< By a tracepoint's flags

  /// Takes the thread's counters.
  void set_group(Group opened);

  /// Picks the quickest writers that the other members allow.
  void choose_writers();

  void lose() const {
    if (folder) folder->count_lost_record();
  }
};

}  // namespace pmucat::trace
