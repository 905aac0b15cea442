pmucat_test(explore_tools decode_test.cpp fit_test.cpp list_test.cpp)
add_dependencies(explore_tools_test pmu-decode pmu-fit pmu-list)
