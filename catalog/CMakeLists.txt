# Linked into the generator as well as the library. The compiled-in rows are added by cmake/catalog.cmake.
add_library(pmucat_catalog OBJECT catalog.cpp counter_rules.cpp cpu.cpp cpu_name.cpp format.cpp name.cpp text.cpp)
set_source_files_properties(counter_rules.cpp cpu.cpp cpu_name.cpp format.cpp text.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-Os>)
