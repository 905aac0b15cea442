// What the user asks of an event besides naming it, whether by modifiers or by terms.
#pragma once

#include <boost/container/small_vector.hpp>
#include <pmucat/encoding.hpp>

#include <cstdint>
#include <optional>
#include <string_view>

#include "lib/syntax/parse.hpp"

namespace pmucat::encode {

/// Bits of `Request::on` and `Request::off`.
enum Flag : std::uint16_t {
  user = 1 << 0,
  kernel = 1 << 1,
  hypervisor = 1 << 2,
  host = 1 << 3,
  guest = 1 << 4,
  not_idle = 1 << 5,
  pinned = 1 << 6,
  exclusive = 1 << 7,
  precise_max = 1 << 8,
  sample_read = 1 << 9,
  weak_group = 1 << 10,
  bpf_counter = 1 << 11,
  percore = 1 << 12,
};

/// The kernel takes these of a group's leader only.
inline constexpr std::uint16_t leader_flags = pinned | exclusive;

/// A value for a field of whichever PMU the event is on.
struct Setting {
  const syntax::Word* word;
  std::string_view field;
  std::uint64_t value = 0;
  std::uint64_t part = ~std::uint64_t{0};  ///< The bits of the field's word that it is for
  bool bare = false;                       ///< No value was written, which means 1 for a field of one bit
  bool modifier = false;                   ///< It was written after the event, not between slashes
  bool extra_register = false;             ///< A modifier for a register that only some core events use
  bool turns_off = false;                  ///< A modifier such as `t=0`, which a PMU without the bit obeys already
};

struct Request {
  std::uint16_t on = 0;
  std::uint16_t off = 0;
  bool freq = false;
  std::optional<std::uint64_t> precise;
  std::optional<std::uint64_t> period;
  std::optional<std::uint64_t> cpu;
  Span label;
  boost::container::small_vector<Setting, 8> settings;

  Result<void> set_flag(Flag flag, bool value, const syntax::Word& word);
  /// Takes `period=`, `freq=`, `precise=` or `cpu=`, and says whether the word was one of them.
  Result<bool> take_number(const syntax::Word& word);
  /// Adds what a group's modifiers ask of one member. Levels unite, and precise levels add up.
  Result<void> inherit(const Request& group, Span span);

  /// Fails if no privilege level is left to count.
  Result<void> check(Span span) const;
  /// Sets all but the config words.
  void apply(Encoding& encoding) const;
};

}  // namespace pmucat::encode
