pmucat_test(pmu_trace own_tables_test.cpp trace_test.cpp ${PROJECT_SOURCE_DIR}/tools/trace/losses.cpp)
target_link_libraries(pmu_trace_test PRIVATE pmucat_cli pmucat_trace_files)
add_dependencies(pmu_trace_test pmu-trace trace_loop)

add_executable(trace_sudden_exit sudden_exit.c)
target_link_libraries(trace_sudden_exit PRIVATE pmucat)
target_compile_definitions(pmu_trace_test PRIVATE SUDDEN_EXIT_PROGRAM="$<TARGET_FILE:trace_sudden_exit>")
add_dependencies(pmu_trace_test trace_sudden_exit)
