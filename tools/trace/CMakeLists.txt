pmucat_tool(pmu-trace main.cpp)
