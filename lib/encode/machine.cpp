#include <pmucat/machine.hpp>

#include "lib/encode/encode.hpp"
#include "lib/encode/short_cut.hpp"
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

void encode_one(const machine::System& system, std::string_view events, Result<Encoding>& result) {
  encode::Encodings all;
  if (auto done = encode::encode_string(system, events, all); !done) {
    result = std::move(done).error();
  } else if (all.size() > 1) {
    result = several_encodings(events, all);
  } else {
    *result = all.front();
  }
}

}  // namespace

Result<Machine> Machine::open(const MachineOptions& options) {
  auto system = machine::System::open(options);
  if (!system) return std::move(system).error();
  return Machine(*std::move(system));
}

Result<Encoding> Machine::encode(std::string_view events) const {
  Result<Encoding> result(std::in_place);
  if (!encode::encode_short_cut(*system_, events, *result)) encode_one(*system_, events, result);
  return result;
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
