pmucat_test(stat baseline_test.cpp command_test.cpp options_test.cpp peer_test.cpp report_test.cpp)
target_link_libraries(stat_test PRIVATE pmucat_stat)
add_dependencies(stat_test pmu-stat)
