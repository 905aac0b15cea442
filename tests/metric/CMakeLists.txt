pmucat_test(metric fleet_test.cpp metric_test.cpp unknown_test.cpp)
target_link_libraries(metric_test PRIVATE pmucat_tables)
add_dependencies(metric_test pmu-metric pmu-stat)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
# One case needs a mean retire latency, which data/ does not hold. The tree has that one figure, from Linux 7.3.
add_test(NAME conformance.formulas
         COMMAND Python3::Interpreter check_suite.py $<TARGET_FILE:pmu-metric> --tables latency_tree grammar.jsonl
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})

# It is skipped without a Linux tree.
add_test(NAME portable_metrics COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/against_vendors.py
                                       $<TARGET_FILE:pmu-metric> "${PMUCAT_DESCRIPTIONS}")
set_tests_properties(portable_metrics PROPERTIES SKIP_RETURN_CODE 77)
