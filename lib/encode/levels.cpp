#include "lib/encode/levels.hpp"

#include "lib/syntax/event_text.hpp"
#include "lib/syntax/letters.hpp"

namespace pmucat::encode {

std::string reported_name(const Event& event) {
  if (!event.label.empty() || event.group_modifiers.empty()) return event.name();
  if (!syntax::is_perf_letters(event.group_modifiers)) return event.text + ':' + event.group_modifiers;
  std::string name = event.text;
  for (const char letter : event.group_modifiers) {
    const syntax::EventText text(name);
    const bool changes_count = std::string_view("ukhGHI").find(letter) != std::string_view::npos;
    if (changes_count && !text.has_letter(letter)) name = text.with_letter(letter);
  }
  return name;
}

}  // namespace pmucat::encode
