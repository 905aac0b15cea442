#include "lib/c_api/list.hpp"

#include "lib/c_api/owned_list.hpp"

namespace {

using EventList = pmucat::c_api::OwnedList<pmucat_event_list, pmucat_event_info>;
using ModelList = pmucat::c_api::OwnedList<pmucat_model_list, pmucat_model_info>;

void fill_events(EventList& list, const std::vector<pmucat::EventInfo>& events) {
  for (const auto& [name, pmu, model, topic, counters, precise, description, encoding] : events) {
    list.add({list.keep(name), list.keep(pmu), list.keep(model), list.keep(topic), list.keep(counters),
              list.keep(precise), list.keep(description), list.keep(encoding ? pmucat::canonical(*encoding) : "")});
  }
}

void fill_models(ModelList& list, const std::vector<pmucat::ModelInfo>& models) {
  for (const auto& [name, arch, source, version, events] : models) {
    list.add({list.keep(name), list.keep(arch), list.keep(source), list.keep(version), events});
  }
}

}  // namespace

pmucat_event_list* pmucat::c_api::event_list(ListEvents list, const pmucat_machine* machine, const char* pattern,
                                             const char* pmu, const char* topic, pmucat_error* error) {
  const auto or_empty = [](const char* text) { return text != nullptr ? text : ""; };
  const auto body = [&] {
    return machine == nullptr ? null_argument("machine")
                              : list(machine->machine, {or_empty(pattern), or_empty(pmu), or_empty(topic)});
  };
  return EventList::make(error, body, fill_events);
}

pmucat_event_list* pmucat_list_events(const pmucat_machine* machine, const char* pattern, const char* pmu,
                                      const char* topic, pmucat_error* error) {
  return pmucat::c_api::event_list(pmucat::list_events, machine, pattern, pmu, topic, error);
}

pmucat_event_list* pmucat_list_across(const pmucat_machine* machine, const char* name, pmucat_error* error) {
  const auto body = [&] {
    return machine == nullptr || name == nullptr ? pmucat::c_api::null_argument("machine and name")
                                                 : pmucat::list_across(machine->machine, name);
  };
  return EventList::make(error, body, fill_events);
}

void pmucat_event_list_free(pmucat_event_list* list) { EventList::free(list); }

pmucat_model_list* pmucat_list_models(const pmucat_machine* machine, pmucat_error* error) {
  const auto body = [&] {
    return machine == nullptr ? pmucat::c_api::null_argument("machine") : pmucat::list_models(machine->machine);
  };
  return ModelList::make(error, body, fill_models);
}

void pmucat_model_list_free(pmucat_model_list* list) { ModelList::free(list); }
