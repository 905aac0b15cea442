pmucat_tool(pmu-encode c_format.cpp json_format.cpp main.cpp raw_format.cpp text_format.cpp)
