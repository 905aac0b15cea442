pmucat_test(portable alias_patterns.cpp listings.cpp mapping_files.cpp portable_events.cpp)
target_link_libraries(portable_test PRIVATE pmucat_tables)
add_dependencies(portable_test pmu-list pmucat-generate)
