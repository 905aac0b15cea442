pmucat_test(drivers aliases_test.cpp layouts_test.cpp)
target_link_libraries(drivers_test PRIVATE pmucat_tables)
