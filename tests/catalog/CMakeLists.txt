pmucat_test(catalog builtin.cpp cpu.cpp format.cpp traps.cpp)
