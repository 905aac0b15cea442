# `cmake --build build --target run_trace_benchmark`. LTTng-UST is compared if it is installed.
add_executable(trace_benchmark EXCLUDE_FROM_ALL trace_benchmark.cpp)
target_link_libraries(trace_benchmark PRIVATE pmucat)
set(runner "")

find_library(PMUCAT_LTTNG_UST lttng-ust)
find_program(PMUCAT_LTTNG_SESSIOND lttng-sessiond)
if(PMUCAT_LTTNG_UST AND PMUCAT_LTTNG_SESSIOND AND NOT CMAKE_CROSSCOMPILING)
  target_sources(trace_benchmark PRIVATE lttng_provider.c)
  target_compile_definitions(trace_benchmark PRIVATE WITH_LTTNG)
  target_link_libraries(trace_benchmark PRIVATE ${PMUCAT_LTTNG_UST} ${CMAKE_DL_LIBS})
  set(runner ${CMAKE_CURRENT_SOURCE_DIR}/with-lttng)
endif()
add_custom_target(run_trace_benchmark COMMAND ${runner} $<TARGET_FILE:trace_benchmark> USES_TERMINAL)
add_dependencies(run_trace_benchmark trace_benchmark)

# `cmake --build build --target count_record_instructions` needs valgrind.
add_executable(record_loop EXCLUDE_FROM_ALL record_loop.c)
target_link_libraries(record_loop PRIVATE pmucat)
add_custom_target(count_record_instructions USES_TERMINAL
                  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/count-instructions $<TARGET_FILE:pmu-trace> $<TARGET_FILE:record_loop>)
add_dependencies(count_record_instructions pmu-trace record_loop)
