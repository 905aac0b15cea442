#include <pmucat/decode.hpp>

#include <algorithm>
#include <functional>

#include "lib/encode/fields.hpp"
#include "lib/explore/all_models.hpp"
#include "lib/explore/namer.hpp"
#include "lib/explore/raw_input.hpp"
#include "lib/os/files.hpp"
#include "lib/syntax/number.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat {
namespace explore {
namespace {

/// Decodes one event, on one machine or on every model.
using DecodeOne = std::function<Result<Answers>(const RawEvent&)>;

/// Puts one question to one model.
using Ask = std::function<Result<Answers>(const machine::System&)>;

bool has_vendors_name(const Decoded& answer) {
  const catalog::Entry* entry = encode::entry_of(answer.encoding);
  return entry != nullptr && answer.encoding.source.pmu->catalog.traits_of(*entry).origin == catalog::Origin::vendor;
}

Match best_match(const Result<Answers>& answers) {
  return answers && !answers->empty() ? std::ranges::min(*answers, {}, &Decoded::match).match : Match::fields;
}

Answers exact_names_elsewhere(const machine::System& system, const RawEvent& event) {
  Answers answers;
  for (const Encoding& target : read_raw_elsewhere(system, event)) {
    std::ranges::copy_if(name_bits(system, target, BitsOf::select_register), std::back_inserter(answers), is_exact);
  }
  std::ranges::stable_partition(answers, has_vendors_name);
  return answers;
}

Result<Answers> names_where_meant(const machine::System& system, const RawEvent& event) {
  const auto targets = read_raw(system, event);
  if (!targets) return targets.error();
  Answers answers;
  const BitsOf bits = leaves_pmu_open(system, event.text) ? BitsOf::select_register : BitsOf::config;
  for (const Encoding& target : *targets)
    std::ranges::move(name_bits(system, target, bits), std::back_inserter(answers));
  return answers;
}

Result<Answers> decode_on(const machine::System& system, const RawEvent& event) {
  auto answers = names_where_meant(system, event);
  if (!answers || best_match(answers) == Match::exact) return answers;
  Answers others = exact_names_elsewhere(system, event);
  if (!others.empty()) std::erase_if(*answers, [](const Decoded& answer) { return answer.match == Match::fields; });
  std::ranges::move(others, std::back_inserter(*answers));
  return answers;
}

/// The best matches of all models. Fails only if every model refuses.
Result<Answers> ask_all(const machine::System& system, const catalog::Catalog& catalog, const Ask& ask) {
  std::optional<Error> refusal;
  bool taken = false;
  Answers answers;
  for (const catalog::Model& model : catalog.models) {
    const auto other = system.for_model(own_name(catalog, model));
    if (!other) return other.error();
    auto found = ask(**other);
    taken = taken || found;
    if (!found) {
      if (!refusal) refusal = std::move(found).error();
      continue;
    }
    for (Decoded& answer : *found) {
      answer.model = (*other)->cpu();
      answers.push_back(std::move(answer));
    }
  }
  if (!taken && refusal) return *refusal;
  const Match best = std::ranges::any_of(answers, is_exact) ? Match::exact : Match::modified;
  std::erase_if(answers, [&](const Decoded& answer) { return answer.match != best; });
  return answers;
}

Result<Answers> decode_on_all(const machine::System& system, const catalog::Catalog& catalog, const RawEvent& event) {
  auto answers = ask_all(system, catalog, [&](const auto& model) { return names_where_meant(model, event); });
  if (!answers || !answers->empty()) return answers;
  return ask_all(system, catalog, [&](const auto& model) { return exact_names_elsewhere(model, event); });
}

/// Digits alone are taken as decimal if they are too many for hexadecimal, or if only that reading has a name.
Result<Answers> decode_in_any_base(RawEvent event, const DecodeOne& decode_one) {
  auto as_written = decode_one(event);
  if (as_written || !may_be_decimal(event.text)) return as_written;
  event.digits = Digits::hexadecimal;
  const auto as_hex = decode_one(event);
  event.digits = Digits::decimal;
  auto as_decimal = decode_one(event);
  if (!as_decimal || (as_hex && best_match(as_decimal) >= best_match(as_hex))) return as_written;
  if (as_decimal->empty()) return as_decimal;
  const std::string_view first = syntax::split(event.text, ",: \t\r\n").front();
  add_note(*as_decimal,
           {"read_as_decimal", "read as decimal, which is " + syntax::hex(syntax::parse_number(first, {}).value())});
  return as_decimal;
}

/// `events` are parts of `text`.
Result<Answers> decode_each(std::string_view text, std::span<const RawEvent> events, const DecodeOne& decode_one) {
  Answers all;
  for (const RawEvent& event : events) {
    const Span span{std::size_t(event.text.data() - text.data()), event.text.size()};
    auto answers = decode_in_any_base(event, decode_one);
    if (!answers) {
      Error error = std::move(answers).error();
      error.span.offset += span.offset;
      return error;
    }
    if (answers->empty() && events.size() > 1) answers->push_back({std::string(event.text)});
    for (Decoded& answer : *answers) {
      answer.encoding.event_index = &event - events.data();
      answer.encoding.span = span;
      if (answer.encoding.label != Span{}) answer.encoding.label.offset += span.offset;
      all.push_back(std::move(answer));
    }
  }
  return all;
}

/// `0x1,0x2` is a config and a config1. If no name has those, and a core has one for each number, it is a list.
std::optional<Answers> decode_as_numbers(std::string_view text, const DecodeOne& decode_one) {
  const std::vector<RawEvent> events = split_numbers(text);
  const auto has_name = [&](const RawEvent& event) {
    const auto answers = decode_one(event);
    return answers && std::ranges::any_of(*answers, [](const auto& one) { return is_exact(one) && one.encoding.core; });
  };
  if (events.empty() || !std::ranges::all_of(events, has_name)) return std::nullopt;
  Answers answers = decode_each(text, events, decode_one).value();
  add_note(answers,
           {"read_as_list", "read as a list of events, since no name has these numbers as its config and config1"});
  return answers;
}

Result<Answers> decode_text(const machine::System& system, std::string_view text, const DecodeOne& decode_one) {
  const auto events = split_list(system, text);
  if (!events) return events.error();
  auto answers = decode_each(text, *events, decode_one);
  if (events->size() > 1 || best_match(answers) != Match::fields) return answers;
  auto as_numbers = decode_as_numbers(text, decode_one);
  return as_numbers ? *std::move(as_numbers) : std::move(answers);
}

/// `joined` is `raw` on one line, so a place in it may be none in `raw`.
Result<PrintedAttr> read_attr(std::string_view joined, std::string_view raw) {
  auto attr = read_printed_attr(joined);
  if (attr || joined == raw) return attr;
  return Error{attr.error().code, attr.error().message, {0, raw.size()}};
}

Error too_long_to_decode() {
  return {Code::too_long, "a text to decode has at most " + std::to_string(max_event_length) + " bytes"};
}

}  // namespace
}  // namespace explore

Result<std::vector<Decoded>> decode(const Machine& machine, std::string_view raw) {
  return os::catch_read_failure([&]() -> Result<std::vector<Decoded>> {
    using namespace explore;
    if (raw.size() > max_event_length) return too_long_to_decode();
    const machine::System& system = machine::System::of(machine);
    const std::string joined = unwrapped(raw);
    if (!is_printed_attr(joined)) {
      return decode_text(system, raw, [&](const auto& event) { return decode_on(system, event); });
    }
    const auto attr = read_attr(joined, raw);
    if (!attr) return attr.error();
    return name_attr(system, *attr);
  });
}

Result<std::vector<Decoded>> decode_across(const Machine& machine, std::string_view raw) {
  return os::catch_read_failure([&]() -> Result<std::vector<Decoded>> {
    using namespace explore;
    if (raw.size() > max_event_length) return too_long_to_decode();
    const machine::System& system = machine::System::of(machine);
    const auto all = all_models(system);
    if (!all) return all.error();
    const std::string joined = unwrapped(raw);
    if (!is_printed_attr(joined)) {
      return decode_text(system, raw, [&](const auto& event) { return decode_on_all(system, **all, event); });
    }
    const auto attr = read_attr(joined, raw);
    if (!attr) return attr.error();
    return ask_all(system, **all, [&](const auto& model) { return name_attr(model, *attr); });
  });
}

}  // namespace pmucat
