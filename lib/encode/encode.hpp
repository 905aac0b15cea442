// An event string travels one way, and no step undoes another's work:
//
//   slices --resolve--> events on PMUs, the dialect, the words left over
//          --request--> levels, flags and field settings
//          --emit-----> encodings
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "lib/encode/events.hpp"
#include "lib/machine/system.hpp"
#include "lib/syntax/parse.hpp"

namespace pmucat::encode {

/// Wildcards multiply: a string that gives more is `too_long`.
inline constexpr std::size_t most_encodings = std::size_t{1} << 17;

/// Is told of an event that does not encode, and may reword the error. If it returns true, the event is left out.
using Excuse = std::function<bool(const syntax::Event&, Error&)>;

/// Every caller enters here. `out` starts empty, and is of no use after a failure.
Result<void> encode_string(const machine::System& system, std::string_view text, Encodings& out,
                           const Excuse* excuse = nullptr);

[[nodiscard, gnu::cold]] Error too_many_encodings(Span span);
[[nodiscard, gnu::cold]] Error several_encodings(std::string_view text, const Encodings& all);

/// `encode_string` for a string that must give one encoding.
inline Result<void> encode_one(const machine::System& system, std::string_view text, Encodings& out) {
  auto done = encode_string(system, text, out);
  if (done && out.size() > 1) done = several_encodings(text, out);
  return done;
}

}  // namespace pmucat::encode
