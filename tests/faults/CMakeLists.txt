pmucat_test(faults other_calls.cpp unreadable_files.cpp)
target_link_libraries(faults_test PRIVATE pmucat_tables)
# UBSan opens a pipe to check an object's type, and so cannot run without descriptors.
if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  target_sources(faults_test PRIVATE no_descriptors.cpp)
endif()
