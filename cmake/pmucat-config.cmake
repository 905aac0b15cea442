# find_package(pmucat) gives pmucat::pmucat and pmucat::tables, which are static unless pmucat was built with
# BUILD_SHARED_LIBS, and pmucat::shared and pmucat::tables_shared.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/pmucat-targets.cmake)

foreach(_pmucat_component IN LISTS pmucat_FIND_COMPONENTS)
  if(TARGET pmucat::${_pmucat_component})
    set(pmucat_${_pmucat_component}_FOUND TRUE)
  elseif(pmucat_FIND_REQUIRED_${_pmucat_component})
    set(pmucat_FOUND FALSE)
    set(pmucat_NOT_FOUND_MESSAGE "This pmucat has no component '${_pmucat_component}'.")
  endif()
endforeach()
unset(_pmucat_component)
