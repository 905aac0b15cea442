pmucat_test(pmu_trace trace_test.cpp)
add_dependencies(pmu_trace_test pmu-trace trace_loop trace_stages)
