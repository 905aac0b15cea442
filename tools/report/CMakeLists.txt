# The plugins of libbabeltrace2 are loaded at run time, so a static program cannot use it.
if(NOT TARGET pmucat_shared)
  message(STATUS "pmu-report is left out of a static build")
  return()
endif()
find_path(PMUCAT_BABELTRACE_INCLUDE_DIR babeltrace2/babeltrace.h)
find_library(PMUCAT_BABELTRACE_LIBRARY babeltrace2)
if(NOT PMUCAT_BABELTRACE_INCLUDE_DIR OR NOT PMUCAT_BABELTRACE_LIBRARY)
  message(STATUS "pmu-report is left out: it needs libbabeltrace2-dev")
  return()
endif()

pmucat_tool(pmu-report folders.cpp histogram.cpp json.cpp main.cpp messages.cpp metrics.cpp perfetto.cpp process.cpp
            steps.cpp summary.cpp text.cpp)
target_include_directories(pmu-report SYSTEM PRIVATE ${PMUCAT_BABELTRACE_INCLUDE_DIR})
target_link_libraries(pmu-report PRIVATE pmucat_metric_values pmucat_trace_files ${PMUCAT_BABELTRACE_LIBRARY})
