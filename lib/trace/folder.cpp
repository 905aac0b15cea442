#include "lib/trace/folder.hpp"

#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

#include "lib/trace/clock.hpp"

namespace pmucat::trace {

// It lists the folder with readdir, since libstdc++'s directory_iterator ends the program if memory runs out.
Result<ClaimedFolder> ClaimedFolder::claim(const std::string& dir) {
  std::error_code failure;
  std::filesystem::create_directories(dir, failure);
  if (failure) return file_error(dir, failure.value());
  ClaimedFolder folder{std::filesystem::canonical(dir, failure), {opendir(dir.c_str()), closedir}};
  if (failure || !folder.entries) return file_error(dir, failure ? failure.value() : errno);
  bool taken = flock(dirfd(folder.entries.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  while (const dirent* item = readdir(folder.entries.get())) {
    const std::string name = item->d_name;
    taken |= name != ".." && access((folder.path + '/' + name + "/metadata").c_str(), F_OK) == 0;
  }
  if (taken) return Error{Code::conflict, dir + " already holds a trace; remove it or choose another folder"};
  return folder;
}

// Readers take a folder for a trace once it has metadata, so that comes first and goes last.
Result<void> ProcessFolder::make(const std::string& name, std::string_view metadata) {
  const std::string base = control_.dir() + '/' + name;
  path_ = base;
  for (int copy = 2; mkdir(path_.c_str(), 0777) != 0; ++copy) {
    if (errno != EEXIST) return file_error(control_.dir(), errno);
    path_ = base + '-' + std::to_string(copy);
  }
  if (write_metadata(metadata) && start_counts()) return {};
  const int failure = errno;
  remove();
  return file_error(control_.dir(), failure);
}

bool ProcessFolder::write_metadata(std::string_view text) const {
  const MappedFile file = create_file(path_, ".metadata", text.size());
  if (!file) return false;
  text.copy(reinterpret_cast<char*>(file.get()), text.size());
  return publish_file(path_, ".metadata");
}

bool ProcessFolder::start_counts() {
  file_count_ = create_file(path_, file_count_name, disk_block);
  if (!file_count_) return false;
  const std::uint64_t time = boot_time();
  // The head and the data begin before the spare, which must not begin in the future.
  lost_ = add_segment({".lost"}, disk_block - Segment::file_size(0),
                      {.stream_instance_id = loss_stream_id, .timestamp_begin = time - 2});
  if (lost_) lost_->reveal_spare(time);
  return lost_.has_value();
}

bool ProcessFolder::finish() {
  if (lost_ && std::atomic_ref(lost_->spare().events_discarded) == 0) remove_segment(*lost_);
  if (file_count_ && file_count() != 0) return false;
  remove_file(path_, file_count_name);
  return true;
}

void ProcessFolder::remove() {
  if (!finish()) return;
  remove_file(path_, "metadata");
  rmdir(path_.c_str());
}

// The count rises after a file appears and falls before one goes, so a kill never makes a file seem missing.
std::optional<Segment> ProcessFolder::add_segment(const FileName& hidden_name, std::size_t capacity,
                                                  const Packet& first) {
  MappedFile file = create_file(path_, hidden_name.data(), Segment::file_size(capacity));
  if (!file) return std::nullopt;
  Segment segment(std::move(file), hidden_name, first);
  if (!publish_file(path_, hidden_name.data())) return std::nullopt;
  ++file_count();
  return segment;
}

void ProcessFolder::remove_segment(const Segment& segment) {
  --file_count();
  remove_file(path_, segment.name());
}

// Readers place the losses between the end of the data and the end of the spare: the first loss and the last.
void ProcessFolder::count_lost_record() const {
  const std::uint64_t now = boot_time();
  const std::atomic_ref end(lost_->spare().timestamp_end);
  for (std::uint64_t seen = end; seen < now && !end.compare_exchange_weak(seen, now);) {
  }
  if (std::atomic_ref(lost_->spare().events_discarded)++ != 0) return;
  commit(lost_->spare().timestamp_begin, now);
  commit(lost_->data().timestamp_end, now);
}

}  // namespace pmucat::trace
