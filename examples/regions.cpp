// Measures two regions of a benchmark: regions [EVENTS_AND_METRICS]
#include <pmucat/regions.hpp>

#include <iostream>
#include <numeric>
#include <set>

int main(int argc, char** argv) try {
  std::vector<int> keys(100'000);
  std::iota(keys.begin(), keys.end(), 0);
  std::set<int> tree;
  std::size_t found = 0;

  auto regions = pmucat::Regions::open(argc > 1 ? argv[1] : "ipc,portable::l1d_load_misses").value();
  {
    auto scope = regions.measure("insert", keys.size());
    tree.insert(keys.begin(), keys.end());
  }
  {
    auto scope = regions.measure("find", keys.size());
    for (const int key : keys) found += tree.count(key);
  }
  std::cout << regions.table();
  return found == keys.size() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
