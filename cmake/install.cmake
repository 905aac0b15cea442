# `cmake --install`. No installed file holds the prefix, so the tree may be moved.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/pmucat)
set(staging ${PROJECT_BINARY_DIR}/package)

set(libraries pmucat pmucat_tables)
if(TARGET pmucat_shared)
  set_target_properties(pmucat_shared PROPERTIES EXPORT_NAME shared)
  set_target_properties(pmucat_tables_shared PROPERTIES INSTALL_RPATH $ORIGIN)
  list(APPEND libraries pmucat_shared pmucat_tables_shared)
endif()
install(TARGETS ${libraries} EXPORT pmucat INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY lib/include/ catalog/include/ ${PROJECT_BINARY_DIR}/generated/include/
        DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

install(EXPORT pmucat NAMESPACE pmucat:: FILE pmucat-targets.cmake DESTINATION ${package_dir})
write_basic_package_version_file(${staging}/pmucat-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/pmucat-config.cmake ${staging}/pmucat-config-version.cmake DESTINATION ${package_dir})

file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
string(REGEX REPLACE "/$" "" pc_to_prefix ${pc_to_prefix})
foreach(folder LIBDIR INCLUDEDIR)
  # An absolute folder replaces the prefix.
  cmake_path(APPEND pc_${folder} "\${prefix}" ${CMAKE_INSTALL_${folder}})
endforeach()
list(TRANSFORM pmucat_cxx_runtime PREPEND -l OUTPUT_VARIABLE pc_runtime)
list(JOIN pc_runtime " " pc_runtime)
if(NOT TARGET pmucat_shared)
  set(pc_runtime_always " ${pc_runtime}")
endif()
foreach(name pmucat pmucat-tables)
  configure_file(cmake/${name}.pc.in ${staging}/${name}.pc @ONLY)
  install(FILES ${staging}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()

get_property(tools GLOBAL PROPERTY pmucat_tools)
foreach(tool IN LISTS tools)
  install(TARGETS ${tool})
  install(FILES docs/man/${tool}.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES tools/completion/pmucat.bash RENAME ${tool}
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endforeach()
if(tools)
  # Debian's zsh looks for the completions of packages in a folder of its own.
  foreach(folder site-functions vendor-completions)
    install(FILES tools/completion/pmucat.zsh RENAME _pmucat DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/${folder})
  endforeach()
endif()
# The manual keeps its links to the examples, and to the sources and licences of the compiled-in tables.
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN man EXCLUDE PATTERN CMakeLists.txt EXCLUDE)
foreach(folder data data/libpfm)
  install(FILES ${folder}/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/${folder})
endforeach()
install(FILES CHANGELOG.md cmake/debian/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR})

if(PROJECT_IS_TOP_LEVEL)
  include(${CMAKE_CURRENT_LIST_DIR}/debian/package.cmake)
endif()
