#include <pmucat/tables.h>
#include <pmucat/tables.hpp>

#include <algorithm>

#include "lib/c_api/boundary.hpp"

pmucat_tables* pmucat_open_tables(const char* const* paths, size_t count, pmucat_on_warning* on_warning, void* context,
                                  pmucat_error* error) {
  return pmucat::c_api::handle_of<pmucat_tables>(error, [&]() -> pmucat::Result<std::shared_ptr<const pmucat::Tables>> {
    if ((paths == nullptr && count != 0) || std::count(paths, paths + count, nullptr) != 0) {
      return pmucat::c_api::null_argument("paths");
    }
    std::function<void(const std::string&)> warn;
    if (on_warning != nullptr) warn = [=](const std::string& message) { on_warning(message.c_str(), context); };
    return pmucat::open_tables({paths, paths + count}, std::move(warn));
  });
}

void pmucat_tables_free(pmucat_tables* tables) { delete tables; }
