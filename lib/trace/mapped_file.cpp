#include "lib/trace/mapped_file.hpp"

#include <fcntl.h>
#include <linux/fs.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/statvfs.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <tuple>

#include "lib/read/state.hpp"

namespace pmucat::trace {
namespace {

using reading::Descriptor;

constexpr std::size_t smallest_page = 4096;

Descriptor open_folder(const std::string& folder) { return Descriptor(open(folder.c_str(), O_PATH | O_CLOEXEC)); }

Descriptor open_in(const std::string& folder, const char* name, int flags) {
  const Descriptor place = open_folder(folder);
  return Descriptor(place.get() < 0 ? -1 : openat(place.get(), name, flags | O_RDWR | O_NOFOLLOW | O_CLOEXEC, 0666));
}

MappedFile map(const Descriptor& file, std::size_t size) {
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
  return {memory == MAP_FAILED ? nullptr : static_cast<std::byte*>(memory), Unmap{size}};
}

/// With copy-on-write, as on Btrfs, a store to a page that was written back needs a new block, or else raises SIGBUS.
void turn_off_copy_on_write(const Descriptor& file) {
  int flags = 0;
  if (ioctl(file.get(), FS_IOC_GETFLAGS, &flags) != 0) return;
  flags |= FS_NOCOW_FL;
  ioctl(file.get(), FS_IOC_SETFLAGS, &flags);
}

}  // namespace

Error file_error(const std::string& folder, int number) {
  if (number == share_used_up) {
    return {Code::system, "the trace in " + folder +
                              " has taken half of the space that was free at its start; choose a folder with more "
                              "room, fewer tracepoints, or a buffer size"};
  }
  const bool denied = number == EACCES || number == EPERM;
  const Code code = number == ENOMEM ? Code::no_memory : Code::system;
  return {.code = denied ? Code::permission : code,
          .message = "cannot write the trace in " + folder + ": " + std::strerror(number) +
                     (denied ? "; if the program changes its user, start the trace as that user or with umask 0" : ""),
          .system_error = number};
}

// A tmpfs with no limit has no size, and is as large as the memory.
std::uint64_t free_space(const std::string& folder) {
  struct statvfs disk{};
  if (statvfs(folder.c_str(), &disk) == 0 && disk.f_blocks != 0) return std::uint64_t{disk.f_bavail} * disk.f_frsize;
  return static_cast<std::uint64_t>(sysconf(_SC_AVPHYS_PAGES)) * getpagesize();
}

// A file past `ulimit -f` would raise SIGXFSZ, and one past the free space would fill the disk before it failed.
bool has_room(const std::string& folder, std::size_t size) {
  rlimit limit{};
  const bool too_large = getrlimit(RLIMIT_FSIZE, &limit) == 0 && size > limit.rlim_cur;
  if (!too_large && size <= free_space(folder)) return true;
  errno = too_large ? EFBIG : ENOSPC;
  return false;
}

MappedFile create_file(const std::string& folder, const char* name, std::size_t size) {
  if (!has_room(folder, size)) return {};
  const Descriptor descriptor = open_in(folder, name, O_CREAT | O_EXCL);
  if (descriptor.get() < 0) return {};
  flock(descriptor.get(), LOCK_EX);
  turn_off_copy_on_write(descriptor);
  errno = posix_fallocate(descriptor.get(), 0, static_cast<off_t>(size));
  MappedFile file = errno == 0 ? map(descriptor, size) : MappedFile();
  if (!file) remove_file(folder, name);
  for (std::size_t at = 0; file && at < size; at += smallest_page)
    static_cast<volatile std::byte*>(file.get())[at] = {};
  return file;
}

MappedFile open_file(const std::string& folder, const char* name) {
  const Descriptor file = open_in(folder, name, 0);
  return file.get() < 0 ? MappedFile() : map(file, lseek(file.get(), 0, SEEK_END));
}

bool publish_file(const std::string& folder, const char* hidden_name) {
  const Descriptor place = open_folder(folder);
  if (place.get() >= 0 && renameat(place.get(), hidden_name, place.get(), hidden_name + 1) == 0) return true;
  remove_file(folder, hidden_name);
  return false;
}

void truncate_file(const std::string& folder, const char* name, std::size_t size) {
  std::ignore = ftruncate(open_in(folder, name, 0).get(), static_cast<off_t>(size));
}

void remove_file(const std::string& folder, const char* name) {
  const int earlier_failure = errno;
  unlinkat(open_folder(folder).get(), name, 0);
  errno = earlier_failure;
}

void Unmap::operator()(std::byte* memory) const { munmap(memory, size); }

}  // namespace pmucat::trace
