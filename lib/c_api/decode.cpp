#include <pmucat/decode.h>
#include <pmucat/decode.hpp>

#include "lib/c_api/views.hpp"

struct pmucat_decoded_list : pmucat::c_api::OwnedList<pmucat_decoded> {};

namespace {

static_assert(static_cast<int>(pmucat::Match::exact) == PMUCAT_MATCH_EXACT &&
              static_cast<int>(pmucat::Match::fields) == PMUCAT_MATCH_FIELDS);

pmucat_decoded_list* decoded_list(decltype(&pmucat::decode) decode, const pmucat_machine* machine, const char* raw,
                                  pmucat_error* error) {
  const auto body = [&] {
    return machine == nullptr || raw == nullptr ? pmucat::c_api::null_argument("machine and raw")
                                                : decode(machine->machine, raw);
  };
  return pmucat::c_api::list_of<pmucat_decoded_list>(
      error, body, [](pmucat_decoded_list& list, const std::vector<pmucat::Decoded>& answers) {
        for (const pmucat::Decoded& answer : answers) {
          pmucat_decoded& view = add_view(list, answer);
          view.offset = answer.encoding.span.offset;
          view.length = answer.encoding.span.length;
        }
      });
}

}  // namespace

pmucat_decoded_list* pmucat_decode(const pmucat_machine* machine, const char* raw, pmucat_error* error) {
  return decoded_list(pmucat::decode, machine, raw, error);
}

pmucat_decoded_list* pmucat_decode_across(const pmucat_machine* machine, const char* raw, pmucat_error* error) {
  return decoded_list(pmucat::decode_across, machine, raw, error);
}

void pmucat_decoded_list_free(pmucat_decoded_list* list) { delete list; }

size_t pmucat_decoded_list_size(const pmucat_decoded_list* list) { return pmucat::c_api::size_of(list); }

const pmucat_decoded* pmucat_decoded_list_at(const pmucat_decoded_list* list, size_t index) {
  return pmucat::c_api::item_at(list, index);
}
