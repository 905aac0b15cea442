#include "lib/metric/events.hpp"

#include <pmucat/explain.hpp>
#include <pmucat/notes.hpp>

#include <algorithm>

#include "lib/encode/events.hpp"
#include "lib/machine/pmu_rules.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat::metric {
namespace {

using syntax::EventText;

Input time_input(Event::Kind kind) {
  Input input{Input::Kind::duration, "duration_time"};
  if (kind == Event::Kind::user_time) input = {Input::Kind::user_time, "user_time"};
  if (kind == Event::Kind::system_time) input = {Input::Kind::system_time, "system_time"};
  input.missing = "there is no " + input.text + ": count it too, or set it in seconds";
  return input;
}

Input latency_input(const Definitions& definitions, const EventText& text, CoreType core_type) {
  const bool bare = text.terms.empty();
  Input input{Input::Kind::latency, std::string(text.whole)};
  if (core_type != nullptr) input.text = bare ? text.on_pmu(core_type->name) : text.with_head(core_type->name);
  input.missing = "the retire latency " + input.text + " was not sampled, and the tables have no mean for it";
  input.fallback = definitions.retire_latency(bare ? text.head : text.all_terms, core_type);
  if (input.fallback) {
    input.notes.push_back({"mean_latency", "a retire latency that was not sampled is taken at its vendor's mean"});
  }
  return input;
}

/// Gives the input another text, and encodings that are already those of that text.
void respell(const Machine& machine, Input& input, std::string text, std::vector<Encoding> encodings) {
  input.text = std::move(text);
  const std::vector<syntax::Word> terms = EventText(input.text).terms;
  const auto label = std::ranges::find(terms, "name", &syntax::Word::key);
  for (std::size_t i = 0; i < encodings.size(); ++i) {
    encodings[i].span = {0, input.text.size()};
    encodings[i].label = label != terms.end() ? label->value_span() : Span{};
    encodings[i].leader_index = i;
  }
  input.encodings = Events(encodings, input.text, &machine);
}

/// Narrows a core event that names no PMU to the core type.
void place_on(const Machine& machine, const machine::Pmu& core, Input& input) {
  std::vector<Encoding> there;
  std::ranges::copy_if(input.encodings, std::back_inserter(there),
                       [&](const Encoding& one) { return one.source.pmu == &core; });
  if (there.empty())
    input.error = Error{Code::not_on_this_cpu, core.name + " has no event " + syntax::quoted(input.text)};
  const EventText text(input.text);
  respell(machine, input, text.head_has_colon ? input.text : text.on_pmu(core.name), std::move(there));
}

/// A portable event that one core type lacks is refused as a whole, but can be had on the others.
bool is_on_some_core_type(const Machine& machine, const EventText& text) {
  return !text.has_slashes && std::ranges::any_of(machine::System::of(machine).cores(), [&](const machine::Pmu& core) {
    return static_cast<bool>(Events::parse(machine, text.on_pmu(core.name)));
  });
}

/// Encodes such an event for one core type.
void encode_on(const Machine& machine, const machine::Pmu& core, const EventText& text, Input& input) {
  input.text = text.on_pmu(core.name);
  if (auto parsed = Events::parse(machine, input.text)) {
    input.encodings = *std::move(parsed);
    input.error.reset();
  } else {
    input.error = Error{Code::not_on_this_cpu, core.name + " has no event " + syntax::quoted(text.whole)};
  }
}

}  // namespace

std::string event_string(std::string_view name, std::uint64_t instance) {
  std::string event;
  for (const char c : name) {
    if (c == '?') {
      event += std::to_string(instance);
    } else if (c != '\\') {
      event += c == '@' ? '/' : c;
    }
  }
  return event;
}

Input make_input(const Machine& machine, const Definitions& definitions, const std::string& event, CoreType core_type) {
  const EventText text(event);
  if (text.has_letter('R')) return latency_input(definitions, text, core_type);

  const machine::System& system = machine::System::of(machine);
  const machine::Pmu* named = text.terms.empty() ? nullptr : core_pmu(system, text.head);
  Input input{.text = named != nullptr ? text.with_head(named->name) : event};
  if (auto parsed = Events::parse(machine, input.text); !parsed) {
    input.error = std::move(parsed).error();
  } else if (parsed->list().size() > 1) {
    input.error = Error{Code::several_encodings, syntax::quoted(input.text) + " is more than one event"};
  } else if (parsed->empty()) {
    return time_input(parsed->list().front().kind);
  } else {
    input.encodings = *std::move(parsed);
  }
  const bool names_no_core_type = named == nullptr && system.cores().size() > 1;
  if (input.error && names_no_core_type && is_on_some_core_type(machine, text)) {
    input.on_each_core_type = true;
    if (core_type != nullptr) encode_on(machine, *core_type, text, input);
  } else if (!input.error && names_no_core_type && input.encodings.front().core) {
    input.on_each_core_type = true;
    if (core_type != nullptr) place_on(machine, *core_type, input);
  }
  const bool on_core = !input.encodings.empty() && input.encodings.front().core;
  input.notes = notes(input.encodings);
  // The planner adds the leader.
  std::erase_if(input.notes, [](const Note& note) { return note.code == "needs_leader"; });
  // perf knows neither portable events nor Intel's modifiers.
  if (on_core && input.encodings.size() == 1 && text.head_has_colon) {
    respell(machine, input, canonical(input.encodings.front()), {input.encodings.front()});
  }
  input.missing = "there is no count of " + input.text;
  return input;
}

void limit_to_user_mode(Input& input) {
  if (input.encodings.empty()) return;
  input.encodings = encode::in_user_mode(input.encodings);
  input.text = input.encodings.text();
  input.missing = "there is no count of " + input.text;
}

bool is_present(std::span<const Encoding> encodings) {
  return !encodings.empty() && std::ranges::all_of(encodings, [](const Encoding& one) {
    if (one.source.pmu == nullptr) return true;
    const machine::Pmu& pmu = *one.source.pmu;
    if (const auto generic = machine::generic_of(one)) return !machine::PmuRules(pmu).lacks(*generic);
    const catalog::Name* name = pmu.folder.empty() ? pmu.catalog.find(one.name) : nullptr;
    const catalog::Entry* entry = name != nullptr ? pmu.find(*name) : nullptr;
    return entry == nullptr || pmu.catalog.traits_of(*entry).origin != catalog::Origin::driver;
  });
}

std::string encoding_key(std::span<const Encoding> encodings, bool in_user_mode) {
  std::string key;
  for (const Encoding& one : encodings) {
    auto config = one.config;
    std::uint64_t type = one.core ? std::uint32_t{PERF_TYPE_RAW} : one.type.value_or(0);
    if (const auto generic = machine::generic_of(one)) {
      const auto code = machine::PmuRules(*one.source.pmu).config_of(*generic);
      if (code) std::copy_n(code->begin(), config.size(), config.begin());
      if (!code) type = generic->type;
    }
    key.append(one.pmu).append(" ").append(one.cpu_list);
    for (const std::uint64_t number :
         {type, config[0], config[1], config[2], config[3], config[4], one.cpu ? *one.cpu + std::uint64_t{1} : 0}) {
      key.append(" ").append(std::to_string(number));
    }
    for (const bool excluded : {one.exclude_user, one.exclude_kernel || in_user_mode, one.exclude_hv || in_user_mode,
                                one.exclude_idle, one.exclude_host, one.exclude_guest}) {
      key += excluded ? '-' : '+';
    }
  }
  return key;
}

}  // namespace pmucat::metric
