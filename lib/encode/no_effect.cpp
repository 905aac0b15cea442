#include <algorithm>

#include "catalog/cpu.hpp"
#include "lib/encode/emit.hpp"
#include "lib/encode/names.hpp"

namespace pmucat::encode {
namespace {

/// x86's extra registers. The kernel loads one from config1 only for the event codes that use it.
constexpr std::string_view register_fields = "ldlat frontend offcore_rsp offmodule_rsp snoop_rsp";

/// Only a general counter has these.
constexpr std::string_view general_counter_fields = "cmask thresh threshold edge inv eq in_tx in_tx_cp";

constexpr std::uint64_t event_and_umask = 0xffff;

// From Intel's driver, since no table says which events use the snoop registers.
constexpr std::uint64_t snoop_code = 0x27;

/// Whether some event of the family has the same code, and sets the field.
bool family_uses(const machine::Pmu& pmu, std::string_view member, const Encoding& encoding, std::uint64_t field_bit) {
  const auto uses = [&](const catalog::Name& name) {
    if (pmu.find(name) == nullptr) return false;
    const auto other = encoding_of(in_table(pmu, name));
    return other && ((other->config[0] ^ encoding.config[0]) & event_and_umask) == 0 &&
           (other->source.fields & field_bit) != 0;
  };
  const auto names = names_in_family(pmu, member.substr(0, member.find('.')));
  const auto first_user = [&] {
    const auto found = std::ranges::find_if(names, uses);
    return found != names.end() ? &*found : nullptr;
  };
  return !names.empty() &&
         pmu.search_once({names.data(), encoding.config[0] & event_and_umask, field_bit}, first_user) != nullptr;
}

bool uses_register(const machine::PmuEvent& event, std::uint64_t own_fields, const Encoding& encoding,
                   const machine::NamedField& named) {
  if (event.generic) return false;
  const std::uint64_t bit = event.pmu->layout().bit_of(named);
  if ((own_fields & bit) != 0) return true;
  if (named.name == "snoop_rsp") return (encoding.config[0] & 0xff) == snoop_code;
  // No table says what another code of the user's makes the event, nor another umask of a driver's alias.
  const auto own = encoding_of(event);
  if (!own) return true;
  const std::uint64_t changed = (own->config[0] ^ encoding.config[0]) & event_and_umask;
  if ((changed & 0xff) != 0 || (changed != 0 && event.is_alias())) return true;
  // No event has two registers. That, and knowing the bare offcore event, saves going through the largest families.
  if (changed == 0 && own->config[1] != 0) return (own->source.fields & bit) != 0;
  if (own->name.starts_with("offcore_response")) return named.name == "offcore_rsp";
  return family_uses(*event.pmu, own->name, encoding, bit);
}

}  // namespace

bool is_pseudo_code(const machine::Pmu& pmu, std::uint64_t config) {
  if (!pmu.core) return (config & 0xff) == 0xff && pmu.name.starts_with("uncore");
  // AMD has real events with the code 0, and no `pc` field.
  return (config & 0xff) == 0 && (config & event_and_umask) != 0 && pmu.layout().find("pc") != nullptr;
}

const char* why_no_effect(const machine::PmuEvent& event, std::uint64_t own_fields, const Encoding& encoding,
                          const machine::NamedField& named) {
  if (named.field.word == 0) {
    if (event.generic || !is_pseudo_code(*event.pmu, encoding.config[0]) ||
        !catalog::lists_name(general_counter_fields, named.name))
      return nullptr;
    return "it stands for a fixed counter, which has no such field";
  }
  const bool ignored = event.pmu->core && catalog::lists_name(register_fields, named.name) &&
                       !uses_register(event, own_fields, encoding, named);
  return ignored ? "the kernel would ignore the value" : nullptr;
}

}  // namespace pmucat::encode
