# A library, so that the tests can report on PMUs that their host lacks.
add_library(pmucat_stat STATIC baseline.cpp check.cpp check_counts.cpp csv_report.cpp known_loops.cpp measurement.cpp
            metrics.cpp options.cpp output.cpp passes.cpp remarks.cpp report.cpp run.cpp shared_input.cpp summary.cpp
            text_report.cpp verdict.cpp workload.cpp)
target_link_libraries(pmucat_stat PUBLIC pmucat_cli pmucat_metric_values)

pmucat_tool(pmu-stat main.cpp)
target_link_libraries(pmu-stat PRIVATE pmucat_stat)
