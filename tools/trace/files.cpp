#include "tools/trace/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#include <boost/endian/conversion.hpp>

#include <algorithm>
#include <cerrno>
#include <cinttypes>
#include <fstream>
#include <tuple>

namespace pmucat::trace_tool {
namespace {

namespace fs = std::filesystem;
using trace::bits;
using trace::Packet;

// As in the tracer, an empty packet covers the padding until it is cut off, so the file is valid at every instant.
void shrink(const StreamFile& file) {
  const std::vector<Packet> packets = file.packets();
  if (packets.size() != 2 || packets[0].packet_size != bits(sizeof(Packet))) return;
  Packet data = packets[1];
  Packet padding = data;
  data.packet_size = bits(trace::aligned_for_packet(data.content_size / 8));
  if (padding.packet_size < data.packet_size + bits(sizeof(Packet))) return;
  padding.packet_size -= data.packet_size;
  padding.content_size = bits(sizeof(Packet));
  padding.timestamp_begin = ++padding.timestamp_end;
  const auto end = static_cast<off_t>(sizeof(Packet) + data.packet_size / 8);
  const int fd = open(file.path.c_str(), O_WRONLY | O_NOFOLLOW | O_CLOEXEC);
  const auto write_at = [&](off_t at, const Packet& packet) { return pwrite(fd, &packet, sizeof packet, at) > 0; };
  if (write_at(end, padding) && write_at(sizeof(Packet), data)) std::ignore = ftruncate(fd, end);
  close(fd);
}

}  // namespace

std::vector<Packet> StreamFile::packets() const {
  std::error_code unreadable;
  std::uint64_t left = fs::file_size(path, unreadable);
  if (unreadable) return {};
  std::ifstream file(path, std::ios::binary);
  std::vector<Packet> packets;
  for (Packet packet; left != 0 && file.read(reinterpret_cast<char*>(&packet), sizeof packet);) {
    if (packet.magic != Packet().magic) {
      boost::endian::endian_reverse_inplace(packet.magic);
      for (std::uint64_t* field : {&packet.content_size, &packet.packet_size, &packet.events_discarded}) {
        boost::endian::endian_reverse_inplace(*field);
      }
    }
    const std::uint64_t content = packet.content_size / 8;
    const std::uint64_t size = packet.packet_size / 8;
    if (packet.magic != Packet().magic || content < sizeof packet || size < content || size > left) return {};
    packets.push_back(packet);
    file.seekg(static_cast<std::streamoff>(size - sizeof packet), std::ios::cur);
    left -= size;
  }
  return left == 0 ? packets : std::vector<Packet>();
}

std::vector<StreamFile> stream_files(const fs::path& folder) {
  std::vector<StreamFile> files;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
    const std::string name = entry.path().filename();
    StreamFile file{entry.path()};
    int end = 0;
    // NOLINTNEXTLINE(cert-err34-c): a name that does not match to its end is passed over
    std::sscanf(name.c_str(), "thread-%" SCNu64 "-%" SCNu64 "%n", &file.thread, &file.index, &end);
    if (name == "lost" || name[end] == '\0') files.push_back(std::move(file));
  }
  std::ranges::sort(files, {}, [](const StreamFile& file) { return std::pair(file.thread, file.index); });
  return files;
}

// The count is small, so of the two byte orders the right one gives the smaller number.
std::uint64_t expected_files(const fs::path& folder) {
  std::uint64_t count = 0;
  std::ifstream(folder / trace::file_count_name, std::ios::binary).read(reinterpret_cast<char*>(&count), sizeof count);
  return std::min(count, boost::endian::endian_reverse(count));
}

bool is_being_written(const fs::path& folder) {
  const int fd = open((folder / trace::file_count_name).c_str(), O_RDONLY | O_CLOEXEC);
  const bool locked = flock(fd, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  close(fd);
  return locked;
}

void shrink_files(const fs::path& dir) {
  std::error_code unreadable;
  for (const fs::directory_entry& folder : fs::directory_iterator(dir, unreadable)) {
    // The list comes first: a process has taken its lock by the time that it makes a stream file.
    const std::vector<StreamFile> files = stream_files(folder);
    if (!folder.is_symlink() && !is_being_written(folder)) std::ranges::for_each(files, shrink);
  }
}

}  // namespace pmucat::trace_tool
