#include "lib/explore/namer.hpp"

#include <pmucat/explain.hpp>

#include <algorithm>
#include <tuple>

#include "catalog/cpu.hpp"
#include "lib/encode/emit.hpp"
#include "lib/encode/fields.hpp"
#include "lib/encode/names.hpp"
#include "lib/encode/table_events.hpp"
#include "lib/explore/raw_input.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::explore {
namespace {

/// These say how a condition is counted, so a name still fits after a change to them. Any other field says what.
constexpr std::string_view qualifier_fields =
    "cmask thresh threshold edge inv any eq ldlat filter_state filter_loc filter_rem filter_nm filter_not_nm "
    "filter_all_op";
constexpr std::string_view selector_fields = "event umask";

/// A name, and the settings that turn it into the bits in question.
struct Candidate {
  machine::PmuEvent event;
  Encoding named;
  encode::Settings settings;
  int distance = 0;
};

/// Settings that nobody wrote are in no string.
constexpr syntax::Word no_word;

/// Names the bits of one encoding.
class Namer {
 public:
  Namer(const machine::System& system, const Encoding& target, BitsOf bits)
      : system_(system), pmu_(*target.source.pmu), rules_(pmu_), target_(target) {
    if (std::string said = take_control_bits(rules_, bits, target_); !said.empty())
      notes_.push_back({"control_bits", std::move(said)});
    target_.name = "";
    twins_ = twin_codes();
    relatives_ = find_relatives();
    for (const Candidate& relative : relatives_) {
      const Encoding& named = relative.named;
      const auto same_code = [&](const detail::Config& code) { return ((code[0] ^ named.config[0]) & 0xffff) == 0; };
      if (same_code(target_.config) || std::ranges::any_of(twins_, same_code)) used_fields_ |= named.source.fields;
    }
    target_.source.fields |= used_fields_;
  }

  [[nodiscard]] Answers answers() const {
    std::vector<Candidate> candidates;
    for (const Candidate& relative : relatives_) {
      if (auto candidate = compare(relative)) candidates.push_back(*std::move(candidate));
    }
    std::ranges::sort(candidates, {}, [](const Candidate& c) {
      return std::tuple(c.distance, c.named.deprecated, c.distance != 0 ? c.named.name.size() : 0, c.named.name);
    });
    Answers found;
    for (const Candidate& candidate : candidates) {
      if (candidate.distance != 0 && !found.empty()) break;
      if (auto answer = spell(candidate)) found.push_back(*std::move(answer));
    }
    if (found.empty()) found.push_back({canonical(target_), Match::fields, model_of(pmu_), notes_with_hint(), target_});
    return found;
  }

 private:
  /// The same event on the other register of a pair, such as the second offcore one, has another code.
  [[nodiscard]] std::vector<detail::Config> twin_codes() const {
    std::vector<detail::Config> codes;
    const auto* own = rules_.find(catalog::RuleKind::shared, {target_.config});
    if (own == nullptr || own->registers < 2) return codes;
    for (const catalog::CounterRule* rule : rules_.all()) {
      if (rule == own || rule->kind != own->kind || rule->line != own->line) continue;
      codes.emplace_back(target_.config)[0] = (target_.config[0] & ~own->words[0].mask) | rule->words[0].first;
    }
    return codes;
  }

  /// The PMU's aliases, and the events that have the target's code.
  [[nodiscard]] std::vector<Candidate> find_relatives() const {
    std::vector<machine::PmuEvent> events = encode::events_with_code(pmu_, target_.config);
    for (const auto& code : twins_) {
      if (((code[0] ^ target_.config[0]) & 0xff) == 0) continue;
      std::ranges::copy(encode::events_with_code(pmu_, code), std::back_inserter(events));
    }
    std::ranges::copy(encode::alias_events(pmu_), std::back_inserter(events));
    std::vector<Candidate> relatives;
    for (const machine::PmuEvent& event : events) {
      if (const auto encoding = encode::encoding_of(event)) relatives.push_back({event, *encoding});
    }
    return relatives;
  }

  /// Empty if terms would change what the name means, or cannot make up the difference.
  [[nodiscard]] std::optional<Candidate> compare(Candidate candidate) const {
    const Encoding& named = candidate.named;
    const bool twin = std::ranges::any_of(twins_, [&](const auto& code) { return code[0] == named.config[0]; });
    const detail::Config wanted = target_.config;
    detail::Config config = named.config;
    for (const auto& [name, field, broken] : pmu_.layout().named()) {
      if (((config[field.word] ^ wanted[field.word]) & field.mask) == 0) continue;
      if (field.word != 0 && !suits_code(name)) continue;
      const bool selects = catalog::lists_name(selector_fields, name);
      const bool replaces = (config[field.word] & field.mask) != 0;
      if (selects ? !twin : replaces && !catalog::lists_name(qualifier_fields, name)) return std::nullopt;
      config[field.word] = (config[field.word] & ~field.mask) | (wanted[field.word] & field.mask);
      candidate.settings.push_back({.word = &no_word, .field = name, .value = detail::extract(field, target_.config)});
      candidate.distance += replaces ? 3 : 2;
    }
    return config == wanted ? std::optional(candidate) : std::nullopt;
  }

  /// Fields of config1 overlap on x86, and the event's code says which is meant: the one that its names use.
  [[nodiscard]] bool suits_code(std::string_view field) const {
    const machine::Layout& layout = pmu_.layout();
    const machine::NamedField& named = *layout.find(field);
    const auto overlaps = [&](const machine::NamedField& other) {
      return &other != &named && other.field.word == named.field.word && (other.field.mask & named.field.mask) != 0;
    };
    if (!pmu_.core || std::ranges::none_of(layout.named(), overlaps)) return true;
    return (used_fields_ & layout.bit_of(named)) != 0;
  }

  /// The shortest spelling of the target; empty if the encoder would refuse the name with these settings.
  [[nodiscard]] std::optional<Decoded> spell(const Candidate& candidate) const {
    Encoding encoding = candidate.named;
    if (!encode::apply_settings(candidate.event, candidate.settings, {}, encoding)) return std::nullopt;
    if (encoding.config[1] != target_.config[1] || !encode::check_filters(candidate.event, {}, encoding))
      return std::nullopt;
    if (encoding.sample_period != 0 && target_.sample_period == 0) return std::nullopt;

    encode::Spelling spelling{std::string(encoding.name)};
    if (!stands_alone(candidate)) spelling = {std::string(kind_of(pmu_)), {spelling.head}};
    for (const encode::Setting& setting : candidate.settings) {
      const std::string value = setting.value < 10 ? std::to_string(setting.value) : syntax::hex(setting.value);
      spelling.terms.push_back(std::string(setting.field) + '=' + value);
    }
    Encoding named = target_;
    named.name = encoding.name;
    named.unit = encoding.unit;
    named.scale = encoding.scale;
    named.suggested_period = encoding.suggested_period;
    named.deprecated = encoding.deprecated;
    named.source.fields = encoding.source.fields;
    return Decoded{encode::write_event(std::move(spelling), named),
                   candidate.distance == 0 ? Match::exact : Match::modified, model_of(pmu_), notes_, named};
  }

  /// Whether the name means this kind of PMU, and no other, with no PMU before it.
  [[nodiscard]] bool stands_alone(const Candidate& candidate) const {
    const std::string_view name = candidate.named.name;
    if (machine::find_generic(name) || (!pmu_.core && candidate.event.is_alias())) return false;
    encode::Targets targets;
    encode::add_named_targets(system_, name, pmu_.catalog.find(name), targets);
    const auto is_here = [&](const encode::Target& target) { return kind_of(*target.event.pmu) == kind_of(pmu_); };
    return !targets.empty() && std::ranges::all_of(targets, is_here);
  }

  /// Says which events have the code, with other umasks.
  [[nodiscard]] std::vector<Note> notes_with_hint() const {
    std::vector<std::string> families;
    for (const auto& [event, encoding, settings, distance] : relatives_) {
      if (event.is_alias() || pmu_.layout().find("event") == nullptr) continue;
      std::string family(encoding.name.substr(0, encoding.name.find('.')));
      if (std::ranges::find(families, family) == families.end()) families.push_back(std::move(family));
    }
    std::vector<Note> notes = notes_;
    if (!families.empty())
      notes.push_back({"same_event_code", "its event code is that of " + syntax::listed(families, 4)});
    return notes;
  }

  const machine::System& system_;
  const machine::Pmu& pmu_;
  machine::PmuRules rules_;
  Encoding target_;
  std::vector<Note> notes_;
  std::vector<detail::Config> twins_;
  std::vector<Candidate> relatives_;
  std::uint64_t used_fields_ = 0;  ///< By the names that have the target's event and umask
};

}  // namespace

void add_note(Answers& answers, const Note& note) {
  for (Decoded& answer : answers) answer.notes.push_back(note);
}

Answers name_bits(const machine::System& system, const Encoding& target, BitsOf bits) {
  if (encode::is_in_layout(target) && target.type != PERF_TYPE_SOFTWARE && target.type != PERF_TYPE_TRACEPOINT) {
    return Namer(system, target, bits).answers();
  }
  const auto type = target.generic_type ? target.generic_type : target.type;
  const std::uint64_t config = target.generic_type ? target.config[0] & 0xffff'ffff : target.config[0];
  const bool named =
      !target.name.empty() || target.bp_type != 0 || (type && !machine::name_of({*type, config}).empty());
  return {{canonical(target), named ? Match::exact : Match::fields, "", {}, target}};
}

}  // namespace pmucat::explore
