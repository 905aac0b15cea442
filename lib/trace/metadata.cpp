#include "lib/trace/metadata.hpp"

#include <pmucat/trace.h>
#include <sys/random.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <set>
#include <tuple>
#include <utility>

#include "lib/trace/clock.hpp"
#include "lib/trace/format.hpp"

namespace pmucat::trace {
namespace {

constexpr char integer_types[] = R"(/* CTF 1.8 */

typealias integer { size = 32; align = 8; signed = false; } := uint32_t;
typealias integer { size = 64; align = 8; signed = false; } := uint64_t;
typealias integer { size = 8; align = 8; signed = false; encoding = UTF8; } := utf8_t;
)";

/// As `Packet`, `record_size` and `Failure` have it.
constexpr char stream_layout[] = R"(
typealias integer { size = 64; align = 8; signed = false; map = clock.boottime.value; } := time_t;
typealias enum : uint64_t { not_open = 1, off_pmu = 2, bad_index = 3, system = 4 } := failure_t;

stream {
  id = 0;
  packet.context := struct {
    time_t timestamp_begin;
    time_t timestamp_end;
    uint64_t content_size;
    uint64_t packet_size;
    uint64_t events_discarded;
    uint64_t tid;
    utf8_t thread_name[16];
  };
  event.header := struct { uint32_t id; time_t timestamp; };
};

)";

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    std::array<char, 5> escape{c};
    if (byte < ' ' || byte > '~') std::snprintf(escape.data(), escape.size(), "\\%03o", byte);
    if (c == '"' || c == '\\') literal += '\\';
    literal += escape.data();
  }
  return literal + '"';
}

/// Each run of other characters becomes one `_`, or nothing at either end.
std::string identifier(std::string_view text, std::string_view if_empty) {
  std::string name;
  bool gap = false;
  for (const char c : text) {
    const bool kept = (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
    if (kept && gap && !name.empty()) name += '_';
    if (kept) name += c;
    gap = !kept;
  }
  return name.empty() ? std::string(if_empty) : name;
}

// A reader drops one leading `_` from a field's name. With it, the name cannot be a keyword or start with a digit.
std::string field(std::string_view name) { return " uint64_t _" + std::string(name) + ';'; }

std::string entry(const std::string& key, const std::string& value) { return "  " + key + " = " + value + ";\n"; }

std::string env_entries_for(const Counter& counter, std::size_t index) {
  const std::string key = "event_" + std::to_string(index);
  std::string notes = entry(key, string_literal(counter.name));
  if (!counter.unit.empty()) notes += entry(key + "_unit", string_literal(counter.unit));
  if (counter.scale != 1) {
    std::array<char, 32> scale{};
    std::to_chars(scale.begin(), scale.end() - 1, counter.scale);
    notes += entry(key + "_scale", string_literal(scale.data()));
  }
  return notes;
}

std::string clock_block(std::int64_t offset) {
  constexpr std::int64_t second = 1'000'000'000;
  const std::int64_t nanoseconds = (offset % second + second) % second;
  return "\nclock {\n" + entry("name", "boottime") + entry("freq", std::to_string(second)) +
         entry("offset_s", std::to_string((offset - nanoseconds) / second)) +
         entry("offset", std::to_string(nanoseconds)) + entry("absolute", "true") + "};\n";
}

std::string event_class(std::uint32_t id, std::string_view name, const std::string& fields) {
  return "event { id = " + std::to_string(id) + "; stream_id = 0; name = " + string_literal(name) +
         "; fields := struct {" + fields + " }; };\n";
}

std::string new_uuid() {
  // The time and the process id serve if the kernel has no random bytes yet.
  std::array<unsigned long long, 2> words{boot_time(), static_cast<unsigned long long>(getpid())};
  std::ignore = getrandom(words.data(), sizeof words, GRND_NONBLOCK);
  std::array<char, 37> text{};
  std::snprintf(text.data(), text.size(), "%08llx-%04llx-4%03llx-8%03llx-%012llx", words[0] >> 32,
                words[0] >> 16 & 0xffff, words[0] & 0xfff, words[1] >> 52, words[1] & 0xffff'ffff'ffff);
  return text.data();
}

}  // namespace

std::string program_name() { return identifier(program_invocation_short_name, "program").substr(0, 64); }

Metadata::Metadata(const Selection& selection, bool grows) : next_id_(first_class_id) {
  if (grows) env_entries_ = entry("grows", "1");
  if (!selection.cpu().empty()) env_entries_ += entry("cpu", string_literal(selection.cpu()));
  std::set<std::string> taken{"value", "read_failed"};
  for (const Counter& counter : selection.counters()) {
    const std::string base = identifier(counter.name, "counter");
    std::string name = base;
    for (int copy = 2; !taken.insert(name).second; ++copy) name = base + '_' + std::to_string(copy);
    env_entries_ += env_entries_for(counter, counter_fields_.size());
    counter_fields_.push_back(field(name));
  }
}

// Nothing changes if an allocation fails.
std::uint32_t Metadata::declare(std::string_view name, std::uint32_t flags) {
  std::uint32_t id = next_id_;
  const std::string value = (flags & PMUCAT_DETAIL_VALUE) != 0 ? field("value") : "";
  std::string classes = event_class(id++, name, " failure_t _read_failed;" + value);
  if ((flags & PMUCAT_DETAIL_ONE) != 0) {
    for (const std::string& counter : counter_fields_) classes += event_class(id++, name, counter + value);
  } else {
    std::string all;
    for (const std::string& counter : counter_fields_) all += counter;
    classes += event_class(id++, name, all + value);
  }
  classes_ += classes;
  return std::exchange(next_id_, id);
}

void Metadata::renew_identity(std::int64_t clock_offset) {
  utsname host{};
  uname(&host);
  identity_ = integer_types;
  identity_ += "\ntrace {\n" + entry("major", "1") + entry("minor", "8") + entry("uuid", string_literal(new_uuid())) +
               entry("byte_order", std::endian::native == std::endian::little ? "le" : "be") +
               "  packet.header := struct { uint32_t magic; uint32_t stream_id; uint64_t stream_instance_id; };\n};\n";
  identity_ += "\nenv {\n" + entry("tracer_name", "\"pmucat\"") +
               entry("format_version", std::to_string(format_version)) +
               entry("hostname", string_literal(host.nodename)) +
               entry("procname", string_literal(program_invocation_short_name)) +
               entry("vpid", std::to_string(getpid())) + env_entries_ + "};\n";
  identity_ += clock_block(clock_offset) + stream_layout;
}

}  // namespace pmucat::trace
