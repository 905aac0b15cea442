# Programs built outside the checkout, as users build them. They know nothing of sanitizers' flags, and name models
# that a limited catalogue may lack.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
get_directory_property(options COMPILE_OPTIONS)
if("${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}} ${options}" MATCHES "-fsanitize|--coverage" OR PMUCAT_MODELS
   OR NOT PMUCAT_INSTALL OR NOT PROJECT_IS_TOP_LEVEL OR NOT TARGET pmucat_shared)
  return()
endif()

set(ways build_tree completion deb fetch_content find_package headers pkg_config)
find_program(PMUCAT_MESON meson)
if(PMUCAT_MESON)
  list(APPEND ways meson)
endif()
foreach(way IN LISTS ways)
  add_test(NAME consumer_${way} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/consume ${way} ${PROJECT_BINARY_DIR})
  set_tests_properties(consumer_${way} PROPERTIES TIMEOUT 600 ENVIRONMENT
                       "CC=${CMAKE_C_COMPILER};CXX=${CMAKE_CXX_COMPILER};CMAKE=${CMAKE_COMMAND};CPACK=${CMAKE_CPACK_COMMAND}")
endforeach()
set_tests_properties(consumer_deb consumer_fetch_content consumer_headers PROPERTIES LABELS slow)
