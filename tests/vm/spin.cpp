// Usage: spin ROUNDS
#include <cstdlib>

#include "tests/vm/pmu.hpp"

int main(int argc, char** argv) { pmucat::test::spin(argc > 1 ? std::strtoull(argv[1], nullptr, 10) : 1); }
