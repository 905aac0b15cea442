# A library of its own, so that the core library stays free of a JSON parser.
add_library(pmucat_tables_objects OBJECT c_api.cpp loader.cpp tables.cpp)
set_target_properties(pmucat_tables_objects PROPERTIES UNITY_BUILD ON)
set(objects $<TARGET_OBJECTS:pmucat_tables_objects> $<TARGET_OBJECTS:pmucat_codegen> $<TARGET_OBJECTS:pmucat_rule_files>)

add_library(pmucat_tables STATIC ${objects})
set_target_properties(pmucat_tables PROPERTIES OUTPUT_NAME pmucat-tables)
target_link_libraries(pmucat_tables PUBLIC pmucat)

if(TARGET pmucat_shared)
  # libpmucat.so hides its helpers, so this has its own copy of the few that it needs.
  add_library(pmucat_tables_shared SHARED ${objects} $<TARGET_OBJECTS:pmucat_catalog> ../c_api/error.cpp)
  add_library(pmucat::tables_shared ALIAS pmucat_tables_shared)
  set_target_properties(pmucat_tables_shared PROPERTIES OUTPUT_NAME pmucat-tables VERSION ${PROJECT_VERSION} SOVERSION 0)
  pmucat_exports(pmucat_tables_shared)
  target_link_libraries(pmucat_tables_shared PUBLIC pmucat_shared)
endif()

if(pmucat_shares)
  add_library(pmucat::tables ALIAS pmucat_tables_shared)
else()
  add_library(pmucat::tables ALIAS pmucat_tables)
endif()
