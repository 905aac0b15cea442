pmucat_tool(pmu-encode c_format.cpp header_alias.cpp header_c.cpp header_constants.cpp header_cpus.cpp header_events.cpp
            header_rows.cpp header_text.cpp json_format.cpp main.cpp text_format.cpp)
target_compile_definitions(pmu-encode PRIVATE PMUCAT_VERSION="${PROJECT_VERSION}")

# The C code of `--format header` is kept in C files, and compiled in as strings.
set(parts "")
foreach(part base cpu hybrid arm arm_generic names uncore alias)
  file(READ header_runtime/${part}.h code)
  string(APPEND parts "{\"${part}\", R\"runtime(${code})runtime\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS header_runtime/${part}.h)
endforeach()
file(CONFIGURE OUTPUT header_runtime.inc CONTENT "@parts@" @ONLY)
target_include_directories(pmu-encode PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
