# A library, since pmu-report checks a trace's files with it.
add_library(pmucat_trace_files STATIC files.cpp)

pmucat_tool(pmu-trace losses.cpp main.cpp)
target_link_libraries(pmu-trace PRIVATE pmucat_trace_files)
