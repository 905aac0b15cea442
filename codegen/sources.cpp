#include "codegen/sources.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "codegen/file.hpp"
#include "codegen/linux_tree.hpp"
#include "codegen/text.hpp"

namespace pmucat::codegen {
namespace {

std::vector<Listing> list_any_dialect(const std::string& folder) {
  if (const std::string tree = find_linux_tree(folder); !tree.empty()) return list_linux_tree(tree);
  throw BadFile(folder, "not a tree of event tables");
}

}  // namespace

std::vector<Listing> list_source(const std::string& folder, const Rules& rules) {
  std::vector<Listing> listings = list_any_dialect(folder);
  for (Listing& listing : listings) {
    Model& model = listing.model;
    const Record& rule = first_rule(rules.models, facts_of(model));
    model.other_names = trim(concat({model.other_names, " ", rule["OtherNames"]}));
    model.libpfm_names = rule["Libpfm"];
  }
  return listings;
}

void overlay(std::vector<Listing>& listings, std::vector<Listing> later) {
  std::map<std::tuple<bool, catalog::Arch, std::string>, Listing> merged;
  const auto slot = [&](const Model& model) -> Listing& { return merged[{model.soc, model.arch, model.name}]; };
  for (Listing& listing : listings) {
    for (CpuIds& ids : listing.model.ids) ids.order += std::int64_t{1} << 32;
    Listing& place = slot(listing.model);
    place = std::move(listing);
  }
  for (Listing& listing : later) {
    Listing& earlier = slot(listing.model);
    listing.model.ids.insert(listing.model.ids.end(), earlier.model.ids.begin(), earlier.model.ids.end());
    earlier = std::move(listing);
  }
  listings.clear();
  for (auto& [key, listing] : merged) listings.push_back(std::move(listing));
}

}  // namespace pmucat::codegen
