# A library, so that the tests can count PMUs that their host lacks.
add_library(pmucat_stat STATIC check.cpp counters.cpp cpu_list.cpp estimate.cpp group_failure.cpp report.cpp)
target_link_libraries(pmucat_stat PUBLIC pmucat_cli)

pmucat_tool(pmu-stat main.cpp)
target_link_libraries(pmu-stat PRIVATE pmucat_stat)
