// The files in a process's folder, as far as the headers of their packets tell.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "lib/trace/format.hpp"

namespace pmucat::trace_tool {

/// `thread-THREAD-INDEX`, or `lost`, whose `thread` is 0.
struct StreamFile {
  std::filesystem::path path;
  std::uint64_t thread = 0;
  std::uint64_t index = 0;

  /// Empty unless the file is a run of packets that fills it exactly. Sizes and counts are in this host's byte order.
  [[nodiscard]] std::vector<trace::Packet> packets() const;
};

/// Sorted by thread and index. Files with other names are passed over.
[[nodiscard]] std::vector<StreamFile> stream_files(const std::filesystem::path& folder);

/// How many stream files the process made and kept; 0 if its folder does not say.
[[nodiscard]] std::uint64_t expected_files(const std::filesystem::path& folder);

[[nodiscard]] bool is_being_written(const std::filesystem::path& folder);

/// Cuts the padding off the files of processes that ended without doing so, by `_exit`, `exec` or a signal.
void shrink_files(const std::filesystem::path& dir);

struct Losses {
  std::uint64_t buffer_full = 0;
  std::uint64_t elsewhere = 0;     ///< Records that reached no buffer
  std::uint64_t bytes_needed = 0;  ///< A buffer of this size would have kept every thread's records
};

[[nodiscard]] Losses count_losses(const std::filesystem::path& dir);

}  // namespace pmucat::trace_tool
