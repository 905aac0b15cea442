pmucat_unit(metric compiler.cpp definitions.cpp events.cpp find.cpp formula.cpp literals.cpp program.cpp)
# Apart, so that a program links only the planner or only the reader of counts.
pmucat_unit(metric_plan plan.cpp)
pmucat_small_unit(metric_report count_rows.cpp counts.cpp counts_csv.cpp counts_json.cpp counts_text.cpp
                  file_events.cpp report.cpp)
pmucat_small_unit(metric_sampling sampling.cpp)
