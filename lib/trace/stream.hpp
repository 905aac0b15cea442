// One thread's buffer: the files that its records go to.
#pragma once

#include <pmucat/error.hpp>
#include <pmucat/trace.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "lib/trace/folder.hpp"

namespace pmucat::trace {

/// A CTF stream, which threads use one after another. Readers keep a file open for each, so there should be no more
/// of them than threads alive at once.
struct Lane {
  std::uint64_t id = 0;
  std::uint64_t time = 0;  ///< No packet in it is later
  std::uint64_t discarded = 0;
};

/// What a thread does when its file is full.
enum class WhenFull { grow, overwrite, discard };

/// A stream that grows adds one segment after another, and maps only the last. One that overwrites is a ring of
/// segments: readers sort packets by the time they begin, so the files need no renaming when the ring wraps. One that
/// discards has a single segment. Destroying a Stream leaves its files as they are.
class Stream {
 public:
  /// Makes the first files, named thread-`number`-K, for the calling thread. A stream that grows has no `buffer_size`.
  static Result<Stream> create(std::shared_ptr<ProcessFolder> folder, std::uint64_t number, WhenFull when_full,
                               std::size_t buffer_size, const Lane& lane);

  /// How many bytes of records the first files have room for.
  [[nodiscard]] static std::size_t capacity(WhenFull when_full, std::size_t buffer_size);

  /// Writes a record, or counts it as discarded. A `time` that goes back is taken as the last record's.
  void append(std::uint32_t id, std::uint64_t time, std::span<const std::uint64_t> fields);

  /// After `append`: whether `add_file` must be called before the next record.
  [[nodiscard]] bool needs_file() const { return when_full_ == WhenFull::grow && used_ > limit_; }
  /// Allocates nothing. If it fails, it reports that to the trace, and the stream discards from then on.
  [[nodiscard]] bool add_file();
  /// Begins the new file's packet. Readers take the time since the last record for the tracer's own.
  void resume(std::uint64_t time);

  // `append` in steps that make no call. No reader sees the fields before `finish`, so a record can be given up.

  [[nodiscard]] bool has_room(std::size_t fields) const { return used_ + record_size(fields) <= limit_; }
  [[nodiscard]] std::byte* next_fields() const { return next() + record_size(0); }
  [[nodiscard]] bool goes_back(std::uint64_t time) const { return time < time_; }

  /// `fields` is what `next_fields` gave, and `end` is where they end.
  [[gnu::always_inline]] void finish(std::uint32_t id, std::uint64_t time, std::byte* fields, const std::byte* end) {
    Packet& packet = *packet_;
    const std::size_t used = end - reinterpret_cast<std::byte*>(&packet);
    used_ = used;
    time_ = time;
    ++records_;
    put(put(fields - record_size(0), id), time);
    commit(packet.timestamp_end, time);
    commit(packet.content_size, bits(used));
  }

  /// Gives back the space that holds no records, and the lane for the next thread.
  Lane close() && noexcept;

 private:
  struct Part {
    Segment segment;
    std::uint64_t records = 0;
  };

  Stream() = default;

  [[nodiscard]] std::byte* next() const { return reinterpret_cast<std::byte*>(packet_) + used_; }
  std::optional<Segment> new_segment(std::size_t capacity);
  bool make_room();
  void move_to(std::size_t index);
  void count_discarded();

  Packet* packet_ = nullptr;
  std::size_t used_ = 0;
  std::size_t limit_ = 0;  ///< 0 once the stream has discarded a record
  std::uint64_t records_ = 0;
  std::uint64_t time_ = 0;
  WhenFull when_full_ = WhenFull::grow;
  std::shared_ptr<ProcessFolder> folder_;
  std::uint64_t number_ = 0;
  std::uint64_t files_made_ = 0;
  Packet head_;  ///< The first packet of each file
  Lane lane_;
  std::size_t current_ = 0;
  std::vector<Part> parts_;
};

}  // namespace pmucat::trace
