// Finding and checking a trace's folders, before libbabeltrace2 reads them.
#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <set>
#include <sstream>

#include "tools/report/failure.hpp"
#include "tools/report/messages.hpp"
#include "tools/trace/files.hpp"

namespace pmucat::report_tool {
namespace {

namespace fs = std::filesystem;
using trace_tool::StreamFile;

[[noreturn]] void fail_as_incomplete(const fs::path& folder, const std::string& missing) {
  throw Failure(fmt::format("the trace in {} lacks {}; copy it again, or move that folder away to report on the rest",
                            folder.string(), missing));
}

/// `seen` keeps links from leading in a circle.
void search(const fs::path& folder, std::set<fs::path>& seen, std::set<std::string>& found) {
  const fs::path real = fs::canonical(folder);
  if (!seen.insert(real).second) return;
  if (fs::is_regular_file(real / "metadata")) {
    found.insert(real);
    return;
  }
  const auto has_packets = [](const StreamFile& file) { return !file.packets().empty(); };
  if (std::ranges::any_of(trace_tool::stream_files(real), has_packets)) fail_as_incomplete(real, "its file 'metadata'");
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.is_directory()) search(entry, seen, found);
  }
}

bool has_known_packets(const fs::path& folder) {
  std::ostringstream metadata;
  metadata << std::ifstream(folder / "metadata").rdbuf();
  const auto has = [&](const char* entry) { return metadata.view().find(entry) != std::string_view::npos; };
  return has("tracer_name = \"pmucat\";") && has("format_version = 1;");
}

/// libbabeltrace2 would not notice a missing file. 2.0 would abort on some wrong sizes of packets, and loop for ever on
/// a size of 0, which is what a power failure leaves.
void check_files(const std::string& folder, const std::vector<StreamFile>& files) {
  if (trace_tool::is_being_written(folder)) {
    throw Failure(fmt::format("a process is still writing the trace in {}; wait for it, or report on a copy", folder));
  }
  const StreamFile* before = nullptr;
  for (const StreamFile& file : files) {
    if (!std::ifstream(file.path)) {
      throw Failure(fmt::format("cannot read {}: {}", file.path.string(), std::strerror(errno)));
    }
    const std::vector<trace::Packet> packets = file.packets();
    if (packets.empty()) {
      throw Failure(fmt::format("the trace in {} is damaged: '{}' is not a run of whole packets", folder,
                                file.path.filename().string()));
    }
    // A thread fills its files in order, and removes only those with no records.
    const auto has_records = [](const trace::Packet& one) { return one.content_size > trace::bits(sizeof one); };
    const bool follows = before != nullptr && before->thread == file.thread && before->index + 1 == file.index;
    if (file.index != 0 && !follows && std::ranges::any_of(packets, has_records)) {
      fail_as_incomplete(folder, fmt::format("its file 'thread-{}-{}'", file.thread, file.index - 1));
    }
    before = &file;
  }
  if (const std::uint64_t expected = trace_tool::expected_files(folder); files.size() < expected) {
    fail_as_incomplete(folder, fmt::format("{} of its {} files", expected - files.size(), expected));
  }
}

bool has_other_files(const fs::path& folder, std::size_t stream_files) {
  const auto is_visible = [](const fs::path& file) { return !file.filename().string().starts_with('.'); };
  return std::ranges::count_if(fs::directory_iterator(folder), is_visible) > std::ptrdiff_t(stream_files) + 1;
}

}  // namespace

std::vector<std::string> find_process_folders(std::span<const std::string> dirs) {
  std::set<std::string> all;
  for (const std::string& dir : dirs) {
    std::set<fs::path> seen;
    std::set<std::string> found;
    try {
      search(dir, seen, found);
    } catch (const fs::filesystem_error& error) {
      throw Failure(fmt::format("cannot read the folder '{}': {}", error.path1().string(), error.code().message()));
    }
    if (found.empty()) throw Failure(fmt::format("'{}' holds no trace; give the folder that pmu-trace -o named", dir));
    all.merge(found);
  }
  return {all.begin(), all.end()};
}

CheckedFolder::CheckedFolder(const std::string& folder) : path_(folder) {
  if (!has_known_packets(folder)) return;
  const std::vector<StreamFile> files = trace_tool::stream_files(folder);
  check_files(folder, files);
  if (!has_other_files(folder, files.size())) return;
  path_ = fs::temp_directory_path() / "pmu-report-XXXXXX";
  is_temporary_ = mkdtemp(path_.data()) != nullptr;
  if (!is_temporary_) throw Failure(fmt::format("cannot create {}: {}", path_, std::strerror(errno)));
  fs::create_symlink(folder + "/metadata", path_ + "/metadata");
  for (const StreamFile& file : files) fs::create_symlink(file.path, path_ / file.path.filename());
}

CheckedFolder::~CheckedFolder() {
  std::error_code ignored;
  if (is_temporary_) fs::remove_all(path_, ignored);
}

}  // namespace pmucat::report_tool
