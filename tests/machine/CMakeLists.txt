pmucat_test(machine cpu_id.cpp sysfs.cpp)
