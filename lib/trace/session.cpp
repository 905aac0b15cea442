#include "lib/trace/session.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>

#include "lib/trace/folder.hpp"
#include "lib/trace/guards.hpp"

namespace pmucat::trace {
namespace {

constexpr std::uint64_t smallest_buffer = 4096;
constexpr std::uint64_t largest_buffer = std::uint64_t{16} << 30;
constexpr std::size_t default_records = 131'072;
constexpr std::size_t fewest_records = 8;

std::size_t largest_record(const Selection& selection) {
  return record_size(std::max<std::size_t>(selection.counters().size(), 1) + 1);
}

std::size_t buffer_size_for(const Options& options, const Selection& selection) {
  return options.buffer_size != 0 ? options.buffer_size : default_records * largest_record(selection);
}

WhenFull when_full(const Options& options) {
  if (options.mode == Mode::automatic && options.buffer_size == 0) return WhenFull::grow;
  return options.mode == Mode::discard ? WhenFull::discard : WhenFull::overwrite;
}

Result<Selection> checked_selection(const Options& options) {
  if (options.dir.empty()) return Error{Code::invalid_argument, "a trace needs a folder to go to"};
  if ((options.dir + options.points).find('\0') != std::string::npos) {
    return Error{Code::invalid_argument, "the trace's folder or pattern has a NUL in it"};
  }
  if (options.mode != Mode::automatic && options.mode != Mode::overwrite && options.mode != Mode::discard) {
    return Error{Code::invalid_argument, "the trace's mode is none of automatic, overwrite and discard"};
  }
  auto selection = Selection::make(options);
  if (!selection) return selection;
  const std::uint64_t smallest = std::max<std::uint64_t>(smallest_buffer, fewest_records * largest_record(*selection));
  const std::uint64_t size = buffer_size_for(options, *selection);
  if (size < smallest || size > largest_buffer) {
    return Error{Code::invalid_argument, "a buffer size of " + std::to_string(size) + " bytes is not between " +
                                             std::to_string(smallest) + " bytes and 16 GiB"};
  }
  return selection;
}

}  // namespace

Session::Session(Options options, Selection selection, Control control)
    : options_(std::move(options)),
      selection_(std::move(selection)),
      control_(std::move(control)),
      metadata_(selection_, when_full(options_) == WhenFull::grow),
      use_ticks_(ticks_are_steady()) {}

Result<Session> Session::start(const Options& options) {
  auto selection = checked_selection(options);
  if (!selection) return std::move(selection).error();
  auto claimed = ClaimedFolder::claim(options.dir);
  if (!claimed) return std::move(claimed).error();
  const std::string& dir = claimed->path;
  if (!has_room(dir, Stream::capacity(when_full(options), buffer_size_for(options, *selection)))) {
    return file_error(dir, errno);
  }
  auto control = Control::create(dir, options);
  if (!control) return std::move(control).error();
  Undo remove_control([&] { control->remove(); });
  Session session(options, *std::move(selection), *control);
  session.started_here_ = true;
  if (auto made = session.make_folder(); !made) return std::move(made).error();
  remove_control.cancel();
  return session;
}

Result<Session> Session::join(const std::string& dir) {
  std::error_code failure;
  const std::string absolute = std::filesystem::canonical(dir, failure);
  if (failure) return file_error(dir, failure.value());
  auto control = Control::open(absolute);
  if (!control) return std::move(control).error();
  // If memory runs out, the next tracepoint tries to join again. A record may be lost by then, so the trace is told.
  Undo report_no_memory([&] { control->note_no_memory(); });
  Options options = control->options();
  options.dir = dir;
  auto selection = checked_selection(options);
  if (!selection) {
    control->note_problem(selection.error());
    return std::move(selection).error();
  }
  Session session(std::move(options), *std::move(selection), *control);
  report_no_memory.cancel();
  return session;
}

std::uint32_t Session::id_of(const pmucat_tracepoint& point) {
  if (!selection_.matches(point.name)) return 0;
  control_.note_match();
  const auto entry = ids_.try_emplace({point.name, point.flags}, undeclared_id);
  std::uint32_t& known = entry.first->second;
  if (!entry.second) return known;
  Undo forget([&] { ids_.erase(entry.first); });
  const std::uint32_t id = metadata_.declare(point.name, point.flags);
  const bool written = !folder_ || folder_->write_metadata(metadata_.text());
  forget.cancel();
  if (written) return known = id;
  control_.note_file_error(errno);
  return undeclared_id;
}

std::unique_ptr<Recorder> Session::open_recorder() {
  auto recorder = std::make_unique<Recorder>(Recorder{Clock(use_ticks_), selection_.counters().size()});
  Undo give_back([&] { close(std::move(recorder)); });
  auto stream = open_stream();
  recorder->folder = folder_;
  if (!stream) {
    recorder->problem = std::move(stream).error();
  } else {
    recorder->stream = *std::move(stream);
    // The counters come last, so that they do not count the making of the buffer.
    if (recorder->counters != 0) {
      auto group = selection_.open_group();
      if (group) {
        recorder->set_group(*std::move(group));
      } else {
        recorder->problem = std::move(group).error();
      }
    }
  }
  if (recorder->problem) note_problem(*recorder->problem);
  give_back.cancel();
  recorder->choose_writers();
  recorder->clock.synchronise();
  return recorder;
}

void Session::close(std::unique_ptr<Recorder> recorder) noexcept {
  if (recorder && recorder->stream) free_lanes_.push_back(std::move(*recorder->stream).close());
}

void Session::lose() {
  if (auto made = make_folder(); !made) return note_problem(made.error());
  folder_->count_lost_record();
}

void Session::lose_for_lack_of_memory() noexcept {
  control_.note_no_memory();
  if (folder_) folder_->count_lost_record();
}

void Session::leave_parents_folder() {
  started_here_ = false;
  folder_.reset();
  free_lanes_.clear();
  streams_ = 0;
}

void Session::finish() noexcept {
  // If the process that started the trace has no records, its folder stays only where readers would find no other.
  if (started_here_ && control_.folders() > 1) {
    folder_->remove();
  } else if (folder_) {
    folder_->finish();
  }
  // With the variable set, a descendant that outlives this process may yet start a program that joins.
  if (started_here_ && std::getenv(PMUCAT_TRACE_DIR_VARIABLE) == nullptr) control_.remove();
}

void Session::abandon() noexcept {
  folder_->remove();
  control_.remove();
}

Result<void> Session::outcome() const {
  if (auto problem = control_.problem()) return *std::move(problem);
  if (control_.matched()) return {};
  return Error{Code::unknown_tracepoint, selection_.pattern().empty()
                                             ? "the program has no tracepoints"
                                             : "no tracepoint matched '" + selection_.pattern() + "'"};
}

Result<void> Session::make_folder() {
  if (folder_) return {};
  metadata_.renew_identity(control_.clock_offset());
  auto folder = std::make_shared<ProcessFolder>(control_);
  if (auto made = folder->make(program_name() + '-' + std::to_string(getpid()), metadata_.text()); !made) return made;
  folder_ = std::move(folder);
  control_.note_folder();
  return {};
}

Result<Stream> Session::open_stream() {
  if (auto made = make_folder(); !made) return std::move(made).error();
  // There is room for every lane to come back, so that `close` allocates nothing.
  free_lanes_.reserve(lanes_ + 1);
  if (free_lanes_.empty()) free_lanes_.push_back({.id = ++lanes_});
  auto stream = Stream::create(folder_, ++streams_, when_full(options_), buffer_size_for(options_, selection_),
                               free_lanes_.back());
  if (stream) free_lanes_.pop_back();
  return stream;
}

}  // namespace pmucat::trace
