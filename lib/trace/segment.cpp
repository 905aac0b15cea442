#include "lib/trace/segment.hpp"

namespace pmucat::trace {

Segment::Segment(MappedFile file, const FileName& hidden_name, const Packet& first)
    : file_(std::move(file)), hidden_name_(hidden_name) {
  write_empty(0, first, first.timestamp_begin);
  write_empty(sizeof(Packet), first, first.timestamp_begin + 1);
  packet_at(0).packet_size = bits(sizeof(Packet));
}

// The spare stands in for the data while that is rewritten: the head's size says which of them comes next.
void Segment::recycle(std::uint64_t time, std::uint64_t discarded) {
  Packet fresh = data();
  fresh.events_discarded = discarded;
  write_empty(spare_offset(), fresh, time);
  commit(packet_at(0).packet_size, bits(spare_offset()));
  write_empty(sizeof(Packet), fresh, time);
  commit(packet_at(0).packet_size, bits(sizeof(Packet)));
}

void Segment::reveal_spare(std::uint64_t time) { end_data_at(spare_offset(), time); }

// The packets must fill the file exactly, both before it shrinks and after.
std::size_t Segment::trim(std::uint64_t time) {
  const std::size_t end = sizeof(Packet) + aligned_for_packet(data().content_size / 8);
  end_data_at(end, time);
  return end;
}

/// Writes a packet with no records that reaches to the end of the file.
void Segment::write_empty(std::size_t offset, Packet packet, std::uint64_t time) {
  packet.timestamp_begin = packet.timestamp_end = time;
  packet.content_size = bits(sizeof(Packet));
  packet.packet_size = bits(size_of(file_) - offset);
  packet_at(offset) = packet;
}

void Segment::end_data_at(std::size_t offset, std::uint64_t time) {
  write_empty(offset, data(), time);
  commit(data().packet_size, bits(offset - sizeof(Packet)));
}

}  // namespace pmucat::trace
