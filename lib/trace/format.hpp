// What the tracer shares with pmu-trace and pmu-report, above all the bytes of a stream file. metadata.cpp declares
// that layout to other readers, and docs/maintainers/trace-format.md specifies it.
#pragma once

#include <sys/socket.h>
#include <sys/un.h>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>

namespace pmucat::trace {

inline constexpr int format_version = 1;

/// This stream has no records. It counts those that were lost in any of the process's threads, and does not say which.
inline constexpr std::uint64_t loss_stream_id = 0;

/// A file in a process's folder, whose first 64 bits count the stream files there. It is locked while the process
/// records.
inline constexpr const char* file_count_name = ".files";

/// A packet's header and context. Its records follow.
struct Packet {
  std::uint32_t magic = 0xc1fc'1fc1;
  std::uint32_t stream_id = 0;
  std::uint64_t stream_instance_id = 0;
  std::uint64_t timestamp_begin = 0;
  std::uint64_t timestamp_end = 0;
  std::uint64_t content_size = 0;      ///< In bits, with this header
  std::uint64_t packet_size = 0;       ///< In bits: the distance to the next packet or to the end of the file
  std::uint64_t events_discarded = 0;  ///< Since the stream began. Readers show the rise from one packet to the next
  std::uint64_t tid = 0;
  std::array<char, 16> thread_name{};
};
static_assert(sizeof(Packet) == 80);

/// A record is a 32-bit class id, a 64-bit time and then 64-bit fields, with no padding.
[[nodiscard]] constexpr std::size_t record_size(std::size_t fields) { return 12 + 8 * fields; }

[[nodiscard]] constexpr std::size_t aligned_for_packet(std::size_t size) {
  return (size + alignof(Packet) - 1) & ~(alignof(Packet) - 1);
}

/// Stores `value` at `out`, and gives the address after it.
template <typename T>
[[gnu::always_inline]] inline std::byte* put(std::byte* out, T value) {
  std::memcpy(out, &value, sizeof value);
  return out + sizeof value;
}

/// A tracepoint has several classes of record, with ids in a row: one for a failed read, and then one for all counters
/// or one for each. Its own id is the first of them, or else 0 (off), PMUCAT_DETAIL_NEW, or `undeclared_id` if the
/// metadata could not be written.
inline constexpr std::uint32_t undeclared_id = 2;
inline constexpr std::uint32_t first_class_id = 3;

/// The field `read_failed`.
enum class Failure : std::uint64_t { none = 0, not_open = 1, off_pmu = 2, bad_index = 3, system = 4 };

[[nodiscard]] constexpr std::uint64_t bits(std::size_t bytes) { return std::uint64_t{bytes} * 8; }

/// Changes what a reader sees, in one store that keeps its place among the thread's other stores.
/// A process is killed between two instructions, so only the compiler could get the order wrong.
[[gnu::always_inline]] inline void commit(std::uint64_t& field, std::uint64_t value) {
  std::atomic_signal_fence(std::memory_order_seq_cst);
  __atomic_store_n(&field, value, __ATOMIC_RELAXED);
  std::atomic_signal_fence(std::memory_order_seq_cst);
}

/// A process that cannot open the trace's folder, say because it runs as another user, tells pmu-trace so in a
/// datagram. pmu-trace puts a random key in the environment, and listens on an abstract Unix socket that is named for
/// the key's first half. Anyone can see that name, so only a datagram that starts with the whole key counts.
inline constexpr const char* report_key_variable = "PMUCAT_TRACE_KEY";
inline constexpr std::size_t report_key_size = 32;

[[nodiscard]] inline sockaddr_un report_address(const char* key) {
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  std::snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "pmucat-trace-%.16s", key);
  return address;
}

}  // namespace pmucat::trace
