#include "tools/report/perfetto.hpp"

#include <fmt/compile.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>
#include <boost/nowide/utf/convert.hpp>

#include <cstdio>

namespace pmucat::report_tool {
namespace {

constexpr std::size_t flush_size = std::size_t{64} << 10;

/// What goes between the quotes of a JSON string. Bytes that are not UTF-8 become U+FFFD.
std::string escaped(std::string_view text) {
  const auto valid = boost::nowide::utf::convert_string<char>(text.data(), text.data() + text.size());
  rapidjson::StringBuffer quoted;
  rapidjson::Writer<rapidjson::StringBuffer>(quoted).String(valid.data(),
                                                            static_cast<rapidjson::SizeType>(valid.size()));
  return {quoted.GetString() + 1, quoted.GetSize() - 2};
}

// The real ids repeat between hosts and over time, so they go in the names. A thread must not have its process's id,
// or it is taken for the main thread.
std::size_t id_of(const Process& process) { return 2 * process.number + 1; }
std::size_t id_of(const Thread& thread) { return 2 * thread.number + 2; }

}  // namespace

PerfettoExport::PerfettoExport(const Names& names) : names_(names) {
  fmt::format_to(fmt::appender(out_), R"({{"displayTimeUnit":"ns","traceEvents":[)");
}

void PerfettoExport::add_thread(const Thread& thread) {
  while (tracepoints_.size() < names_.tracepoints.size()) {
    tracepoints_.push_back(escaped(names_.tracepoints[tracepoints_.size()]));
  }
  while (counters_.size() < names_.counters.size()) {
    const Counter& counter = names_.counters[counters_.size()];
    // The name is a key of a slice's arguments, and so are `value` and `read_failed`.
    const bool taken = counter.repeat != 0 || counter.event == "value" || counter.event == "read_failed";
    counters_.push_back(escaped(counter.event) + (taken ? fmt::format(" #{}", counter.repeat + 1) : ""));
  }
  name_process(*thread.process);
  begin_event('M', "thread_name", id_of(*thread.process), 0);
  fmt::format_to(fmt::appender(out_), R"json(,"tid":{},"args":{{"name":"{} (thread {})"}}}})json", id_of(thread),
                 escaped(thread.name), thread.tid);
}

void PerfettoExport::add_step(const Step& step) {
  add_slice(step);
  add_counter_samples(step);
  if (out_.size() > flush_size) flush();
}

void PerfettoExport::add_loss(const Process& process, std::uint64_t records, std::uint64_t time) {
  name_process(process);
  begin_event('i', "records lost", id_of(process), time);
  fmt::format_to(fmt::appender(out_), R"(,"s":"p","args":{{"records":{}}}}})", records);
}

void PerfettoExport::finish() {
  fmt::format_to(fmt::appender(out_), "\n],\"otherData\":{{\"origin\":\"{}\"}}}}\n", date_text(names_.origin));
  flush();
}

void PerfettoExport::name_process(const Process& process) {
  if (!named_processes_.insert(process.number).second) return;
  begin_event('M', "process_name", id_of(process), 0);
  fmt::format_to(fmt::appender(out_), R"json(,"args":{{"name":"{} (process {} on {})"}}}})json",
                 escaped(process.program), process.pid, escaped(process.host));
}

/// The format's times are in microseconds. Perfetto multiplies them by 1000 as doubles and cuts the fraction off, which
/// makes some a nanosecond early, and it drops a slice that begins before the last has ended. Those get 0.2 ns more.
void PerfettoExport::add_time(std::uint64_t nanoseconds) {
  fmt::format_to(fmt::appender(out_), FMT_COMPILE("{}.{:03}"), nanoseconds / 1000, nanoseconds % 1000);
  const auto exact = static_cast<double>(nanoseconds);
  if (exact / 1000 * 1000 < exact) out_.push_back('2');
}

void PerfettoExport::begin_event(char phase, std::string_view escaped_name, std::size_t pid, std::uint64_t time) {
  fmt::format_to(fmt::appender(out_), FMT_COMPILE(R"({}{{"ph":"{}","name":"{}","pid":{},"ts":)"), separator_, phase,
                 escaped_name, pid);
  add_time(time);
  separator_ = ",\n";
}

/// A record with nothing before it is an instant.
void PerfettoExport::add_slice(const Step& step) {
  const auto out = fmt::appender(out_);
  const std::uint64_t elapsed = step.elapsed.value_or(0);
  begin_event(step.elapsed ? 'X' : 'i', tracepoints_[step.tracepoint], id_of(*step.thread->process),
              step.time - elapsed);
  if (step.elapsed) {
    out_.append(std::string_view(R"(,"dur":)"));
    add_time(elapsed);
  }
  fmt::format_to(out, FMT_COMPILE(R"(,"tid":{},"args":{{)"), id_of(*step.thread));
  const char* comma = "";
  const auto add_argument = [&](std::string_view key, std::uint64_t value) {
    fmt::format_to(out, FMT_COMPILE(R"({}"{}":{})"), comma, key, value);
    comma = ",";
  };
  for (const auto& [counter, count] : step.differences) add_argument(counters_[counter], count);
  if (step.value) add_argument("value", *step.value);
  if (step.read_failed) add_argument("read_failed", 1);
  out_.append(std::string_view("}}"));
}

/// A track holds a value until the next, so each is set where its slice begins. Tracks belong to processes.
void PerfettoExport::add_counter_samples(const Step& step) {
  for (const auto& [counter, count] : step.differences) {
    begin_event('C', counters_[counter], id_of(*step.thread->process), step.time - *step.elapsed);
    fmt::format_to(fmt::appender(out_), FMT_COMPILE(R"(,"args":{{"thread {}":{}}}}})"), step.thread->tid, count);
  }
}

void PerfettoExport::flush() {
  std::fwrite(out_.data(), 1, out_.size(), stdout);
  out_.clear();
}

}  // namespace pmucat::report_tool
