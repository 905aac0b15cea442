pmucat_small_unit(count attach.cpp counters.cpp cpu_times.cpp estimate.cpp exec_watch.cpp group_failure.cpp
                  kernel_group.cpp layout.cpp readings.cpp stopwatch.cpp target.cpp topology.cpp)
# Only a program that uses Regions links the metrics.
pmucat_unit(regions regions.cpp)
pmucat_small_unit(region_report core_type_watch.cpp region_columns.cpp region_table.cpp)
