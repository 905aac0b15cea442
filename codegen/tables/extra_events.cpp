#include "catalog/cpu.hpp"
#include "codegen/tables/arm_tree.hpp"
#include "codegen/tables/file.hpp"
#include "codegen/tables/intel_metrics.hpp"
#include "codegen/tables/json.hpp"
#include "codegen/tables/linux_tree.hpp"
#include "codegen/tables/model_builder.hpp"
#include "codegen/tables/vendor_text.hpp"

namespace pmucat::codegen {

EventFile read_extra_events(const std::string& path) {
  Document document = read_json(path);
  if (is_arm_document(document)) return read_arm_events(path, std::move(document));
  if (is_intel_metric_file(document)) return {path, std::string(catalog::users_topic), FileFormat::user_as_intel};
  if (document.header.find("EventName") != nullptr) {
    document.records.push_back(std::exchange(document.header, {}));
  } else if (!document.has_list) {
    throw BadFile(path, R"(expected a list of events, such as [{"EventName": "MY.EVENT", "EventCode": "0x3c"}])");
  }
  for (const auto& [key, value] : document.header.members) {
    if (catalog::lists_name("Header Events", key)) continue;
    throw BadFile(path, concat({"the key ", quote(key), " is not known outside an event"}));
  }
  std::erase_if(document.records, [](const Record& record) { return !is_event(record); });
  const bool from_intel = document.header.find("Header") != nullptr;
  return {path, std::string(catalog::users_topic), from_intel ? FileFormat::user_as_intel : FileFormat::user,
          std::move(document.records)};
}

Model with_extra_events(Model model, EventFile file, const Rules& rules, std::string_view label) {
  model.source = concat({model.source, model.source.empty() ? "" : " with ", label});
  ModelBuilder builder(std::move(model), rules, refuse);
  builder.add(std::move(file));
  return std::move(builder).finish();
}

}  // namespace pmucat::codegen
