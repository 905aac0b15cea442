pmucat_small_unit(fit assign.cpp conditions.cpp demand.cpp fit.cpp host_counters.cpp judge.cpp leaders.cpp packing.cpp
                  perf_string.cpp pieces.cpp placing.cpp pools.cpp plan.cpp schedule.cpp written_event.cpp)
