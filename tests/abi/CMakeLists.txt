if(TARGET pmucat_shared)
  set(check ${CMAKE_CURRENT_SOURCE_DIR}/check-symbols)
  set(core $<TARGET_FILE:pmucat_shared> ${CMAKE_CURRENT_SOURCE_DIR}/symbols.txt)
  set(tables $<TARGET_FILE:pmucat_tables_shared> ${CMAKE_CURRENT_SOURCE_DIR}/tables-symbols.txt)
  add_test(NAME abi COMMAND ${check} ${core})
  add_test(NAME abi_tables COMMAND ${check} ${tables})
  add_custom_target(update-symbols COMMAND ${check} --update ${core} COMMAND ${check} --update ${tables}
                    DEPENDS pmucat_shared pmucat_tables_shared VERBATIM)
endif()
