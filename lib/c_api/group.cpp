#include "lib/c_api/group.hpp"

#include "lib/c_api/boundary.hpp"

using pmucat::Group;
using pmucat::Result;

pmucat_group* pmucat_group_open_attrs(const perf_event_attr* attrs, size_t count, size_t size, pmucat_error* error) {
  return pmucat::c_api::handle_of<pmucat_group>(error, [&] { return Group::open(attrs, count, size); });
}

void pmucat_group_close(pmucat_group* group) { delete group; }

size_t pmucat_group_size(const pmucat_group* group) { return group != nullptr ? group->group.size() : 0; }

const char* pmucat_group_name(const pmucat_group* group, size_t index) {
  return index < pmucat_group_size(group) ? group->group.name(index).data() : nullptr;
}

const char* pmucat_group_unit(const pmucat_group* group, size_t index) {
  return index < pmucat_group_size(group) ? group->group.unit(index).data() : nullptr;
}

double pmucat_group_scale(const pmucat_group* group, size_t index) {
  return index < pmucat_group_size(group) ? group->group.scale(index) : 0;
}

int pmucat_group_times(const pmucat_group* group, size_t index, uint64_t* enabled, uint64_t* running,
                       pmucat_error* error) {
  return pmucat::c_api::status_of(error, [&]() -> Result<void> {
    if (group == nullptr || enabled == nullptr || running == nullptr) {
      return pmucat::c_api::null_argument("group, enabled and running");
    }
    auto times = group->group.times(index);
    if (!times) return std::move(times).error();
    *enabled = times->enabled;
    *running = times->running;
    return {};
  });
}

int pmucat_group_fast_path(const pmucat_group* group, size_t index, pmucat_error* error) {
  return pmucat::c_api::status_of(error, [&]() -> Result<void> {
    if (group == nullptr) return pmucat::c_api::null_argument("group");
    return group->group.fast_path(index);
  });
}
