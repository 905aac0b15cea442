#include "lib/trace/stream.hpp"

#include <sys/prctl.h>
#include <unistd.h>
#include <pmucat/group.hpp>

#include <algorithm>
#include <cerrno>
#include <cinttypes>
#include <cstdio>

#include "lib/trace/clock.hpp"

namespace pmucat::trace {
namespace {

/// A ring has this many full segments, which hold the buffer's worth, and one that is being filled.
constexpr std::size_t full_segments = 8;

/// The files of a stream that grows. Larger ones would pause the thread for longer, and smaller ones more often.
constexpr std::int64_t growth_file_size = 1 << 20;
constexpr std::size_t growth_capacity = growth_file_size - Segment::file_size(0);

}  // namespace

std::size_t Stream::capacity(WhenFull when_full, std::size_t buffer_size) {
  if (when_full == WhenFull::grow) return growth_capacity;
  return when_full == WhenFull::overwrite ? buffer_size / full_segments * (full_segments + 1) : buffer_size;
}

Result<Stream> Stream::create(std::shared_ptr<ProcessFolder> folder, std::uint64_t number, WhenFull when_full,
                              std::size_t buffer_size, const Lane& lane) {
  Stream stream;
  stream.when_full_ = when_full;
  stream.folder_ = std::move(folder);
  stream.number_ = number;
  stream.lane_ = lane;
  stream.head_ = {.stream_instance_id = lane.id,
                  .timestamp_begin = std::max(boot_time(), lane.time + 1),
                  .events_discarded = lane.discarded,
                  .tid = static_cast<std::uint64_t>(gettid())};
  prctl(PR_GET_NAME, stream.head_.thread_name.data());
  const std::size_t total = capacity(when_full, buffer_size);
  const std::size_t count = when_full == WhenFull::overwrite ? full_segments + 1 : 1;
  const std::string& dir = stream.folder_->control().dir();
  stream.parts_.reserve(count);
  if (!trace::has_room(dir, total)) return file_error(dir, errno);
  while (stream.parts_.size() < count) {
    auto segment = stream.new_segment(total / count);
    if (!segment) {
      for (const Part& part : stream.parts_) stream.folder_->remove_segment(part.segment);
      return file_error(dir, errno);
    }
    stream.parts_.push_back({*std::move(segment)});
  }
  stream.resume(stream.parts_.front().segment.data().timestamp_begin);
  return stream;
}

std::optional<Segment> Stream::new_segment(std::size_t capacity) {
  const std::int64_t share = when_full_ == WhenFull::grow ? growth_file_size : 0;
  if (!folder_->control().take_space(share)) {
    errno = share_used_up;
    return std::nullopt;
  }
  FileName name{};
  std::snprintf(name.data(), name.size(), ".thread-%" PRIu64 "-%" PRIu64, number_, files_made_++);
  auto segment = folder_->add_segment(name, capacity, head_);
  if (!segment) folder_->control().take_space(-share);
  return segment;
}

bool Stream::add_file() {
  auto segment = new_segment(growth_capacity);
  if (!segment) {
    folder_->control().note_file_error(errno);
    when_full_ = WhenFull::discard;
    return false;
  }
  parts_.front() = {*std::move(segment)};
  return true;
}

void Stream::resume(std::uint64_t time) {
  time_ = std::max(time_, time);
  move_to(0);
}

void Stream::append(std::uint32_t id, std::uint64_t time, std::span<const std::uint64_t> fields) {
  time_ = std::max(time_, time);
  if (!has_room(fields.size()) && !make_room()) return;
  std::byte* const start = next_fields();
  std::byte* end = start;
  for (const std::uint64_t field : fields) end = put(end, field);
  finish(id, time_, start, end);
}

bool Stream::make_room() {
  if (when_full_ == WhenFull::grow) return true;
  if (when_full_ == WhenFull::discard) {
    count_discarded();
    return false;
  }
  parts_[current_].records = records_;
  move_to((current_ + 1) % parts_.size());
  return true;
}

// Readers take the total of discarded records from the newest packet, so it is right from the store that drops them.
// They place the loss where the count rises, so the rise is then moved back, packet by packet, to before the oldest.
void Stream::move_to(std::size_t index) {
  Part& part = parts_[index];
  lane_.discarded += part.records;
  // Two packets that began at one time would have no order.
  part.segment.recycle(++time_, lane_.discarded);
  for (std::size_t age = 1; part.records != 0 && age < parts_.size(); ++age) {
    commit(parts_[(index + parts_.size() - age) % parts_.size()].segment.data().events_discarded, lane_.discarded);
  }
  current_ = index;
  packet_ = &part.segment.data();
  used_ = sizeof(Packet);
  // A stream that grows has room for one record past its limit, so that it adds a file between two records.
  limit_ = part.segment.content_limit() - (when_full_ == WhenFull::grow ? record_size(Group::max_size + 1) : 0);
  records_ = 0;
}

void Stream::count_discarded() {
  Segment& segment = parts_.front().segment;
  if (limit_ != 0) segment.reveal_spare(++time_);
  limit_ = 0;
  commit(segment.spare().timestamp_end, time_);
  commit(segment.spare().events_discarded, ++lane_.discarded);
}

Lane Stream::close() && noexcept {
  parts_[current_].records = records_;
  lane_.time = ++time_;
  Segment& last = parts_[current_].segment;
  std::size_t kept = 0;
  if (limit_ != 0 && records_ != 0) {
    kept = last.trim(time_);
    truncate_file(folder_->path(), last.name(), kept);
  }
  for (const Part& part : parts_) {
    if (part.records == 0) folder_->remove_segment(part.segment);
  }
  const auto freed = static_cast<std::int64_t>((growth_file_size - kept) / disk_block * disk_block);
  if (when_full_ == WhenFull::grow) folder_->control().take_space(-freed);
  return lane_;
}

}  // namespace pmucat::trace
