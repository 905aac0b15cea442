// The second step: what the user asks of an event besides naming it, by modifiers or by terms. It looks at no PMU.
#pragma once

#include <pmucat/encoding.hpp>

#include <boost/container/small_vector.hpp>
#include <optional>

#include "lib/encode/resolve.hpp"

namespace pmucat::encode {

/// The bits of `Request::on` and `Request::off`.
using syntax::Flag;

/// Naming one of a kind leaves the others out: `:u` alone sets `exclude_kernel` and `exclude_hv`.
inline constexpr std::uint16_t levels = Flag::user | Flag::kernel | Flag::hypervisor;
inline constexpr std::uint16_t modes = Flag::host | Flag::guest;

/// The kernel takes these of a group's leader only.
inline constexpr std::uint16_t leader_flags = Flag::pinned | Flag::exclusive;

/// A value for a field of whichever PMU the event is on.
struct Setting {
  const syntax::Word* word;
  std::string_view field;
  std::uint64_t value = 0;
  std::uint64_t part = ~std::uint64_t{0};  ///< The bits of the field's word that it is for
  bool bare = false;                       ///< No value was written, which means 1 for a field of one bit
  bool modifier = false;                   ///< It was written after the event, not between slashes
  bool turns_off = false;                  ///< A modifier such as `t=0`, which a PMU without the bit obeys already
};
using Settings = boost::container::small_vector<Setting, 8>;

struct Request {
  std::uint16_t on = 0;
  std::uint16_t off = 0;
  bool freq = false;
  std::optional<std::uint64_t> precise;
  std::optional<std::uint64_t> period;
  std::optional<std::uint64_t> cpu;
  std::string_view cpu_list = "";
  Span label;
  Span group_modifiers;
  Settings settings;

  Result<void> set_flag(Flag flag, bool value, const syntax::Word& word);

  /// Takes `period=` (VTune's `sa=`), `freq=`, `precise=` or `cpu=`.
  Result<void> take_number(const syntax::Word& word);

  /// False if every level, or both host and guest, are left out.
  [[nodiscard]] bool counts_something() const;

  /// Sets all but the config words.
  void apply(Encoding& encoding) const;
};

/// Fills a fresh request from the words that are left over. `group` is what the event's braces ask, or null.
Result<void> read_request(const Resolved& resolved, const Request* group, Request& request);

/// Fills a fresh request from the words after a group. `dialect` is the Machine's.
Result<void> read_group_request(syntax::Words words, Dialect dialect, Request& request);

/// The part of `read_request` that reads the words between slashes.
Result<void> read_terms(const Resolved& resolved, Request& request);

/// Whether a term means the same on every PMU, as `period=` and `name=` do.
[[nodiscard]] bool is_common_term(const syntax::Word& term);

/// The number after a word's `=`.
Result<std::uint64_t> value_of(const syntax::Word& word, std::uint64_t largest);

// perf's term `cpu=`: a CPU, a range of CPUs, or the name of a PMU, which stands for its CPUs.

/// Unites all the `cpu=` among the terms.
Result<void> read_cpu_terms(const machine::System& system, syntax::Words terms, Request& request);

}  // namespace pmucat::encode
