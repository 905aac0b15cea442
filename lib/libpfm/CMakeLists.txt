set(spellings_file ${PROJECT_SOURCE_DIR}/data/libpfm/spellings.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${spellings_file})
file(READ ${spellings_file} spellings)
configure_file(spellings_text.cpp.in spellings_text.cpp @ONLY)
set(spellings_text ${CMAKE_CURRENT_BINARY_DIR}/spellings_text.cpp)
set_source_files_properties(${spellings_text} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -Wno-overlength-strings)

# libpfm.so.4 stays in a folder of its own, so that only LD_LIBRARY_PATH puts it before the system's.
add_library(pmucat_libpfm SHARED answer.cpp encoding.cpp events.cpp full_name.cpp generic_events.cpp hardware_events.cpp
            info.cpp library.cpp lifetime.cpp modifiers.cpp pmu.cpp pmu_list.cpp reading.cpp refusal.cpp registers.cpp
            spellings.cpp ${spellings_text})
set_target_properties(pmucat_libpfm PROPERTIES OUTPUT_NAME pfm SOVERSION 4 UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/pmucat)
pmucat_exports(pmucat_libpfm)
target_include_directories(pmucat_libpfm SYSTEM PRIVATE ${PMUCAT_LIBPFM_INCLUDE_DIR})
# libpfm's own copy of <linux/perf_event.h> cannot be included beside the real one.
target_compile_definitions(pmucat_libpfm PRIVATE __PERFMON_PERF_EVENT_H__)
target_link_libraries(pmucat_libpfm PRIVATE pmucat)
# Clients keep the library's strings, and a plugin that loads it again finds what it had set up.
target_link_options(pmucat_libpfm PRIVATE LINKER:-z,nodelete)
if(PMUCAT_INSTALL)
  install(TARGETS pmucat_libpfm LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/pmucat)
endif()
