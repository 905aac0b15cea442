pmucat_test(stat command_test.cpp counters_test.cpp group_failure_test.cpp)
target_link_libraries(stat_test PRIVATE pmucat_stat)
add_dependencies(stat_test pmu-stat)
