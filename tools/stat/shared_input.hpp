// The standard input of a command that runs several times.
#pragma once

#include <sys/types.h>
#include <pmucat/error.hpp>

namespace pmucat::stat_tool {

/// Make it before the first run.
class SharedInput {
 public:
  SharedInput();
  SharedInput(const SharedInput&) = delete;
  SharedInput& operator=(const SharedInput&) = delete;
  ~SharedInput();

  /// Takes a file back to where the first run began. Fails if an earlier run has read from a pipe.
  Result<void> rewind() const;

 private:
  off_t start_;
  int pipe_watch_ = -1;
};

}  // namespace pmucat::stat_tool
