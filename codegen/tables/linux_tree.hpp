// Reads Linux's `tools/perf/pmu-events/arch`. data/linux is such a tree too.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "codegen/tables/source.hpp"

namespace pmucat::codegen {

inline constexpr std::array architectures{catalog::Arch::x86, catalog::Arch::arm64, catalog::Arch::powerpc,
                                          catalog::Arch::s390, catalog::Arch::riscv};

/// The `arch` folder, given that or any folder above it in the kernel's source; empty if `path` is none of them.
[[nodiscard]] std::string find_linux_tree(const std::string& path);

/// "Linux 7.3.8", from a file VERSION in the tree or else from the kernel's Makefile; "Linux" without either.
[[nodiscard]] std::string linux_version(const std::string& tree);

/// "2026-12-06", from the second line of VERSION; empty without one.
[[nodiscard]] std::string linux_date(const std::string& tree);

/// The CPU models that the map files name, and the systems on a chip.
[[nodiscard]] std::vector<Listing> list_linux_tree(const std::string& tree);

/// Lists the models in one architecture's folder of such a tree.
[[nodiscard]] std::vector<Listing> list_linux_architecture(const std::string& folder);

/// Whether a record of one of Linux's files is an event, and not a metric or a count of counters.
[[nodiscard]] bool is_event(const Record& record);

}  // namespace pmucat::codegen
