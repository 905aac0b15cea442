// Listing and decoding.
#include <pmucat/decode.hpp>
#include <pmucat/list.hpp>

#include "lib/python/encodings.hpp"
#include "lib/python/module.hpp"

namespace pmucat::python {
namespace {

py::object event_list(const std::vector<EventInfo>& events, const SharedMachine& machine) {
  return list_of(events, [&](const EventInfo& event) {
    Record record;
    add_listed(record, event.encoding, machine);
    return record.add_members(event).make("EventInfo");
  });
}

template <auto list>
py::object filtered_events(const SharedMachine& machine, py::handle given) {
  const std::string pattern = text_of(given["pattern"], "pattern");
  const std::string pmu = text_of(given["pmu"], "pmu");
  const std::string topic = text_of(given["topic"], "topic");
  const EventFilter filter{.pattern = pattern,
                           .pmu = pmu,
                           .topic = topic,
                           .libpfm_names = flag_of(given["libpfm_names"], "libpfm_names"),
                           .portable = flag_of(given["portable"], "portable")};
  return event_list(unlocked([&] { return list(*machine, filter); }), machine);
}

py::object events_across(const SharedMachine& machine, py::handle name) {
  const Text text(name, "name");
  return event_list(unlocked([&] { return list_across(*machine, text.bytes()); }, text), machine);
}

py::object portable_events(const SharedMachine& machine, py::handle model) {
  const std::string name = text_of(model, "model");
  return list_of(unlocked([&] { return list_portable(*machine, name); }), [&](const PortableInfo& event) {
    Record record;
    add_listed(record, event.encoding, machine);
    return record.add_members(event).make("PortableInfo");
  });
}

py::object all_models(const Machine& machine) {
  return list_of(unlocked([&] { return list_models(machine); }),
                 [](const ModelInfo& model) { return Record().add_members(model).make("ModelInfo"); });
}

template <auto decode>
py::object decodings(const SharedMachine& machine, py::handle raw) {
  const Text text(raw, "raw");
  return list_of(unlocked([&] { return decode(*machine, text.bytes()); }, text), [&](const Decoded& answer) {
    Record record;
    add_listed(record, answer.encoding.pmu.empty() ? std::nullopt : std::optional(answer.encoding), machine);
    return record.add("raw", text.part(answer.encoding.span)).add_members(answer).make("Decoded");
  });
}

}  // namespace

void define_exploring(py::module_& module) {
  module.def("list_events", filtered_events<list_events>);
  module.def("search_events", filtered_events<search_events>);
  module.def("has_descriptions", has_descriptions);
  module.def("list_across", events_across);
  module.def("list_portable", portable_events);
  module.def("list_models", all_models);
  module.def("decode", decodings<decode>);
  module.def("decode_across", decodings<decode_across>);
}

}  // namespace pmucat::python
