pmucat_unit(syntax number.cpp parse.cpp)
pmucat_small_unit(event_text event_text.cpp)
pmucat_small_unit(messages suggest.cpp text.cpp)
target_compile_options(pmucat_syntax PRIVATE ${pmucat_hot_flags})
