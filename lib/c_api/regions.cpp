#include "lib/count/regions.hpp"

#include "lib/c_api/views.hpp"

struct pmucat_regions {
  pmucat::Regions regions;
};

struct pmucat_region_rows : pmucat::c_api::OwnedList<pmucat_region_row> {
  pmucat_region_row empty_region{};
  std::string table;
};

using pmucat::Regions;
using pmucat::count::RegionsState;

pmucat_regions* pmucat_regions_open(const pmucat_machine* machine, const char* text, pmucat_error* error) {
  return pmucat::c_api::handle_of<pmucat_regions>(error, [&]() -> pmucat::Result<Regions> {
    if (text == nullptr) return pmucat::c_api::null_argument("text");
    return machine != nullptr ? Regions::open(machine->machine, text) : Regions::open(text);
  });
}

void pmucat_regions_close(pmucat_regions* regions) { delete regions; }

int pmucat_regions_enter(const pmucat_regions* regions, const char* name, uint64_t elements,
                         pmucat_region_scope* scope) {
  if (scope != nullptr) scope->region = nullptr;
  if (regions == nullptr || name == nullptr || scope == nullptr) return PMUCAT_INVALID_ARGUMENT;
  try {
    RegionsState::of(regions->regions).enter(name, elements, *scope);
  } catch (const std::bad_alloc&) {
    return PMUCAT_NO_MEMORY;
  }
  return PMUCAT_OK;
}

void pmucat_regions_leave(pmucat_region_scope* scope) {
  if (scope == nullptr || scope->region == nullptr) return;
  RegionsState::leave(*scope);
  scope->region = nullptr;
}

pmucat_region_rows* pmucat_regions_rows(const pmucat_regions* regions, pmucat_error* error) {
  using Rows = std::vector<pmucat::RegionRow>;
  const auto body = [&]() -> pmucat::Result<Rows> {
    if (regions == nullptr) return pmucat::c_api::null_argument("regions");
    return regions->regions.rows();
  };
  return pmucat::c_api::list_of<pmucat_region_rows>(error, body, [&](pmucat_region_rows& list, const Rows& rows) {
    const pmucat::RegionRow empty_region = regions->regions.empty_region();
    for (const pmucat::RegionRow& row : rows) add_view(list, row);
    list.empty_region = pmucat::c_api::view_of<pmucat_region_row>(empty_region, list);
    list.table = pmucat::count::table_of(rows, empty_region);
  });
}

void pmucat_region_rows_free(pmucat_region_rows* rows) { delete rows; }

size_t pmucat_region_rows_size(const pmucat_region_rows* rows) { return pmucat::c_api::size_of(rows); }

const pmucat_region_row* pmucat_region_rows_at(const pmucat_region_rows* rows, size_t index) {
  return pmucat::c_api::item_at(rows, index);
}

const pmucat_region_row* pmucat_region_rows_empty_region(const pmucat_region_rows* rows) {
  return rows != nullptr ? &rows->empty_region : nullptr;
}

const char* pmucat_region_rows_table(const pmucat_region_rows* rows) {
  return rows != nullptr ? rows->table.c_str() : nullptr;
}
