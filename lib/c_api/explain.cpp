#include <pmucat/explain.h>
#include <pmucat/explain.hpp>
#include <pmucat/list.hpp>

#include "lib/c_api/encodings.hpp"
#include "lib/c_api/views.hpp"

struct pmucat_explanation : pmucat::c_api::OwnedList<pmucat_field_value> {
  pmucat_origin origin{};
};

namespace {

void fill_explanation(pmucat_explanation& out, const pmucat::Explanation& explanation) {
  out.origin = pmucat::c_api::view_of<pmucat_origin>(explanation, out);
  for (const pmucat::FieldValue& field : explanation.fields) add_view(out, field);
}

pmucat::Explanation explain_all_terms(const pmucat::Encoding& encoding) {
  pmucat::Explanation explanation = pmucat::explain(encoding);
  explanation.fields = pmucat::list_terms(encoding);
  return explanation;
}

pmucat_explanation* explanation_by(decltype(&pmucat::explain) explain, const pmucat_encodings* encodings, size_t index,
                                   pmucat_error* error) {
  const auto body = [&]() -> pmucat::Result<pmucat::Explanation> {
    if (auto checked = pmucat::c_api::check_encoding_index(encodings, index); !checked) return checked.error();
    return explain(encodings->events[index]);
  };
  return pmucat::c_api::list_of<pmucat_explanation>(error, body, fill_explanation);
}

}  // namespace

pmucat_explanation* pmucat_explain(const pmucat_encodings* encodings, size_t index, pmucat_error* error) {
  return explanation_by(pmucat::explain, encodings, index, error);
}

pmucat_explanation* pmucat_list_terms(const pmucat_encodings* encodings, size_t index, pmucat_error* error) {
  return explanation_by(explain_all_terms, encodings, index, error);
}

void pmucat_explanation_free(pmucat_explanation* explanation) { delete explanation; }

const pmucat_origin* pmucat_explanation_origin(const pmucat_explanation* explanation) {
  return explanation != nullptr ? &explanation->origin : nullptr;
}

size_t pmucat_explanation_size(const pmucat_explanation* explanation) { return pmucat::c_api::size_of(explanation); }

const pmucat_field_value* pmucat_explanation_at(const pmucat_explanation* explanation, size_t index) {
  return pmucat::c_api::item_at(explanation, index);
}
