// Loads event tables from the input. Its first byte picks the dialect; in a tree, a form feed separates the map file
// from the JSON. Whatever loads must give a catalogue whose every event fits its layout.
#include <pmucat/detail/field.hpp>
#include <pmucat/tables.hpp>

#include <cstdlib>
#include <map>
#include <string_view>

#include "lib/machine/tables.hpp"
#include "tests/support/temp_dir.hpp"

namespace {

using namespace pmucat;

void check(const catalog::Catalog& loaded) {
  for (const catalog::Name& name : loaded.names) {
    if (loaded.find(loaded.text_of(name)) != &name) std::abort();
    for (const catalog::Entry entry : loaded.entries_of(name)) {
      for (const catalog::Term term : loaded.recipe_of(entry)) {
        bool fits = term.term < catalog::config_words;
        for (const catalog::LayoutField& field : loaded.fields_of(loaded.tables[entry.table])) {
          fits |= field.term == term.term && term.value <= detail::max_value({field.mask, field.word});
        }
        if (!fits) std::abort();
      }
    }
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return 0;
  static const test::TempDir folder;
  const std::string_view text(reinterpret_cast<const char*>(data) + 1, size - 1);
  const std::string_view map = text.substr(0, text.find('\f'));
  const std::string_view json = text.substr(std::min(map.size() + 1, text.size()));

  std::string path;
  std::vector<std::string> cpus{"GenuineIntel-6-F0-1"};
  if (data[0] % 4 == 0) {
    path = folder.write("extra.json", text);
  } else if (data[0] % 4 == 1) {
    folder.write("linux/x86/m/topic.json", json);
    folder.write("linux/x86/standard.json", json);
    path = folder.write("linux/x86/mapfile.csv", map).parent_path().parent_path();
  } else if (data[0] % 4 == 2) {
    folder.write("intel/m_core.json", json);
    path = folder.write("intel/mapfile.csv", map).parent_path();
  } else {
    path = folder.write("arm/m.json", text).parent_path();
    cpus = {"m"};
  }

  static std::map<std::string, std::shared_ptr<const Tables>> opened;
  auto& tables = opened[path];
  if (!tables) tables = open_tables({path}, [](const std::string&) {}).value();
  // An empty catalogue stands for the compiled-in one, whose copying would take most of each run.
  const auto loaded = tables->load(cpus, {});
  if (loaded) check(**loaded);
  return 0;
}
