pmucat_small_unit(os cpu_id.cpp cpu_list.cpp files.cpp kernel.cpp)
