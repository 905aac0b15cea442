// A source of event tables. Each dialect's reader lists its models, and gives their events in Linux's keys.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "codegen/model.hpp"
#include "codegen/record.hpp"

namespace pmucat::codegen {

/// Takes a remark on something in a file that was not understood, yet does not stop the work.
using Warn = std::function<void(const std::string&)>;

enum class Dialect : std::uint8_t { linux_tree, intel, arm };

struct EventFile {
  std::string path;
  std::string topic;
  Dialect dialect = Dialect::linux_tree;
  std::vector<Record> records;  ///< Events only
};

/// A model whose event files have not been read yet.
struct Listing {
  Model model;         ///< With no tables
  std::string folder;  ///< In a Linux tree, where its files are: "arm64/arm/neoverse-n1"
  std::function<std::vector<EventFile>()> read;
};

}  // namespace pmucat::codegen
