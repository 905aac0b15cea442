#include "lib/libpfm/spellings.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "lib/syntax/number.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::libpfm {
namespace {

/// The file, cut into lines. A PMU's lines are parsed only when it is used.
struct SpellingsFile {
  std::vector<Form> forms;
  std::map<std::string_view, std::vector<std::string_view>> lines_by_pmu;
};

/// Removes the text up to the next `end`, or all of it, and returns that.
std::string_view take_until(char end, std::string_view& text) {
  const std::string_view part = text.substr(0, text.find(end));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

SpellingsFile index_spellings() {
  SpellingsFile file;
  std::vector<std::vector<std::string_view>*> section;
  for (std::string_view text = spellings_text(); !text.empty();) {
    std::string_view line = take_until('\n', text);
    if (line.starts_with('|')) {
      line.remove_prefix(1);
      for (auto& keys : file.forms.emplace_back()) keys = syntax::split(take_until('|', line));
    } else if (line.starts_with('@')) {
      section.clear();
      for (const std::string_view pmu : syntax::split(line.substr(1))) section.push_back(&file.lines_by_pmu[pmu]);
    } else {
      for (auto* lines : section) lines->push_back(line);
    }
  }
  return file;
}

const SpellingsFile& spellings_file() {
  static const auto* const file = new SpellingsFile(index_spellings());
  return *file;
}

std::span<const std::string_view> lines_of(std::string_view pmu) {
  const auto& all = spellings_file().lines_by_pmu;
  const auto found = all.find(pmu);
  return found != all.end() ? found->second : std::span<const std::string_view>();
}

Spelling parse_spelling(std::string_view item) {
  Spelling spelling{.name = take_until(' ', item)};
  while (!item.empty()) {
    const std::string_view word = take_until(' ', item);
    const std::string_view rest = word.substr(1);
    if (word == "p") spelling.precise = true;
    if (word == "d") spelling.is_default = true;
    if (word == "n") spelling.needs_another_umask = true;
    if (word == "e") spelling.edge_needs_threshold = true;
    if (word[0] == 'f') spelling.form = &spellings_file().forms.at(syntax::parse_number(rest, {}).value());
    if (word[0] == '=') spelling.equivalent = rest;
    if (word[0] == '+') spelling.beside.push_back(rest);
    if (word[0] == '!') spelling.fixed.push_back(rest);
  }
  return spelling;
}

}  // namespace

const Spelling* EventSpelling::find_umask(std::string_view umask) const {
  const auto found = std::ranges::find_if(umasks, [&](auto& one) { return catalog::same_name(one.name, umask); });
  return found != umasks.end() ? &*found : nullptr;
}

Spellings read_spellings(std::string_view pmu) {
  Spellings spellings;
  for (std::string_view line : lines_of(pmu)) {
    EventSpelling event{parse_spelling(take_until('\t', line))};
    while (!line.empty()) event.umasks.push_back(parse_spelling(take_until('\t', line)));
    const std::string_view name = event.name;
    spellings.emplace(name, std::move(event));
  }
  return spellings;
}

int count_spellings(std::string_view pmu) { return static_cast<int>(lines_of(pmu).size()); }

}  // namespace pmucat::libpfm
