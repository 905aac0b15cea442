pmucat_test(catalog builtin.cpp cpu.cpp format.cpp sweeps.cpp traps.cpp)
