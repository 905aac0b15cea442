#include <pmucat/tables.h>
#include <pmucat/tables.hpp>

#include <algorithm>

#include "lib/c_api/boundary.hpp"

pmucat_machine* pmucat_open_with_tables(const char* cpu, const char* sysfs, const char* const* paths, size_t path_count,
                                        pmucat_on_warning* on_warning, void* context, pmucat_error* error) {
  return pmucat::c_api::handle_of<pmucat_machine>(error, [&]() -> pmucat::Result<pmucat::Machine> {
    if ((paths == nullptr && path_count != 0) || std::count(paths, paths + path_count, nullptr) != 0) {
      return pmucat::c_api::null_argument("paths");
    }
    std::function<void(const std::string&)> warn;
    if (on_warning != nullptr) warn = [=](const std::string& message) { on_warning(message.c_str(), context); };
    auto tables = pmucat::open_tables({paths, paths + path_count}, std::move(warn));
    if (!tables) return std::move(tables).error();
    return pmucat::Machine::open(
        {.cpu = cpu != nullptr ? cpu : "", .sysfs = sysfs != nullptr ? sysfs : "", .tables = *std::move(tables)});
  });
}
