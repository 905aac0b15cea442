#include <pmucat/explain.hpp>

#include "tools/cli/json_line.hpp"
#include "tools/encode/formats.hpp"

namespace pmucat::tools {
namespace {

void add_attr(cli::JsonLine& json, const Encoding& encoding) {
  json.text("pmu", encoding.pmu);
  encoding.type ? json.integer("type", *encoding.type) : json.null("type");
  for (std::size_t word = 0; word < config_names.size(); ++word) json.hex(config_names[word], encoding.config[word]);
  json.hex("sample_period", encoding.sample_period);
  for (const auto& [name, value] : attr_flags(encoding)) json.integer(name, value);
  json.integer("bp_type", encoding.bp_type).integer("leader_index", encoding.leader_index);
  json.integer("event_index", encoding.event_index);
  json.number("scale", encoding.scale).text("unit", encoding.unit);
}

void add_details(cli::JsonLine& json, const Encoding& encoding, std::string_view label) {
  json.text("canonical", canonical(encoding, label));
  if (!encoding.name.empty()) json.text("name", encoding.name);
  if (!label.empty()) json.text("label", label);
  if (encoding.generic_type) json.integer("generic_type", *encoding.generic_type);
  if (!encoding.cpus.empty()) json.text("cpus", encoding.cpus);
  if (encoding.cpu) json.integer("cpu", *encoding.cpu);
  if (!encoding.cpu_list.empty()) json.text("cpu_list", encoding.cpu_list);
  if (encoding.snapshot) json.boolean("snapshot", true);
  if (encoding.per_package) json.boolean("per_package", true);
  if (encoding.cpu_wide) json.boolean("cpu_wide", true);
  if (encoding.deprecated) json.boolean("deprecated", true);
  if (encoding.suggested_period != 0) json.hex("suggested_period", encoding.suggested_period);
  for (const auto& [name, value] : opener_flags(encoding)) {
    if (value != 0) json.boolean(name, true);
  }
}

void add_explanation(cli::JsonLine& json, const Explanation& explanation) {
  json.begin_array("fields");
  for (const FieldValue& field : explanation.fields) {
    json.begin_object().text("name", field.name).text("bits", field.bits).hex("value", field.value).end_object();
  }
  json.end_array().text("layout", explanation.layout);
  json.text("model", explanation.model).text("source", explanation.source).text("version", explanation.version);
  json.text("stands_for", explanation.stands_for).text("errata", explanation.errata);
}

}  // namespace

void print_json(const Answer& answer) {
  cli::JsonLine json;
  json.text("event", answer.event).boolean("ok", true).begin_array("attrs");
  for (const Encoding& encoding : answer.encodings) {
    add_attr(json.begin_object(), encoding);
    add_details(json, encoding, answer.encodings.label_of(encoding));
    if (answer.explain) add_explanation(json, explain(encoding));
    json.end_object();
  }
  json.end_array().notes(answer.notes).print();
}

}  // namespace pmucat::tools
