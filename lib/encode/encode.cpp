#include "lib/encode/encode.hpp"

#include "lib/encode/diagnose.hpp"
#include "lib/encode/emit.hpp"
#include "lib/encode/other_model.hpp"
#include "lib/machine/host_model.hpp"
#include "lib/os/files.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat {
namespace encode {
namespace {

using machine::System;

/// What the events of one string are encoded with.
struct Context {
  const System& system;
  const syntax::EventList& list;
  const Excuse* excuse;
  std::size_t events = 0;  ///< How many there have been. A wildcard may stand for several
};

/// `group` is what the event's braces ask of it, or null.
Result<void> encode_event(Context& context, std::size_t position, const Request* group, Encodings& out) {
  syntax::Event event = context.list.event(position);
  event.index = context.events++;
  const std::size_t before = out.size();
  Resolved resolved(context.system, event);
  Request request;
  auto done = resolve(resolved);
  if (done) done = read_request(resolved, group, request);
  if (done) done = emit(resolved, request, out);
  if (done) {
    context.events += resolved.targets.back().event_offset;
    return {};
  }
  Error error = with_likeliest_cause(resolved, std::move(done)).error();
  if (context.excuse == nullptr || !(*context.excuse)(event, error)) return error;
  out.resize(before);
  return {};
}

[[gnu::cold]] Result<void> encode_group(Context& context, const syntax::Item& item, Encodings& out) {
  Request group;
  if (auto done = read_group_request(item.modifiers, context.system.options().dialect, group); !done) return done;
  Encodings members;
  for (std::size_t i = 0; i < item.event_count; ++i) {
    if (auto done = encode_event(context, item.first_event + i, &group, members); !done) return done;
  }
  return form_groups({members.data(), members.size()}, group, out);
}

/// On a host that no table has, a prefix such as `amdzen6::` may say which model the host is, for the whole string.
[[gnu::cold]] Result<const System*> system_for(const System& system, std::string_view text) {
  const std::string_view model = other_model_in(system, text);
  if (model.empty() || !machine::check_cpu_is(system.cpu(), model)) return &system;
  const auto named = system.machine_for(model, system.sysfs());
  if (!named) return named.error();
  return &System::of(*named);
}

Result<void> encode_list(const System& system, std::string_view text, Encodings& out, const Excuse* excuse) {
  syntax::EventList list;
  if (auto done = list.parse(text); !done) return with_metric_spelling(text, std::move(done));
  Context context{system, list, excuse};
  for (std::size_t i = 0; i < list.item_count(); ++i) {
    const syntax::Item item = list.item(i);
    auto done = item.group ? encode_group(context, item, out) : encode_event(context, item.first_event, nullptr, out);
    if (!done) return done;
  }
  return {};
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

Result<void> encode_string(const System& system, std::string_view text, Encodings& out, const Excuse* excuse) {
  try {
    if (!system.models().empty()) return encode_list(system, text, out, excuse);
    const auto chosen = system_for(system, text);
    return chosen ? encode_list(**chosen, text, out, excuse) : chosen.error();
  } catch (const os::ReadFailure& failure) {
    return failure.error;
  }
}

}  // namespace encode

Result<Encoding> Machine::encode(std::string_view events) const {
  encode::Encodings all;
  if (auto done = encode::encode_one(*system_, events, all); !done) return std::move(done).error();
  return all.front();
}

Result<Events> Machine::encode_all(std::string_view events) const {
  auto state = std::make_shared<encode::EventsState>(this, events);
  if (auto done = encode::encode_string(*system_, events, state->encodings); !done) return std::move(done).error();
  return encode::EventsState::share(std::move(state));
}

}  // namespace pmucat
