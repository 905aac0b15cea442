#include "lib/trace/control.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <new>

#include "lib/read/state.hpp"
#include "lib/trace/clock.hpp"
#include "lib/trace/format.hpp"

namespace pmucat::trace {
namespace {

constexpr char control_name[] = ".control";
/// A program may have been linked with another release than the pmu-trace that runs it: a new layout needs a new mark.
constexpr std::uint64_t control_mark = 0x706d'7563'6174'0002;

}  // namespace

/// The events and the pattern follow.
struct Control::Shared {
  std::uint64_t mark = control_mark;
  std::int64_t clock_offset = 0;
  std::uint64_t clock_namespace = 0;  ///< Of the process that measured `clock_offset`
  std::uint64_t buffer_size = 0;
  std::uint64_t events_size = 0;
  std::uint64_t points_size = 0;
  Mode mode = Mode::automatic;
  std::atomic<std::int64_t> space_left = 0;
  std::atomic<std::uint32_t> matched = 0;
  std::atomic<std::uint32_t> folders = 0;
  std::atomic<std::uint32_t> problem_claimed = 0;
  std::atomic<std::int32_t> code = PMUCAT_OK;  ///< Set after the rest of the problem
  std::int32_t system_error = 0;
  pid_t thread = 0;
  pid_t process = 0;
  std::array<char, disk_block> message{};
};

Result<Control> Control::create(const std::string& dir, const Options& options) {
  const std::string text = options.events + options.points;
  Control control(dir);
  // A trace that was killed leaves the file, and `rm DIR/*` does too.
  control.remove();
  *control.file_ = create_file(dir, control_name, sizeof(Shared) + text.size());
  if (!*control.file_) return file_error(dir, errno);
  new (control.file_->get()) Shared{.clock_offset = boot_time_to_epoch(),
                                    .clock_namespace = time_namespace(),
                                    .buffer_size = options.buffer_size,
                                    .events_size = options.events.size(),
                                    .points_size = options.points.size(),
                                    .mode = options.mode,
                                    .space_left = static_cast<std::int64_t>(free_space(dir) / 2)};
  text.copy(control.strings(), text.size());
  return control;
}

Result<Control> Control::open(const std::string& dir) {
  Control control(dir);
  *control.file_ = open_file(dir, control_name);
  if (!*control.file_) return file_error(dir, errno);
  const std::size_t size = size_of(*control.file_);
  const Shared& shared = control.shared();
  if (size < sizeof shared || shared.mark != control_mark || shared.events_size > size - sizeof shared ||
      shared.points_size != size - sizeof shared - shared.events_size) {
    return Error{Code::bad_file, "the trace in " + dir + " was started by another release of pmucat"};
  }
  return control;
}

Options Control::options() const {
  return {.dir = dir_,
          .events = std::string(strings(), shared().events_size),
          .points = std::string(strings() + shared().events_size, shared().points_size),
          .buffer_size = shared().buffer_size,
          .mode = shared().mode};
}

std::int64_t Control::clock_offset() const {
  return time_namespace() == shared().clock_namespace ? shared().clock_offset : boot_time_to_epoch();
}

bool Control::take_space(std::int64_t bytes) {
  std::int64_t left = shared().space_left;
  while (left >= bytes && !shared().space_left.compare_exchange_weak(left, left - bytes)) {
  }
  return left >= bytes;
}

void Control::note_match() { shared().matched = 1; }
bool Control::matched() const { return shared().matched != 0; }

void Control::note_folder() { ++shared().folders; }
std::uint32_t Control::folders() const { return shared().folders; }

void Control::note_problem(Code code, const char* message, int system_error) {
  Shared& state = shared();
  if (state.problem_claimed.exchange(1) != 0) return;
  std::strncpy(state.message.data(), message, state.message.size() - 1);
  state.system_error = system_error;
  state.thread = gettid();
  state.process = getpid();
  state.code = static_cast<int>(code);
}

std::optional<Error> Control::problem() const {
  const Shared& state = shared();
  if (state.code == PMUCAT_OK) return std::nullopt;
  Error error{.code = static_cast<Code>(state.code.load()),
              .message = std::string(state.message.data(), strnlen(state.message.data(), state.message.size())),
              .system_error = state.system_error};
  if (error.message.empty()) error = file_error(dir_, state.system_error);
  error.message =
      "thread " + std::to_string(state.thread) + " of process " + std::to_string(state.process) + ": " + error.message;
  return error;
}

void Control::remove() const { remove_file(dir_, control_name); }

Control::Shared& Control::shared() const { return *reinterpret_cast<Shared*>(file_->get()); }
char* Control::strings() const { return reinterpret_cast<char*>(file_->get()) + sizeof(Shared); }

void report_untraced(const std::string& reason) {
  const char* key = std::getenv(report_key_variable);
  if (key == nullptr || std::strlen(key) != report_key_size) return;
  const std::string text = key + ("process " + std::to_string(getpid()) + " (" + program_invocation_short_name +
                                  ") was not traced: " + reason);
  const sockaddr_un address = report_address(key);
  const reading::Descriptor sender(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  sendto(sender.get(), text.data(), text.size(), 0, reinterpret_cast<const sockaddr*>(&address), sizeof address);
}

}  // namespace pmucat::trace
