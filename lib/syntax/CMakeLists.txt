pmucat_component(syntax number.cpp parse.cpp suggest.cpp text.cpp)
