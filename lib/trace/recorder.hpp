// What one thread needs to make a record.
#pragma once

#include <pmucat/trace.h>
#include <pmucat/group.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>

#include "lib/trace/clock.hpp"
#include "lib/trace/format.hpp"
#include "lib/trace/stream.hpp"

namespace pmucat::trace {

struct Recorder {
  Clock clock;
  std::size_t counters = 0;
  std::optional<Stream> stream;  ///< Without one, records are counted as lost
  std::optional<Group> group;    ///< Without one, records are marked
  std::shared_ptr<const LossCounter> lost;
  std::optional<Error> problem;  ///< Why either is missing

  [[gnu::always_inline]] void record(std::uint32_t id, std::uint32_t flags, std::size_t index, std::uint64_t value) {
    if (!stream) [[unlikely]] {
      return lose();
    }
    std::array<std::uint64_t, Group::max_size + 1> fields;
    const bool one = (flags & PMUCAT_DETAIL_ONE) != 0;
    std::size_t size = one ? 1 : counters;
    const Failure failure = one ? read_one(index, fields[0]) : read_all(fields);
    if (failure == Failure::none) [[likely]] {
      id += 1 + static_cast<std::uint32_t>(index);
    } else {
      fields[0] = static_cast<std::uint64_t>(failure);
      size = 1;
    }
    fields[size] = value;
    stream->append(id, clock.now(), {fields.data(), size + (flags & PMUCAT_DETAIL_VALUE)});
  }

  void lose() const {
    if (lost) lost->add();
  }

 private:
  static Failure failure_of(ReadStatus status) {
    if (status) return Failure::none;
    return status.code() == Code::off_pmu ? Failure::off_pmu : Failure::system;
  }

  [[gnu::always_inline]] Failure read_one(std::size_t index, std::uint64_t& value) const {
    if (index >= counters) return Failure::bad_index;
    if (!group) return Failure::not_open;
    const Count count = group->read(index);
    if (count) value = *count;
    return failure_of(count);
  }

  [[gnu::always_inline]] Failure read_all(std::span<std::uint64_t> values) const {
    if (counters == 0) return Failure::none;
    return group ? failure_of(group->read_all(values.first(counters))) : Failure::not_open;
  }
};

}  // namespace pmucat::trace
