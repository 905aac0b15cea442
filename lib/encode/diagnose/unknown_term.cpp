#include "catalog/cpu.hpp"
#include "lib/encode/diagnose.hpp"
#include "lib/encode/modifiers.hpp"
#include "lib/encode/names.hpp"
#include "lib/syntax/suggest.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::encode {
namespace {

void consider_umasks(const machine::PmuEvent& event, syntax::Suggester& suggester) {
  if (event.entry == nullptr) return;
  const catalog::Catalog& catalog = event.pmu->catalog;
  const std::string_view name = catalog.text_of(*event.name);
  const std::string_view family = name.substr(0, name.find('.'));
  for (const catalog::Name* member : family_on(*event.pmu, family)) {
    suggester.consider(catalog.text_of(*member).substr(family.size() + 1));
  }
}

}  // namespace

std::vector<std::string> field_names(const machine::Pmu& pmu) {
  std::vector<std::string> names;
  for (const auto& named : pmu.layout().named()) names.push_back(named.name);
  return names;
}

bool is_recording_term(std::string_view term) {
  return catalog::lists_name(
      "aux-action aux-output aux-sample-size branch_type call-graph inherit max-stack no-inherit no-overwrite nr "
      "overwrite "
      "ratio-to-prev stack-size time",
      term);
}

Error recording_term(std::string_view term, Span span) {
  return {Code::unknown_term,
          syntax::quoted(term) + " is an option of 'perf record', not a part of the event; leave it out", span};
}

Error unknown_umask(const Resolved& resolved, const syntax::Word& word) {
  const std::string_view family = resolved.event.chain[0].key;
  const machine::PmuEvent& event = resolved.targets.front().event;
  const bool elsewhere = find_umask(catalog::builtin(), family, word.key) != nullptr;
  std::string message = syntax::quoted(family) + " has no umask " + syntax::quoted(word.key) + " on " +
                        resolved.system->description() + (elsewhere ? ", though it has on other models" : "");
  if (word.key.size() == 1 ? !is_perf_cluster(word) || word.key == "e" || word.key == "I"
                           : event.pmu->layout().find(word.key) != nullptr) {
    message += "; for the modifier of that name, write " + std::string(word.key) + "=1";
  }
  syntax::Suggester suggester(word.key);
  consider_umasks(event, suggester);
  return {elsewhere ? Code::not_on_this_cpu : Code::unknown_event, message, word.span(), suggester.best()};
}

Error unknown_term(const Setting& setting, const machine::PmuEvent& event) {
  const syntax::Word& word = *setting.word;
  const machine::Pmu& pmu = *event.pmu;
  if (is_recording_term(word.key)) return recording_term(word.key, word.span());
  Error error{.code = Code::unknown_term, .span = word.key_span()};
  const std::vector<std::string> fields = field_names(pmu);
  const std::string choices = fields.empty() ? "" : "; its fields are " + syntax::listed(fields, 24);
  if (setting.field != word.key) {
    error.message = syntax::quoted(word.key) + " sets the field " + std::string(setting.field) + ", which " + pmu.name +
                    " lacks" + choices;
    return error;
  }

  syntax::Suggester suggester(word.key);
  for (const std::string& field : fields) suggester.consider(field);
  if (setting.modifier) {
    consider_umasks(event, suggester);
    for (const std::string_view name : modifier_names()) suggester.consider(name);
    error.message =
        syntax::quoted(word.key) + " is no modifier (such as u, k, pp or c=1), umask or field of " + pmu.name;
  } else {
    for (const char* name :
         {"config", "config1", "config2", "config3", "config4", "period", "freq", "name", "percore", "cpu"})
      suggester.consider(name);
    error.message = pmu.name + " has no term " + syntax::quoted(word.key) + choices;
  }
  error.suggestions = suggester.best();
  return error;
}

}  // namespace pmucat::encode
