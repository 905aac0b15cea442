// One stream file. Every change to it takes effect in a single store, so it is valid CTF at every instant.
//
//     | head | data: header, records, padding ........................ (spare) |
//
// The head is an empty packet from when the stream began. It gives readers the count of discarded records to start
// from. The spare is room for one more empty packet, which lies in the padding of the data until it is needed.
//
// Each packet begins later than the one before it. babeltrace 2.1 reverses two that begin together, and then fails.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "lib/trace/format.hpp"
#include "lib/trace/mapped_file.hpp"

namespace pmucat::trace {

using FileName = std::array<char, 56>;

class Segment {
 public:
  /// Writes the head and the data as copies of `first`. The data begins 1 ns after it.
  Segment(MappedFile file, const FileName& hidden_name, const Packet& first);

  [[nodiscard]] static constexpr std::size_t file_size(std::size_t capacity) {
    return aligned_for_packet(capacity) + 3 * sizeof(Packet);
  }

  [[nodiscard]] const char* name() const { return hidden_name_.data() + 1; }
  [[nodiscard]] Packet& data() const { return packet_at(sizeof(Packet)); }
  [[nodiscard]] Packet& spare() const { return packet_at(spare_offset()); }
  /// The most that `data().content_size` can be, in bytes.
  [[nodiscard]] std::size_t content_limit() const { return spare_offset() - sizeof(Packet); }

  /// Drops the records, moves the data to `time` and sets its count of discarded records, all at once.
  void recycle(std::uint64_t time, std::uint64_t discarded);

  /// Makes the spare a packet after the data, where records that find no room can be counted.
  void reveal_spare(std::uint64_t time);

  /// Makes the data end after its records, and gives the size to cut the file to. `time` is later than every record.
  [[nodiscard]] std::size_t trim(std::uint64_t time);

 private:
  [[nodiscard]] Packet& packet_at(std::size_t offset) const { return *reinterpret_cast<Packet*>(file_.get() + offset); }
  [[nodiscard]] std::size_t spare_offset() const { return size_of(file_) - sizeof(Packet); }
  void write_empty(std::size_t offset, Packet packet, std::uint64_t time);
  void end_data_at(std::size_t offset, std::uint64_t time);

  MappedFile file_;
  FileName hidden_name_;
};

}  // namespace pmucat::trace
