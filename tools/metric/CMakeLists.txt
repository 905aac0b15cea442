# A library, since pmu-stat shows values in the same way.
add_library(pmucat_metric_values STATIC values.cpp)
target_link_libraries(pmucat_metric_values PUBLIC pmucat_cli)

pmucat_tool(pmu-metric compare.cpp main.cpp show.cpp)
target_link_libraries(pmu-metric PRIVATE pmucat_metric_values)
