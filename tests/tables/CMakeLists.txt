pmucat_test(tables bad_files.cpp c_api.cpp dialects.cpp extra_events.cpp libpfm_names.cpp slips.cpp untidy_files.cpp)
target_link_libraries(tables_test PRIVATE pmucat_tables)

if(TARGET pmucat::tables_shared)
  add_executable(tables_shared_test ${PROJECT_SOURCE_DIR}/examples/vendor_tables.cpp)
  target_link_libraries(tables_shared_test PRIVATE pmucat::tables_shared)
  add_test(NAME tables_shared COMMAND tables_shared_test ${PROJECT_SOURCE_DIR}/data/linux skylakex l2_rqsts.miss)
  set_tests_properties(tables_shared PROPERTIES PASS_REGULAR_EXPRESSION "^cpu 0x3f24")
endif()
