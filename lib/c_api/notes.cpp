#include <pmucat/notes.hpp>

#include "lib/c_api/encodings.hpp"
#include "lib/c_api/views.hpp"

namespace {

using NoteList = pmucat::c_api::OwnedList<pmucat_note>;

template <typename Subject>
const pmucat_note* note_on(const Subject& subject, const pmucat::c_api::OnDemand<NoteList>& kept, std::size_t index) {
  const auto make = [&] {
    auto list = std::make_shared<NoteList>();
    for (const pmucat::Note& note : pmucat::notes(subject)) add_view(*list, note);
    return list;
  };
  return pmucat::c_api::item_at(pmucat::c_api::made_once(kept, make), index);
}

}  // namespace

const pmucat_note* pmucat_encodings_note(const pmucat_encodings* encodings, size_t index) {
  return encodings != nullptr ? note_on(encodings->events, encodings->notes, index) : nullptr;
}

const pmucat_note* pmucat_machine_note(const pmucat_machine* machine, size_t index) {
  return machine != nullptr ? note_on(machine->machine, machine->notes, index) : nullptr;
}
