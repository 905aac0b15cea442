#include "lib/c_api/list.hpp"

#include "lib/c_api/views.hpp"

struct pmucat_event_list : pmucat::c_api::OwnedList<pmucat_event_info> {};

struct pmucat_portable_list : pmucat::c_api::OwnedList<pmucat_portable_info> {};

struct pmucat_model_list : pmucat::c_api::OwnedList<pmucat_model_info> {};

pmucat_event_list* pmucat::c_api::event_list(ListEvents list, const pmucat_machine* machine,
                                             const pmucat_event_filter* filter, size_t size, pmucat_error* error) {
  const auto body = [&]() -> Result<std::vector<EventInfo>> {
    if (machine == nullptr) return null_argument("machine");
    const auto given = options_of<3 * sizeof(void*)>(filter, size);
    if (!given) return given.error();
    return list(machine->machine, {.pattern = or_empty(given->pattern),
                                   .pmu = or_empty(given->pmu),
                                   .topic = or_empty(given->topic),
                                   .libpfm_names = given->libpfm_names,
                                   .portable = given->portable});
  };
  return pmucat::c_api::views_of<pmucat_event_list>(error, body);
}

pmucat_event_list* pmucat_list_events(const pmucat_machine* machine, const pmucat_event_filter* filter, size_t size,
                                      pmucat_error* error) {
  return pmucat::c_api::event_list(pmucat::list_events, machine, filter, size, error);
}

int pmucat_find_pattern(const char* pattern, const char* name, const char* description, pmucat_found* found,
                        pmucat_error* error) {
  static_assert(static_cast<int>(pmucat::Found::nowhere) == PMUCAT_FOUND_NOWHERE &&
                static_cast<int>(pmucat::Found::in_name) == PMUCAT_FOUND_IN_NAME);
  return pmucat::c_api::status_of(error, [&]() -> pmucat::Result<void> {
    if (pattern == nullptr || name == nullptr || found == nullptr) {
      return pmucat::c_api::null_argument("pattern, name and found");
    }
    *found = static_cast<pmucat_found>(pmucat::find_pattern(pattern, name, pmucat::c_api::or_empty(description)));
    return {};
  });
}

pmucat_event_list* pmucat_list_across(const pmucat_machine* machine, const char* name, pmucat_error* error) {
  const auto body = [&] {
    return machine == nullptr || name == nullptr ? pmucat::c_api::null_argument("machine and name")
                                                 : pmucat::list_across(machine->machine, name);
  };
  return pmucat::c_api::views_of<pmucat_event_list>(error, body);
}

void pmucat_event_list_free(pmucat_event_list* list) { delete list; }

size_t pmucat_event_list_size(const pmucat_event_list* list) { return pmucat::c_api::size_of(list); }

const pmucat_event_info* pmucat_event_list_at(const pmucat_event_list* list, size_t index) {
  return pmucat::c_api::item_at(list, index);
}

pmucat_portable_list* pmucat_list_portable(const pmucat_machine* machine, const char* model, pmucat_error* error) {
  const auto body = [&] {
    return machine == nullptr ? pmucat::c_api::null_argument("machine")
                              : pmucat::list_portable(machine->machine, pmucat::c_api::or_empty(model));
  };
  return pmucat::c_api::views_of<pmucat_portable_list>(error, body);
}

void pmucat_portable_list_free(pmucat_portable_list* list) { delete list; }

size_t pmucat_portable_list_size(const pmucat_portable_list* list) { return pmucat::c_api::size_of(list); }

const pmucat_portable_info* pmucat_portable_list_at(const pmucat_portable_list* list, size_t index) {
  return pmucat::c_api::item_at(list, index);
}

pmucat_model_list* pmucat_list_models(const pmucat_machine* machine, pmucat_error* error) {
  const auto body = [&] {
    return machine == nullptr ? pmucat::c_api::null_argument("machine") : pmucat::list_models(machine->machine);
  };
  return pmucat::c_api::views_of<pmucat_model_list>(error, body);
}

void pmucat_model_list_free(pmucat_model_list* list) { delete list; }

size_t pmucat_model_list_size(const pmucat_model_list* list) { return pmucat::c_api::size_of(list); }

const pmucat_model_info* pmucat_model_list_at(const pmucat_model_list* list, size_t index) {
  return pmucat::c_api::item_at(list, index);
}
