#include "lib/encode/encode.hpp"

#include "lib/encode/diagnose.hpp"
#include "lib/encode/emit.hpp"
#include "lib/encode/groups.hpp"
#include "lib/encode/other_model.hpp"
#include "lib/encode/other_tools.hpp"
#include "lib/encode/short_cut.hpp"
#include "lib/machine/files.hpp"
#include "lib/machine/host_model.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat {
namespace encode {
namespace {

using machine::System;

/// `group` is what the event's braces ask of it, or null. `count` is the number of events so far, to which a wildcard
/// may add several.
Result<void> encode_event(const System& system, syntax::Event event, const Request* group, std::size_t& count,
                          Encodings& out) {
  event.index = count;
  Resolved resolved(system, event);
  Request request;
  const std::size_t first = out.size();
  auto done = resolve(resolved);
  if (done) done = read_request(resolved, group, request);
  if (done) done = emit(resolved, request, out);
  if (!done) return with_likeliest_cause(resolved, std::move(done));
  for (std::size_t i = 0; resolved.pattern != Span{} && i < resolved.targets.size(); ++i) {
    out[first + i].event_index += resolved.targets[i].event_offset;
    out[first + i].source.pattern = resolved.pattern;
  }
  count += resolved.targets.back().event_offset + 1;
  return {};
}

[[gnu::cold]] Result<void> encode_group(const System& system, const syntax::EventList& list, const syntax::Item& item,
                                        std::size_t& count, Encodings& out) {
  Request group;
  if (auto done = read_group_request(item.modifiers, system.options().dialect, group); !done) return done;
  Encodings members;
  for (std::size_t i = 0; i < item.event_count; ++i) {
    if (auto done = encode_event(system, list.event(item.first_event + i), &group, count, members); !done) return done;
  }
  return form_groups({members.data(), members.size()}, group, out);
}

[[gnu::noinline]] Result<void> encode_parsed(const System& system, std::string_view text, Encodings& out) {
  syntax::EventList list;
  if (auto done = list.parse(text); !done) return with_metric_spelling(text, std::move(done));
  std::size_t count = 0;
  for (std::size_t i = 0; i < list.item_count(); ++i) {
    const syntax::Item item = list.item(i);
    auto done = item.group ? encode_group(system, list, item, count, out)
                           : encode_event(system, list.event(item.first_event), nullptr, count, out);
    if (!done) return done;
  }
  return {};
}

/// On a host that no table has, the model that a prefix names is taken for the whole string.
[[gnu::cold, gnu::noinline]] Result<void> retry_as_named_model(const System& system, std::string_view text,
                                                               Result<void> failure, Encodings& out) {
  const std::string_view model = system.models().empty() ? other_model_in(system, text) : "";
  if (model.empty() || !machine::check_cpu_is(system.cpu(), model)) return failure;
  const auto named = system.machine_for(model, system.sysfs());
  if (!named) return named.error();
  out.clear();
  return encode_parsed(System::of(*named), text, out);
}

}  // namespace

Error several_encodings(std::string_view text, const Encodings& all) {
  std::vector<std::string> pmus;
  for (const Encoding& encoding : all) {
    if (encoding.event_index == 0) pmus.emplace_back(encoding.pmu);
  }
  const std::string where = pmus.size() == all.size() && pmus[0] != pmus[1] ? ", on " + syntax::listed(pmus, 3) : "";
  return {
      Code::several_encodings,
      "the string gives " + std::to_string(all.size()) + " encodings" + where +
          "; get them all with Machine::encode_all or pmucat_encode_all, or name one event on one PMU as pmu/event/",
      {0, text.size()}};
}

Error too_many_encodings(Span span) {
  return {Code::too_long, "the string gives more than " + std::to_string(most_encodings) + " encodings", span};
}

[[gnu::flatten]] Result<void> encode_string(const System& system, std::string_view text, Encodings& out) try {
  if (encode_short_cut(system, text, out)) return {};
  auto done = encode_parsed(system, text, out);
  if (!done) done = retry_as_named_model(system, text, std::move(done), out);
  return done;
} catch (const machine::ReadFailure& failure) {
  return failure.error;
}

}  // namespace encode

Result<Encoding> Machine::encode(std::string_view events) const {
  encode::Encodings all;
  if (auto done = encode::encode_one(*system_, events, all); !done) return std::move(done).error();
  return all.front();
}

Result<std::vector<Encoding>> Machine::encode_all(std::string_view events) const {
  std::vector<Encoding> encodings;
  if (auto done = encode_all(events, encodings); !done) return std::move(done).error();
  return encodings;
}

Result<void> Machine::encode_all(std::string_view events, std::vector<Encoding>& encodings) const {
  encodings.clear();
  encode::Encodings all;
  auto done = encode::encode_string(*system_, events, all);
  if (done) encodings.assign(all.begin(), all.end());
  return done;
}

}  // namespace pmucat
