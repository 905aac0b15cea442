// One process's part in a trace: its folder, its metadata and its threads' streams. The caller does the locking.
#pragma once

#include <pmucat/trace.hpp>

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "lib/trace/control.hpp"
#include "lib/trace/metadata.hpp"
#include "lib/trace/recorder.hpp"
#include "lib/trace/selection.hpp"
#include "lib/trace/stream.hpp"

namespace pmucat::trace {

/// Destroying a Session changes no file. A call that throws std::bad_alloc leaves the trace valid, and may be repeated.
class Session {
 public:
  /// Begins a trace, which opens from now on even if nothing is ever recorded.
  static Result<Session> start(const Options& options);

  /// Takes part in the trace that another process runs in `dir`.
  static Result<Session> join(const std::string& dir);

  [[nodiscard]] const Options& options() const { return options_; }

  /// The id that the tracepoint has in this trace; 0 if it is off.
  [[nodiscard]] std::uint32_t id_of(const pmucat_tracepoint& point);

  /// For the calling thread. What cannot be opened is left out, and reported by `outcome`.
  [[nodiscard]] std::unique_ptr<Recorder> open_recorder();
  void close(std::unique_ptr<Recorder> recorder) noexcept;

  /// Counts a record that no recorder could take.
  void lose();
  void lose_for_lack_of_memory() noexcept;
  void note_problem(const Error& error) { control_.note_problem(error); }

  /// In a forked child: its records go to a folder of its own.
  void leave_parents_folder();

  /// These two come after the last `close`. `abandon` is for a start that failed, and leaves no trace.
  void finish() noexcept;
  void abandon() noexcept;

  /// The first thing that went wrong in any process.
  [[nodiscard]] Result<void> outcome() const;

 private:
  Session(Options options, Selection selection, Control control);
  Result<void> make_folder();
  Result<Stream> open_stream();

  Options options_;
  Selection selection_;
  Control control_;
  Metadata metadata_;
  bool use_ticks_;
  bool started_here_ = false;
  std::map<std::pair<std::string, std::uint32_t>, std::uint32_t> ids_;
  std::shared_ptr<ProcessFolder> folder_;  ///< Null until it is needed
  std::vector<Lane> free_lanes_;
  std::uint64_t lanes_ = loss_stream_id;
  std::uint64_t streams_ = 0;
};

}  // namespace pmucat::trace
