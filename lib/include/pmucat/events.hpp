// A list of events as one value: what `fit`, `plan`, metrics, `Group` and `Counters` take and give.
#pragma once

#include <pmucat/encoding.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <functional>
#include <initializer_list>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace pmucat {

class Machine;
namespace encode {
struct EventsState;
}

/// The index of an event that the planner added: `slots`, to lead topdown metrics.
inline constexpr std::size_t added_event = static_cast<std::size_t>(-1);

/// One event of a list. It has an encoding on each PMU that counts it.
struct Event {
  /// The three times are read from clocks, in nanoseconds. An `absent` event is one that the machine lacks.
  enum class Kind { counter, duration_time, user_time, system_time, absent };

  Kind kind = Kind::counter;
  std::size_t index = 0;               ///< The `event_index` of its encodings and readings
  std::size_t group = 0;               ///< The events in one pair of braces have the same number
  std::string text;                    ///< As it was written
  std::string label;                   ///< The value of its `name=` term, if any
  std::string group_modifiers;         ///< What follows the `}:` of its braces
  std::string reason;                  ///< Why it is absent
  Span span;                           ///< Its place in `Events::text`
  std::vector<std::size_t> encodings;  ///< Their positions in the Events; none unless it is a counter

  [[nodiscard]] const std::string& name() const { return label.empty() ? text : label; }
};

struct ParseOptions {
  /// An event that only other machines have is `absent`, and no error. A misspelt one is still refused.
  bool skip_unsupported = false;
};

/// Events with their encodings, the string that named them, and the Machine that encoded them.
/// It iterates as its encodings. Copies are cheap and independent, and any number of threads may read one.
class PMUCAT_API Events {
 public:
  using value_type = Encoding;
  using const_iterator = const Encoding*;

  /// Like `Machine::encode_all`, but it also takes `duration_time`, `user_time` and `system_time`.
  static Result<Events> parse(const Machine& machine, std::string_view text, const ParseOptions& options = {});

  /// The events of all `parts` in order, as if their strings had commas between them. Groups stay apart.
  /// Fails if different machines made them.
  static Result<Events> join(std::span<const Events> parts);

  Events() = default;

  /// An event for each encoding, such as those of `encoding_of`. There is then no machine and no text.
  Events(std::initializer_list<Encoding> encodings) : Events(one_for_each(encodings)) {}
  template <typename Range>
    requires(!std::same_as<Range, Events> && std::convertible_to<const Range&, std::span<const Encoding>>)
  Events(const Range& encodings) : Events(one_for_each(encodings)) {}

  /// For encodings of `text` that the program has picked or changed itself. Those with one `event_index` are an event,
  /// and those with one `leader_index` a group.
  Events(std::span<const Encoding> encodings, std::string_view text, const Machine* machine = nullptr);

  /// Null if no Machine made the encodings.
  [[nodiscard]] const Machine* machine() const;
  [[nodiscard]] std::string_view text() const;
  /// Every event, in order.
  [[nodiscard]] std::span<const Event> list() const;
  /// The `name=` term of one of the encodings; empty if it has none.
  [[nodiscard]] std::string_view label_of(const Encoding& encoding) const {
    return text().substr(std::min(encoding.label.offset, text().size()), encoding.label.length);
  }

  [[nodiscard]] const Encoding* begin() const { return encodings_.data(); }
  [[nodiscard]] const Encoding* end() const { return encodings_.data() + encodings_.size(); }
  [[nodiscard]] const Encoding* data() const { return encodings_.data(); }
  [[nodiscard]] std::size_t size() const { return encodings_.size(); }
  [[nodiscard]] bool empty() const { return encodings_.empty(); }
  [[nodiscard]] const Encoding& front() const { return encodings_.front(); }
  [[nodiscard]] const Encoding& back() const { return encodings_.back(); }
  [[nodiscard]] const Encoding& operator[](std::size_t position) const { return encodings_[position]; }
  /// Throws std::out_of_range past the end.
  [[nodiscard]] const Encoding& at(std::size_t position) const {
    if (position >= size()) throw std::out_of_range("there is no encoding at that position");
    return encodings_[position];
  }

  /// `join` with one more list.
  Result<void> append(const Events& more);

  /// The events that `keep` accepts, with their indices and the text unchanged. The first that is taken from a group
  /// leads the rest of it.
  [[nodiscard]] Events select(const std::function<bool(const Event&)>& keep) const;
  /// Selects the encodings at some rising positions, such as those of one core type.
  Result<Events> select(std::span<const std::size_t> positions) const;

  /// Calls `Encoding::bind` on the encoding at `position`, unless it has its type.
  void bind(std::size_t position, std::uint32_t pmu_type);

 private:
  friend struct encode::EventsState;
  static Events one_for_each(std::span<const Encoding> encodings);

  std::shared_ptr<const encode::EventsState> state_;
  std::span<const Encoding> encodings_;
};

}  // namespace pmucat
