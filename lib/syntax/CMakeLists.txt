pmucat_unit(syntax number.cpp parse.cpp)
pmucat_small_unit(messages suggest.cpp text.cpp)
