#include <pmucat/machine.hpp>

#include "lib/encode/bits.hpp"
#include "lib/encode/encode.hpp"
#include "lib/syntax/text.hpp"

namespace pmucat {
namespace {

Error several_encodings(std::string_view events, const encode::Encodings& all) {
  std::vector<std::string> pmus;
  for (const Encoding& encoding : all) {
    if (pmus.empty() || encoding.span == all.front().span) pmus.emplace_back(encoding.pmu);
  }
  const std::string where = pmus.size() == all.size() && pmus[0] != pmus[1] ? ", on " + syntax::listed(pmus, 3) : "";
  return {
      Code::several_encodings,
      "the string gives " + std::to_string(all.size()) + " encodings" + where +
          "; get them all with Machine::encode_all or pmucat_encode_all, or name one event on one PMU as pmu/event/",
      {0, events.size()}};
}

Result<Encoding> encode_whole(const encode::Meaning& meaning, Span span) {
  Result<Encoding> result(std::in_place);
  result->span = span;
  if (auto done = encode::encode_meaning(meaning, span, *result); !done) result = std::move(done).error();
  return result;
}

Result<Encoding> encode_one(const machine::System& system, std::string_view events) {
  encode::Encodings all;
  if (auto done = encode::encode_string(system, events, all); !done) return std::move(done).error();
  if (all.size() > 1) return several_encodings(events, all);
  return all.front();
}

}  // namespace

Result<Machine> Machine::open(const MachineOptions& options) {
  auto system = machine::System::open(options);
  if (!system) return std::move(system).error();
  return Machine(*std::move(system));
}

Result<Encoding> Machine::encode(std::string_view events) const {
  const encode::Meaning meaning = encode::whole_vendor_name(*system_, events);
  return meaning.names_event() ? encode_whole(meaning, {0, events.size()}) : encode_one(*system_, events);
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

std::string_view Machine::cpu() const { return system_->cpu(); }

std::string_view Machine::model() const {
  return system_->models().empty() ? "" : system_->catalog().text(system_->models().front()->name);
}

}  // namespace pmucat
