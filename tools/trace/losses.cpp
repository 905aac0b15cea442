// The records that a trace lost, also in a program that was killed.
#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <map>

#include "tools/trace/files.hpp"

namespace pmucat::trace_tool {
namespace {

namespace fs = std::filesystem;

/// What the files of one thread say. Its stream's running total includes the losses of the threads before it.
struct ThreadFiles {
  std::uint64_t first_total = std::numeric_limits<std::uint64_t>::max();
  std::uint64_t last_total = 0;
  std::uint64_t bytes_kept = 0;

  void add(const trace::Packet& packet) {
    first_total = std::min(first_total, packet.events_discarded);
    last_total = std::max(last_total, packet.events_discarded);
    bytes_kept += packet.content_size / 8 - sizeof packet;
  }
};

/// A record has at most every counter, or the reason why there are none, and a value.
std::uint64_t largest_record(const fs::path& metadata) {
  std::ifstream file(metadata);
  std::size_t counters = 0;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(fmt::format("  event_{} = ", counters))) ++counters;
  }
  return trace::record_size(std::max<std::size_t>(counters, 1) + 1);
}

}  // namespace

Losses count_losses(const fs::path& dir) {
  Losses losses;
  std::error_code unreadable;
  for (const fs::directory_entry& folder : fs::directory_iterator(dir, unreadable)) {
    std::map<std::uint64_t, ThreadFiles> threads;
    for (const StreamFile& file : stream_files(folder)) {
      for (const trace::Packet& packet : file.packets()) threads[file.thread].add(packet);
    }
    const std::uint64_t record = largest_record(folder.path() / "metadata");
    for (const auto& [number, thread] : threads) {
      const std::uint64_t lost = thread.last_total - thread.first_total;
      (number == 0 ? losses.elsewhere : losses.buffer_full) += lost;
      if (number != 0) losses.bytes_needed = std::max(losses.bytes_needed, thread.bytes_kept + lost * record);
    }
  }
  return losses;
}

}  // namespace pmucat::trace_tool
