add_library(pmucat_cli STATIC child.cpp columns.cpp command_line.cpp diagnostic.cpp help.cpp inputs.cpp json_line.cpp
            machine_flags.cpp terminal.cpp)
# The tests of the tools' parts always link the static libraries, since they call functions that the shared ones hide.
target_link_libraries(pmucat_cli PUBLIC $<IF:$<BOOL:$<TARGET_PROPERTY:PMUCAT_IS_TOOL>>,pmucat::tables,pmucat_tables>)
target_compile_definitions(pmucat_cli PUBLIC FMT_HEADER_ONLY PRIVATE PMUCAT_VERSION="${PROJECT_VERSION}")
