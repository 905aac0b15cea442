pmucat_test(machine cpu_id.cpp cpu_name.cpp other_models.cpp sysfs.cpp)
