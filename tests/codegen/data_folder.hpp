#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "tests/support/process.hpp"
#include "tests/support/temp_dir.hpp"

namespace pmucat::test {

/// A scratch folder whose `data` has the project's rules and no tables yet.
struct DataFolder : TempDir {
  DataFolder() {
    write("data/corrections/none.json", "[]");
    write("data/portable/concepts.json", R"([{"Name": "loads"}])");
    for (const char* name : {"architectural", "corrections", "events", "modifiers", "pmus"})
      write("data/libpfm/" + std::string(name) + ".json", "[]");
    for (const char* name : {"corrections", "faults", "stand-ins", "formulas", "metrics"})
      write("data/metrics/" + std::string(name) + ".json", "[]");
    std::filesystem::copy(PMUCAT_SOURCE_DIR "/data/rules", path() / "data/rules");
  }

  /// Makes `tree` a Linux tree that has Haswell's server and nothing else.
  std::string haswellx(const std::string& tree, const std::string& events) const {
    write(tree + "/x86/mapfile.csv", "GenuineIntel-6-3F,v1,haswellx,core\n");
    write(tree + "/x86/haswellx/cache.json", "[" + events + "]");
    return path() / tree;
  }

  [[nodiscard]] Outcome generate(std::vector<std::string> flags = {}) const {
    flags.insert(flags.begin(), {PMUCAT_BINARY_DIR "/codegen/pmucat-generate", path() / "data", path() / "out"});
    return run(flags);
  }

  [[nodiscard]] Outcome import_tree(const std::string& tree) const {
    return run({PMUCAT_BINARY_DIR "/codegen/pmucat-import", path() / "data", tree});
  }

  [[nodiscard]] std::string read(const std::string& file) const { return read_file(path() / file); }
};

}  // namespace pmucat::test
